"""How alike statements are: by the English model where it can read both, and otherwise by what they share.

The multilingual model takes much memory, and short statements in one language share their key words anyway.
"""

from collections.abc import Sequence

import numpy as np

from dreamkit.language import models
from dreamkit.language.words import han_apart, is_english
from dreamkit.mine.stance import stance


def _in_english(texts: Sequence[str]) -> list[int]:
    return [at for at, text in enumerate(texts) if is_english(text)]


def similarities(first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """A row for each of `first` and a column for each of `second`, up to 1."""
    alike = _shared(first, second)
    rows, columns = _in_english(first), _in_english(second)
    if rows and columns and len({*first, *second}) > 1:
        vectors = models.embed([*(first[at] for at in rows), *(second[at] for at in columns)], model=models.ENGLISH)
        alike[np.ix_(rows, columns)] = vectors[: len(rows)] @ vectors[len(rows) :].T
    return alike


def _shared(first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """The cosine of the texts' words, and of single characters where Chinese may be segmented in two ways."""
    own = list(map(_pieces, first))
    holders: dict[str, list[int]] = {}
    for row, pieces in enumerate(own):
        for piece in pieces:
            holders.setdefault(piece, []).append(row)
    alike = np.zeros((len(first), len(second)), dtype=np.float32)
    for column, pieces in enumerate(map(_pieces, second)):
        sharing = [row for piece in pieces for row in holders.get(piece, ())]
        alike[:, column] = np.bincount(sharing, minlength=len(first)) / max(len(pieces), 1) ** 0.5
    alike /= np.sqrt([max(len(pieces), 1) for pieces in own]).reshape(-1, 1)
    return alike


def _pieces(text: str) -> frozenset[str]:
    return han_apart(stance(text).words)
