"""Whether a fuller text in another grammar may be an instance of a plainer one.

Whoever "wears a hearing aid in one ear" has a hearing aid. The models judge that, once nothing here speaks against it.
"""

from dreamkit.consolidate.pairs.safety import claims, modifiers, narrowing, restating, roles
from dreamkit.consolidate.pairs.safety.grammar import MARKERS, STATES, TIMES, is_participle
from dreamkit.language import lexicon
from dreamkit.language.terms import USER, Reading, Term, keys_of
from dreamkit.language.words import word_set

_AIMS = keys_of(word_set("want hope wish aim goal"))
_LIGHT = _AIMS | MARKERS | keys_of(word_set("there once take receive")) | {USER}
_INTENTS, _FALSIFIERS = keys_of(lexicon.INTENTS), keys_of(lexicon.FALSIFIERS)
_KIN = 6
"""Words that begin with this many of the same letters are taken for forms of one: "certified", "certification"."""


def may_be_instance(keeper: Reading, other: Reading) -> bool:
    """One word of `other` may be missing, as its verb often is."""
    offered, wanted = list(keeper.terms), [term for term in other.terms if term.key not in _LIGHT]
    places = [at for term in wanted if (at := _place(term, keeper)) is not None]
    if not places or len(places) < len(wanted) - 1 or len(keeper.content) <= len(other.content):
        return False
    added = [term for at, term in enumerate(offered) if at not in places and term.key not in other.keys]
    attributes = [offered[at - 1] for at in places if at and offered[at - 1] in added and not offered[at].glue]
    is_aim = bool(other.keys & _AIMS)
    return (
        (claims.agree(keeper, other) or is_aim)
        and roles.agree(keeper, other)
        and restating.keeps_names(keeper, other)
        and (_is_of_user(keeper) or not _is_of_user(other))
        and not narrowing.is_rule(list(other.terms))
        and not narrowing.doubts(added, offered[max(places) + 1 :])
        and not any(term.key in (_INTENTS - _AIMS if is_aim else _INTENTS) for term in added)
        and not modifiers.splits_a_name(offered, places)
        and not any(term.key in _FALSIFIERS or other.keys & modifiers.ATTITUDES for term in attributes)
        and not _adds_an_hour(other, added)
    )


def _place(term: Term, text: Reading) -> int | None:
    return next((at for at, match in enumerate(text.terms) if match.key[:_KIN] == term.key[:_KIN]), None)


def _is_of_user(text: Reading) -> bool:
    first = text.terms[0]
    is_predicate = not first.glue and (is_participle(first) or first.text.lower() in STATES)
    return text.is_subjectless or first.key == USER or is_predicate


def _adds_an_hour(other: Reading, added: list[Term]) -> bool:
    """A shop that "closes at noon on Mondays" does not close on Mondays."""
    return bool(other.keys & TIMES) and any(term.key in TIMES for term in added)
