"""Whether two texts are one sentence recast: "Discounts need approval", "Approval is required for discounts".

They must have the same words but for light ones, in another grammar, with no two participants free to trade roles.
"""

from __future__ import annotations

from itertools import pairwise

from rapidfuzz.distance import Prefix

from dreamkit.consolidate.pairs.alignment import is_same_word
from dreamkit.consolidate.pairs.phrasings import BE, MARKERS
from dreamkit.language import lexicon
from dreamkit.language.terms import USER, Reading, Term, keys_of
from dreamkit.language.words import word_set

_LIGHT = keys_of(word_set("for to by use go put live make do work date time day name call this every there them"))
_DUTIES = keys_of(word_set("must need mandatory"))
_SWEEPING = keys_of(word_set("any all"))
_ANY_LIGHT = _LIGHT | _DUTIES | _SWEEPING | {USER}
_SCOPED = keys_of(lexicon.QUANTIFIERS, lexicon.CONDITIONS, lexicon.HEDGES, lexicon.INTENTS, word_set("or not no can"))
_RELATIVES, _TIMES = keys_of(lexicon.RELATIVES), keys_of(lexicon.TIMES)
_TENSES = (word_set("was were had did got"), word_set("will"), word_set("been being"))
_KIN = 6
"""Words that begin with this many of the same letters are forms of one: "allergic", "allergy"."""


def is_recast(first: Reading, second: Reading) -> bool:
    if _roots(first) != _roots(second):
        return False
    if any(_is_tangled(text) for text in (first, second)) or _claim(first) != _claim(second):
        return False
    one, other = _heavy(first), _heavy(second)
    places = [next((at for at, match in enumerate(other) if _is_kin(term, match)), None) for term in one]
    if len(one) < 2 or len(one) != len(other) or set(places) != set(range(len(other))):
        return False
    matched = [(term, other[at or 0]) for term, at in zip(one, places, strict=True)]
    if any(
        _is_past(term) != _is_past(match)
        for term, match in matched
        if term.key == match.key and not term.glue and not match.glue
    ):
        return False
    return (
        _governed(first) == _governed(second)
        and _values(first) == _values(second)
        and _is_other_grammar(first, second, matched, places != list(range(len(one))))
    )


def _roots(text: Reading) -> set[str]:
    return {key[:_KIN].rstrip("/") for key in text.keys - _ANY_LIGHT}


def _heavy(text: Reading) -> list[Term]:
    light = _LIGHT | _DUTIES | (_SWEEPING if text.keys & _DUTIES else frozenset())
    return [term for term in text.terms if term.key != USER and (term.key not in light or term.kind != "word")]


def _is_kin(one: Term, other: Term) -> bool:
    if is_same_word(one, other):
        return True
    shared = Prefix.similarity(one.text.lower(), other.text.lower())
    endings = {term.text[shared:] for term in (one, other)}
    return one.kind == other.kind == "word" and shared >= _KIN and endings in ({"ic", "y"}, {"", "ity"}, {"t", "ce"})


def _is_past(term: Term) -> bool:
    return term.text.endswith("ed") or term.text.lower() in lexicon.IRREGULAR_PASTS


def _is_tangled(text: Reading) -> bool:
    """Whether the order of its words may carry meaning that a bag of words would lose."""
    is_joined = "and" in text.spellings or sum(term.key in _RELATIVES or term.owns for term in text.terms) > 1
    return is_joined or bool(text.keys & _SCOPED) or any(term.key == USER for term in text.terms[1:])


def _claim(text: Reading) -> list[bool]:
    return [bool(text.keys & _DUTIES), *(bool(text.spellings & tense) for tense in _TENSES)]


def _governed(text: Reading) -> set[tuple[str, str]]:
    """Each word of direction or comparison, and each number, with the term after it."""
    bound = (
        (a, b) for a, b in pairwise(text.terms) if a.key in MARKERS - _LIGHT or (a.kind == "number" and not b.glue)
    )
    return {(a.key, b.key) for a, b in bound if a.clause == b.clause}


def _values(text: Reading) -> list[list[str]]:
    """Its code and its numbers, each in their order."""
    return [[term.key.rstrip("/") for term in text.terms if term.kind == kind] for kind in ("code", "number")]


def _is_other_grammar(first: Reading, second: Reading, matched: list[tuple[Term, Term]], reordered: bool) -> bool:
    """The same grammar with its words moved or one of them changed is another claim, not a recasting."""
    if _runs_of_names(first) > 1 or _runs_of_names(second) > 1:
        return False
    is_valued = any(term.kind in ("code", "number") for term in matched[-1]) or matched[-2][0].kind == "number"
    light = [{term.key for term in text.terms if term.key in _LIGHT | _DUTIES} for text in (first, second)]
    inflected = any(term.text.lower().rstrip("s") != match.text.lower().rstrip("s") for term, match in matched)
    copulas = [bool(text.spellings & BE) for text in (first, second)]
    if not reordered:
        # "Rose to 5" and "rose by 5" differ in a light word too, so one alone must be a plain "is" or a label.
        stated = [bool(text.spellings & {":", *BE}) for text in (first, second)]
        is_placing = matched[-1][0].kind == "code" and not (light[0] ^ light[1]) & MARKERS
        return is_valued and light[0] != light[1] and (stated[0] != stated[1] or is_placing)
    return inflected or (light[0] != light[1] and copulas[0] != copulas[1])


def _runs_of_names(text: Reading) -> int:
    """How many people or things it names, the user included."""
    is_name = [t.key not in _TIMES and (t.kind == "name" or t.key in _RELATIVES or t.key == USER) for t in text.terms]
    runs = sum(
        named and (not at or not is_name[at - 1] or bool(text.terms[at].glue)) for at, named in enumerate(is_name)
    )
    return runs + text.is_subjectless
