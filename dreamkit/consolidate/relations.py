"""How texts outside a store relate to those in it, for the planners that add text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dreamkit.consolidate import candidates, evidence, grouping
from dreamkit.consolidate.pairs import agreement, columns, likeness, neighbours
from dreamkit.consolidate.pairs.columns import CONFLICT, FIRST_COVERS, SAME, SECOND_COVERS
from dreamkit.consolidate.pairs.safety.proof import plain
from dreamkit.consolidate.pairs.verdicts import verdicts
from dreamkit.consolidate.statements import Place
from dreamkit.language import models
from dreamkit.language.cache import text_keys
from dreamkit.language.threads import plain_blas
from dreamkit.settings.consolidate import ConsolidateSettings

_DEFAULTS = ConsolidateSettings()


class Relation(NamedTuple):
    """Positions are among the existing texts."""

    same: int | None = None
    """The text that already says all that the new one does."""
    same_score: float = 0.0
    safe: bool = False
    """Whether the safe test proves that."""
    extends: int | None = None
    """A text that the new one says more fully."""
    contradicts: int | None = None
    conflict_score: float = 0.0
    nearest: int | None = None
    similarity: float = 0.0


@plain_blas()
def compare(new: Sequence[str], existing: Sequence[str]) -> list[Relation]:
    """For each new text, how it stands to the existing ones. Pass masked text."""
    if not new or not existing:
        return [Relation()] * len(new)
    texts = [*new, *existing]
    keys = text_keys(texts)
    vectors = likeness.vectors(texts, models.model_for(texts), keys=keys)
    asking, near = neighbours.nearest(vectors[: len(new)], vectors[len(new) :])
    rows = verdicts(texts, keys, links := neighbours.Links(asking, near + len(new)))
    rows[:, columns.PROVEN] += agreement.proven(texts, keys, links, rows)
    spans = np.searchsorted(asking, np.arange(len(new) + 1))
    found = [_relation(near[start:end], rows[start:end]) for start, end in pairwise(spans)]
    # Long texts that begin alike have one vector, and could hide a copy among them.
    copies = {plain(text): at for at, text in reversed(list(enumerate(existing)))}
    return [
        relation if (at := copies.get(plain(text))) is None else relation._replace(same=at, same_score=1.0, safe=True)
        for text, relation in zip(new, found, strict=True)
    ]


def groups(texts: Sequence[str]) -> list[list[int]]:
    """Every position once. The first of a group says all that the others do."""
    copies = list(candidates.grouped(map(plain, texts)).values())
    keys = text_keys(texts[members[0]] for members in copies)
    copies = [copies[at] for at in np.argsort(keys)]
    distinct = [texts[members[0]] for members in copies]
    found = evidence.gather(distinct, np.sort(keys), [Place("", "", "")] * len(distinct))
    joined = []
    for group in grouping.merge_groups(found, _DEFAULTS.merge_threshold, ()):
        covered = (
            [a, *(b for b in group if found.covers.get((a, b), 0) >= evidence.COVERED)] for a in _hubs(group, found)
        )
        joined.append(max(covered, key=lambda members: (len(members), len(distinct[members[0]]))))
    used = {number for group in joined for number in group}
    joined += [[number] for number in range(len(distinct)) if number not in used]
    return sorted(([at for number in group for at in copies[number]] for group in joined), key=min)


def _hubs(group: grouping.Group, found: evidence.Evidence) -> list[int]:
    return sorted(group, key=lambda number: -len(found.partners(number)))[: candidates.CROWD]


def _relation(near: np.ndarray, rows: np.ndarray) -> Relation:
    if not len(near):
        return Relation()

    def best(scores: np.ndarray, threshold: float) -> tuple[int | None, float]:
        return int(near[scores.argmax()]) if scores.max() >= threshold else None, round(float(scores.max()), 3)

    same, same_score = best(rows[:, SAME] + rows[:, SECOND_COVERS], _DEFAULTS.merge_threshold)
    safe = same is not None and bool(rows[near == same, columns.SECOND_PROVEN].any())
    extends, _ = best(rows[:, FIRST_COVERS], _DEFAULTS.merge_threshold)
    conflict = best(rows[:, CONFLICT], _DEFAULTS.conflict_threshold)
    return Relation(same, same_score, safe, extends, *conflict, *best(rows[:, columns.SIMILARITY], 0))
