"""Whether the words next to a term describe it, or make it another thing."""

import re
from itertools import pairwise

from dreamkit.consolidate.pairs.safety.grammar import (
    BE,
    HAVE,
    MARKERS,
    RELATIVES,
    TIMES,
    VERBS,
    Terms,
    form,
    is_participle,
    is_verb,
)
from dreamkit.language import lexicon
from dreamkit.language.terms import HYPHEN, PREPOSITIONS, Term, key_of, keys_of
from dreamkit.language.words import stem, word_set

ATTITUDES = keys_of(word_set("like love prefer play eat drink speak know"))
_OF_ONE = keys_of(word_set("like love prefer listen work join hire"))
"""Verbs whose object may be a band or a firm."""
_FALSIFIERS = keys_of(lexicon.FALSIFIERS)
WIDENING = keys_of(word_set("all always every any"))
_ADVERBS = word_set("every since well twice during so using set where worth near just online offline upstairs once")
_AFTERTHOUGHTS = TIMES | MARKERS | keys_of(_ADVERBS)
_ADJECTIVE = re.compile(r"\w{2,}(?:al|ic|ive|ous|ful|ed|ent|ant|ary|able|ible|ish|est|old)|old")


def only_describe(gap: Terms, match: Term, wanted: Terms, n: int) -> bool:
    """Whether `gap`, added before the match of the `n`th wanted term, leaves that term what it was."""
    term, first = wanted[n], n == 0
    if not gap or _only_widens(gap, match, first and not term.glue) or (n == 1 and _is_rest_of_subject(gap, match)):
        return True
    if any(before.key in RELATIVES or before.owns for before in gap):
        return False
    if first and "passive" in term.glue:
        return all(before.kind == "name" or before.opens for before in gap) and gap[-1].key not in VERBS
    if "the" in term.glue and match.glue == ("and",):
        return False  # "The drag and drop handler".
    if gap[-1].clause != match.clause or "and" in match.glue:
        # An aside between commas, an opening phrase, or the earlier items of a list.
        return bool(PREPOSITIONS.intersection(gap[0].glue)) if first else not any(map(is_verb, gap))
    if term.kind != "word" or "the" in term.glue or match.glue or (first and not term.glue):
        return False
    return _are_attributes(gap, match, wanted, n)


def ends_phrase(last: Term, following: Terms) -> bool:
    """ "Likes coffee ice cream" does not say "Likes coffee"."""
    if not following or (following[0].glue and HYPHEN not in following[0].glue):
        return True
    after = following[0]
    if HYPHEN in after.glue:
        return False
    is_apposition = after.kind == "name" and last.kind == "word"
    is_clause = after.text.endswith("ing") and len(following) > 1
    return is_apposition or is_clause or after.key in _AFTERTHOUGHTS or _is_participle_or_adverb(after.text)


def splits_a_name(offered: Terms, places: list[int]) -> bool:
    """Names side by side may be one: "lives in Paris, Texas", "works at Smith, Jones and Brown"."""
    names = {at for at, term in enumerate(offered) if term.kind == "name" and term.key not in TIMES}
    added = {at for at in names.difference(places) if not offered[at].owns}
    is_of_one = any(offered[at].key in _OF_ONE for at in places)
    for at in names.intersection(places):
        if any("and" in term.glue for term in offered[at:][:4]):
            if {at - 1, at + 1} & added and (is_of_one or BE.intersection(offered[at].glue)):
                return True
        elif at + 1 in added and not offered[at + 1].glue:
            return True
    return False


def _only_widens(gap: Terms, match: Term, opens: bool) -> bool:
    word = gap[0].text.lower() if len(gap) == 1 else ""
    is_recent = word == "recently" and form(match, match.glue) == "past"
    return is_recent or word in ("all", "always") or (opens and key_of(word) in WIDENING)


def _are_attributes(gap: Terms, match: Term, wanted: Terms, n: int) -> bool:
    """ "A formal dinner" is a dinner, but an allergy to "soy milk" is none to milk, nor "every 3 days" every day."""
    term = wanted[n]
    is_interval = term.key in TIMES and not gap[0].glue and any(before.kind == "number" for before in gap)
    if is_interval or any(before.key in _FALSIFIERS for before in gap):
        return False
    if {"a", "an"} & {*term.glue} and gap[0].glue and not any(set(before.glue) - {HYPHEN} for before in gap[1:]):
        is_had = bool((BE | HAVE - {"got"}).intersection(term.glue))
        return not is_had or all(HYPHEN in after.glue or _leaves_the_kind(t) for t, after in pairwise([*gap, match]))
    is_whole_kind = any(other.key in ATTITUDES for other in wanted)
    is_object = n > 0 and not term.glue and not any(set(t.glue) - {HYPHEN} for t in gap) and is_verb(wanted[n - 1])
    return not is_whole_kind and (is_object or all(map(_is_describing, gap)))


def _is_rest_of_subject(gap: Terms, verb: Term) -> bool:
    """The others in "Wind, humidity and dew are all monitored"."""
    others = [term for term in gap if term.text not in ("all", "both")]
    is_plain = all(set(term.glue) <= {"and", HYPHEN} and term.key not in MARKERS for term in others)
    is_passive = is_participle(verb) and any(BE.intersection(term.glue) for term in (gap[-1], verb))
    return is_plain and is_passive and any("and" in term.glue for term in others)


def _leaves_the_kind(term: Term) -> bool:
    """A noun put before another may make it something else, as in "a doll house". Names and adjectives seldom do."""
    return _is_describing(term) or term.kind != "word" or HYPHEN in term.glue or bool(_ADJECTIVE.fullmatch(term.text))


def _is_describing(term: Term) -> bool:
    return term.kind == "number" or term.text in lexicon.PLAIN_ADJECTIVES or term.key in TIMES


def _is_participle_or_adverb(word: str) -> bool:
    """ "Bed", "breed" and "supply" only end like one."""
    lost = len(word) - len(stem(word.lower()))
    return (word.endswith("ed") and lost > 0) or (word.endswith("ly") and lost > 1)
