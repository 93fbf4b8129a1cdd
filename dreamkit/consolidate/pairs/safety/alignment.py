"""Whether one sequence of terms holds another, each term in the same role, and adds only detail."""

from collections.abc import Iterator
from itertools import pairwise

from dreamkit.consolidate.pairs.safety import modifiers
from dreamkit.consolidate.pairs.safety.grammar import (
    BE,
    HAVE,
    MARKERS,
    PAST,
    RELATIVES,
    TIMES,
    Terms,
    form,
    is_verb,
)
from dreamkit.consolidate.pairs.safety.narrowing import Additions, narrows
from dreamkit.consolidate.pairs.safety.spellings import is_same_word
from dreamkit.language import lexicon
from dreamkit.language.terms import HYPHEN, PREPOSITIONS, USER, Reading, Term, key_of, keys_of
from dreamkit.language.words import word_set

_SAME_IN_THE_PAST = keys_of(lexicon.SAME_IN_THE_PAST)
_SPARE, _SPARE_AFTER_CODE = keys_of(word_set("format directory degree")), keys_of(lexicon.LABELS)
_FILLERS = _SPARE_AFTER_CODE | keys_of(word_set("every name named called to by"))


def has_words_of(full: Reading, part: Reading) -> bool:
    """A quick test that most pairs fail."""
    offered = {key.rstrip("/") for key in full.keys} | full.spellings
    return all(
        t.key.rstrip("/") in offered or t.key == USER or t.key in _FILLERS or t.text in offered for t in part.terms
    )


def covers(offered: Terms, wanted: Terms) -> bool:
    offered, wanted = _without_spare(offered, wanted), _without_spare(wanted, offered)
    places = list(_places(wanted, offered))
    if not wanted or len(places) < len(wanted):
        return False
    last, rest = offered[places[-1]], offered[places[-1] + 1 :]
    gaps = [offered[before + 1 : at] for before, at in pairwise([-1, *places])]
    following = [term for term in rest if term.clause == last.clause]
    return (
        all(_same_role(wanted, n, offered[at], gaps[n], offered) for n, at in enumerate(places))
        and not _is_only_subject(offered[0], following)
        and modifiers.ends_phrase(last, following)
        and not modifiers.splits_a_name(offered, places)
        and not narrows(wanted, Additions(gaps, following, rest[len(following) :]))
    )


def _without_spare(terms: Terms, other: Terms) -> Terms:
    """ "In PDF format" and "the src/ directory" say no more than "in PDF" and "src/"."""
    if any(term.key in _SPARE_AFTER_CODE for term in other):
        return terms
    spare = ((), *({"name": _SPARE, "code": _SPARE_AFTER_CODE}.get(term.kind, ()) for term in terms))
    return [term for term, keys in zip(terms, spare, strict=False) if term.key not in keys or term.glue]


def _places(wanted: Terms, offered: Terms) -> Iterator[int]:
    candidates = iter(enumerate(offered))
    for term in wanted:
        yield from next(([at] for at, match in candidates if is_same_word(term, match)), [])


def _is_only_subject(opening: Term, following: Terms) -> bool:
    """ "Moving to Oslo scares her" does not say "Is moving to Oslo", or "Moving to Oslo"."""
    is_gerund = opening.text.endswith("ing") and not opening.glue
    return is_gerund and any(BE & {*t.glue} or (not t.glue and t.text.endswith(("s", "ed"))) for t in following)


def _same_role(wanted: Terms, n: int, match: Term, gap: Terms, offered: Terms) -> bool:
    term = wanted[n]
    if n and gap and gap[-1].clause != match.clause and (BE & {*match.glue} or is_verb(match)):
        gap = [before for before in gap if before.clause == gap[0].clause == offered[0].clause]  # Past an aside.
    gap = _without_asides(gap, match, wanted[n - 1] if n else None)
    if len(gap) > 1 and gap[0].kind == "number" and "of" in match.glue and not term.glue and n:
        gap, match = [], match._replace(glue=())  # An amount: "takes 5 mg of warfarin".
    if term.key in TIMES and [before.key for before in gap] == [key_of("every")] and wanted[-1].text.endswith("s"):
        gap = []
    glue = [word for before in (*gap, match) for word in before.glue]
    is_named = n > 0 and wanted[n - 1].text in ("named", "called")
    has_next = n + 1 < len(wanted)
    return (
        (term.text == match.text or not is_named)
        and (term.owns == match.owns or (has_next and not wanted[n + 1].glue))
        and _same_preposition(term, glue, gap)
        and _same_verb(term, match, glue, n == 0, offered)
        and modifiers.only_describe(gap, match, wanted, n)
    )


def _without_asides(gap: Terms, match: Term, before: Term | None) -> Terms:
    """Without the name in "a cousin named Leila in Toronto" and "son Mateo plays"."""
    is_name = bool(gap) and all(term.kind == "name" for term in gap) and gap[0].clause == match.clause
    if is_name and before and ("named" in gap[0].glue or (before.key in RELATIVES and not gap[0].glue)):
        return [] if not any(term.owns or term.glue for term in gap[1:]) and not gap[0].owns else gap
    return gap


def _same_preposition(term: Term, glue: list[str], gap: Terms) -> bool:
    mine, theirs = ([word for word in words if word in PREPOSITIONS][-1:] for words in (term.glue, glue))
    if any(before.key in MARKERS and HYPHEN not in after.glue for before, after in pairwise([*gap, term])):
        return False
    if mine == theirs or (term.kind == "name" and {*mine, *theirs} == {"in", "as"} and term.key.isupper()):
        return True
    if term.kind == "number" and "in" in (*mine, *theirs) and not term.is_year:
        return False  # "Is 3 days" and "is in 3 days".
    is_value = term.kind in ("code", "number") or term.key in TIMES or ":" in (*term.glue, *glue)
    return is_value and not (mine and theirs) and not gap


def _same_verb(term: Term, match: Term, glue: list[str], first: bool, offered: Terms) -> bool:
    """ "Has", "is" and the tense must agree. A note may leave out its "is"."""
    mine, theirs = form(term, term.glue), form(match, glue)
    if term.text.endswith("s") != match.text.endswith("s") and _loses_repetition(term, offered):
        return False
    if term.text == match.text and not (BE | HAVE | PAST | {"will"}).intersection([*term.glue, *glue]):
        return True
    if first and not term.glue and glue == ["is"] and term.text.lower() == match.text and match.text.endswith("ing"):
        return True
    if theirs == "perfect" and mine == "present":
        return any(other.text == "since" for other in offered)
    if {mine, theirs} == {"perfect", "past"}:
        return True
    if mine != theirs:
        return False
    has = bool(HAVE.intersection(term.glue))
    if has and term.text.endswith("s") and not match.text.endswith("s"):
        return False
    # The "own" of "opened her own shop" is no verb: she opened a shop.
    if has != bool(HAVE.intersection(glue) - ({"own"} if term.glue in (("a",), ("an",)) else set())):
        return False
    is_, was = (bool(BE.intersection(words)) for words in (term.glue, glue))
    is_placed = is_ and bool(PREPOSITIONS.intersection(term.glue))  # "Is in Paris", unlike "In Paris, it rains".
    return is_ == was or (first and not is_placed) or ":" in (*term.glue, *glue) or "passive" in (*term.glue, *glue)


def _loses_repetition(term: Term, offered: Terms) -> bool:
    """ "On Monday" is not "on Mondays", and "read" may be the past of "reads"."""
    is_one_time = term.key in TIMES and not any(other.key == key_of("every") for other in offered)
    return is_one_time or term.key in _SAME_IN_THE_PAST
