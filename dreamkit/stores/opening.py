"""Recognising a source and opening its store."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import pandas as pd

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.plan import Address
from dreamkit.presence import exists, is_dir
from dreamkit.stores import exports, markdown
from dreamkit.stores.base import Store, store_key
from dreamkit.stores.frame import FrameStore
from dreamkit.stores.mem0 import connecting, pi

if TYPE_CHECKING:
    from dreamkit.stores.mem0.hosted import Scope

_CONFIG_BYTES = 100_000
_CONFIG_KEYS = {"vector_store", "embedder", "history_db_path"}
# A DataFrame, a live `Memory` or a server cannot be reopened from an address, so those in use are remembered.
_in_use: WeakValueDictionary[str, Store] = WeakValueDictionary()


def open(source: Any, *, scope: Scope = None) -> Store:
    """Open a store for reading. Nothing is written, and a mistyped path creates nothing.

    Parameters
    ----------
    source
        A path (a Markdown file or folder, an export, a vector store's folder, a mem0 config, Pi's config), a mem0
        `Memory`, `MemoryClient` or config, a DataFrame, or one of the names `pi[:SCOPE]` and `platform[:SCOPE]`.
    scope
        On the Platform, which memories: `project[=FOLDER]`, `session=FILE`, `global`, `all`, or ids such as
        `{"user_id": "ana"}`.
    """
    store = _hosted(source, scope)
    if store is None and scope is not None:
        raise DreamkitError("Only the mem0 Platform is opened by scope. Leave `scope` out to load every memory.")
    store = store or _recognised(source)
    if not (isinstance(source, str | os.PathLike) and Path(store.address["location"]).is_absolute()):
        _in_use[store.key] = store
    return store


def reopen(address: Address) -> Store:
    """The store that a saved plan or a journalled run names."""
    key = store_key(address)
    found = _in_use.get(key) or next((store for store in _candidates(address) if store and store.key == key), None)
    if found is None:
        raise DreamkitError(
            f"{address['location']} is not open, and dreamkit keeps no password or key for it. "
            "Open it with `dk.open` in this program first, or name it with --source."
        )
    return found


def _candidates(address: Address) -> Iterator[Store | None]:
    if address.get("config") and exists(Path(address["config"])):
        yield _from_path(Path(address["config"]))
    match address["kind"]:
        case "markdown":
            yield markdown.MarkdownStore(address["location"])
        case "export":
            yield exports.ExportStore(Path(address["location"]))
        case "platform":
            from dreamkit.stores.mem0 import hosted

            yield hosted.from_address(address)
        case _:
            yield connecting.from_address(address)


def _hosted(source: Any, scope: Scope) -> Store | None:
    named, config = pi.platform_name(source), pi.config_file(source)
    if not (named or config or all(hasattr(type(source), name) for name in ("get_all", "batch_update"))):
        return None
    from dreamkit.stores.mem0 import hosted

    if named and scope is None:
        scope = named[1]
    if config:
        return hosted.from_pi(config, scope)
    return hosted.from_environment(scope) if named else hosted.from_client(source, scope)


def _recognised(source: Any) -> Store:
    if isinstance(source, Store):
        return source
    if isinstance(source, str | os.PathLike):
        path = _path(source)
        return connecting.from_folder(path) or _from_path(_existing(path))
    if isinstance(source, pd.DataFrame):
        return FrameStore(source)
    if hasattr(source, "embedding_model") and hasattr(source, "vector_store"):
        return connecting.from_memory(source)
    if hasattr(source, "model_fields_set") and hasattr(source, "vector_store"):
        source = {name: getattr(source, name) for name in {"vector_store", *source.model_fields_set}}
    if isinstance(source, Mapping) and _CONFIG_KEYS & set(source):
        return connecting.from_config(source)
    rows = source.get("results") if isinstance(source, Mapping) else source
    if isinstance(rows, list) and all(isinstance(row, Mapping) for row in rows):
        return FrameStore(pd.DataFrame(rows))
    kinds = "a path, a DataFrame, or a mem0 Memory, MemoryClient or config with a vector_store"
    raise DreamkitError(f"Cannot open this {type(source).__name__}. Pass {kinds}.")


def _path(source: str | os.PathLike[str]) -> Path:
    if not os.fspath(source).strip():
        raise DreamkitError("No source was given. Name a file or folder.")
    if re.match(r"[a-zA-Z][\w+.-]+://", os.fspath(source)):  # not quoted back, as it may hold a password
        raise DreamkitError("A server is not opened by its URL alone. Put the URL in a mem0 config and open that file.")
    path = Path(source).expanduser().absolute()
    return path.parent if path.name == "chroma.sqlite3" else path


def _existing(path: Path) -> Path:
    if not exists(path):
        siblings = {file.name.lower(): file.name for file in path.parent.glob("*")}
        close = get_close_matches(path.name.lower(), siblings, n=1, cutoff=0.8)
        raise DreamkitError(
            f"{path} does not exist. " + (f"Did you mean {siblings[close[0]]}?" if close else "Check the path.")
        )
    return path


def _from_path(path: Path) -> Store:
    suffix = path.suffix.lower()
    if is_dir(path) or suffix in markdown.SUFFIXES:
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
