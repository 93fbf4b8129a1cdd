"""Whether the words that a longer text adds limit the claim, doubt it or take it back."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from dreamkit.consolidate.pairs.safety.grammar import (
    BE,
    HAVE,
    MARKERS,
    TIMES,
    Terms,
    form,
    is_order,
    is_participle,
)
from dreamkit.consolidate.pairs.safety.modifiers import WIDENING
from dreamkit.language import lexicon
from dreamkit.language.terms import Term, keys_of
from dreamkit.language.words import word_set

_NEGATIONS, _INTENTS = keys_of(lexicon.NEGATIONS, lexicon.REFUSALS), keys_of(lexicon.INTENTS)
_SWEEPING = (_NEGATIONS - {"fail"}) | keys_of(
    lexicon.UNIVERSALS - {"every"}, lexicon.QUANTIFIERS, lexicon.DUTIES - {"can"}
)
_LIMITERS = _NEGATIONS | keys_of(
    lexicon.HEDGES, lexicon.CONDITIONS, lexicon.QUANTIFIERS - {"twice", "both"}, word_set("or can together")
)
_RETRACTIONS = (lexicon.PAST_STATES - {"used"}) | word_set(
    """but however anymore longer now according said false wrong untrue incorrect outdated obsolete maybe unconfirmed
    retracted pending ? joke joking sarcasm sarcastic dream novel fiction story roleplay game hypothetically theory
    scenario draft"""
)
_ASIDES = word_set("because so after which who")
_CONDITIONAL = word_set("during under over for on at in to of after before")
_WAYS_OF_LIFE = keys_of(word_set("live work eat drink speak wear drive can"))
_NEEDS = keys_of(word_set("need use can may allow avoid"))


class Additions(NamedTuple):
    """What a longer text has beyond the terms of a shorter one."""

    gaps: list[Terms]
    """Before each of those terms."""
    following: Terms
    """After the last, to the end of its clause."""
    later: Terms


def narrows(wanted: Terms, added: Additions) -> bool:
    between = [term for gap in added.gaps for term in gap]
    bearing = [*between, *_up_to_aside(added.following, is_strict := is_rule(wanted))]
    if is_strict and any(term.key not in WIDENING or wanted[0].key in _NEGATIONS for term in bearing):
        return True
    return (
        any(term.key in _INTENTS for term in between)
        or any(map(_limits, bearing))
        or any(_sets_conditions(wanted, phrase[0]) for phrase in (added.gaps[0], added.following) if phrase)
        or _claims_less(wanted, added.gaps[0], added.following)
        or _takes_back([*between, *added.following], added)
    )


def doubts(added: Terms, rest: Terms) -> bool:
    """Whether words would put any claim in doubt. Those that tell of its cause or of one of its things do not."""
    aside = set(dropwhile(lambda term: _ASIDES.isdisjoint((term.text, *term.glue)), rest))
    return any(_retracts(term) or (term not in aside and _limits(term)) for term in added)


def is_rule(terms: Terms) -> bool:
    """An order, a denial or a stated value, which any added word may narrow: "Never deploy [on Fridays]"."""
    return is_order(terms) or any(t.key in _SWEEPING or (t.kind == "number" and BE & {*t.glue}) for t in terms)


def _up_to_aside(following: Terms, after_rule: bool) -> Iterator[Term]:
    """A reason cannot limit the claim that it follows, and a second statement can limit only a rule."""
    for term in following:
        is_statement = term.glue[:1] == ("and",) and bool((BE | HAVE).intersection(term.glue[1:2]))
        if term.text in ("because", "so") or (is_statement and not after_rule):
            return
        yield term


def _limits(term: Term) -> bool:
    """A shop that "closes early on Mondays" does not close on Mondays. The month of May hedges nothing."""
    if term.text == "May" and not term.opens:
        return False
    is_relative = term.text in ("early", "late") and not term.glue
    return is_relative or term.key in _LIMITERS or term.text.lower() in lexicon.PAST_STATES


def _sets_conditions(wanted: Terms, phrase: Term) -> bool:
    """A state, habit or value may hold only then or there: "Logs are kept 7 days [in the sandbox]".

    An event stays true wherever it took place, and so does having or doing "a" thing.
    """
    link = {*phrase.glue, phrase.text}
    if link.isdisjoint(_CONDITIONAL) or any(form(term, term.glue) in ("past", "progressive") for term in wanted):
        return False
    is_one_thing = any({"a", "an"} & {*term.glue} and term.key not in TIMES for term in wanted[-2:])
    is_had = any(HAVE.intersection(term.glue) and not is_participle(term) for term in wanted[-2:])
    is_had &= wanted[-1].key not in TIMES
    return "during" in link or any(term.key in _NEEDS for term in wanted) or not (is_one_thing or is_had)


def _claims_less(wanted: Terms, opening: Terms, following: Terms) -> bool:
    """ "Is a doctor [of law]", "has two kids [in college]" and "works remotely [every Friday]"."""
    last = wanted[-1]
    is_state = any(BE.intersection(term.glue) and not term.text.endswith(("ing", "ed")) for term in wanted)
    is_count = any(term.kind == "number" and HAVE.intersection(term.glue) for term in wanted)
    if following and ((is_state and "of" in following[0].glue) or (is_count and following[0].glue)):
        return True
    is_manner = last.kind == "word" and len(wanted) > 1 and (wanted[-2].key in MARKERS or last.text.endswith("ly"))
    is_standing = any(term.key in _WAYS_OF_LIFE and not is_participle(term) for term in wanted)
    reach = 2 if is_state or is_manner else 1
    return (is_state or is_manner or is_standing) and any(t.key in TIMES for t in (*opening, *following[:reach]))


def _takes_back(near: Terms, added: Additions) -> bool:
    if any(map(_retracts, (*near, *added.later))):
        return True
    next_clause = () if added.following else added.later[:1]
    return any(term.key in _NEGATIONS or term.text.lower() in lexicon.CONDITIONS for term in next_clause)


def _retracts(term: Term) -> bool:
    return term.text.lower() in _RETRACTIONS or term.text.endswith("?")
