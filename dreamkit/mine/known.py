"""How each candidate stands to what is written down already."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dreamkit.consolidate import relations
from dreamkit.mine.candidates import Candidate
from dreamkit.mine.likeness import in_english, similarities
from dreamkit.mine.stance import Stance, bare, covers, overlap, repeats, reverses, stance
from dreamkit.plan import Cited

_NEAREST = 8


class Standing(NamedTuple):
    said_by: Cited | None
    overrules: list[Cited]


def standings(found: Sequence[Candidate], written: Sequence[Cited]) -> list[Standing]:
    if not (found and written):
        return [Standing(None, []) for _ in found]
    texts, existing = [candidate.lead.text for candidate in found], [bare(entry.text) for entry in written]
    related = _related(texts, existing)
    alike = similarities(texts, existing)
    return [_standing(*each, written) for each in zip(found, related, alike, strict=True)]


def _related(texts: list[str], existing: list[str]) -> list[relations.Relation]:
    """The entailment model reads English only."""
    rows, columns = in_english(texts), in_english(existing)
    related = [relations.Relation()] * len(texts)
    for row, found in zip(
        rows, relations.compare([texts[r] for r in rows], [existing[c] for c in columns]), strict=True
    ):
        same, contradicts = (None if at is None else columns[at] for at in (found.same, found.contradicts))
        related[row] = relations.Relation(same=same, contradicts=contradicts)
    return related


def _standing(
    candidate: Candidate, relation: relations.Relation, alike: np.ndarray, written: Sequence[Cited]
) -> Standing:
    new = candidate.stance
    near = {int(at): stance(written[at].text) for at in np.argsort(-alike, kind="stable")[:_NEAREST]}
    overruled = [at for at, old in near.items() if reverses(new, old, alike[at])]
    same = [at for at, old in near.items() if covers(old, new) or _rewords(new, old, alike[at])]
    # The models judge meaning; shared words show that the subject is the same too.
    topical = {at for at, old in near.items() if overlap(new.claim, old.words) >= 0.5} - {*same, *overruled}
    same += topical & {relation.same}
    overruled += set() if same else topical & {relation.contradicts}
    return Standing(written[same[0]] if same else None, [written[at] for at in overruled])


def _rewords(new: Stance, old: Stance, similarity: float) -> bool:
    return repeats(new, old, similarity, loosely=False) and len(new.claim - old.words) <= 2
