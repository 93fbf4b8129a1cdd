"""The cache's files: blocks of rows in the order of their keys, from which a whole store's are read in one step.

A block is written whole and never changed, so processes need no lock. One that is missing or damaged, like a disk that
is full, costs time and never the result.
"""

import mmap
import os
import shutil
import tempfile
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dreamkit.home import home, state_folder

FORMAT = 2
MAX_BYTES = 2 << 30
_ROOT = ("cache", f"scores-v{FORMAT}")
_LARGE_BLOCK, _FULL_BLOCK = 1 << 20, 32 << 20
_KEY = np.dtype("<i8")


class Block(NamedTuple):
    keys: np.ndarray
    """Ascending."""
    rows: np.ndarray


@dataclass(frozen=True)
class Shelf:
    """One folder of blocks. Its first write removes the other versions of its name."""

    name: str
    version: str
    width: int
    dtype: str

    def load(self, label: str) -> Block | None:
        return self._mapped(self._folder / f"{label}.block")

    def save(self, label: str, block: Block) -> None:
        with suppress(OSError):
            self._write(label, block)

    def drop(self, *labels: str) -> None:
        _remove(*(self._folder / f"{label}.block" for label in labels))

    def blocks(self) -> dict[Path, Block]:
        """Smallest first."""
        found = [(file, block) for file in _listed(self._folder, "*.block") if (block := self._mapped(file))]
        return dict(sorted(found, key=lambda item: len(item[1].keys)))

    def add(self, keys: np.ndarray, rows: np.ndarray) -> None:
        """A new block takes in those that are not much larger, so there are few to search and each row moves seldom."""
        absorbed = []
        for file, block in self.blocks().items():
            if len(block.keys) <= 2 * len(keys) and rows.nbytes + block.rows.nbytes <= _FULL_BLOCK:
                keys, rows = np.append(block.keys, keys), np.vstack([block.rows, rows])
                absorbed.append(file)
        keys, order = np.unique(keys, return_index=True)
        with suppress(OSError):
            self._write(uuid.uuid4().hex, Block(keys, rows[order]))
            _remove(*absorbed)

    @property
    def _folder(self) -> Path:
        return home().joinpath(*_ROOT, self.name, self.version)

    def _mapped(self, file: Path) -> Block | None:
        try:
            with file.open("rb") as stream:
                data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
            count = int.from_bytes(data[-8:], "little")
            rows = np.frombuffer(memoryview(data)[count * _KEY.itemsize : -8], self.dtype).reshape(count, self.width)
            return Block(np.frombuffer(data, _KEY, count), rows) if count else None
        except OSError:
            return None
        except ValueError:
            _remove(file)
            return None

    def _write(self, label: str, block: Block) -> None:
        """The keys, the rows, and last their number, by which a file that was cut short is known."""
        if not self._folder.is_dir():
            earlier = {*_listed(self._folder.parent, "*"), *_listed(home() / "cache", "scores-v*")}
            _remove(*earlier - {self._folder, home().joinpath(*_ROOT)})
        folder = state_folder(*_ROOT, self.name, self.version)
        handle, scratch = tempfile.mkstemp(dir=folder)
        try:
            with os.fdopen(handle, "wb") as stream:
                stream.write(np.ascontiguousarray(block.keys, _KEY).data)
                stream.write(np.ascontiguousarray(block.rows, self.dtype).data)
                stream.write(len(block.keys).to_bytes(8, "little"))
            Path(scratch).replace(folder / f"{label}.block")
        finally:
            Path(scratch).unlink(missing_ok=True)
        if block.rows.nbytes >= _LARGE_BLOCK:
            _trim()


def _trim() -> None:
    """Removes the oldest files of a cache that is over its limit."""
    files = {file: file.stat() for file in _listed(home().joinpath(*_ROOT), "*/*/*")}
    excess = sum(status.st_size for status in files.values()) - MAX_BYTES
    for file in sorted(files, key=lambda file: files[file].st_mtime_ns):
        if excess > 0:
            _remove(file)
            excess -= files[file].st_size


def _listed(folder: Path, pattern: str) -> list[Path]:
    with suppress(OSError):
        return list(folder.glob(pattern))
    return []


def _remove(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
