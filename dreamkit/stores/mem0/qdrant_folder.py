"""Local Qdrant: a folder with one SQLite file for each collection, which one client at a time may hold.

The files are read and written directly. A client would load every vector first, and wait for the disk once a point.
"""

import base64
import io
import json
import pickle
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from dreamkit.errors import DreamkitError, StoreBusyError
from dreamkit.files import check_writable, read_text
from dreamkit.presence import exists, is_dir, is_file
from dreamkit.stores.mem0.backend import ENTITIES, Backend, Points, chosen_collection, unpacked
from dreamkit.stores.mem0.database import existing_database, in_list
from dreamkit.stores.mem0.qdrant import QdrantPoints, hold_in_memory, point_id, to_point, to_record
from dreamkit.stores.memories import check_count
from dreamkit.stores.rowwise import Record
from dreamkit.stores.schema import Fields

_PLAIN_TYPES = {"datetime": ("date", "datetime", "time", "timedelta", "timezone"), "uuid": ("UUID",)}
_KEY_PROTOCOL = 4


def is_qdrant_folder(path: Path) -> bool:
    return is_file(path / "meta.json") and (is_dir(path / "collection") or exists(path / ".lock"))


class QdrantFolder(Backend):
    """Reads without taking the folder's lock, so that a running agent is neither blocked nor in the way.

    Parameters
    ----------
    client
        A `QdrantClient` of this program's that holds the folder. Its copy in memory is kept in step.
    """

    def __init__(self, folder: Path, collection: str | None = None, client: Any = None) -> None:
        self.folder, self.client = folder.resolve(), client
        self.collection = chosen_collection(self.folder, _collections(self.folder), collection, self.folder)
        self.address = {"kind": "qdrant", "location": str(self.folder), "collection": self.collection}

    def reading(self) -> AbstractContextManager[Points]:
        return nullcontext(_FolderPoints(self.folder, self.collection, {}))

    @contextmanager
    def points(self) -> Iterator[Points]:
        is_held = self.client is not None and not self.client._client.closed
        points = _FolderPoints(self.folder, self.collection, self.client._client.collections if is_held else {})
        if not exists(points.file):
            raise DreamkitError(f"{points.file} is gone. Put the store back first.")
        check_writable(points.file)
        with nullcontext() if is_held else self._locked():
            yield points

    @contextmanager
    def _locked(self) -> Iterator[None]:
        import portalocker

        with (self.folder / ".lock").open("a") as file:
            try:
                portalocker.lock(file, portalocker.LockFlags.EXCLUSIVE | portalocker.LockFlags.NON_BLOCKING)
            except portalocker.LockException:
                raise StoreBusyError(
                    f"{self.folder} is held by a running agent or an open `Memory`, and local Qdrant allows one "
                    "writer. Nothing was changed. Stop that program, or pass its `Memory` to `dk.open`, and try again."
                ) from None
            yield


class _FolderPoints(QdrantPoints):
    """`loaded` holds a live client's collections by name."""

    def __init__(self, folder: Path, name: str, loaded: Mapping[str, Any]) -> None:
        self.folder, self.name, self.loaded = folder, name, loaded
        self.file = folder / "collection" / name / "storage.sqlite"

    def payloads(self) -> dict[str, Fields]:
        with self._reading() as db:
            check_count(db.execute("SELECT count(*) FROM points").fetchone()[0])
            # An id stored twice by an old client counts by its latest row.
            points = (_unpickled(blob) for (blob,) in db.execute("SELECT point FROM points ORDER BY rowid"))
            return {_plain_id(point.id): point.payload for point in map(_with_plain_payload, points)}

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        with self._reading() as db:
            rows = db.execute(f"SELECT point FROM points WHERE {in_list('id')} ORDER BY rowid", [self._keys(ids)])
            points = (_with_plain_payload(_unpickled(blob)) for (blob,) in rows)
            return {_plain_id(point.id): to_record(point) for point in points}

    def put(self, records: Mapping[str, Record]) -> None:
        self._replace(records, [(_key(id), pickle.dumps(to_point(id, record))) for id, record in records.items()])
        if self.name in self.loaded:
            hold_in_memory(self.loaded[self.name], records)

    def delete(self, ids: Collection[str]) -> None:
        self._replace(ids, [])
        if self.name in self.loaded:
            self.loaded[self.name]._delete_ids([point_id(id) for id in ids])

    def entities(self) -> Points | None:
        entities = _FolderPoints(self.folder, self.name + ENTITIES, self.loaded)
        return entities if exists(entities.file) else None

    def fits(self, record: Record) -> bool:
        """One vector of another size would keep every client from opening the folder."""
        return not record["vector"] or len(unpacked(record["vector"])) == self._vector_size

    def compact(self) -> list[str]:
        with existing_database(self.file) as db:
            db.execute("VACUUM")
        return []

    def _replace(self, ids: Collection[str], rows: list[tuple[str, bytes]]) -> None:
        with existing_database(self.file) as db:
            db.execute(f"DELETE FROM points WHERE {in_list('id')}", [self._keys(ids)])
            db.executemany("INSERT INTO points VALUES (?, ?)", rows)

    def _keys(self, ids: Collection[str]) -> str:
        return json.dumps([key for id in ids for key in (_key(id), *self._old_keys.get(id, ()))])

    @cached_property
    def _vector_size(self) -> int | None:
        vectors = _collections(self.folder).get(self.name, {}).get("vectors") or {}
        size: int | None = vectors.get("", vectors).get("size")
        return size

    @cached_property
    def _old_keys(self) -> dict[str, list[str]]:
        """Older clients, and those on other versions of Python, spelt the key of one id in other ways."""
        keys: dict[str, list[str]] = {}
        with self._reading() as db:
            for (key,) in db.execute("SELECT id FROM points"):
                if key != _key(id := _plain_id(_unpickled(base64.b64decode(key)))):
                    keys.setdefault(id, []).append(key)
        return keys

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with existing_database(self.file, reading=True) as db:
                yield db
        except DreamkitError:
            raise
        except Exception as error:  # a damaged pickle can raise anything
            raise DreamkitError(f"Cannot read {self.file}: {error}. Restore it from a backup.") from None


class _Model:
    """Stands in for Qdrant's models, whose import takes longer than reading ten thousand of them."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state["__dict__"]


class _PointReader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("qdrant_client."):
            return _Model
        if name in _PLAIN_TYPES.get(module, ()) or (module, name) == ("decimal", "Decimal"):
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"a point refers to {module}.{name}, which could run code")


def _unpickled(data: bytes) -> Any:
    return _PointReader(io.BytesIO(data)).load()


def _with_plain_payload(point: Any) -> Any:
    point.payload = to_jsonable_python(point.payload or {}, inf_nan_mode="null")
    return point


def _plain_id(id: object) -> str:
    return str(id).lower()


def _key(id: str) -> str:
    return base64.b64encode(pickle.dumps(point_id(id), protocol=_KEY_PROTOCOL)).decode()


def _collections(folder: Path) -> dict[str, Any]:
    if not is_qdrant_folder(folder):
        raise DreamkitError(f"{folder} holds no Qdrant store. Check the path; nothing was created.")
    try:
        return dict(json.loads(read_text(folder / "meta.json"))["collections"])
    except ValueError, KeyError, TypeError:
        raise DreamkitError(f"{folder / 'meta.json'} is damaged. Restore it from a backup.") from None
