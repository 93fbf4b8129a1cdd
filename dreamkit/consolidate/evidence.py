"""The slow part of an audit: which statements look alike, and the verdict on each such pair."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dreamkit.consolidate import candidates
from dreamkit.consolidate.candidates import Finder
from dreamkit.consolidate.pairs import agreement, columns, crowding, details, neighbours
from dreamkit.consolidate.pairs.columns import CONFLICT, FIRST_COVERS, OVERLAP, SAME, SECOND_COVERS
from dreamkit.consolidate.pairs.neighbours import Links
from dreamkit.consolidate.pairs.verdicts import verdicts
from dreamkit.consolidate.statements import Place
from dreamkit.language import entailment
from dreamkit.language.threads import plain_blas

COVERED = 0.5
"""From this chance on, a keeper is taken to leave nothing out."""
_WORTH_CONDENSING = 0.25
"""The share of a throng that a centre must cover."""
_TRIES = 4
"""The most centres that one statement is compared with, which keeps the work linear."""
_RELATED, _LINKED, _ALIKE = 0.02, 0.3, 0.8
_MOSTLY_MATCHED = 0.45
_ROUNDS = 4


@dataclass(frozen=True)
class Evidence:
    """A verdict for each compared pair of statements, with `first < second`."""

    first: np.ndarray
    second: np.ndarray
    verdicts: np.ndarray
    merge: np.ndarray
    conflict: np.ndarray
    models: tuple[str, ...] = ()
    centres: frozenset[int] = frozenset()
    """The statements that each stand in for the members of a throng that they cover."""

    @classmethod
    def none(cls) -> Evidence:
        return cls(*candidates.joined([]), np.zeros((0, columns.WIDTH)), np.zeros(0), np.zeros(0))

    def doubting(self, by_hand: np.ndarray) -> Evidence:
        """A person who wrote two entries under one heading most likely meant two things."""
        both = by_hand[self.first] & by_hand[self.second]
        merge, conflict = (crowding.doubted(scores, both) for scores in (self.merge, self.conflict))
        return replace(self, merge=merge, conflict=conflict)

    def proving(self, proven: frozenset[tuple[int, int]]) -> Evidence:
        """With the results of the safe test taken from a fuller audit, which knows the pairs' surroundings."""
        pairs = zip(self.first.tolist(), self.second.tolist(), strict=True)
        rows = self.verdicts.copy()
        rows[:, columns.PROVEN] += np.array([((a, b) in proven, (b, a) in proven) for a, b in pairs]).reshape(-1, 2)
        return replace(self, verdicts=rows)

    def above(self, scores: np.ndarray, threshold: float) -> dict[tuple[int, int], float]:
        """The pairs that reach a score, best first."""
        found = np.flatnonzero(scores >= threshold)
        found = found[np.argsort(-scores[found], kind="stable")]
        pairs = zip(self.first[found].tolist(), self.second[found].tolist(), strict=True)
        return dict(zip(pairs, scores[found].tolist(), strict=True))

    @cached_property
    def covers(self) -> dict[tuple[int, int], float]:
        """For related (keeper, other), how likely it is that the keeper leaves nothing out."""
        related = np.flatnonzero(self.merge >= _RELATED)
        rows = self.verdicts[related].astype(float)
        merging = rows[:, :CONFLICT].sum(axis=1, keepdims=True).clip(1e-6)
        shares = (rows[:, [FIRST_COVERS, SECOND_COVERS]] + rows[:, [SAME]]) / merging
        # Unless the models saw one text in the other, a draft that keeps both is the better offer.
        shares[(rows[:, columns.UNMATCHED] > _MOSTLY_MATCHED) & ~(rows[:, columns.ENTAILMENT] >= 0.5)] = 0
        first, second = self.first[related].tolist(), self.second[related].tolist()
        return dict(zip(zip(first + second, second + first, strict=True), shares.T.ravel().tolist(), strict=True))

    def partners(self, number: int) -> set[int]:
        """The statements that one is related to, itself included."""
        keepers, others = self._by_keeper
        return {number, *others[bisect_left(keepers, number) : bisect_right(keepers, number)]}

    @cached_property
    def _by_keeper(self) -> tuple[list[int], list[int]]:
        first, second = (side[self.merge >= _RELATED] for side in (self.first, self.second))
        order = np.argsort(keepers := np.append(first, second))
        return keepers[order].tolist(), np.append(second, first)[order].tolist()

    @cached_property
    def proven(self) -> frozenset[tuple[int, int]]:
        """Each (keeper, other) that passes the safe test."""
        forth, back = (self.verdicts[:, column] > 0 for column in (columns.FIRST_PROVEN, columns.SECOND_PROVEN))
        keepers = np.append(self.first[forth], self.second[back]).tolist()
        return frozenset(zip(keepers, np.append(self.second[forth], self.first[back]).tolist(), strict=True))


@plain_blas()
def gather(
    texts: Sequence[str], keys: np.ndarray, places: Sequence[Place], executor: Executor | None = None
) -> Evidence:
    """Compare each text with its nearest neighbours, then complete the groups that those begin."""
    finder, found = Finder(texts, keys, places, executor), _Verdicts(texts, keys, executor)
    found.condense(finder)
    found.add(finder.look_alikes())
    # Near copies fill each other's lists of neighbours, and so hide other wordings of their fact.
    for _ in range(_ROUNDS):
        closed = [members for members in candidates.components(found.alike()) if len(members) > neighbours.COUNT]
        if not found.add(finder.look_alikes(sorted(map(finder.centre, closed)))):
            break
    found.add(candidates.completing(found.related(), places, finder.centre))
    first, second = found.links
    restated = agreement.proven(texts, keys, found.links, found.rows, executor)
    found.rows[:, columns.PROVEN] += restated
    used = [*finder.models, *_entailment_models(found.rows), *[entailment.STRICT] * bool(restated.any())]
    return Evidence(first, second, found.rows, *found.scores(), tuple(used), found.centres())


def _entailment_models(rows: np.ndarray) -> list[str]:
    is_english = rows[:, columns.MULTILINGUAL] == 0
    has_read_others = bool(rows[~is_english, columns.IN_FULL].any())
    return [entailment.QUICK] * bool(is_english.any()) + [entailment.MULTILINGUAL] * has_read_others


class _Verdicts:
    def __init__(self, texts: Sequence[str], keys: np.ndarray, executor: Executor | None) -> None:
        self._texts, self._keys, self._executor = texts, keys, executor
        self.links, self.rows = candidates.joined([]), np.zeros((0, columns.WIDTH), np.float32)
        self._stand_ins = np.arange(len(texts))

    def condense(self, finder: Finder) -> None:
        """Each pair of near copies needs the entailment model, so a throng is compared with its centre alone."""
        tries = np.zeros(len(self._texts), np.int64)
        for throng in finder.throngs():
            if (seed := self._worthy_centre(finder, throng[tries[throng] < _TRIES])) is None:
                continue
            around = finder.around(seed)
            while (middle := self._worthy_centre(finder, members := around[tries[around] < _TRIES])) is not None:
                covered = self._covered(middle, members.tolist())
                self.add(candidates.star(middle, covered))
                self._stand_ins[covered] = middle
                tries[members] += 1
                tries[[middle, *covered]] = _TRIES

    def centres(self) -> frozenset[int]:
        return frozenset(self._stand_ins[self._stand_ins != np.arange(len(self._texts))].tolist())

    def _worthy_centre(self, finder: Finder, members: np.ndarray) -> int | None:
        """None unless a sample shows that it covers enough of them to repay comparing it with all."""
        if len(members) <= candidates.THRONG:
            return None
        middle = finder.centre(sample := members[: candidates.THRONG].tolist())
        return middle if len(self._covered(middle, sample)) >= len(sample) * _WORTH_CONDENSING else None

    def _covered(self, middle: int, members: list[int]) -> list[int]:
        star = candidates.star(middle, members)
        rows = verdicts(self._texts, self._keys, star, self._executor)
        found = Evidence(*star, rows, *crowding.scores(star, rows))
        pairs = [(middle, a + b - middle) for a, b in found.above(found.merge, _ALIKE)]
        likely = [pair for pair in pairs if found.covers[pair] >= COVERED]
        return sorted(member for _, member in details.kept(self._texts, self._keys, likely))

    def add(self, links: Links) -> bool:
        """Judge the pairs that are new, and say whether there were any."""
        links = neighbours.distinct(self._stand_ins[links.first], self._stand_ins[links.second])
        links = links.where(links.first != links.second)
        new = links.where(~np.isin(links.codes(), self.links.codes(), assume_unique=True))
        if len(new.first):
            added = verdicts(self._texts, self._keys, new, self._executor, beside=(self.links, self.rows))
            self.rows = np.vstack([self.rows, added])
            self.links = self.links.followed_by(new)
        return bool(len(new.first))

    def scores(self) -> tuple[np.ndarray, np.ndarray]:
        return crowding.scores(self.links, self.rows)

    def related(self) -> Links:
        return self.links.where(np.maximum(*self.scores()) >= _LINKED)

    def alike(self) -> Links:
        return self.links.where(self.rows[:, :OVERLAP].sum(axis=1) >= _ALIKE)
