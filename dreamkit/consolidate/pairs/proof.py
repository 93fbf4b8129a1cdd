"""The safe test: whether one text says all that another does. It takes no setting, and doubt always means no."""

from __future__ import annotations

import re

import numpy as np

from dreamkit.consolidate.pairs import alignment, phrasings, recasting
from dreamkit.consolidate.pairs.idioms import settled
from dreamkit.language.terms import MAX_CHARACTERS, Reading, read
from dreamkit.language.words import word_set

ALIGNED, RECAST, NEVER = 0.7, 0.93, 2.0
_MAX_TERMS = 80
_FULL_STOP = re.compile(r"(?<=[^\W_]|[)`\"”])[.。]$")
_CHINESE_SUBJECT = re.compile(r"^用[户戶]的?")
_LIST = re.compile(r"(?:(?<=ed in )|(?<=ed into ))[A-Z]\w+(?:, [A-Z]\w+){1,12},? and [A-Z]\w+\b(?! [A-Z]|['’-])")
"""Only after "printed in" and the like: elsewhere three names may be one firm or band."""
_HIS, _HERS = word_set("he his him"), word_set("she her hers")


def plain(text: str) -> str:
    """`text` without what cannot bear meaning: a first capital, a last full stop and extra spaces."""
    text = text.strip()
    if "  " in text and not any(mark in text for mark in "\n`\"'"):
        text = " ".join(text.split())
    if _FULL_STOP.match(text, len(text) - 1):
        text = text[:-1]
    opening = text.partition(" ")[0]
    return text[0].lower() + text[1:] if opening.istitle() and opening.isalpha() and opening != text else text


def repeats(keeper: str, other: str) -> bool:
    """Whether `other` is `keeper` over again, at most without its Chinese "user". This needs no model."""
    return plain(other) in (plain(keeper), _CHINESE_SUBJECT.sub("", plain(keeper)))


def entailment_needed(keeper: str, other: str) -> float:
    """How surely the model must find that `keeper` implies `other`; more than 1 where the words rule it out.

    Either `keeper` holds every term of `other` in the same role, or it is the same sentence recast.
    """
    if max(len(keeper), len(other)) > MAX_CHARACTERS or "\n" in keeper.strip() + other.strip():
        return NEVER
    # An idiom that only one of two like texts matches would set them apart, so both forms are tried.
    return min(_needed(read(one), read(two)) for one, two in {(keeper, other), (settled(keeper), settled(other))})


def _needed(full: Reading, part: Reading) -> float:
    if (
        not (full.english and part.english and part.content)
        or len(full.terms) > _MAX_TERMS
        or _swaps_gender(full, part)
    ):
        return NEVER
    if alignment.has_words_of(full, part) and any(
        alignment.covers(one, two) for one in phrasings.of(full) for two in phrasings.of(part)
    ):
        return ALIGNED
    return RECAST if recasting.is_recast(full, part) else NEVER


def plainly(keeper: str, other: str) -> tuple[str, str]:
    """The pair as the model can best read it, once the words have been found to agree.

    The model knows few idioms and abbreviations, and takes the other members of a list for a contradiction.
    """
    full, part = read(settled(keeper)), read(settled(other))
    claim = part.sentence
    for short, long in alignment.short_forms(full, part).items():
        claim = re.sub(rf"\b{re.escape(short)}\b", long, claim)
    return _LIST.sub(lambda names: _member(names[0], part), full.sentence), claim


def _member(names: str, part: Reading) -> str:
    named = [name for name in re.split(r",? and |, ", names) if name.lower() in part.spellings]
    return named[0] if len(named) == 1 else names


def proven(needed: np.ndarray, entailed: np.ndarray) -> np.ndarray:
    """For each pair and direction. A recasting must hold both ways."""
    passed = entailed >= needed
    return np.where(needed == RECAST, passed & (entailed[:, ::-1] >= RECAST), passed)


def _swaps_gender(full: Reading, part: Reading) -> bool:
    return any(full.spellings & one and part.spellings & other for one, other in ((_HIS, _HERS), (_HERS, _HIS)))
