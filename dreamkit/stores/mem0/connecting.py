"""From a live `Memory`, a config or a folder to a store."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.stores.mem0 import history
from dreamkit.stores.mem0.backend import Backend
from dreamkit.stores.mem0.qdrant_folder import QdrantFolder
from dreamkit.stores.mem0.store import Mem0Store


def from_memory(memory: Any) -> Mem0Store:
    vector_store = memory.vector_store
    local: Any = getattr(getattr(vector_store, "client", None), "_client", None)
    if not getattr(local, "persistent", False):
        raise DreamkitError(f"The vector store {memory.config.vector_store.provider} is not supported.")
    backend = QdrantFolder(Path(local.location), vector_store.collection_name, vector_store)
    return Mem0Store(backend, lambda: memory.embedding_model, memory.db.db_path, trusted=True)


def from_config(config: Mapping[str, Any], file: Path | None = None) -> Mem0Store:
    """Builds no `Memory`, which would need an LLM key and create a store at a mistyped path."""
    base = file.parent if file else Path.cwd()
    provider, options = _component(config, "vector_store", "qdrant")
    embedder = partial(_embedder, *_component(config, "embedder", "openai")) if config.get("embedder") else None
    history_path = base / Path(config.get("history_db_path") or history.default_path()).expanduser()
    store = Mem0Store(_backend(provider, options, base), embedder, history_path)
    if file:
        store.address["config"] = str(file)
    return store


def _backend(provider: str, options: Mapping[str, Any], base: Path) -> Backend:
    if provider != "qdrant":
        raise DreamkitError(f"The vector store {provider} is not supported.")
    folder = Path(options.get("path") or Path(tempfile.gettempdir(), "qdrant")).expanduser()
    return QdrantFolder(base / folder, options.get("collection_name", "mem0"))


def _component(config: Mapping[str, Any], name: str, default: str) -> tuple[str, Mapping[str, Any]]:
    component = config.get(name) or {}
    options = component.get("config") or {} if isinstance(component, Mapping) else None
    if not isinstance(options, Mapping):
        raise DreamkitError(f'The config\'s {name} is malformed. Write it as {{"provider": …, "config": {{…}}}}.')
    return str(component.get("provider", default)), options


class LocalEmbedder:
    """dreamkit's English model in the shape of a mem0 embedder: the provider `dreamkit` in a config."""

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return self.embed_batch([text])[0]

    def embed_batch(self, texts: list[str], memory_action: str | None = None) -> list[list[float]]:
        from dreamkit.language import models, secrets

        vectors: list[list[float]] = models.embed([secrets.mask(text) for text in texts], model=models.ENGLISH).tolist()
        return vectors


def _embedder(provider: str, options: Mapping[str, Any]) -> Any:
    if provider == "dreamkit":
        return LocalEmbedder()
    from mem0.utils.factory import EmbedderFactory

    return EmbedderFactory.create(provider, dict(options), None)
