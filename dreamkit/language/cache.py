"""Remembers slow results under fingerprints of their texts. The cache holds numbers only, never words."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import orjson

from dreamkit.home import state_file
from dreamkit.progress import progress

FORMAT = 1
MAX_BYTES = 2 << 30
_FILE = ("cache", f"scores-v{FORMAT}.sqlite")
_LOOKUP = 50_000
T = TypeVar("T")


def text_keys(texts: Iterable[str]) -> np.ndarray:
    """A 64-bit fingerprint of each text."""
    hashes = (hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(hashes), dtype="<i8")


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A fingerprint of each ordered pair of fingerprints."""
    keys: np.ndarray = first * 0x5851F42D4C957F2D + (second ^ (second >> 29))
    return keys


@dataclass(frozen=True)
class Table:
    """Rows of one width and type. The name must change whenever the meaning of the numbers does."""

    name: str
    width: int
    dtype: str = "<f4"

    def rows(
        self,
        keys: np.ndarray,
        item: Callable[[int], T],
        compute: Callable[[list[T]], np.ndarray],
        *,
        label: str,
        chunk: int,
        executor: Executor | None = None,
    ) -> np.ndarray:
        """One row a key. Missing rows are computed from `item(position)` and saved chunk by chunk."""
        unique, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        rows = np.empty((len(unique), self.width), self.dtype)
        missing = self._fill(unique, rows)
        if len(missing):
            missing = missing[np.argsort(first[missing])]
            parts = [missing[start : start + chunk] for start in range(0, len(missing), chunk)]
            work = [[item(at) for at in first[part].tolist()] for part in parts]  # Dask refuses a generator.
            with progress(label, len(missing)) as advance:
                for part, result in zip(parts, (executor.map if executor else map)(compute, work), strict=True):
                    rows[part] = result
                    write(self.name, zip(unique[part].tolist(), map(np.ndarray.tobytes, rows[part]), strict=True))
                    advance(len(part))
        return rows[inverse]

    def _fill(self, keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
        missing = np.ones(len(keys), bool)
        size = self.width * rows.itemsize
        for start in range(0, len(keys), _LOOKUP):
            found = read(self.name, keys[start : start + _LOOKUP].tolist())
            if found and len(data := b"".join([value for _, value in found])) == size * len(found):
                at = start + np.array([position for position, _ in found])
                rows[at] = np.frombuffer(data, self.dtype).reshape(-1, self.width)
                missing[at] = False
        return np.flatnonzero(missing)


def read(table: str, keys: Sequence[int]) -> list[tuple[int, bytes]]:
    """The position and value of each key that is stored."""
    query = f'SELECT wanted.key, value_ FROM json_each(?) wanted CROSS JOIN "{table}" ON key_ = wanted.value'
    with _tolerant(), closing(_connect(table)) as database:
        return database.execute(query, (orjson.dumps(keys).decode(),)).fetchall()
    return []


def write(table: str, values: Iterable[tuple[int, Any]], *, drop: Iterable[int] = ()) -> None:
    with _tolerant(), closing(_connect(table)) as database, database:
        database.executemany(f'DELETE FROM "{table}" WHERE key_ = ?', ((key,) for key in drop))
        database.executemany(f'INSERT OR REPLACE INTO "{table}" VALUES (?, ?)', values)


def _connect(table: str) -> sqlite3.Connection:
    if state_file(*_FILE).stat().st_size > MAX_BYTES:
        state_file(*_FILE).unlink()
    database = sqlite3.connect(state_file(*_FILE), timeout=20)
    database.executescript(
        "PRAGMA synchronous = OFF; PRAGMA mmap_size = 134217728;"
        f'CREATE TABLE IF NOT EXISTS "{table}" (key_ INTEGER PRIMARY KEY, value_ BLOB NOT NULL)'
    )
    return database


@contextmanager
def _tolerant() -> Iterator[None]:
    """A cache that is busy, full or damaged costs time, never the result."""
    try:
        yield
    except (sqlite3.OperationalError, OSError):
        pass
    except sqlite3.DatabaseError:
        with suppress(OSError):
            state_file(*_FILE).unlink()
