"""mem0's history database, which records each change and keeps deleted text."""

from __future__ import annotations

import json
import os
import sqlite3
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.language.erasing import Eraser
from dreamkit.stores.rowwise import Move, Record

_COLUMNS = "id, memory_id, old_memory, new_memory, event, created_at, updated_at, is_deleted, actor_id, role"
_OF_MEMORIES = "memory_id IN (SELECT value FROM json_each(?))"


def default_path() -> Path:
    return Path(os.environ.get("MEM0_DIR") or Path.home() / ".mem0") / "history.db"


def find(folder: Path, ids: Collection[str]) -> Path | None:
    """A bare folder does not name its history, so the one that knows these memories is taken."""
    for path in (folder / "history.db", *sorted(folder.parent.glob("*history*.db")), default_path()):
        if path.is_file():
            try:
                with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as db:
                    if db.execute(f"SELECT 1 FROM history WHERE {_OF_MEMORIES}", [json.dumps(list(ids))]).fetchone():
                        return path
            except sqlite3.DatabaseError:
                continue
    return None


def record(path: Path, moves: Sequence[Move]) -> None:
    """Adds the events that mem0 would, without copying any secret there."""
    now = datetime.now(UTC).isoformat()
    rows = []
    for id, old, new in moves:
        payload = (new or old or {})["payload"]
        event = "ADD" if old is None else "DELETE" if new is None else "UPDATE"
        who = (payload.get("actor_id"), payload.get("role"))
        created = payload.get("created_at") and str(payload["created_at"])
        rows.append((str(uuid.uuid4()), id, _text(old), _text(new), event, created, now, int(new is None), *who))
    with _opened(path) as db:
        db.executemany(f"INSERT INTO history ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def erase(path: Path, eraser: Eraser, ids: Collection[str]) -> None:
    """Earlier versions of these memories may hold earlier secrets, which go too."""
    with _opened(path) as db:
        db.create_function("cleared", 1, lambda text: text and secrets.redact(eraser(text)))
        cleared = "old_memory = cleared(old_memory), new_memory = cleared(new_memory)"
        db.execute(f"UPDATE history SET {cleared} WHERE {_OF_MEMORIES}", [json.dumps(list(ids))])
        db.commit()
        eraser.database(path)


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=30)) as db, db:
            yield db
    except sqlite3.Error as error:
        raise DreamkitError(f"Cannot write mem0's history in {path}: {error}. Fix that and try again.") from None


def _text(record: Record | None) -> str | None:
    return None if record is None else secrets.redact(str(record["payload"].get("data", "")))
