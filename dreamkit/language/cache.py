"""Remembers slow results under fingerprints of their texts. The cache holds numbers only, never words."""

import hashlib
from collections.abc import Callable, Iterable
from concurrent.futures import Executor

import numpy as np

from dreamkit.language import provenance
from dreamkit.language.shelf import Shelf
from dreamkit.progress import progress


def text_keys(texts: Iterable[str]) -> np.ndarray:
    """A 64-bit fingerprint of each text."""
    fresh, hashes = hashlib.blake2b(digest_size=8).copy, []
    for text in texts:
        (hashed := fresh()).update(text.encode("utf-8", "surrogatepass"))
        hashes.append(hashed.digest())
    return np.frombuffer(b"".join(hashes), dtype="<i8")


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A fingerprint of each ordered pair of fingerprints."""
    keys: np.ndarray = first * 0x5851F42D4C957F2D + (second ^ (second >> 29))
    return keys


class Table:
    """Rows of one width and type, which last only as long as the code and weights that gave them.

    Parameters
    ----------
    module
        The `__file__` of the module that computes the rows. Make the table as that module is imported, so that an
        upgrade under a running process cannot file old code's numbers under the new code's name.
    """

    def __init__(self, module: str, name: str, width: int, dtype: str = "<f4") -> None:
        self.shelf = Shelf(name.replace("/", "--"), provenance.version(module), width, dtype)

    def rows[T](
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
        rows = np.empty((len(keys), self.shelf.width), self.shelf.dtype)
        if len(missing := self._fill(keys, rows)):
            _, first, inverse = np.unique(keys[missing], return_index=True, return_inverse=True)
            due = missing[np.sort(first)]
            parts = [due[start : start + chunk] for start in range(0, len(due), chunk)]
            work = [[item(at) for at in part.tolist()] for part in parts]  # Dask refuses a generator.
            with progress(label, len(due)) as advance:
                for part, result in zip(parts, (executor.map if executor else map)(compute, work), strict=True):
                    rows[part] = result
                    self.shelf.add(keys[part], rows[part])
                    advance(len(part))
            rows[missing] = rows[missing[first][inverse]]
        return rows

    def _fill(self, keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Copies in the rows that are stored, and gives the positions of the others."""
        missing = np.argsort(keys)
        for block in reversed(self.shelf.blocks().values()) if len(keys) else ():
            at = np.searchsorted(block.keys, keys[missing]).clip(max=len(block.keys) - 1)
            found = block.keys[at] == keys[missing]
            rows[missing[found]] = block.rows.take(at[found], axis=0)
            missing = missing[~found]
        return np.sort(missing)
