"""A text as a sequence of terms: what remains once spelling, inflection and grammar's glue are set aside."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from dreamkit.language import lexicon
from dreamkit.language.literals import standard
from dreamkit.language.words import HAN, STOP_WORDS, is_english, stem, word_set, words

MAX_CHARACTERS = 2000
"""Only this much of a text is read."""
USER = "user"
GLUE = word_set(
    """a an the is are was were be been being am has have had having do does did of in on at with as about and that
    which who whose it its there their them they her his him my me our us we own owns located get gets got will"""
)
_CHINESE_GLUE = frozenset(word for word in STOP_WORDS if not word.isascii())
_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
}
_CONTRACTION = re.compile(r"\b(?:can't|cannot|won't)\b|(?<=\w)(?:n't|'m|'re)\b", re.IGNORECASE)
_DUTY = re.compile(r"\b(?:has|have|needs?) to\b")
_CHUNK = re.compile(r"`([^`\n]+)`|[\u3040-\u30ff\u3400-\u9fff]+|[。、]|[^\s`\u3040-\u30ff\u3400-\u9fff。、]+")
_PLAIN = re.compile(r"[^\W\d_]+(?:[-'][^\W\d_]+)*")
_AMOUNT = re.compile(r"(\d+)-([a-z-]+)")
_NUMBER = re.compile(r"[-+−~<>≤≥$€£¥]{0,2}\d[\d.:,]*(?:st|nd|rd|th)?")
_OPENERS, _CLOSERS = "([\"'“‘«*,;:", ")]\"'”’»*.,;:!"
_BREAKS = frozenset(".,;:!()—–-。、")
Kind = Literal["word", "name", "number", "code"]


class Term(NamedTuple):
    key: str
    """Equal for spellings and inflections of one word. Code keeps its letter case."""
    text: str
    kind: Kind
    clause: int
    glue: tuple[str, ...]
    """The small words between it and the term before."""
    owns: bool = False
    """Whether it ends in a possessive."""


@dataclass(frozen=True)
class Reading:
    text: str
    english: bool
    terms: tuple[Term, ...]

    @cached_property
    def content(self) -> dict[str, Term]:
        """The terms other than the user and role markers, by key."""
        return {term.key: term for term in self.terms if term.key != USER and term.key not in _MARKER_KEYS}

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(term.key for term in self.terms)

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Every word in lower case, glue included."""
        return frozenset(word for term in self.terms for word in (term.text.lower(), *term.glue))

    @cached_property
    def is_subjectless(self) -> bool:
        """Whether it is a note such as "Lives in Oslo", whose unspoken subject is the user."""
        opening = [word for word in words(self.text[:40])[:2] if word not in ("never", "always", "usually")]
        first = opening[0].removesuffix("n't") if opening else ""
        if first in ("is", "was", "has", "had", "does", "did", "can", "ca", "cannot", "will"):
            return True
        inflected = first.endswith(("s", "ed")) or first in lexicon.IRREGULAR_PASTS
        is_noun = len(self.terms) > 1 and bool(_COPULAS.intersection(self.terms[1].glue))
        return inflected and key_of(first) in _VERB_KEYS and not is_noun

    @cached_property
    def sentence(self) -> str:
        """The text with a subject. Without one the entailment model lets "Likes tea" imply "Hates tea"."""
        text = self.text.strip()
        if self.is_subjectless:
            text = f"The user {text[0].lower()}{text[1:]}"
        elif text[:4].lower() == USER and not text[4:5].isalpha():
            text = f"The user{text[4:]}"
        return text if text.endswith((".", "!", "?")) else f"{text}."


def key_of(word: str) -> str:
    """The key of a lower-case word."""
    word = lexicon.SAME_WORDS.get(word) or lexicon.SAME_WORDS.get(stem(word), word)
    return stem(word)


def keys_of(*classes: frozenset[str]) -> frozenset[str]:
    return frozenset(key_of(word) for words in classes for word in words)


_MARKER_KEYS = keys_of(lexicon.MARKERS)
_VERB_KEYS = keys_of(lexicon.VERBS)
_COPULAS = word_set("is are was were")


@lru_cache(maxsize=1 << 13)
def read(text: str) -> Reading:
    head = text[:MAX_CHARACTERS]
    english = is_english(head)
    spelt = _CONTRACTION.sub(lambda match: _CONTRACTIONS[match[0].lower()], standard(head, english=english))
    return Reading(head, english, tuple(_terms(_DUTY.sub("must", spelt))))


def _terms(text: str) -> Iterator[Term]:
    clause, opens = 0, True
    glue: list[str] = []
    for token, is_code in _tokens(text):
        lower = token.lower()
        if token in _BREAKS and not is_code:
            clause, opens = clause + 1, token in ".!:"
            continue
        # "US" and the "A" of "plan A" are names, and the "am" of "8 am" is a time.
        is_plain = token == lower or (opens and token[1:] == lower[1:])
        if not is_code and is_plain and lower in GLUE | _CHINESE_GLUE and (lower != "am" or opens):
            glue.append(lower)
        else:
            bare = token if is_code else token.removesuffix("'s")
            key, kind = (bare, "code") if is_code else _classify(bare, opens)
            yield Term(key, bare, kind, clause, tuple(glue), bare != token)  # type: ignore[arg-type]
            glue = []
        opens = False


@lru_cache(maxsize=1 << 16)
def _classify(token: str, opens: bool) -> tuple[str, Kind]:
    if _NUMBER.fullmatch(token):
        return token, "number"
    if not _PLAIN.fullmatch(token):
        return token, "code"
    lower = token.lower()
    if lower in (USER, "i"):
        return USER, "word"
    if token[1:] != lower[1:]:
        return token.removesuffix("s") if token[:-1].isupper() else token, "name"
    if token == lower or opens:
        return key_of(lower), "word"
    return key_of(lower), "name"


def _tokens(text: str) -> Iterator[tuple[str, bool]]:
    """Words and clause breaks, with whether each stood in backticks."""
    for match in _CHUNK.finditer(text):
        chunk = match[0]
        if match[1]:
            yield match[1], True
        elif HAN.match(chunk) or "\u3040" <= chunk[0] <= "\u30ff":
            yield from ((word, False) for word in words(chunk))
        else:
            yield from ((token, False) for token in _unwrapped(chunk))


def _unwrapped(chunk: str) -> Iterator[str]:
    opened = chunk.lstrip(_OPENERS)
    core = opened.rstrip(_CLOSERS)
    before, after = chunk[: len(chunk) - len(opened)], opened[len(core) :]
    yield from (mark for mark in before if mark in _BREAKS)
    if "*" in before and "*" not in after and not core.isalpha():
        core = f"*{core}"
    if after.startswith("'") and core.endswith("s") and "'" not in before:
        core += "'s"
    if core and (_PLAIN.fullmatch(core) or _AMOUNT.fullmatch(core)):
        yield from core.split("-")
    elif core:
        yield core
    yield from (mark for mark in after if mark in _BREAKS)
