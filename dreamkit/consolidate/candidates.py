"""Which statements are worth comparing: nearest neighbours in the same place, and the pairs that complete a group."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Executor
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dreamkit.consolidate.pairs import likeness, neighbours
from dreamkit.consolidate.pairs.neighbours import Links
from dreamkit.consolidate.statements import Place
from dreamkit.language import models
from dreamkit.language.cache import Table
from dreamkit.language.words import is_english

CROWD = 8
"""In a larger group of look-alikes, each is compared with the most central one instead of with all the others."""
THRONG = 64
"""More near copies than this are first compared with the most central one, which then stands for those it covers."""
_PACKED, _AROUND = 0.9, 0.75
_MIXED_SHARE = 0.05
_NOTHING = np.zeros(0, np.int64)
_ENGLISH = Table(__file__, "english", 1, "?")


class Search(NamedTuple):
    among: np.ndarray
    asking: np.ndarray | None = None
    """The statements that look for neighbours, if not those that are searched."""

    def only(self, wanted: np.ndarray) -> Search:
        return Search(self.among[wanted[self.among]], None if self.asking is None else self.asking[wanted[self.asking]])

    @property
    def has_pairs(self) -> bool:
        return len(self.among) > 1 if self.asking is None else bool(len(self.among) and len(self.asking))


class Finder:
    def __init__(
        self, texts: Sequence[str], keys: np.ndarray, places: Sequence[Place], executor: Executor | None
    ) -> None:
        self.texts, self.keys, self.places, self._executor = texts, keys, places, executor
        self.english = _ENGLISH.rows(
            keys, texts.__getitem__, _are_english, label="Telling languages apart", chunk=50_000
        )[:, 0]
        self._everyone = _searches(range(len(texts)), places)
        self.models: dict[str, None] = {}
        self._read: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def look_alikes(self, numbers: Iterable[int] | None = None) -> Links:
        """Pairs among all statements, or some in ascending order. Two English texts are left to the English model."""
        searches = self._everyone if numbers is None else _searches(numbers, self.places)
        if self.english.all():
            return self._search(searches, models.ENGLISH)
        mixed = self._search([self._multilingual(search) for search in searches], models.MULTILINGUAL)
        english = self._search([search.only(self.english) for search in searches], models.ENGLISH)
        return joined([english, mixed.where(~(self.english[mixed.first] & self.english[mixed.second]))])

    def throngs(self) -> list[np.ndarray]:
        """Large groups of English statements, each very like all its neighbours."""
        found = []
        for search in (search.only(self.english) for search in self._everyone if len(search.among) > THRONG):
            if search.asking is None and len(pool := search.among) > THRONG:
                vectors = self._vectors(pool, models.ENGLISH)[pool]
                links = neighbours.links(self.keys[pool], vectors, models.ENGLISH, packed=_PACKED)
                found += [pool[members] for members in components(links) if len(members) > THRONG]
        return sorted(found, key=len, reverse=True)

    def around(self, middle: int) -> np.ndarray:
        """The English statements of its place that look like a member of a throng."""
        pool = next(among for among, asking in self._everyone if asking is None and middle in among)
        pool = pool[self.english[pool]]
        vectors = self._vectors(pool, models.ENGLISH)
        products = np.einsum("ij,j", vectors[pool], vectors[middle], dtype=np.int32)
        return np.asarray(pool[products >= _AROUND * models.SCALE**2])

    def centre(self, members: list[int]) -> int:
        # A sample is enough, and stays the same while the crowd grows, which keeps its verdicts cached.
        sample = members[: 4 * CROWD]
        model = models.ENGLISH if self.english[sample].all() else models.MULTILINGUAL
        vectors = self._vectors(np.array(sample), model)[sample].astype(np.int64)
        return members[int((vectors @ vectors.sum(axis=0)).argmax())]

    def _multilingual(self, search: Search) -> Search:
        """A few foreign texts are compared only with each other, which spares reading a large English scope twice."""
        everyone = search.among if search.asking is None else np.append(search.among, search.asking)
        return search if 1 - self.english[everyone].mean() >= _MIXED_SHARE else search.only(~self.english)

    def _vectors(self, numbers: np.ndarray, model: str) -> np.ndarray:
        """A row for every statement, filled at least for `numbers`."""
        if model not in self._read:
            self._read[model] = (
                np.zeros((len(self.texts), likeness.WIDTHS[model]), np.int8),
                np.zeros(len(self.texts), bool),
            )
        vectors, filled = self._read[model]
        if len(due := numbers[~filled[numbers]]):
            texts = [self.texts[number] for number in due.tolist()]
            vectors[due] = likeness.vectors(texts, model, keys=self.keys[due], executor=self._executor)
            filled[due] = True
        return vectors

    def _search(self, searches: list[Search], model: str) -> Links:
        if not (searches := [search for search in searches if search.has_pairs]):
            return joined([])
        self.models[model] = None
        due = np.concatenate([part for search in searches for part in search if part is not None])
        vectors = self._vectors(due, model)
        found = [within([among for among, asking in searches if asking is None], self.keys, vectors, model)]
        for among, asking in searches:
            if asking is not None:
                rows, near = neighbours.nearest(vectors[asking], vectors[among])
                found.append(Links(asking[rows], among[near]))
        return joined(found)


def within(pools: Sequence[np.ndarray], keys: np.ndarray, vectors: np.ndarray, model: str) -> Links:
    """The neighbours inside each pool. Small pools of one size are searched together."""
    found = []
    for size, chosen in grouped(map(len, pools)).items():
        if size <= neighbours.SMALL:
            found.append(neighbours.links_in_each(np.array([pools[at] for at in chosen]), vectors))
            continue
        for pool in (pools[at] for at in chosen):
            links = neighbours.links(keys[pool], vectors[pool], model)
            found.append(Links(pool[links.first], pool[links.second]))
    return joined(found)


def completing(related: Links, places: Sequence[Place], centre: Callable[[list[int]], int]) -> Links:
    """The pairs that a group needs if it is not to be chained through a middle member."""
    adjacent = _adjacent(related)
    pairs: list[tuple[int, int]] = []
    for members in components(related):
        if len(members) > CROWD:
            middle = centre(members)
            pairs += [(middle, member) for member in members if member != middle]
            few = (adjacent[member] for member in members if len(adjacent[member]) <= neighbours.COUNT)
            pairs += [pair for others in few for pair in combinations(others, 2)]
        elif len(members) > 2:
            pairs += combinations(members, 2)
    allowed = [(a, b) for a, b in pairs if places[a] == places[b] or not (places[a].context and places[b].context)]
    return neighbours.distinct(*np.array(allowed, np.int64).reshape(-1, 2).T)


def star(middle: int, members: Sequence[int]) -> Links:
    others = np.array([member for member in members if member != middle], np.int64)
    return neighbours.distinct(np.full(len(others), middle), others)


def components(links: Links) -> list[list[int]]:
    adjacent, found = _adjacent(links), []
    seen: set[int] = set()
    for start in adjacent:
        if start not in seen:
            seen.add(start)
            members = [start]
            for member in members:
                members += [other for other in adjacent[member] if other not in seen]
                seen.update(adjacent[member])
            found.append(sorted(members))
    return found


def joined(parts: Sequence[Links]) -> Links:
    return neighbours.distinct(*(np.concatenate([_NOTHING, *(part[side] for part in parts)]) for side in (0, 1)))


def grouped[Name: Hashable](names: Iterable[Name]) -> dict[Name, list[int]]:
    """The positions at which each name occurs."""
    positions = defaultdict(list)
    for position, name in enumerate(names):
        positions[name].append(position)
    return positions


def _are_english(texts: list[str]) -> np.ndarray:
    return np.array(list(map(is_english, texts)))[:, None]


def _adjacent(links: Links) -> dict[int, list[int]]:
    adjacent = defaultdict(list)
    for first, second in zip(links.first.tolist(), links.second.tolist(), strict=True):
        adjacent[first].append(second)
        adjacent[second].append(first)
    return adjacent


def _searches(numbers: Iterable[int], places: Sequence[Place]) -> list[Search]:
    """Each place by itself, and in a file the entries under no heading against those under one."""
    members: dict[Place, list[int]] = defaultdict(list)
    headed: dict[Place, list[int]] = defaultdict(list)
    for number in numbers:
        members[places[number]].append(number)
    for place, found in members.items():
        if place.context:
            headed[place._replace(context="")] += found
    across = [Search(np.sort(rest), np.array(members[bare])) for bare, rest in headed.items() if bare in members]
    return [Search(np.array(found)) for found in members.values() if len(found) > 1] + across
