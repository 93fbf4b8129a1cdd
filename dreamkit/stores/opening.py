"""Recognising a source and opening its store."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import pandas as pd

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.plan import Address
from dreamkit.stores import exports, markdown
from dreamkit.stores.base import Store, store_key
from dreamkit.stores.frame import FrameStore
from dreamkit.stores.mem0 import connecting
from dreamkit.stores.mem0.qdrant_folder import QdrantFolder, is_qdrant_folder
from dreamkit.stores.mem0.store import Mem0Store

_CONFIG_BYTES = 100_000
_CONFIG_KEYS = {"vector_store", "embedder", "history_db_path"}
# A DataFrame or a live `Memory` cannot be reopened from an address, so those in use are remembered.
_in_use: WeakValueDictionary[str, Store] = WeakValueDictionary()


def open(source: Any) -> Store:
    """Open a store for reading. Nothing is written, and a mistyped path creates nothing.

    Parameters
    ----------
    source
        A path (a Markdown file or folder, an export, a Qdrant folder, a mem0 config), a mem0 `Memory`,
        `MemoryClient` or config, or a DataFrame.
    """
    store = _recognised(source)
    if not isinstance(source, str | os.PathLike):
        _in_use[store.key] = store
    return store


def reopen(address: Address) -> Store:
    """The store that a saved plan or a journalled run names."""
    if store := _in_use.get(store_key(address)):
        return store
    location = Path(address["location"])
    if address.get("config") and Path(address["config"]).exists():
        store = _from_path(Path(address["config"]))
        if store.key == store_key(address):
            return store
    match address["kind"]:
        case "markdown":
            return markdown.MarkdownStore(location)
        case "export":
            return exports.ExportStore(location)
        case "qdrant":
            return Mem0Store(QdrantFolder(location, address["collection"]), None, address.get("history"))
    raise DreamkitError(f"{address['location']} is not open. Open it with `dk.open` in this program first.")


def _recognised(source: Any) -> Store:
    if isinstance(source, Store):
        return source
    if isinstance(source, str | os.PathLike):
        return _from_path(_existing(source))
    if isinstance(source, pd.DataFrame):
        return FrameStore(source)
    if hasattr(source, "embedding_model") and hasattr(source, "vector_store"):
        return connecting.from_memory(source)
    if hasattr(source, "model_dump") and hasattr(source, "vector_store"):
        source = source.model_dump(exclude_unset=True)
    if isinstance(source, Mapping) and _CONFIG_KEYS & set(source):
        return connecting.from_config(source)
    rows = source.get("results") if isinstance(source, Mapping) else source
    if isinstance(rows, list) and all(isinstance(row, Mapping) for row in rows):
        return FrameStore(pd.DataFrame(rows))
    kinds = "a path, a DataFrame, or a mem0 Memory, MemoryClient or config with a vector_store"
    raise DreamkitError(f"Cannot open this {type(source).__name__}. Pass {kinds}.")


def _existing(source: str | os.PathLike[str]) -> Path:
    if not os.fspath(source).strip():
        raise DreamkitError("No source was given. Name a file or folder.")
    path = Path(source).expanduser().absolute()
    if not path.exists():
        siblings = {file.name.lower(): file.name for file in path.parent.glob("*")}
        close = get_close_matches(path.name.lower(), siblings, n=1, cutoff=0.8)
        raise DreamkitError(
            f"{path} does not exist. " + (f"Did you mean {siblings[close[0]]}?" if close else "Check the path.")
        )
    return path


def _from_path(path: Path) -> Store:
    suffix = path.suffix.lower()
    if is_qdrant_folder(path):
        return Mem0Store(QdrantFolder(path))
    if path.parent.name == "collection" and is_qdrant_folder(path.parent.parent):
        return Mem0Store(QdrantFolder(path.parent.parent, path.name))
    if path.is_dir() or suffix in markdown.SUFFIXES:
        return markdown.MarkdownStore(path)
    if config := _config(path):
        return connecting.from_config(config, path)
    if suffix in (*exports.JSON_SUFFIXES, *exports.CSV_SUFFIXES):
        return exports.ExportStore(path)
    raise DreamkitError(f"{path} is of no known kind. Use .md, .json, .jsonl, .csv, a mem0 config or a store's folder.")


def _config(path: Path) -> dict[str, Any] | None:
    is_yaml = path.suffix.lower() in (".yaml", ".yml")
    if not (is_yaml or path.suffix.lower() == ".json") or path.stat().st_size > _CONFIG_BYTES:
        return None
    text = read_text(path).removeprefix("\ufeff")
    if not re.search("|".join(_CONFIG_KEYS), text):
        return None
    import yaml

    try:
        config = yaml.safe_load(text) if is_yaml else json.loads(text)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        line = getattr(error, "lineno", None) or getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise DreamkitError(f"{path} is malformed at line {line}. Correct it.") from None
    return config if isinstance(config, dict) and _CONFIG_KEYS & set(config) else None
