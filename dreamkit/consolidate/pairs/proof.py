"""The safe test: whether one text says all that another does. It takes no setting, and doubt always means no."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from dreamkit.language import lexicon
from dreamkit.language.terms import MAX_CHARACTERS, USER, Reading, Term, keys_of, read
from dreamkit.language.words import word_set

ENTAILED = 0.9
_MAX_TERMS = 80
_FULL_STOP = re.compile(r"(?<=[^\W_]|[)`\"”])[.。]$")
_CHINESE_SUBJECT = re.compile(r"^用[户戶]的?")
_MARKERS = keys_of(lexicon.MARKERS)
_NEGATIONS = keys_of(lexicon.NEGATIONS, lexicon.REFUSALS)
_UNIVERSALS = keys_of(lexicon.UNIVERSALS)
_LIMITERS = _NEGATIONS | keys_of(
    lexicon.HEDGES, lexicon.INTENTS, lexicon.PAST_STATES, lexicon.CONDITIONS, lexicon.QUANTIFIERS, word_set("or can")
)
_RETRACTIONS = keys_of(
    lexicon.PAST_STATES, word_set("but however anymore longer now false wrong untrue incorrect outdated obsolete joke")
)
_RELATIVES = keys_of(lexicon.RELATIVES)
_OPTIONAL = keys_of(word_set("name every all"))
_PLACES = word_set("in on at with as about of")
_PAST_GLUE, _PASSIVE_GLUE = word_set("was were had did got"), word_set("is are be been being was were get gets got")


def plain(text: str) -> str:
    """`text` without what cannot bear meaning: a first capital, a last full stop and extra spaces."""
    text = text.strip()
    if "  " in text and not any(mark in text for mark in "\n`\"'"):
        text = " ".join(text.split())
    if text.endswith((".", "。")):
        text = _FULL_STOP.sub("", text)
    opening = text.partition(" ")[0]
    return text[0].lower() + text[1:] if opening.istitle() and opening.isalpha() and opening != text else text


def is_copy(first: str, second: str) -> bool:
    """Whether the two differ in nothing but the spelling of their subject and what `plain` drops."""
    return _CHINESE_SUBJECT.sub("", plain(first)) == _CHINESE_SUBJECT.sub("", plain(second))


def words_allow(keeper: str, other: str) -> bool:
    """Whether `keeper` holds every term of `other`, each in the same role, and adds nothing that narrows them.

    This is half of the test. The entailment model must also reach `ENTAILED`.
    """
    if max(len(keeper), len(other)) > MAX_CHARACTERS or "\n" in keeper.strip() + other.strip():
        return False
    full, part = read(keeper), read(other)
    if not (full.english and part.english and part.content) or len(full.terms) > _MAX_TERMS:
        return False
    wanted = [term for term in _claim(part) if term.key in full.keys or term.key not in _OPTIONAL]
    offered = _claim(full)
    places = _align(wanted, offered)
    return (
        places is not None
        and _same_subject(part, full, wanted, offered, places)
        and all(_same_use(term, offered[at], part) for term, at in zip(wanted, places, strict=True))
        and _same_roles(wanted, offered, places)
        and _same_time(part, full)
        and _adds_only_detail(wanted, offered, places)
    )


def _claim(text: Reading) -> list[Term]:
    """The terms after an opening "User", which a note may as well leave out."""
    terms = list(text.terms)
    return terms[1:] if terms and terms[0].key == USER else terms


def _is_about_user(text: Reading) -> bool:
    return text.is_subjectless or (text.terms[0].key == USER and not text.terms[0].owns)


def _alike(one: Term, other: Term) -> bool:
    if "code" in (one.kind, other.kind):
        return one.text.rstrip("/") == other.text.rstrip("/")
    return one.key == other.key


def _align(wanted: list[Term], offered: list[Term]) -> list[int] | None:
    """Where each wanted term stands in `offered`, staying in order wherever it can."""
    places: list[int] = []
    for term in wanted:
        free = [at for at, candidate in enumerate(offered) if _alike(term, candidate) and at not in places]
        if not free:
            return None
        places.append(next((at for at in free if not places or at > places[-1]), free[0]))
    return places or None


def _same_subject(part: Reading, full: Reading, wanted: list[Term], offered: list[Term], places: list[int]) -> bool:
    """ "Mother has diabetes" does not cover "Has diabetes"."""
    before = offered[: min(places)]
    if any(term.key in _RELATIVES or term.owns for term in before):
        return False
    if _is_about_user(part):
        return _is_about_user(full) or not before or before[-1].clause != offered[min(places)].clause
    return not before or bool(offered[min(places)].glue)


def _same_use(term: Term, match: Term, part: Reading) -> bool:
    if "name" in (term.kind, match.kind):
        return term.text.lower().removesuffix("s") == match.text.lower().removesuffix("s")
    if _is_past_verb(term) != _is_past_verb(match) and not _is_passive(term) and not _is_passive(match):
        return False
    loses_plural = term.text.endswith("s") and not match.text.endswith("s")
    return not (loses_plural and {"has", "have", "owns"} & set(term.glue))


def _is_past_verb(term: Term) -> bool:
    is_past = term.text.endswith("ed") or term.text.lower() in lexicon.IRREGULAR_PASTS
    return is_past and not {"has", "have"} & set(term.glue)


def _is_passive(term: Term) -> bool:
    return bool(term.glue) and term.glue[-1] in _PASSIVE_GLUE and not term.text.endswith("ing")


def _same_roles(wanted: list[Term], offered: list[Term], places: list[int]) -> bool:
    """One phrase may move whole, as in "Before pushing, run lint". Two that trade places have traded roles."""
    jumps = [at for at in range(1, len(places)) if places[at] < places[at - 1]]
    if not jumps:
        return True
    order = sorted(range(len(places)), key=places.__getitem__)
    cuts = [at for at in range(1, len(order)) if order[at] != order[at - 1] + 1]
    if len(jumps) > 1 or len(cuts) > 3:
        return False
    return not any(wanted[order[at - 1]].key in _MARKERS for at in cuts) and all(
        term.owns == offered[at].owns for term, at in zip(wanted, places, strict=True)
    )


def _same_time(part: Reading, full: Reading) -> bool:
    return ("will" in part.spellings) == ("will" in full.spellings) and bool(part.spellings & _PAST_GLUE) == bool(
        full.spellings & _PAST_GLUE
    )


def _adds_only_detail(wanted: Sequence[Term], offered: Sequence[Term], places: list[int]) -> bool:
    last = offered[max(places)].clause
    extra = [term for at, term in enumerate(offered) if at not in places]
    within = [term for term in extra if term.clause <= last]
    return not any(term.key in _LIMITERS for term in within) and not any(term.key in _RETRACTIONS for term in extra)
