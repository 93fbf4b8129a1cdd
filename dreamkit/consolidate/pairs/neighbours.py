"""Each text's nearest neighbours, exactly. A large scope's are remembered, so that the next audit only adds to them."""

from typing import NamedTuple

import numpy as np

from dreamkit.home import digest
from dreamkit.language.cache import Table, text_keys
from dreamkit.language.models import SCALE
from dreamkit.language.shelf import Block
from dreamkit.language.threads import WORKERS, threads_for
from dreamkit.progress import progress

COUNT = 4
FLOOR = 0.3
SMALL = 128
_REMEMBER_FROM = 500
_ROWS, _COLUMNS = 512, 8192
_PART, _ANCHORS = 2048, 8
_SHELF = Table(__file__, "neighbours", COUNT + 1, "<i8").shelf
"""For each text, a checksum of its vector and then the ranks of its neighbours."""
_BITS = 24
_LAST = (1 << _BITS) - 1


class Links(NamedTuple):
    """Pairs of positions, with `first < second`."""

    first: np.ndarray
    second: np.ndarray

    def where(self, wanted: np.ndarray) -> Links:
        return Links(self.first[wanted], self.second[wanted])

    def followed_by(self, more: Links) -> Links:
        return Links(np.append(self.first, more.first), np.append(self.second, more.second))

    def codes(self) -> np.ndarray:
        """One number for each pair."""
        return np.asarray(self.first << _BITS | self.second)


def links(keys: np.ndarray, vectors: np.ndarray, model: str, *, packed: float | None = None) -> Links:
    """Pairs in which one text is among the other's nearest. `keys`, the texts' fingerprints, must be ascending.

    With `packed`, only the texts whose every neighbour has that similarity are asked for theirs.
    """
    ranks = _remembered(keys, vectors, model) if len(keys) >= _REMEMBER_FROM else _search_within(vectors)
    rows, places = np.nonzero(ranks if packed is None else ranks * (ranks[:, :1] >> _BITS >= packed * SCALE**2))
    return distinct(rows, positions(ranks[rows, places]))


def links_in_each(pools: np.ndarray, vectors: np.ndarray) -> Links:
    """`links` for many small pools at once, each a row of ascending positions."""
    size, found = pools.shape[1], []
    for part in np.array_split(pools, 1 + pools.size // _COLUMNS):
        stack = vectors[part].astype(np.float32)
        products = stack @ stack.transpose(0, 2, 1) * (1 - np.eye(size, dtype=np.float32))
        ranks = np.sort(np.where(products >= FLOOR * SCALE**2, _rank(products, part[:, None]), 0))[:, :, -COUNT:]
        pool, row, _ = np.nonzero(ranks)
        found.append((part[pool, row], positions(ranks[ranks > 0])))
    return distinct(*map(np.concatenate, zip(*found, strict=True)))


def distinct(one: np.ndarray, other: np.ndarray) -> Links:
    # Sorting is several times quicker than the hash table behind `np.unique`.
    codes = np.sort(Links(np.minimum(one, other), np.maximum(one, other)).codes())
    codes = codes[np.diff(codes, prepend=-1) > 0]
    return Links(codes >> _BITS, codes & _LAST)


def nearest(queries: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each query's position, once for each of its neighbours among `vectors`, and that neighbour's."""
    ranks = _search(queries, np.full(len(queries), -1), vectors, np.arange(len(vectors)))
    rows, places = np.nonzero(ranks)
    return rows, positions(ranks[rows, places])


def positions(ranks: np.ndarray) -> np.ndarray:
    return np.asarray(_LAST - (ranks & _LAST))


def _rank(products: np.ndarray, at: np.ndarray) -> np.ndarray:
    """One number that orders neighbours by nearness, then by position. Zero stands for none."""
    ranks: np.ndarray = products.astype(np.int64) << _BITS | (_LAST - at)
    return ranks


def _search_within(vectors: np.ndarray) -> np.ndarray:
    everyone = np.arange(len(vectors))
    return _search(vectors, everyone, vectors, everyone)


def _search(
    queries: np.ndarray, asking: np.ndarray, vectors: np.ndarray, among: np.ndarray, known: np.ndarray | None = None
) -> np.ndarray:
    """The ranks of each query's best neighbours, `known` ones included. It goes by blocks, so memory stays flat."""
    best = np.zeros((len(queries), COUNT), np.int64) if known is None else known.copy()
    # For a few queries, converting a block is most of the work, and a small one stays in the processor's cache.
    size = _COLUMNS if len(queries) >= _ROWS else _ROWS * 2
    for start in range(0, len(vectors), size):
        block, at = vectors[start : start + size].astype(np.float32), among[start : start + size]
        for row in range(0, len(queries), _ROWS):
            rows = slice(row, row + _ROWS)
            best[rows] = _improved(best[rows], queries[rows].astype(np.float32) @ block.T, asking[rows], at)
    return best


def _improved(best: np.ndarray, products: np.ndarray, asking: np.ndarray, at: np.ndarray) -> np.ndarray:
    """`best` with the nearest of a block added. Each round takes one maximum a row, however alike the texts are."""
    own = np.searchsorted(at, asking).clip(max=len(at) - 1)
    rows = np.flatnonzero(at[own] == asking)
    products[rows, own[rows]] = 0
    rows, best = np.arange(len(best)), best.copy()
    while len(rows):
        columns, lines = products.argmax(axis=1), np.arange(len(rows))
        values = products[lines, columns]
        ranks = _rank(values, at[columns])
        better = (values >= FLOOR * SCALE**2) & (ranks > best[rows, 0])
        products[lines, columns] = 0
        rows = rows[better]
        best[rows, 0] = ranks[better]
        best[rows] = np.sort(best[rows], axis=1)
        products = products if better.all() else products[better]
    return best


def _remembered(keys: np.ndarray, vectors: np.ndarray, model: str) -> np.ndarray:
    """Any earlier result is a valid start. It is filed under its lowest key, which a few changes rarely move far."""
    labels, sums = [digest(model, str(key)) for key in keys[:_ANCHORS].tolist()], _checksums(vectors)
    earlier = next(filter(None, map(_SHELF.load, labels)), Block(keys[:0], np.zeros((0, COUNT + 1), np.int64)))
    if np.array_equal(earlier.keys, keys) and np.array_equal(earlier.rows[:, 0], sums):
        return earlier.rows[:, 1:]
    ranks, redo, new = _carried_over(earlier, keys, sums)
    kept = np.flatnonzero(~redo)
    ranks[kept] = _search(vectors[kept], kept, vectors[new], new, ranks[kept])
    due, everyone = np.flatnonzero(redo), np.arange(len(keys))
    parts = np.array_split(due, 1 + len(due) // _PART)
    with progress("Finding look-alikes", len(due)) as advance, threads_for(WORKERS) as threads:
        found_parts = threads.map(lambda part: _search(vectors[part], part, vectors, everyone), parts)
        for part, best in zip(parts, found_parts, strict=True):
            ranks[part] = best
            advance(len(part))
    _SHELF.drop(*labels[1:])
    _SHELF.save(labels[0], Block(keys, np.column_stack([sums, ranks])))
    return ranks


def _checksums(vectors: np.ndarray) -> np.ndarray:
    """Neighbours are reused only for the very vectors that they were found with, whatever made those."""
    words = np.ascontiguousarray(vectors).view("<i8")
    return np.asarray(words @ text_keys(map(str, range(words.shape[1]))))


def _carried_over(earlier: Block, keys: np.ndarray, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Earlier ranks at today's positions; which texts are new or lost a neighbour; and the new ones' positions."""
    now = np.searchsorted(keys, earlier.keys).clip(max=len(keys) - 1)
    stays = (keys[now] == earlier.keys) & (sums[now] == earlier.rows[:, 0])
    old = earlier.rows[stays, 1:]
    neighbours = np.where(old > 0, positions(old), 0)
    ranks, redo = np.zeros((len(keys), COUNT), np.int64), np.ones(len(keys), bool)
    ranks[now[stays]] = np.where(old > 0, _rank(old >> _BITS, now[neighbours]), 0)
    redo[now[stays]] = False
    new = np.flatnonzero(redo)
    redo[now[stays]] = ((old > 0) & ~stays[neighbours]).any(axis=1)
    return ranks, redo, new
