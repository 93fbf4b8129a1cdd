"""Whether the terms that two wordings share play the same parts in both."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from dreamkit.consolidate.pairs.safety.grammar import MARKERS, TIMES
from dreamkit.language.terms import PREPOSITIONS, USER, Reading, Term, key_of, keys_of
from dreamkit.language.words import word_set

_OPPOSED = [keys_of(word_set(two)) for two in ("from to", "than to", "over to", "before after", "over under", "for by")]
_INTERCHANGEABLE = [word_set(words) for words in ("in on at", "in as by through via", "of at", "of for", "on about")]
_ARTICLES = word_set("a an the")
_LONGEST_PARTICIPANT = 4


class Link(NamedTuple):
    """The small words that tie a term to the one before it in its clause."""

    before: str
    words: frozenset[str]
    term: Term


def agree(keeper: Reading, other: Reading) -> bool:
    kept = {link.term.key: link for link in _links(keeper)}
    if any(_clash(link, kept[link.term.key]) for link in _links(other) if link.term.key in kept):
        return False
    # The models know nothing of identifiers, and so cannot tell which of two does what.
    clauses = [term.clause for term in other.terms if term.kind == "code"]
    return len(clauses) == len(set(clauses)) and _reach(keeper) == _reach(other) and not _have_traded(keeper, other)


def _links(text: Reading) -> Iterator[Link]:
    before, words = None, set[str]()
    for term in text.terms:
        words |= PREPOSITIONS.intersection(term.glue)
        if term.key in MARKERS:
            words.add(term.key)
        else:
            yield Link(before.key if before and before.clause == term.clause else "", frozenset(words), term)
            before, words = term, set()


def _clash(one: Link, other: Link) -> bool:
    """ "From Oslo" is not "to Oslo", "works at Acme" not "works with Acme", and "is 3 days" not "is in 3 days"."""
    if one.words == other.words:
        return False
    if any(one.words & two and other.words & two and one.words & two != other.words & two for two in _OPPOSED):
        return True
    if not one.before or one.before != other.before:
        return False
    either = one.words | other.words
    if one.term.kind == "number" or one.term.key in TIMES:
        return either != {"on"} and ":" not in (*one.term.glue, *other.term.glue)
    return bool(one.words and other.words) and not any(either <= alike for alike in _INTERCHANGEABLE)


def _reach(text: Reading) -> tuple[set[tuple[str, str]], bool]:
    """What "only" bears on, and whether it says "not all"."""
    pairs = list(pairwise([*(term.key for term in text.terms if term.key != USER), ""]))
    return {pair for pair in pairs if pair[0] == key_of("only")}, ("not", "all") in pairs


def _have_traded(first: Reading, second: Reading) -> bool:
    """Whether two participants have changed places around words that stayed."""
    one, two = (
        [word for term in text.terms for word in (*term.glue, term.key) if word not in _ARTICLES]
        for text in (first, second)
    )
    start, end = Prefix.similarity(one, two), len(one) - Postfix.similarity(one, two)
    one, two = one[start:end], two[start:end]
    sizes = product(range(1, _LONGEST_PARTICIPANT + 1), repeat=2)
    return any(two == one[-b:] + one[a:-b] + one[:a] for a, b in sizes if a + b < len(one))
