"""When two terms are one word: inflected, shortened or abbreviated."""

import re

from rapidfuzz.distance import Prefix

from dreamkit.consolidate.pairs.safety.grammar import (
    TIMES,
)
from dreamkit.language.terms import USER, Reading, Term
from dreamkit.language.words import stem

_ENDING = re.compile(r"|e|y|e?s|ie[sd]|.?(?:ed|ing)|d|ions?|al|ment")


def is_same_word(one: Term, other: Term) -> bool:
    if one.text == other.text:
        return True
    if "code" in (one.kind, other.kind):
        return " " not in one.text and "/" in one.text[1:-1] and one.text.rstrip("/") == other.text.rstrip("/")
    if one.key != other.key or one.key == USER:
        return False
    first, second = one.text.lower(), other.text.lower()
    if "name" in (one.kind, other.kind):
        is_plural = one.key.isupper() or one.key in TIMES
        return is_plural or (first == second and (one.opens or other.opens))
    if stem(first) != stem(second):
        return True
    shared = Prefix.similarity(first, second)
    return all(_ENDING.fullmatch(word[shared:]) for word in (first, second))


def abbreviates(term: Term, text: Reading) -> bool:
    """Whether it is the initials of some words of `text`. Two initials prove too little."""
    initials = "".join(word.text[0] if word.kind in ("word", "name") else " " for word in text.terms).upper()
    return term.kind == "name" and term.key.isupper() and len(term.key) > 2 and term.key in initials


def short_forms(full: Reading, part: Reading) -> dict[str, str]:
    """For each word of `part` that one of the two texts shortens, how `full` has it."""
    found = {}
    for term in part.terms:
        if term.kind == "word" and (match := full.content.get(term.key)) and match.kind == "word":
            short, long = sorted((stem(term.text.lower()), stem(match.text.lower())), key=len)
            if short != long and long.startswith(short):
                found[term.text] = match.text
    return found
