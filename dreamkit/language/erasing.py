"""Clearing known secrets out of other text, files and databases."""

import json
import mmap
import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from dreamkit.language import secrets
from dreamkit.presence import is_file


class Eraser:
    """A distinctive secret is cleared wherever it stands; one like `1234` only where it reads as a secret."""

    def __init__(self, values: Iterable[str]) -> None:
        # Line by line, so that a journalled file keeps its line numbers.
        lines = {line.strip() for value in values for line in re.split(r"[\r\n]|\\n", value)}
        self.values = {line for line in lines if line and not line.startswith("-----")}
        distinctive = {value for value in self.values if _is_distinctive(value)}
        spellings = {s for v in distinctive for s in (v, json.dumps(v)[1:-1], v.replace('"', '""'))}
        self._anywhere = _pattern(spellings)
        self._common = _pattern(self.values - distinctive)

    def __bool__(self) -> bool:
        return bool(self.values)

    def __contains__(self, value: object) -> bool:
        return isinstance(value, str) and value in self.values

    def __call__(self, text: str) -> str:
        text = self._anywhere.sub(secrets.REDACTED, text)
        for secret in reversed(secrets.find(text) if self._common.search(text) else []):
            text = (
                text[: secret.start]
                + self._common.sub(secrets.REDACTED, text[secret.start : secret.end])
                + text[secret.end :]
            )
        return text

    def lines(self, text: str) -> list[int]:
        """The numbers of the lines that hold a secret."""
        return [] if self(text) == text else [n for n, line in enumerate(text.split("\n"), 1) if self(line) != line]

    def is_in(self, path: Path) -> bool:
        """Whether a file of any kind and size holds a distinctive secret."""
        if not is_file(path) or not path.stat().st_size:
            return False
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return bool(re.search(self._anywhere.pattern.encode(errors="replace"), data, re.IGNORECASE))

    def database(self, path: Path) -> None:
        """Clears every text cell of a SQLite file, then its free pages and write-ahead log."""
        with closing(sqlite3.connect(path, timeout=30)) as db:
            db.create_function("erased", 1, self, deterministic=True)
            columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
            with db:
                for names in db.execute(columns).fetchall():
                    table, column = ('"{}"'.format(name.replace('"', '""')) for name in names)
                    changed = f"CASE WHEN typeof({column}) = 'text' THEN erased({column}) != {column} END"
                    db.execute(f"UPDATE OR REPLACE {table} SET {column} = erased({column}) WHERE {changed}")
            db.execute("VACUUM")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _is_distinctive(value: str) -> bool:
    return len(value) >= 16 or (len(value) >= 6 and not value.isdigit() and not value.isalpha())


def _pattern(values: set[str]) -> re.Pattern[str]:
    """Without regard to case, as mem0 also stores a lower-case copy of each text."""
    return re.compile("|".join(map(re.escape, sorted(values, key=len, reverse=True))) or r"(?!)", re.IGNORECASE)
