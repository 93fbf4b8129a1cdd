"""SQLite files: those in which dreamkit keeps state, and other programs', which it only reads."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dreamkit.errors import DreamkitError
from dreamkit.presence import exists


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


@contextmanager
def foreign_database(path: Path) -> Iterator[sqlite3.Connection]:
    """One moment of the file, with what a running program has written to its log. Nothing is created beside it."""
    path = path.resolve()
    # With no log there is nothing to miss, and `mode=ro` alone would leave an empty one in the user's folder.
    live = any(exists(Path(f"{path}{suffix}")) for suffix in ("-wal", "-journal"))
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable={int(not live)}", uri=True)) as database:
        database.execute("BEGIN")
        yield database
