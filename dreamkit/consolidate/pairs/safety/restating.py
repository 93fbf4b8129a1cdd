"""Whether a differently worded text keeps all that the entailment models overlook.

The models know synonyms and sentence forms. They are often blind to a changed name, number, tense or preposition.
"""

from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz import fuzz

from dreamkit.consolidate.pairs.safety import claims, roles
from dreamkit.consolidate.pairs.safety.grammar import RELATIVES, TIMES
from dreamkit.consolidate.pairs.safety.spellings import abbreviates, is_same_word
from dreamkit.language import lexicon
from dreamkit.language.entailment import is_common
from dreamkit.language.terms import PREPOSITIONS, USER, Reading, Term, key_of, keys_of
from dreamkit.language.words import word_set

_PERIODS = keys_of(lexicon.PERIODS)
_DATES = TIMES - _PERIODS
_KINDS = (
    RELATIVES - keys_of(word_set("child manager boss")),
    _DATES,
    keys_of(lexicon.UNITS),
    keys_of(word_set("biweekly bimonthly biannual biennial")),
    keys_of(word_set("once twice every")),
    keys_of(word_set("some most few several many")),
)
"""Sets of words that the models take for each other."""
_NO_HEADS = keys_of(lexicon.DUTIES, lexicon.UNIVERSALS, lexicon.LABELS)
_ALIKE_IN_SPELLING = 60


def keeps_details(keeper: Reading, other: Reading) -> bool:
    return all(passes(keeper, other) for passes in _TESTS)


def _keeps_compounds(keeper: Reading, other: Reading) -> bool:
    """An "upgrade test" is no "upgrade", where that word is all that differs."""
    short, long = sorted((keeper, other), key=lambda text: len(text.content))
    if not short.content.keys() < long.content.keys():
        return True
    nouns = {term.key for term in (*short.terms[-1:], *(t for t in short.terms if t.glue)) if term.kind == "word"}
    added = [after for term, after in pairwise(long.terms) if term.key in nouns]
    own = long.content.keys() - short.keys - _NO_HEADS
    return not any(term.key in own and not term.glue and not term.text.endswith(("s", "ed")) for term in added)


def keeps_names(keeper: Reading, other: Reading) -> bool:
    """Names, code and numbers must all be there. A rare word must not give way to its look-alike."""
    missing, new = _lacking(other, keeper), _lacking(keeper, other)
    titles = {name.text for naming, name in pairwise(other.terms) if naming.text in ("called", "named")}
    return (
        titles <= {term.text for term in keeper.terms}
        and all(abbreviates(term, keeper) for term in filter(_is_literal, missing))
        and not (_opens_with_subject(other, missing) and any(term.kind == "name" for term in new))
        and not any(_look_alike(lost, added) for lost in missing for added in new)
        and not any(_lengthens_name(first, second, new) for first, second in pairwise(keeper.terms))
    )


def _opens_with_subject(text: Reading, among: list[Term]) -> bool:
    """Its first word may be a name such as Rose or Mark, however common as a word."""
    first = text.terms[0]
    return first in among and first.key != USER and not first.glue and not text.is_subjectless


def _lacking(text: Reading, other: Reading) -> list[Term]:
    return [term for term in text.terms if not any(_is_kept(term, match) for match in other.terms)]


def _is_kept(term: Term, match: Term) -> bool:
    is_cased = any(t.kind == "code" or t.text[1:] != t.text[1:].lower() for t in (term, match))
    return is_same_word(term, match) or (not is_cased and term.key == match.key)


def _is_literal(term: Term) -> bool:
    if term.kind == "word":
        is_rare = not is_common(term.text.lower()) and not is_common(term.key)
        return term.opens and term.key != USER and (is_rare or (term.owns and term.key not in RELATIVES))
    return term.key != "1"


def _look_alike(one: Term, other: Term) -> bool:
    first, second = one.text.lower(), other.text.lower()
    if "number" in (one.kind, other.kind) or fuzz.ratio(first, second) < _ALIKE_IN_SPELLING:
        return False
    return not (one.kind == other.kind == "word" and (is_common(first) or is_common(second)))


def _lengthens_name(first: Term, second: Term, new: list[Term]) -> bool:
    """ "New York" is not "York"."""
    return first in new and first.kind == second.kind == "name" and second not in new and not second.glue


def _keeps_kinds(keeper: Reading, other: Reading) -> bool:
    """A niece is no nephew. Nor is "on Monday" "on Mondays", or "her own boss" "her boss"."""
    if any(kind & (keeper.keys - other.keys) and kind & (other.keys - keeper.keys) for kind in _KINDS):
        return False
    shared = [(term, keeper.content[key]) for key, term in other.content.items() if key in keeper.content]
    is_regular = key_of("every") in keeper.keys | other.keys
    return not any(
        (lost.key in _DATES and lost.text[-1] != kept.text[-1] and not is_regular and lost.glue == kept.glue)
        or (("own" in lost.glue[1:]) != ("own" in kept.glue[1:]))
        for lost, kept in shared
    )


def _keeps_amounts(keeper: Reading, other: Reading) -> bool:
    """Each number counts the same thing, or else they come in the same order, prices apart from the rest."""
    kept, lost = (list(_amounts(text)) for text in (keeper, other))
    if any(unit in _PERIODS and number != "1" for number, unit in {*lost} ^ {*kept}):
        return False
    orders = [sorted((number for number, _ in side), key=lambda number: number[0].isdigit()) for side in (kept, lost)]
    return len(lost) < 2 or {*lost} <= {*kept} or orders[0] == orders[1]


def _amounts(text: Reading) -> Iterator[tuple[str, str]]:
    for term, after in zip(text.terms, [*text.terms[1:], None], strict=False):
        if term.kind == "number":
            is_unit = after and after.clause == term.clause and not PREPOSITIONS.intersection(after.glue)
            yield term.key, after.key if after and is_unit else ""


_TESTS = (_keeps_compounds, keeps_names, _keeps_kinds, _keeps_amounts, claims.agree, roles.agree)
