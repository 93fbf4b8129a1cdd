"""The SQLite files that mem0 and its vector stores keep."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def existing_database(path: Path, *, reading: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction on a file that is never created."""
    # Read-write even for reading: only so can SQLite roll back what a killed writer left behind.
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=30)) as db, db:
        if reading:
            db.execute("PRAGMA query_only = ON")
            db.execute("BEGIN")
        yield db


def in_list(column: str) -> str:
    """A condition whose one parameter is a JSON list, of any length."""
    return f"{column} IN (SELECT value FROM json_each(?))"
