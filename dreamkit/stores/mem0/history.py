"""mem0's history database, which records each change and keeps deleted text."""

import json
import sqlite3
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dreamkit import folders
from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.language.erasing import Eraser
from dreamkit.stores.mem0.database import existing_database, in_list
from dreamkit.stores.rowwise import Record

_COLUMNS = "id, memory_id, old_memory, new_memory, event, created_at, updated_at, is_deleted, actor_id, role"
_OF_MEMORIES = in_list("memory_id")
Place = Path | Any
"""The history's file, or the `db` of a live `Memory` whose history is in no file."""


def default_path() -> Path:
    return folders.mem0() / "history.db"


def find(folder: Path, ids: Collection[str]) -> Path | None:
    """A bare folder does not name its history, so the one that knows these memories is taken."""
    for path in (folder / "history.db", *sorted(folder.parent.glob("*history*.db")), default_path()):
        try:
            with existing_database(path, reading=True) as db:
                if db.execute(f"SELECT 1 FROM history WHERE {_OF_MEMORIES}", [json.dumps(list(ids))]).fetchone():
                    return path
        except sqlite3.DatabaseError:
            continue
    return None


def record(place: Place, moves: Iterable[tuple[str, Record | None, Record | None]], stamp: str | None = None) -> None:
    """Adds the events that mem0 would, without any secret. With the same `stamp`, a repeat adds nothing."""
    now, stamp = datetime.now(UTC).isoformat(), stamp or uuid.uuid4().hex
    rows = []
    for id, old, new in moves:
        payload = (new or old or {})["payload"]
        event = "ADD" if old is None else "DELETE" if new is None else "UPDATE"
        created, *who = (payload.get(key) and str(payload[key]) for key in ("created_at", "actor_id", "role"))
        name = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{stamp} {id}"))
        rows.append((name, id, _text(old), _text(new), event, created, now, int(new is None), *who))
    with _opened(place) as db:
        db.executemany(f"INSERT OR IGNORE INTO history ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def erase(place: Place, eraser: Eraser, ids: Collection[str]) -> list[str]:
    """Earlier versions of these memories may hold earlier secrets, which go too. Returns what is out of reach."""
    with _opened(place) as db:
        db.create_function("cleared", 1, lambda text: text and secrets.redact(eraser(text)))
        cleared = "old_memory = cleared(old_memory), new_memory = cleared(new_memory)"
        db.execute(f"UPDATE history SET {cleared} WHERE {_OF_MEMORIES}", [json.dumps(list(ids))])
    if not isinstance(place, Path):
        return ["the recent messages that this `Memory` keeps until it is closed"]
    eraser.database(place)
    return []


@contextmanager
def _opened(place: Place) -> Iterator[sqlite3.Connection]:
    try:
        if isinstance(place, Path):
            with existing_database(place) as db:
                yield db
        else:
            with place._lock, place.connection as db:
                yield db
    except sqlite3.Error as error:
        raise DreamkitError(f"Cannot write mem0's history in {place}: {error}. Fix that and try again.") from None


def _text(record: Record | None) -> str | None:
    return None if record is None else secrets.redact(str(record["payload"].get("data", "")))
