"""Turns scored pairs into groups in which every member is related to every other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from dreamkit.consolidate.candidates import CROWD
from dreamkit.consolidate.evidence import Evidence

COVERED = 0.5
WEAKEST_LINK = 0.5
"""Members joined by way of others must still reach this share of the threshold with each other."""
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
    crowds = _crowds(strong, covers, pinned)
    crowded = {member for crowd in crowds for member in crowd}
    return crowds + cliques((pair for pair in strong if crowded.isdisjoint(pair)), weak.__contains__)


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


def _crowds(pairs: list[Pair], covers: Mapping[Pair, float], pinned: Collection[int]) -> list[Group]:
    """Groups too large to compare pair by pair: each member is covered by one and the same statement."""
    covered = defaultdict(list)
    for pair in pairs:
        for keeper, other in (pair, pair[::-1]):
            if covers.get((keeper, other), 0) >= COVERED and other not in pinned:
                covered[keeper].append(other)
    crowds: list[Group] = []
    used: set[int] = set()
    for keeper in sorted((k for k in covered if len(covered[k]) >= CROWD), key=lambda k: (-len(covered[k]), k)):
        members = [member for member in covered[keeper] if member not in used]
        if keeper not in used and len(members) >= CROWD:
            crowds.append(tuple(sorted([keeper, *members])))
            used.update(crowds[-1])
    return crowds
