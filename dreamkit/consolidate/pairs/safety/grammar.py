"""The little grammar that the rules share: verbs, their forms, and orders."""

from collections.abc import Sequence
from itertools import takewhile

from dreamkit.language import lexicon
from dreamkit.language.entailment import is_common
from dreamkit.language.terms import Term, keys_of
from dreamkit.language.words import word_set

Terms = list[Term]
BE, PAST = word_set("is are was were be been being"), word_set("was were had did got")
HAVE = word_set("has have had having own owns get gets got")
MARKERS, RELATIVES, TIMES, VERBS = map(keys_of, (lexicon.MARKERS, lexicon.RELATIVES, lexicon.TIMES, lexicon.VERBS))
_PARTICIPLES = lexicon.IRREGULAR_PASTS | word_set("run set put read cut written rewritten given taken chosen spoken")
STATES = word_set("allergic afraid grateful thankful happy passionate proud")
_AFTER_SUBJECT = BE | word_set("has have must can need needs")


def is_verb(term: Term) -> bool:
    return term.key in VERBS and term.kind == "word"


def is_participle(term: Term) -> bool:
    return term.kind == "word" and (term.text.endswith("ed") or term.text.lower() in _PARTICIPLES)


def form(term: Term, glue: Sequence[str]) -> str:
    """The tense and aspect of a term after some small words."""
    words, is_ing = set(glue), term.text.endswith("ing") and term.kind == "word"
    if "will" in words:
        return "future"
    if words & PAST:
        return "past"
    if words & {"has", "have"} and ("been" in words or is_participle(term)):
        return "perfect"
    if "being" in words or (is_ing and (words & BE or (term.opens and term.key in VERBS))):
        return "progressive"
    is_past = term.text.endswith("ed") or term.text.lower() in lexicon.IRREGULAR_PASTS
    return "past" if is_past and not words & (BE | {"a", "an", "the", "get", "gets"}) else "present"


def is_order(terms: Terms) -> bool:
    """It opens with a bare verb, or with a common word that no verb follows."""
    first, opening = terms[0], terms[0].text.lower()
    if first.glue or first.kind != "word" or opening.endswith(("s", "ing", "ed")) or opening in lexicon.IRREGULAR_PASTS:
        return False
    main = list(takewhile(lambda term: term.key not in MARKERS, terms[1:]))
    # "Format changes need an RFC" and "Rent is due" only seem to open with a verb.
    if opening == "can" or any(_AFTER_SUBJECT.intersection((*term.glue[:1], term.text)) for term in main[:2]):
        return False
    if opening in lexicon.VERBS and not any(is_verb(term) and term.text.endswith("s") for term in main[2:-1]):
        return True
    has_verb = any((BE | HAVE) & {*t.glue} or (not t.glue and (is_verb(t) or is_participle(t))) for t in main)
    return not (has_verb or opening in STATES or (main and not is_common(opening)))
