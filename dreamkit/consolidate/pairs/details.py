"""Whether one text holds all the names, numbers and code of another."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from dreamkit.language.cache import Table, pair_keys
from dreamkit.language.terms import read

_KEPT = Table(__file__, "details", 1, "?")


def kept(texts: Sequence[str], keys: np.ndarray, pairs: Sequence[tuple[int, int]]) -> set[tuple[int, int]]:
    """Each (keeper, other) of positions in `texts` whose keeper leaves out no such detail."""
    found = _KEPT.rows(
        pair_keys(*keys[np.array(pairs, np.int64).reshape(-1, 2).T]),
        lambda at: (texts[pairs[at][0]], texts[pairs[at][1]]),
        lambda chunk: np.array([[_keeps(*pair)] for pair in chunk]),
        label="Comparing details",
        chunk=4096,
    )
    return set(compress(pairs, found[:, 0].tolist()))


def _keeps(keeper: str, other: str) -> bool:
    full, lowered = read(keeper), read(keeper).text.lower()
    return all(
        term.kind == "word" or term.key in full.keys or term.text.lower() in lowered for term in read(other).terms
    )
