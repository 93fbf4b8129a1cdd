"""From a live `Memory`, a config, a folder or a journalled address to a self-hosted store."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from dreamkit.errors import DreamkitError
from dreamkit.plan import Address
from dreamkit.settings.section import known
from dreamkit.stores.mem0 import history
from dreamkit.stores.mem0.backend import Backend
from dreamkit.stores.mem0.chroma import ChromaService
from dreamkit.stores.mem0.chroma_folder import ChromaFolder, is_chroma_folder
from dreamkit.stores.mem0.credentials import credentials_in, reporting
from dreamkit.stores.mem0.embedding import Embedder, LocalEmbedder
from dreamkit.stores.mem0.faiss import FaissFolder, is_faiss_folder
from dreamkit.stores.mem0.public import OtherStore
from dreamkit.stores.mem0.qdrant import QdrantInMemory, QdrantServer
from dreamkit.stores.mem0.qdrant_folder import QdrantFolder, is_qdrant_folder
from dreamkit.stores.mem0.store import Mem0Store

__all__ = ["LocalEmbedder", "from_address", "from_config", "from_folder", "from_memory"]

Options = Mapping[str, Any]
_FOLDERS: dict[str, Callable[[Path, str | None], Backend]] = {
    "qdrant": QdrantFolder,
    "chroma": ChromaFolder,
    "faiss": FaissFolder,
}
_SERVER = ("collection_name", "host", "port")
_OPTIONS = {
    "qdrant": (*_SERVER, "path", "url", "api_key", "https", "client", "embedding_model_dims", "on_disk"),
    "chroma": (*_SERVER, "path", "api_key", "tenant", "client"),
    "faiss": ("collection_name", "path", "embedding_model_dims", "distance_strategy", "normalize_L2"),
    "pgvector": (
        *(*_SERVER, "dbname", "user", "password", "sslmode", "connection_string", "connection_pool"),
        *("embedding_model_dims", "diskann", "hnsw", "minconn", "maxconn"),
    ),
}
_IS_FOLDER = {"qdrant": is_qdrant_folder, "chroma": is_chroma_folder, "faiss": is_faiss_folder}


def from_memory(memory: Any) -> Mem0Store:
    """For a `Memory` or an `AsyncMemory`, which stand on the same synchronous stores."""
    provider = memory.config.vector_store.provider
    credentials = credentials_in(dict(memory.config.vector_store.config))
    with reporting(f"Opening the {provider} store", credentials):
        backend = _live_backend(provider, memory)
    keys = credentials_in(memory.config.embedder.config or {})
    embedder = Embedder(lambda: memory.embedding_model, keys, trusted=True)
    history_place = memory.db if memory.db.db_path == ":memory:" else Path(memory.db.db_path).absolute()
    return Mem0Store(backend, embedder, history_place, credentials)


def from_config(config: Options, file: Path | None = None) -> Mem0Store:
    """Builds no `Memory`, which would need an LLM key and create a store at a mistyped path."""
    base = file.parent if file else Path.cwd()
    provider, options = _component(config, "vector_store", "qdrant")
    if names := _OPTIONS.get(provider):
        # mem0 rejects other names too. A misspelt one would otherwise open its default folder or collection.
        options = {known(str(name), names, f"{provider} option"): value for name, value in options.items()}
    embedder = Embedder.from_options(*_component(config, "embedder", "openai")) if config.get("embedder") else None
    credentials = credentials_in(options)
    with reporting(f"Opening the {provider} store", credentials, "Check the config, and that the store is running."):
        history_path = base / Path(config.get("history_db_path") or history.default_path()).expanduser()
        store = Mem0Store(_backend(provider, options, base), embedder, history_path, credentials)
    if file:
        store.address["config"] = str(file)
    return store


def from_folder(path: Path) -> Mem0Store | None:
    """The store in a folder, or the one that `FOLDER/collection/NAME` picks among several."""
    folder, name = (path.parent.parent, path.name) if path.parent.name == "collection" else (path, None)
    for kind, is_folder in _IS_FOLDER.items():
        if is_folder(path):
            return Mem0Store(_FOLDERS[kind](path, None))
        if is_folder(folder):
            return Mem0Store(_FOLDERS[kind](folder, name))
    return None


def from_address(address: Address) -> Mem0Store | None:
    """Only a folder can be reopened so, as an address holds no credentials."""
    if address["kind"] not in _FOLDERS:
        return None
    backend = _FOLDERS[address["kind"]](Path(address["location"]), address.get("collection"))
    return Mem0Store(backend, None, Path(address["history"]) if address.get("history") else None)


def _live_backend(provider: str, memory: Any) -> Backend:
    store, collection = memory.vector_store, memory.collection_name
    match provider:
        case "qdrant" | "chroma":
            return _by_client(provider, store.client, collection)
        case "pgvector":
            return _backend(provider, {"connection_pool": store.connection_pool, "collection_name": collection}, Path())
        case "faiss":
            return FaissFolder(Path(store.path), collection, memory)
    return OtherStore(memory)


def _by_client(provider: str, client: Any, collection: str) -> Backend:
    if provider == "chroma":
        settings = client.get_settings()
        if settings.is_persistent and not hasattr(client._server, "_api_url"):
            return ChromaFolder(Path(settings.persist_directory), collection)
        return ChromaService(client, collection)
    if not hasattr(client._client, "persistent"):
        return QdrantServer.from_client(client, collection)
    if client._client.persistent:
        return QdrantFolder(Path(client._client.location), collection, client)
    return QdrantInMemory(client, collection)


def _backend(provider: str, options: Options, base: Path) -> Backend:
    collection = str(options.get("collection_name") or "mem0")
    has_host = options.get("host") and options.get("port")
    match provider:
        case "qdrant" | "chroma" if options.get("client") is not None:
            return _by_client(provider, options["client"], collection)
        case "qdrant" if has_host or options.get("url"):
            return QdrantServer.from_options(options, collection)
        case "chroma" if has_host or (options.get("tenant") and options.get("api_key")):
            return ChromaService.from_options(options, collection)
        case "qdrant" | "chroma" if options.get("host") or options.get("api_key"):
            raise DreamkitError(f"The config names no whole {provider} server. Give both its host and its port.")
        case "pgvector":
            from dreamkit.stores.mem0.pgvector import PgVector

            return PgVector.from_options(options, collection)
        case _ if options.get("path") == ":memory:":
            raise DreamkitError("A store in memory lives only in its `Memory`. Pass that to `dk.open`.")
        case _ if provider in _FOLDERS:
            folder = Path(options.get("path") or f"/tmp/{provider}").expanduser()  # mem0's default on every system
            return _FOLDERS[provider](base / folder, collection)
    raise DreamkitError(
        f"A config can open qdrant, pgvector, chroma or faiss, not {provider}: mem0 would create what it does not "
        "find there. Pass a live `Memory` to `dk.open`, or open an export."
    )


def _component(config: Options, name: str, default: str) -> tuple[str, Options]:
    component = _as_mapping(config.get(name) or {})
    options = _as_mapping(component.get("config") or {}) if isinstance(component, Mapping) else None
    if not isinstance(options, Mapping):
        raise DreamkitError(f'The config\'s {name} is malformed. Write it as {{"provider": …, "config": {{…}}}}.')
    return str(component.get("provider", default)).strip().lower(), options


def _as_mapping(value: Any) -> Any:
    return dict(value) if isinstance(value, BaseModel) else value
