"""Weighs each verdict by its surroundings, which the two texts alone cannot show.

Among many memories on one theme, looking alike is weak evidence; two that resemble only each other are likely related.
"""

from __future__ import annotations

import numpy as np

from dreamkit.consolidate.pairs import judge
from dreamkit.consolidate.pairs.neighbours import COUNT, FLOOR
from dreamkit.consolidate.pairs.network import CONFLICT, OVERLAP

P = dict(lone=0.0, gap=0.0, clone=0.0, cgap=0.0, crowd=0.0, slope=0.0, mid=0.72, d0=0.45, d1=0.6, ov=0.0, cc=0.0)


def scores(first: np.ndarray, second: np.ndarray, verdicts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's merge score and conflict score."""
    similarity = verdicts[:, judge.SIMILARITY].astype(float)
    nearest, farthest = _surroundings(first, second, similarity)
    gap, crowd = (nearest - similarity), ((farthest - P["d0"]) / (P["d1"] - P["d0"])).clip(0, 1)
    m = judge.merge_scores(verdicts)
    ov = verdicts[:, OVERLAP] / np.maximum(m, 1e-3)
    merge = (1 - crowd) * (P["lone"] - P["gap"] * gap) + crowd * (
        P["crowd"] + P["slope"] * (similarity - P["mid"]) + P["ov"] * ov
    )
    conflict = P["clone"] - P["cgap"] * gap - P["cc"] * crowd
    proven = verdicts[:, judge.FIRST_PROVEN : judge.SIMILARITY].any(axis=1)
    return _shifted(m, np.where(proven, 0, merge)), _shifted(verdicts[:, CONFLICT].astype(float), conflict)


def _surroundings(first: np.ndarray, second: np.ndarray, similarity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The similarity of each text's nearest neighbour and of its last, averaged over the pair."""
    ends, both = np.append(first, second), np.tile(similarity, 2)
    order = np.lexsort((-both, ends))
    counts = np.bincount(ends)
    starts, ranked = np.cumsum(counts) - counts, np.append(both[order], np.zeros(COUNT))
    nearest, last = ranked[starts], np.where(counts >= COUNT, ranked[starts + COUNT - 1], FLOOR)
    return (nearest[first] + nearest[second]) / 2, (last[first] + last[second]) / 2


def _shifted(chances: np.ndarray, shift: np.ndarray) -> np.ndarray:
    raised = chances.clip(0, 0.999) * np.exp(shift)
    shifted: np.ndarray = (raised / (raised + 1 - chances.clip(0, 0.999))).round(3)
    return shifted
