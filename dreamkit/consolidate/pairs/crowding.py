"""Weighs each verdict by its surroundings, which the two texts alone cannot show.

Among many memories on one theme, looking alike is weak evidence; two that resemble only each other are likely related.
"""

from __future__ import annotations

import numpy as np

from dreamkit.consolidate.pairs import judge
from dreamkit.consolidate.pairs.neighbours import COUNT, FLOOR
from dreamkit.consolidate.pairs.network import CONFLICT, OVERLAP

_SPARSE, _CROWDED = 0.37, 0.55
"""The similarity of a text's last neighbour, from which its surroundings start to count as a crowd and fully do."""
_DOUBT = 1.2
_MOST_RAISED = 2.0
"""Surroundings cannot make a duplicate of a pair that its own words rule out."""
_MULTILINGUAL_EXCESS = 0.2
"""That model finds unrelated texts this much more alike than the English one does."""


def scores(first: np.ndarray, second: np.ndarray, verdicts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's merge score and conflict score. The coefficients move log odds, and were set on labelled stores."""
    rows = verdicts.astype(float)
    similarity = rows[:, judge.SIMILARITY]
    nearest, last = _surroundings(first, second, similarity)
    excess = _MULTILINGUAL_EXCESS * np.isnan(rows[:, judge.ENTAILMENT])
    crowd, behind = ((last - excess - _SPARSE) / (_CROWDED - _SPARSE)).clip(0, 1), nearest - similarity
    own = _log_odds(judge.merge_scores(rows))
    apart = own + 0.5 - 5 * behind - 10 * (0.45 - similarity).clip(0)
    merge = (1 - crowd) * apart + crowd * _in_a_crowd(rows, own, behind)
    proven = rows[:, judge.FIRST_PROVEN : judge.SIMILARITY].any(axis=1)
    return _chances(np.where(proven, own, merge)), _chances(_log_odds(rows[:, CONFLICT]) + 0.4 - 4 * behind - crowd)


def doubted(chances: np.ndarray, which: np.ndarray) -> np.ndarray:
    return np.where(which, _chances(_log_odds(chances) - _DOUBT), chances)


def _in_a_crowd(rows: np.ndarray, own: np.ndarray, behind: np.ndarray) -> np.ndarray:
    """Here closeness in words and entailment count for more than the classifier, unless that rules the pair out."""
    similarity, entailment = rows[:, judge.SIMILARITY], np.nan_to_num(rows[:, judge.ENTAILMENT], nan=0.5)
    overlap = rows[:, OVERLAP] / rows[:, :CONFLICT].sum(axis=1).clip(1e-3)
    closeness = 12 * (similarity - 0.72) - 50 * (0.61 - similarity).clip(0) - 15 * behind
    # On one theme most texts loosely imply each other, so only near certainty tells.
    loose = np.nan_to_num(0.25 + 1.5 * ((0.97 - rows[:, judge.ENTAILMENT]) / 0.12).clip(0, 1))
    meaning = 1.5 * (entailment - 0.5) - loose - 4 * (rows[:, judge.UNMATCHED] - 0.3) - 1.5 * overlap
    odds: np.ndarray = np.minimum(0.8 + 0.15 * own + closeness + meaning, own + _MOST_RAISED)
    return odds


def _surroundings(first: np.ndarray, second: np.ndarray, similarity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The similarity of each text's nearest neighbour and of its last, averaged over the pair."""
    ends, both = np.append(first, second), np.tile(similarity, 2)
    # Two quick sorts of distinct numbers take a fifth of the time of `lexsort`.
    order = np.argsort(-both)
    order = order[np.sort(ends[order] * len(ends) + np.arange(len(ends))) % max(1, len(ends))]
    counts = np.bincount(ends)
    starts, ranked = np.cumsum(counts) - counts, np.append(both[order], np.zeros(COUNT))
    nearest, last = ranked[starts], np.where(counts >= COUNT, ranked[starts + COUNT - 1], FLOOR)
    return (nearest[first] + nearest[second]) / 2, (last[first] + last[second]) / 2


def _log_odds(chances: np.ndarray) -> np.ndarray:
    bounded = chances.clip(1e-4, 0.999)
    odds: np.ndarray = np.log(bounded / (1 - bounded))
    return odds


def _chances(log_odds: np.ndarray) -> np.ndarray:
    chances: np.ndarray = (1 / (1 + np.exp(-log_odds))).round(3)
    return chances
