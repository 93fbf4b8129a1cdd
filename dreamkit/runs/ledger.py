"""The record of dreams, promotions and recall statistics, in one SQLite file."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from dreamkit.budget.memory_file import MemoryFile, locate
from dreamkit.database import foreign_database, versioned_database
from dreamkit.errors import DreamkitError
from dreamkit.home import home, state_file
from dreamkit.language import secrets
from dreamkit.presence import exists, is_file
from dreamkit.promote.signals import Candidate, Hit, fingerprint, statement
from dreamkit.runs.run import list_runs
from dreamkit.stores.base import store_key
from dreamkit.stores.markdown import address, markers
from dreamkit.stores.markdown.escaping import one_line

FORMAT = 1
FILE_NAME = "dreams.sqlite"
SNIPPET_CHARACTERS = 200
DREAMS = ("id", "date", "content", "created_at")
PROMOTIONS = ("date", "content", "state", "rule", "evidence", "score", "dream_id", "run", "promoted_at")
STATISTICS = ("id", "snippet", "hits", "distinct_queries", "first_seen", "last_seen", "promoted")
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS dreams (id INTEGER PRIMARY KEY, file, date, content, created_at, UNIQUE (file, date));
    CREATE TABLE IF NOT EXISTS promotions (file, statement, {", ".join(PROMOTIONS)});
    CREATE TABLE IF NOT EXISTS hits (file, statement, query, at, score, PRIMARY KEY (file, statement, query, at));
    CREATE TABLE IF NOT EXISTS recall_stats (
        file, statement, {", ".join(STATISTICS)} DEFAULT 0, PRIMARY KEY (file, statement)
    );
"""
_DSH_NAMES = {"fragment_hash": "id", "recall_count": "hits", "unique_queries": "distinct_queries"}


class Records(NamedTuple):
    """Three tables, newest first, with secrets masked."""

    dreams: pd.DataFrame
    promotions: pd.DataFrame
    statistics: pd.DataFrame


class Promoted(NamedTuple):
    """One promotion as the journal has it."""

    statement: str
    date: str
    content: str
    state: str
    """`promoted`, `undone`, `reclaimed`, `edited` or `removed`."""
    rule: str
    evidence: str
    score: float
    dream_id: int | None
    run: str
    promoted_at: str


def records(source: str | Path) -> Records:
    """The dreams, promotions and recall statistics of a memory file, or those in a dsh `dreaming.db`."""
    if Path(source).suffix.lower() in (".db", ".sqlite"):
        return _dsh_records(Path(source).expanduser())
    file = MemoryFile(locate(source))
    key, promoted = str(file.path), promotions(file)
    with _database() as database:
        database.execute("DELETE FROM promotions WHERE file = ?", (key,))
        marks = ", ".join("?" * (len(Promoted._fields) + 1))
        database.executemany(f"INSERT INTO promotions VALUES ({marks})", [(key, *row) for row in promoted])
        in_effect = "SELECT statement FROM promotions WHERE file = :key AND state IN ('promoted', 'edited')"
        database.execute(
            f"UPDATE recall_stats SET promoted = statement IN ({in_effect}) WHERE file = :key", {"key": key}
        )
        tables = {
            "dreams": (DREAMS, "date"),
            "promotions": (PROMOTIONS, "promoted_at"),
            "recall_stats": (STATISTICS, "last_seen DESC, hits"),
        }
        frames = [
            pd.read_sql(
                f"SELECT {', '.join(columns)} FROM {table} WHERE file = ? ORDER BY {order} DESC",
                database,
                params=(key,),
            )
            for table, (columns, order) in tables.items()
        ]
    return Records(frames[0], frames[1], frames[2].astype({"promoted": bool}))


def promotions(file: MemoryFile) -> list[Promoted]:
    """What was really promoted, by whichever interface, and what the file and its archive show has become of it."""
    here = {statement(memory.text) for memory in file.cited}
    archived = {statement(memory.text) for archive in file.archives for memory in archive.cited}
    stamps = {entry.suffix for entry in file.entries}
    rows = []
    for run in list_runs(store_key(address(file.path))):
        in_effect = (
            {id for part in run.parts for at in part.landed for id in part.steps[at].proposals}
            if run.interrupted
            else set(run.active)
        )
        for proposal in run.proposals:
            paths = [addition.path for addition in proposal.due_additions]
            if "night" not in proposal.details or str(file.path) not in paths:
                continue
            words, details, cited = one_line(proposal.text or ""), proposal.details, proposal.memories[-1]
            states = {
                "undone": proposal.id not in in_effect,
                "promoted": statement(words) in here,
                "edited": markers.own_marker(words) in stamps,
                "reclaimed": statement(words) in archived,
                "removed": True,
            }
            if proposal.id in in_effect or proposal.id in run.undone:
                state = next(name for name, holds in states.items() if holds)
                own = details["rule"], details["summary"], proposal.score, details["dream"], run.id, run.started
                key, text = fingerprint(cited.scope, cited.text), secrets.mask(proposal.text or "")
                rows.append(Promoted(key, details["night"], text, state, *own))
    return rows


def earlier_hits(path: Path) -> dict[str, list[Hit]]:
    found: dict[str, list[Hit]] = defaultdict(list)
    for key, query, at, score in _rows("SELECT statement, query, at, score FROM hits WHERE file = ?", str(path)):
        found[key].append(Hit(query, "", "", score, at=datetime.fromisoformat(at) if at else None))
    return dict(found)


def dream_id(path: Path, night: date) -> int:
    """The id of that night's diary entry, or 0."""
    rows = _rows("SELECT id FROM dreams WHERE file = ? AND date = ?", str(path), night.isoformat())
    return int(rows[0][0]) if rows else 0


def keep_dream(path: Path, night: date, text: str) -> None:
    """A night has one entry; a later one takes its place and its id."""
    with _database() as database:
        database.execute(
            "INSERT INTO dreams (file, date, content, created_at) VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET content = excluded.content, created_at = excluded.created_at",
            (str(path), night.isoformat(), text, datetime.now(UTC).isoformat(timespec="seconds")),
        )


def keep_recalls(path: Path, candidates: Sequence[Candidate]) -> None:
    """Hits are a set and statistics are totals, so keeping the same recalls again changes nothing."""
    keyed = [(str(path), fingerprint(candidate.scope, candidate.text), candidate) for candidate in candidates]
    hits = [(file, key, hit.query, _iso(hit.at) or "", hit.score) for file, key, c in keyed for hit in c.evidence]
    totals = [
        (file, key, c.id, c.text[:SNIPPET_CHARACTERS], c.hits, c.queries, _iso(c.first_seen), _iso(c.last_seen), 0)
        for file, key, c in keyed
    ]
    with _database() as database:
        database.executemany("INSERT OR REPLACE INTO hits VALUES (?, ?, ?, ?, ?)", hits)
        database.executemany("INSERT OR REPLACE INTO recall_stats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", totals)


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def _rows(query: str, *values: str) -> list[Any]:
    if not exists(home() / FILE_NAME):
        return []
    with _database() as database:
        return database.execute(query, values).fetchall()


def _database() -> AbstractContextManager[sqlite3.Connection]:
    remedy = "Restore it, or move it away."
    return versioned_database(state_file(FILE_NAME), _SCHEMA, FORMAT, holds="records", remedy=remedy, timeout=30)


def _dsh_records(path: Path) -> Records:
    """Version 1 lacks the evidence, the rule and the statistics, which are then left empty."""
    if not is_file(path):
        raise DreamkitError(f"{path} does not exist. Check the path.")
    try:
        with foreign_database(path) as database:
            has_statistics = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'recall_stats'").fetchone()
            dreams, promoted = _dsh_table(database, "dreams"), _dsh_table(database, "promotions")
            statistics = _dsh_table(database, "recall_stats").drop(columns="id") if has_statistics else pd.DataFrame()
        promoted["date"] = (
            promoted["dream_id"].map(dreams.set_index("id")["date"]).fillna(promoted["promoted_at"].str[:10])
        )
    except (sqlite3.Error, KeyError) as error:
        raise DreamkitError(f"{path} is not a dsh dreaming.db ({error}). Check the path.") from None
    return Records(
        dreams.reindex(columns=DREAMS),
        promoted.reindex(columns=PROMOTIONS),
        statistics.rename(columns=_DSH_NAMES).reindex(columns=STATISTICS).astype({"promoted": bool}),
    )


def _dsh_table(database: sqlite3.Connection, name: str) -> pd.DataFrame:
    cursor = database.execute(f"SELECT * FROM {name} ORDER BY id DESC")
    rows = [[secrets.mask(value) if isinstance(value, str) else value for value in row] for row in cursor]
    return pd.DataFrame(rows, columns=[column[0] for column in cursor.description])
