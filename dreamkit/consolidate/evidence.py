"""The slow part of an audit: which statements look alike, and the verdict on each such pair."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from dreamkit.consolidate.pairs import crowding, judge, neighbours
from dreamkit.consolidate.pairs.neighbours import Links
from dreamkit.consolidate.pairs.network import CONFLICT, FIRST_COVERS, SAME, SECOND_COVERS
from dreamkit.consolidate.statements import Place
from dreamkit.language import models
from dreamkit.language.words import is_english

CROWD = 8
"""In a larger group of look-alikes, each is compared with the most central one instead of with all the others."""
_LINKED = 0.4
_MIXED_SHARE = 0.05
_NOTHING = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Evidence:
    """A verdict for each compared pair of statements, with `first < second`."""

    first: np.ndarray
    second: np.ndarray
    verdicts: np.ndarray
    merge: np.ndarray
    conflict: np.ndarray
    models: tuple[str, ...] = ()

    @classmethod
    def none(cls) -> Evidence:
        return cls(_NOTHING, _NOTHING, np.zeros((0, len(judge.COLUMNS))), np.zeros(0), np.zeros(0))

    def above(self, scores: np.ndarray, threshold: float) -> dict[tuple[int, int], float]:
        """The pairs that reach a score, best first."""
        found = np.flatnonzero(scores >= threshold)
        found = found[np.argsort(-scores[found], kind="stable")]
        pairs = zip(self.first[found].tolist(), self.second[found].tolist(), strict=True)
        return dict(zip(pairs, scores[found].tolist(), strict=True))

    @cached_property
    def covers(self) -> dict[tuple[int, int], float]:
        """For related (keeper, other), how likely it is that the keeper leaves nothing out."""
        related = np.flatnonzero(self.merge >= 0.02)
        rows = self.verdicts[related].astype(float)
        shares = (rows[:, [FIRST_COVERS, SECOND_COVERS]] + rows[:, [SAME]]) / rows[:, :CONFLICT].sum(axis=1).clip(1e-6)[
            :, None
        ]
        first, second = self.first[related].tolist(), self.second[related].tolist()
        return dict(zip(zip(first + second, second + first, strict=True), shares.T.ravel().tolist(), strict=True))

    @cached_property
    def partners(self) -> dict[int, set[int]]:
        """The statements that each one is related to, itself included."""
        partners: dict[int, set[int]] = defaultdict(set)
        for keeper, other in self.covers:
            partners[keeper].update((keeper, other))
        return partners

    @cached_property
    def proven(self) -> frozenset[tuple[int, int]]:
        """Each (keeper, other) that passes the safe test."""
        forth, back = (self.verdicts[:, column] > 0 for column in (judge.FIRST_PROVEN, judge.SECOND_PROVEN))
        keepers = np.append(self.first[forth], self.second[back]).tolist()
        return frozenset(zip(keepers, np.append(self.second[forth], self.first[back]).tolist(), strict=True))


def gather(
    texts: Sequence[str], keys: np.ndarray, places: Sequence[Place], executor: Executor | None = None
) -> Evidence:
    """Compare each text with its nearest neighbours, then with the neighbours of those that it is related to."""
    english = np.array([is_english(text) for text in texts], bool)
    pools, found, used = _pools(places), [], []
    for model, chosen in ((models.ENGLISH, _english), (models.MULTILINGUAL, _multilingual)):
        parts = [
            (asking, among) for pool in pools if len((part := chosen(*pool, english))[1]) for asking, among in [part]
        ]
        if parts := [(asking, among) for asking, among in parts if asking is not None or len(among) > 1]:
            links = _look_alikes(texts, keys, parts, model, executor)
            wanted = (english[links.first] & english[links.second]) == (model == models.ENGLISH)
            found.append(Links(links.first[wanted], links.second[wanted]))
            used.append(model)
    links = joined(found)
    rows = judge.verdicts(texts, keys, *links, executor)
    related = np.maximum(judge.merge_scores(rows), rows[:, CONFLICT]) >= _LINKED
    more = second_round(Links(links.first[related], links.second[related]), links, places, _centre(texts))
    rows = np.vstack([rows, judge.verdicts(texts, keys, *more, executor)])
    first, second = np.append(links.first, more.first), np.append(links.second, more.second)
    used += [models.ENTAILMENT] * bool((english[first] & english[second]).any())
    return Evidence(first, second, rows, *crowding.scores(first, second, rows), tuple(used))


def joined(parts: Sequence[Links]) -> Links:
    return neighbours.distinct(*(np.concatenate([_NOTHING, *(part[side] for part in parts)]) for side in (0, 1)))


def grouped(names: Iterable[Hashable]) -> dict[Hashable, list[int]]:
    """The positions at which each name occurs."""
    positions = defaultdict(list)
    for position, name in enumerate(names):
        positions[name].append(position)
    return positions


def second_round(related: Links, known: Links, places: Sequence[Place], centre: Callable[[list[int]], int]) -> Links:
    """The pairs that a group needs if it is not to be chained through a middle member."""
    adjacent = defaultdict(list)
    for first, second in zip(related.first.tolist(), related.second.tolist(), strict=True):
        adjacent[first].append(second)
        adjacent[second].append(first)
    pairs: list[tuple[int, int]] = []
    for members in _components(adjacent):
        if len(members) <= CROWD:
            pairs += combinations(members, 2)
        else:
            middle = centre(members)
            pairs += [(middle, member) for member in members if member != middle]
            pairs += [pair for m in members if len(adjacent[m]) <= 4 for pair in combinations(adjacent[m], 2)]
    allowed = [(a, b) for a, b in pairs if places[a] == places[b] or not (places[a].context and places[b].context)]
    links = neighbours.distinct(*np.array(allowed, np.int64).reshape(-1, 2).T)
    new = ~np.isin(links.first * len(places) + links.second, known.first * len(places) + known.second)
    return Links(links.first[new], links.second[new])


def _components(adjacent: dict[int, list[int]]) -> Iterator[list[int]]:
    seen: set[int] = set()
    for start in adjacent:
        if start not in seen:
            seen.add(start)
            members = [start]
            for member in members:
                members += [other for other in adjacent[member] if other not in seen]
                seen.update(adjacent[member])
            yield sorted(members)


def _centre(texts: Sequence[str]) -> Callable[[list[int]], int]:
    def centre(members: list[int]) -> int:
        # A sample is enough, and stays the same while the crowd grows, which keeps its verdicts cached.
        sample = [texts[member] for member in members[: 4 * CROWD]]
        vectors = models.whole_vectors(sample, models.model_for(sample)).astype(np.int64)
        return members[int((vectors @ vectors.sum(axis=0)).argmax())]

    return centre


Search = tuple[np.ndarray | None, np.ndarray]
"""Statements that look for neighbours among others; None where those look among themselves."""


def _pools(places: Sequence[Place]) -> list[Search]:
    """Each place by itself, and in a file the entries under no heading against those under one."""
    members: dict[Place, list[int]] = grouped(places)  # type: ignore[assignment]
    pools: list[Search] = [(None, np.array(numbers)) for numbers in members.values() if len(numbers) > 1]
    headed = defaultdict(list)
    for place, numbers in members.items():
        if place.context:
            headed[place._replace(context="")] += numbers
    return pools + [(np.array(members[bare]), np.sort(rest)) for bare, rest in headed.items() if bare in members]


def _english(asking: np.ndarray | None, among: np.ndarray, english: np.ndarray) -> Search:
    return None if asking is None else asking[english[asking]], among[english[among]]


def _multilingual(asking: np.ndarray | None, among: np.ndarray, english: np.ndarray) -> Search:
    """A few foreign texts are compared only with each other, which spares reading a large English scope twice."""
    foreign = among[~english[among]]
    if len(foreign) >= _MIXED_SHARE * len(among):
        return asking, among
    return None if asking is None else asking[~english[asking]], foreign


def _look_alikes(
    texts: Sequence[str], keys: np.ndarray, searches: list[Search], model: str, executor: Executor | None
) -> Links:
    due = np.unique(np.concatenate([part for search in searches for part in search if part is not None]))
    vectors = np.zeros((len(texts), models.DIMENSIONS), np.int8)
    vectors[due] = models.whole_vectors([texts[at] for at in due.tolist()], model, keys=keys[due], executor=executor)
    found = [within([among for asking, among in searches if asking is None], keys, vectors, model)]
    for asking, among in searches:
        if asking is not None:
            rows, near = neighbours.nearest(vectors[asking], vectors[among])
            found.append(Links(asking[rows], among[near]))
    return joined(found)


def within(pools: Sequence[np.ndarray], keys: np.ndarray, vectors: np.ndarray, model: str) -> Links:
    """The neighbours inside each pool. Pools so small that all are neighbours are done together, by size."""
    found = []
    for size, chosen in grouped(map(len, pools)).items():
        if isinstance(size, int) and size <= neighbours.COUNT + 1:
            stack = np.array([pools[at] for at in chosen])
            first, second = (stack[:, side].ravel() for side in np.triu_indices(size, 1))
            near = neighbours.similarities(vectors, first, second) >= neighbours.FLOOR
            found.append(Links(first[near], second[near]))
            continue
        for pool in (pools[at] for at in chosen):
            links = neighbours.links(keys[pool], vectors[pool], model)
            found.append(Links(pool[links.first], pool[links.second]))
    return joined(found)
