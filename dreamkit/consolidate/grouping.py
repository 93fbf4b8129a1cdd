"""Turns scored pairs into groups in which every member is related to every other."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from dreamkit.consolidate.candidates import CROWD
from dreamkit.consolidate.evidence import COVERED, Evidence

WEAKEST_LINK = 0.6
"""Members joined by way of others must still reach this share of the threshold with each other."""
_BREAK_EVEN = 0.8
"""The share of the threshold that the pairs between two groups must reach on average for the two to join."""
Pair = tuple[int, int]
Group = tuple[int, ...]


def merge_groups(
    evidence: Evidence,
    threshold: float,
    taken: Collection[int],
    pinned: Collection[int] = (),
    weakest: float = WEAKEST_LINK,
) -> list[Group]:
    """Statements that say one thing. A pinned one joins only those that it covers, since it cannot change."""
    covers = evidence.covers
    weak = {
        (a, b): score
        for (a, b), score in evidence.above(evidence.merge, threshold * weakest).items()
        if a not in taken and b not in taken
        if (a not in pinned or covers.get((a, b), 0) >= COVERED)
        and (b not in pinned or covers.get((b, a), 0) >= COVERED)
        if a not in pinned or b not in pinned
    }
    strong = [pair for pair, score in weak.items() if score >= threshold]
    crowds = _crowds(strong, covers, evidence.centres.union(pinned))
    crowded = {member for crowd in crowds for member in crowd}
    return crowds + best_cliques({pair: s for pair, s in weak.items() if crowded.isdisjoint(pair)}, threshold)


def timelines(evidence: Evidence, threshold: float, taken: Collection[int]) -> list[Group]:
    """Statements of which each disagrees with each other one, or repeats it."""
    weak = evidence.above(evidence.conflict, threshold * WEAKEST_LINK)
    strong = [(a, b) for (a, b), s in weak.items() if s >= threshold and a not in taken and b not in taken]
    repeats = evidence.above(evidence.merge, COVERED) if strong else {}
    return cliques(strong, lambda pair: pair in weak or pair in repeats)


def cliques(pairs: Iterable[Pair], related: Callable[[Pair], bool]) -> list[Group]:
    """Joins the groups of each pair in turn, if all of the one are related to all of the other."""
    group_of: dict[int, Group] = {}
    for first, second in pairs:
        one, other = group_of.get(first), group_of.get(second)
        if one is None and other is None:
            group_of[first] = group_of[second] = (first, second)
        elif one is not other:
            one, other = one or (first,), other or (second,)
            if all(related((a, b) if a < b else (b, a)) for a in one for b in other):
                group_of |= dict.fromkeys(one + other, tuple(sorted(one + other)))
    return list({group[0]: group for group in group_of.values()}.values())


def best_cliques(scores: Mapping[Pair, float], threshold: float) -> list[Group]:
    """Joins whichever two groups gain most, if each of the one has a score with each of the other.

    A third wording thus joins its two likes before a slightly closer stranger can pair off with it.
    """
    level = threshold * _BREAK_EVEN
    # For two groups, what joining them gains and their best score.
    links: dict[Group, dict[Group, tuple[float, float]]] = defaultdict(dict)
    for (a, b), score in scores.items():
        links[a,][b,] = links[b,][a,] = (score - level, score)
    queue: list[tuple[float, Group, Group]] = [
        (level - s, (a,), (b,)) for (a, b), s in scores.items() if s >= threshold
    ]
    heapq.heapify(queue)
    while queue:
        _, one, other = heapq.heappop(queue)
        if one not in links or other not in links:
            continue
        joined, mine, theirs = tuple(sorted(one + other)), links.pop(one), links.pop(other)
        links[joined] = {}
        for third in (third for third in mine if third in theirs and third in links):
            gain, best = mine[third][0] + theirs[third][0], max(mine[third][1], theirs[third][1])
            links[joined][third] = links[third][joined] = (gain, best)
            if gain >= 0 and best >= threshold:
                heapq.heappush(queue, (-gain, joined, third))
    return [group for group in links if len(group) > 1]


def _crowds(pairs: list[Pair], covers: Mapping[Pair, float], keepers: Collection[int]) -> list[Group]:
    """Groups too large to compare pair by pair: each member is covered by one and the same statement."""
    covered = defaultdict(list)
    for pair in pairs:
        for keeper, other in (pair, pair[::-1]):
            if covers.get((keeper, other), 0) >= COVERED and other not in keepers:
                covered[keeper].append(other)
    crowds: list[Group] = []
    used: set[int] = set()
    for keeper in sorted((k for k in covered if len(covered[k]) >= CROWD), key=lambda k: (-len(covered[k]), k)):
        members = [member for member in covered[keeper] if member not in used]
        if keeper not in used and len(members) >= CROWD:
            crowds.append(tuple(sorted([keeper, *members])))
            used.update(crowds[-1])
    return crowds
