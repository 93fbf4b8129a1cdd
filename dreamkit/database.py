"""The SQLite files in which dreamkit keeps state, each with a format version."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dreamkit.errors import DreamkitError


@contextmanager
def versioned_database(
    path: Path, schema: str, version: int, *, holds: str, remedy: str, timeout: float = 5
) -> Iterator[sqlite3.Connection]:
    """One transaction. A new file is first given `schema`, and a file of another version is refused."""
    try:
        with closing(sqlite3.connect(path, timeout=timeout)) as database, database:
            (found,) = database.execute("PRAGMA user_version").fetchone()
            if found == 0:
                database.executescript(f"{schema}; PRAGMA user_version = {version};")
            elif found != version:
                raise DreamkitError(f"{path} holds {holds} of format {found}, not {version}. Upgrade dreamkit.")
            yield database
    except sqlite3.Error as error:
        raise DreamkitError(f"Cannot use the {holds} in {path}: {error}. {remedy}") from None
