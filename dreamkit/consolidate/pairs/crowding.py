"""Weighs each verdict by its surroundings, which the two texts alone cannot show.

Among many memories on one theme, looking alike is weak evidence; two that resemble only each other are likely related.
"""

from typing import NamedTuple

import numpy as np

from dreamkit.consolidate.pairs import columns
from dreamkit.consolidate.pairs.neighbours import COUNT, FLOOR, Links

_SPARSE, _CROWDED = 0.37, 0.55
"""The similarity of a text's last neighbour, from which its surroundings start to count as a crowd and fully do."""
_MIXED, _ONE_THEME = 0.25, 0.5
"""The same for the mean crowd of a wider neighbourhood."""
_STEPS = 6
_DOUBT = 1.2
_MOST_RAISED = 2.0
"""Surroundings cannot make a duplicate of a pair that its own words rule out."""
_SURELY_ENTAILED = 1.5
"""The log odds from which entailment counts for more. Short notes that say one thing often share few words."""
_VOUCHES, _USUAL_SUPPORT = 0.2, 0.3
"""The score from which a third text can vouch for a pair, and the support that leaves a score as it is."""
_MULTILINGUAL_EXCESS = 0.15
"""Unrelated texts look this much more alike outside English."""


class Surroundings(NamedTuple):
    crowd: np.ndarray
    """0 for a pair that stands apart, 1 in a crowd, and more among near copies."""
    theme: np.ndarray
    """From 0 among memories on mixed subjects to 1 where all around are on one theme."""
    behind: np.ndarray
    """How much closer the two texts are to their nearest neighbours than to each other."""


def surroundings(links: Links, verdicts: np.ndarray) -> Surroundings:
    similarity = verdicts[:, columns.SIMILARITY].astype(float)
    nearest, last = _nearest_and_last(links, similarity)
    last -= _MULTILINGUAL_EXCESS * verdicts[:, columns.MULTILINGUAL]
    crowd = ((last - _SPARSE) / (_CROWDED - _SPARSE)).clip(0)
    theme = ((_spread(links, crowd.clip(max=1)) - _MIXED) / (_ONE_THEME - _MIXED)).clip(0, 1)
    return Surroundings(crowd, theme, nearest - similarity)


def scores(links: Links, verdicts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's merge score and conflict score. The coefficients move log odds, and were set on labelled stores."""
    around, own = surroundings(links, verdicts), log_odds(columns.merge_scores(verdicts))
    apart, themed = 0.8 * own + 0.9 - 14 * around.behind, _on_one_theme(verdicts, own, around)
    is_proven = verdicts[:, columns.PROVEN].any(axis=1)

    def merge(themed: np.ndarray) -> np.ndarray:
        blend = (1 - around.theme) * apart + around.theme * np.minimum(themed, own + _MOST_RAISED)
        return _chances(np.where(is_proven, own, blend))

    conflict = 0.8 * log_odds(verdicts[:, columns.CONFLICT]) + 0.9 - 13 * around.behind - around.theme
    return merge(themed + support(links, merge(themed)) - _USUAL_SUPPORT), _chances(conflict)


def support(links: Links, scores: np.ndarray) -> np.ndarray:
    """For each pair, the best score that one and the same third text has with both."""
    found, firm = np.zeros(len(scores)), scores >= _VOUCHES
    if not firm.any():
        return found
    one, other = links.where(firm)
    both_ways = Links(np.append(one, other), np.append(other, one))
    order = np.argsort(codes := both_ways.codes())
    codes, thirds, values = codes[order], both_ways.second[order], np.tile(scores[firm], 2)[order]
    counts = np.bincount(both_ways.first, minlength=links.second.max() + 1)
    # Starting from the text with fewer partners keeps the work linear where thousands are paired with one.
    near, far = np.where(counts[links.first] <= counts[links.second], links, links[::-1])
    tries = counts[near]
    pair = np.repeat(np.arange(len(scores)), tries)
    out = np.arange(len(pair)) + (np.cumsum(counts)[near] - np.cumsum(tries))[pair]
    wanted = Links(far[pair], thirds[out]).codes()
    back = np.searchsorted(codes, wanted).clip(max=len(codes) - 1)
    np.maximum.at(found, pair, np.minimum(values[out], values[back]) * (codes[back] == wanted))
    return found


def doubted(chances: np.ndarray, which: np.ndarray) -> np.ndarray:
    return np.where(which, _chances(log_odds(chances) - _DOUBT), chances)


def log_odds(chances: np.ndarray) -> np.ndarray:
    bounded = chances.astype(float).clip(1e-4, 0.999)
    odds: np.ndarray = np.log(bounded / (1 - bounded))
    return odds


def _on_one_theme(verdicts: np.ndarray, own: np.ndarray, around: Surroundings) -> np.ndarray:
    """Here closeness in words and entailment count for more than the classifier."""
    closeness = 15 * (verdicts[:, columns.SIMILARITY] - 0.7) - 2.5 * around.behind - 0.8 * around.crowd.clip(max=2.5)
    entailed = log_odds(verdicts[:, columns.ENTAILMENT].clip(0.01))
    meaning = 0.28 * entailed + 0.45 * (entailed - _SURELY_ENTAILED).clip(0, 3) - 1.3 * verdicts[:, columns.UNMATCHED]
    odds: np.ndarray = 0.24 * own + closeness + meaning - 0.05
    return odds


def _nearest_and_last(links: Links, similarity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The similarity of each text's nearest neighbour and of its last, averaged over the pair."""
    first, second = links
    ends, both = np.append(first, second), np.tile(similarity, 2)
    # Two quick sorts of distinct numbers take a fifth of the time of `lexsort`.
    order = np.argsort(-both)
    order = order[np.sort(ends[order] * len(ends) + np.arange(len(ends))) % max(1, len(ends))]
    counts = np.bincount(ends)
    starts, ranked = np.cumsum(counts) - counts, np.append(both[order], np.zeros(COUNT))
    nearest, last = ranked[starts], np.where(counts >= COUNT, ranked[starts + COUNT - 1], FLOOR)
    return (nearest[first] + nearest[second]) / 2, (last[first] + last[second]) / 2


def _spread(links: Links, values: np.ndarray) -> np.ndarray:
    """Each pair's value averaged with those of the pairs around it, a few steps out."""
    ends = np.append(*links)
    counts = np.bincount(ends).clip(1)
    for _ in range(_STEPS):
        means = np.bincount(ends, np.tile(values, 2)) / counts
        values = (means[links.first] + means[links.second]) / 2
    return values


def _chances(log_odds: np.ndarray) -> np.ndarray:
    chances: np.ndarray = (1 / (1 + np.exp(-log_odds))).round(3)
    return chances
