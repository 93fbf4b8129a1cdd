"""A store's snapshots: one private SQLite file, in which a file or record that did not change is kept once."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from dreamkit.database import versioned_database
from dreamkit.home import home, state_file
from dreamkit.plan import Address, Cited, Proposal
from dreamkit.presence import exists
from dreamkit.stores.base import store_key
from dreamkit.stores.writing import Restoration

FORMAT = 1
WHOLE_FILE = "deleted_file"
"""The reason of a proposal that puts back a file byte for byte."""
_TABLES = """
CREATE TABLE IF NOT EXISTS snapshots (id TEXT PRIMARY KEY, taken TEXT, cause TEXT, exact INT, size INT, items TEXT);
CREATE TABLE IF NOT EXISTS items (digest TEXT PRIMARY KEY, name TEXT, memories TEXT, body TEXT);
"""
_OF_SNAPSHOT = "FROM snapshots, json_each(snapshots.items) AS listed JOIN items ON digest = listed.value"


class Snapshot(NamedTuple):
    id: str
    taken: datetime
    cause: str
    exact: bool
    """Whether it keeps secrets. One that nobody asked for holds `[REDACTED]` in their place."""
    size: int
    """How many memories the store held."""


class Kept(NamedTuple):
    """A memory as it was, masked."""

    cited: Cited
    live: bool
    context: str
    line: int | None
    pinned: bool


class Item(NamedTuple):
    """A file, or a record of a database or an export."""

    name: str
    memories: list[Kept]
    body: str
    """All that restores it: the file's text, or the `packed` record."""


def packed(record: Mapping[str, Any]) -> str:
    """JSON, and on the next line an export's own spelling, where escaping it again would hide a secret from a purge."""
    rest = json.dumps({key: value for key, value in record.items() if key != "item"})
    return f"{rest}\n{record.get('item', '')}"


def _unpacked(body: str) -> dict[str, Any]:
    record, _, item = body.partition("\n")
    return {**json.loads(record), **({"item": item} if item else {})}


class Snapshots:
    def __init__(self, address: Address) -> None:
        self._place = ("snapshots", f"{store_key(address)}.sqlite")

    @property
    def path(self) -> Path:
        return home().joinpath(*self._place)

    def listed(self) -> list[Snapshot]:
        """Newest first."""
        rows = self._select("SELECT id, taken, cause, exact, size FROM snapshots ORDER BY rowid DESC")
        return [Snapshot(id, datetime.fromisoformat(at), cause, bool(exact), n) for id, at, cause, exact, n in rows]

    def digests(self) -> set[str]:
        return {found for (found,) in self._select("SELECT digest FROM items")}

    def add(self, snapshot: Snapshot, digests: Sequence[str], new: Iterable[tuple[str, Item]]) -> None:
        """A snapshot that equals the one before takes its place."""
        listed = json.dumps(list(digests))
        rows = ((key, item.name, json.dumps(item.memories), item.body) for key, item in new)
        with self._database() as db:
            db.executemany("INSERT OR IGNORE INTO items VALUES (?, ?, ?, ?)", rows)
            last = "rowid = (SELECT max(rowid) FROM snapshots)"
            db.execute(f"DELETE FROM snapshots WHERE {last} AND items = ? AND exact <= ?", [listed, snapshot.exact])
            values = [snapshot.id, snapshot.taken.isoformat(), *snapshot[2:], listed]
            db.execute("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?, ?)", values)

    def drop(self, ids: Collection[str]) -> None:
        if ids:
            with self._database() as db:
                db.executemany("DELETE FROM snapshots WHERE id = ?", [(id,) for id in ids])
                db.execute("DELETE FROM items WHERE digest NOT IN (SELECT value FROM snapshots, json_each(items))")

    def memories(self, id: str) -> dict[str, list[Kept]]:
        """What each file or record of a snapshot held, in order; nothing if the snapshot is gone."""
        query = f"SELECT name, memories {_OF_SNAPSHOT} WHERE snapshots.id = ? ORDER BY listed.key"
        return {
            name: [Kept(Cited(*cited), *rest) for cited, *rest in json.loads(memories)]
            for name, memories in self._select(query, id)
        }

    def bodies(self, id: str, names: Collection[str]) -> dict[str, str]:
        wanted = "snapshots.id = ? AND name IN (SELECT value FROM json_each(?))"
        return dict(self._select(f"SELECT name, body {_OF_SNAPSHOT} WHERE {wanted}", id, json.dumps(list(names))))

    def _select(self, query: str, *values: str) -> list[Any]:
        if not exists(self.path):
            return []
        with self._database() as db:
            return db.execute(query, values).fetchall()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        path, schema = state_file(*self._place), f"PRAGMA auto_vacuum = FULL; {_TABLES}"
        remedy = "Restore or delete that file."
        with versioned_database(path, schema, FORMAT, holds="snapshots", remedy=remedy, timeout=60) as db:
            db.execute("PRAGMA secure_delete = ON")
            yield db


class Restorations:
    """Looks up what a plan's proposals put back from one snapshot."""

    def __init__(self, address: Address, id: str, memories: Collection[Cited]) -> None:
        snapshots = Snapshots(address)
        self._held = snapshots.memories(id)
        self._bodies = snapshots.bodies(id, {memory.file or memory.id for memory in memories})
        self._order = tuple(self._held)

    @cached_property
    def _lines(self) -> dict[tuple[str, str], int | None]:
        return {(name, kept.cited.id): kept.line for name in self._bodies for kept in self._held[name]}

    def of(self, proposal: Proposal, memory: Cited) -> Restoration | None:
        """None if the snapshot has been pruned since planning."""
        if (body := self._bodies.get(memory.file or memory.id)) is None:
            return None
        if not memory.file:
            return Restoration(proposal.id, memory.id, _unpacked(body), self._order)
        line = None if proposal.reason == WHOLE_FILE else self._lines.get((memory.file, memory.id), 0)
        return Restoration(proposal.id, memory.id, {"text": body, "line": line})
