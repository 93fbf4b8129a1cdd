"""Local Qdrant: a folder with one SQLite file for each collection, which one client at a time may hold."""

from __future__ import annotations

import io
import json
import pickle
import sqlite3
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from dreamkit.errors import DreamkitError, StoreBusyError
from dreamkit.files import check_writable, read_text
from dreamkit.stores.fields import Fields
from dreamkit.stores.mem0.backend import Backend, Points
from dreamkit.stores.mem0.qdrant import QdrantPoints, point_id
from dreamkit.stores.memories import check_count
from dreamkit.stores.rowwise import Record

_PLAIN_TYPES = {"datetime": ("date", "datetime", "time", "timedelta", "timezone"), "uuid": ("UUID",)}


def is_qdrant_folder(path: Path) -> bool:
    return (path / "meta.json").is_file() and ((path / "collection").is_dir() or (path / ".lock").exists())


class QdrantFolder(Backend):
    """Reads without taking the folder's lock, so that a running agent is neither blocked nor in the way."""

    def __init__(self, folder: Path, collection: str | None = None, vector_store: Any = None) -> None:
        self.folder = folder.resolve()
        self.collection = _collection(self.folder, collection)
        self.vector_store = vector_store
        self.file = self.folder / "collection" / self.collection / "storage.sqlite"
        self.address = {"kind": "qdrant", "location": str(self.folder), "collection": self.collection}

    def payloads(self) -> dict[str, Fields]:
        try:
            # Read-write, yet unable to write: only so can SQLite roll back what a killed writer left behind.
            with closing(sqlite3.connect(f"{self.file.as_uri()}?mode=rw", uri=True, timeout=30)) as db:
                db.execute("PRAGMA query_only = ON")
                check_count(db.execute("SELECT count(*) FROM points").fetchone()[0])
                points = (_PointReader(io.BytesIO(blob)).load() for (blob,) in db.execute(_OLDEST_FIRST))
                payloads = {str(point.fields["id"]): point.fields["payload"] or {} for point in points}
        except Exception as error:  # a damaged pickle can raise anything
            if isinstance(error, DreamkitError):
                raise
            raise DreamkitError(f"Cannot read {self.file}: {error}. Restore it from a backup.") from None
        return dict(sorted(to_jsonable_python(payloads, inf_nan_mode="null").items()))

    @contextmanager
    def points(self) -> Iterator[Points]:
        check_writable(self.file)
        if self.vector_store is not None and not self.vector_store.client._client.closed:
            yield _LocalPoints(self.vector_store.client, self.collection, self.vector_store)
            return
        from qdrant_client import QdrantClient

        if not self.file.exists():
            raise DreamkitError(f"{self.file} is gone. Put the store back first.")
        try:
            with warnings.catch_warnings(action="ignore"):
                client = QdrantClient(path=str(self.folder))
        except RuntimeError:
            raise StoreBusyError(
                f"{self.folder} is held by a running agent or an open `Memory`, and local Qdrant allows one writer. "
                "Nothing was changed. Stop that program, or pass its `Memory` to `dk.open`, and try again."
            ) from None
        with closing(client):
            yield _LocalPoints(client, self.collection)


class _LocalPoints(QdrantPoints):
    """Reaches under the local client for two things that it cannot do; the tests pin both."""

    @property
    def _collection(self) -> Any:
        return self.client._client.collections[self.collection]

    def put(self, records: Mapping[str, Record]) -> None:
        """Normalising a unit vector again would change its last bits, and undo is exact."""
        normalised = self._collection._to_stored_vector

        def unless_unit(vector: Any, name: str) -> Any:
            given = np.array(vector, dtype=np.float32)
            return given if abs(np.linalg.norm(given) - 1) < 1e-6 else normalised(vector, name)

        self._collection._to_stored_vector = unless_unit
        try:
            super().put(records)
        finally:
            del self._collection._to_stored_vector

    def delete(self, ids: Collection[str]) -> None:
        """One transaction first, where the client would wait for the disk once for each point."""
        storage = self._collection.storage
        keys = [(storage.encode_key(point_id(id)),) for id in ids]
        with storage.storage as db:
            db.executemany("DELETE FROM points WHERE id = ?", keys)
        super().delete(ids)

    def compact(self) -> None:
        for collection in self.client._client.collections.values():
            collection.storage.storage.execute("VACUUM")


# An id stored twice by an old client counts by its latest row.
_OLDEST_FIRST = "SELECT point FROM points ORDER BY rowid"


class _Model:
    """Stands in for Qdrant's models, whose import takes longer than reading ten thousand of them."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.fields = state["__dict__"]


class _PointReader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("qdrant_client."):
            return _Model
        if name in _PLAIN_TYPES.get(module, ()) or (module, name) == ("decimal", "Decimal"):
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"a point refers to {module}.{name}, which could run code")


def _collection(folder: Path, wanted: str | None) -> str:
    if not is_qdrant_folder(folder):
        raise DreamkitError(f"{folder} holds no Qdrant store. Check the path; nothing was created.")
    try:
        names = sorted(json.loads(read_text(folder / "meta.json"))["collections"])
    except (ValueError, KeyError, TypeError):
        raise DreamkitError(f"{folder / 'meta.json'} is damaged. Restore it from a backup.") from None
    own = [
        name for name in names if name != "mem0migrations" and name.removesuffix("_entities") not in set(names) - {name}
    ]
    if wanted in names or (wanted is None and len(own) == 1):
        return str(wanted or own[0])
    if not own:
        raise DreamkitError(f"{folder} has no collection of memories. Check the path.")
    cause = f"has no collection {wanted!r}" if wanted else "has several collections"
    raise DreamkitError(f"{folder} {cause}. Open one of {', '.join(own)} as {folder / 'collection' / own[0]}.")
