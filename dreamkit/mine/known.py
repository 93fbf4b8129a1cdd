"""How each candidate stands to what is written down already."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dreamkit.consolidate import relations
from dreamkit.language.words import is_english
from dreamkit.mine.candidates import Candidate
from dreamkit.mine.likeness import similarities
from dreamkit.mine.stance import Stance, bare, covers, repeats, reverses, shares_subject, stance
from dreamkit.plan import Cited

_NEAREST = 8


class Standing(NamedTuple):
    said_by: Cited | None
    overrules: list[Cited]


def standings(found: Sequence[Candidate], written: Sequence[Cited]) -> list[Standing]:
    if not (found and written):
        return [Standing(None, []) for _ in found]
    texts, existing = [candidate.lead.text for candidate in found], [bare(entry.text) for entry in written]
    alike = similarities(texts, existing)
    near = [{int(at): stance(written[at].text) for at in np.argsort(-row, kind="stable")[:_NEAREST]} for row in alike]
    # The models judge meaning; shared words show that the subject is the same too. Without them, none is loaded.
    topical = [
        {at for at, old in olds.items() if shares_subject(candidate.stance, old)}
        for candidate, olds in zip(found, near, strict=True)
    ]
    related = _related(texts, existing, topical)
    return [
        _standing(candidate.stance, near[row], topical[row], related[row], alike[row], written)
        for row, candidate in enumerate(found)
    ]


def _related(texts: list[str], existing: list[str], topical: list[set[int]]) -> list[relations.Relation]:
    """English is compared apart, so that it never needs the multilingual models."""
    related = [relations.Relation()] * len(texts)
    for english in (True, False):
        columns = [at for at, text in enumerate(existing) if is_english(text) == english]
        rows = [
            at for at, text in enumerate(texts) if is_english(text) == english and topical[at].intersection(columns)
        ]
        compared = relations.compare([texts[at] for at in rows], [existing[at] for at in columns])
        for row, found in zip(rows, compared, strict=True):
            same, contradicts = (None if at is None else columns[at] for at in (found.same, found.contradicts))
            related[row] = relations.Relation(same=same, contradicts=contradicts)
    return related


def _standing(
    new: Stance,
    near: dict[int, Stance],
    topical: set[int],
    relation: relations.Relation,
    alike: np.ndarray,
    written: Sequence[Cited],
) -> Standing:
    overruled = [at for at, old in near.items() if reverses(new, old, alike[at])]
    same = [at for at, old in near.items() if covers(old, new) or _rewords(new, old, alike[at])]
    unsettled = topical - {*same, *overruled}
    same += unsettled & {relation.same}
    overruled += set() if same else unsettled & {relation.contradicts}
    return Standing(written[same[0]] if same else None, [written[at] for at in overruled])


def _rewords(new: Stance, old: Stance, similarity: float) -> bool:
    return repeats(new, old, similarity, loosely=False) and len(new.claim - old.words) <= 2
