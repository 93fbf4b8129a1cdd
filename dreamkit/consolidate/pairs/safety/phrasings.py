"""The orders in which English can say one thing. Any other change of order is taken to change the meaning."""

from collections.abc import Callable

from dreamkit.consolidate.pairs.safety.grammar import BE, MARKERS, Terms, is_participle
from dreamkit.language import lexicon
from dreamkit.language.terms import PREPOSITIONS, USER, Reading, keys_of
from dreamkit.language.words import word_set

_TIMES = keys_of(lexicon.TIMES, word_set("every someday"))
_SCOPED = keys_of(lexicon.UNIVERSALS - {"every"}, lexicon.QUANTIFIERS)
_NAMING = word_set("named called")


def of(text: Reading) -> list[Terms]:
    """The text's terms in each order, without an opening "User", which a note may as well leave out."""
    found = [_without_naming(list(text.terms))]
    for rephrase in _REPHRASINGS:
        found += [other for terms in found if len(terms) > 1 and (other := rephrase(terms))]
    return [terms[1:] if terms[0].key == USER else terms for terms in found if terms]


def _without_naming(terms: Terms) -> Terms:
    """ "A dog named Rex", "a dog whose name is Rex" and "her dog's name is Rex" all put the name after the dog."""
    kept: Terms = []
    for before, term, after in zip([None, *terms], terms, [*terms[1:], None], strict=False):
        if before and before.key != USER and after and after.kind == "name" and term.text in (*_NAMING, "name"):
            kept[-1] = kept[-1]._replace(owns=False)
        elif before and kept and len(kept) and kept[-1].text != before.text:
            verb = () if "whose" in before.glue else (*before.glue, *term.glue)
            kept.append(term._replace(glue=(*verb, "named")))
        else:
            kept.append(term)
    return kept


def _opening_last(terms: Terms) -> Terms | None:
    """ "Before pushing, run lint" and "On Fridays the shop shuts" with the opening phrase at the end."""
    first = terms[0]
    if not (first.key in MARKERS | _TIMES or PREPOSITIONS.intersection(first.glue)) or first.key in ("not", "no"):
        return None
    end = sum(term.clause == first.clause for term in terms)
    if end == len(terms):
        end = next((at for at, term in enumerate(terms) if term.key not in _TIMES), 0)
    if not 0 < end < len(terms):
        return None
    return [*terms[end:], *(term._replace(clause=terms[-1].clause) for term in terms[:end])]


def _closing_first(terms: Terms) -> Terms | None:
    """ "The build fails on Windows" as "On Windows the build fails". Not for times, as in "closes on Mondays"."""
    at = next((at for at in reversed(range(len(terms))) if terms[at].glue), 0)
    if at < 2 or terms[at].glue not in (("on",), ("in",), ("at",)) or terms[0].clause != terms[-1].clause:
        return None
    is_plain = not any(term.key in MARKERS or {"and", "that", "who", "which"} & {*term.glue} for term in terms)
    is_only_phrase = not any(PREPOSITIONS.intersection(term.glue) for term in terms[:at])
    if not (is_plain and is_only_phrase and all(t.kind == "name" and t.key not in _TIMES for t in terms[at:])):
        return None
    return [*terms[at:], *terms[terms[0].key == USER : at]]


def _without_purpose(terms: Terms) -> Terms | None:
    """ "To build: `make`" as "build: `make`"."""
    return terms[1:] if terms[0].key == "to" and ":" in terms[-1].glue else None


def _active(terms: Terms) -> Terms | None:
    """ "The page is owned by Al" as "Al owns the page", and "tests are run" as "run tests"."""
    at = next((at for at, term in enumerate(terms) if at and BE.intersection(term.glue)), None)
    if at is None or not is_participle(terms[at]) or any(term.key in MARKERS | _SCOPED for term in terms[:at]):
        return None
    verb, rest = terms[at], terms[at + 1 :]
    agent: Terms = []
    if len(rest) > 1 and rest[0].key == "by" and rest[1].kind != "number" and rest[1].key not in _TIMES:
        end = next((n for n, term in enumerate(rest[2:], 2) if term.glue or term.key in MARKERS), len(rest))
        agent, rest = rest[1:end], rest[end:]
    elif len(rest) == 1 and rest[0].kind == "name" and "with" in rest[0].glue:
        agent, rest = [rest[0]._replace(glue=())], []
    return [*agent, verb._replace(glue=(*verb.glue, "passive")), *terms[:at], *rest]


def _name_last(terms: Terms) -> Terms | None:
    """ "Al is the chef" as "the chef is Al"."""
    at = next((at for at, term in enumerate(terms) if BE.intersection(term.glue)), 0)
    if not at or terms[0].key == USER or terms[-1].clause != terms[0].clause or terms[at - 1].owns:
        return None
    is_name = all(term.kind in ("name", "code") or term.opens for term in terms[:at])
    role = terms[at]
    if not is_name or not (role.owns or {"the", "our", "her", "his", "my"}.intersection(role.glue)):
        return None
    if PREPOSITIONS.intersection(role.glue):
        return None
    verb = tuple(word for word in role.glue if word in BE)
    return [role._replace(glue=("the",)), *terms[at + 1 :], terms[0]._replace(glue=verb), *terms[1:at]]


def _owner_first(terms: Terms) -> Terms | None:
    """ "The chef of Luigi is Al" as "Luigi's chef is Al"."""
    at = next((at for at, term in enumerate(terms) if at and term.glue), 0)
    end = next((n for n, term in enumerate(terms) if n > at and term.glue), 0)
    if not at or not end or "of" not in terms[at].glue or not BE.intersection(terms[end].glue):
        return None
    owner = [terms[at]._replace(glue=terms[0].glue), *terms[at + 1 : end]]
    return [*owner[:-1], owner[-1]._replace(owns=True), terms[0]._replace(glue=()), *terms[1:at], *terms[end:]]


_REPHRASINGS: tuple[Callable[[Terms], Terms | None], ...] = (
    _closing_first,
    _opening_last,
    _without_purpose,
    _active,
    _name_last,
    _owner_first,
)
