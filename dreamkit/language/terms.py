"""A text as a sequence of terms: what remains once spelling, inflection and grammar's glue are set aside."""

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
HYPHEN = "\u2011"
"""Stands in a term's glue where a hyphen joined it to the term before."""
PREPOSITIONS = word_set("of in on at with as about")
GLUE = PREPOSITIONS | word_set(
    """a an the is are was were be been being has have had having do does did and that which who whose it its
    their her his my our we own owns located get gets got will"""
)
_DETERMINERS = word_set("a the her his my our their")
_ALL_GLUE = GLUE | {word for word in STOP_WORDS if not word.isascii()}
_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " is",
    "'re": " are",
}
_CONTRACTION = re.compile(r"\b(?:can't|cannot|won't)\b|(?<=\w)(?:n't|'m|'re)\b", re.IGNORECASE)
_PHRASES = (
    (re.compile(r"\b(?:has|have|needs?) to\b"), "must"),
    (re.compile(r"\b([Aa]sk(?:s|ed)?) for\b"), r"\1"),
    (re.compile(r"\b(?:was|were) given\b"), "received"),
    (re.compile(r"\b[Ss]uffers(?: from)?\b|\b[Hh]olds(?= an? )"), "has"),
    (re.compile(r"\b(?:greater|more|higher) than(?= [$€£]?\d)"), "over"),
    (re.compile(r"\b(?:less|fewer|lower) than(?= [$€£]?\d)"), "under"),
    (re.compile(r"\b[Ww]orks as(?= an? )"), "is"),
    (re.compile(r"\b[Dd]islikes\b"), "does not like"),
    (re.compile(r"\b(Dr|Mr|Mrs|Ms|Prof|St)\."), r"\1"),
    (re.compile(r"\bdaily(?=\.?$| (?:at|on|in|for|before|after) )"), "every day"),
    (re.compile(r"\bI am\b"), "I is"),
)
"""Phrases, each with the one that stands for it."""
_ANY_PHRASE = re.compile(r"\b(?:{})".format("|".join(phrase.pattern.removeprefix(r"\b") for phrase, _ in _PHRASES)))
_CHUNK = re.compile(r"`([^`\n]+)`|[\u3040-\u30ff\u3400-\u9fff]+|[。、]|[^\s`\u3040-\u30ff\u3400-\u9fff。、]+")
_PLAIN = re.compile(r"[^\W\d_]+(?:[-'][^\W\d_]+)*")
_AMOUNT = re.compile(r"(\d+)-([a-z-]+)")
_NUMBER = re.compile(r"[-+−~<>≤≥$€£¥]{0,2}\d[\d.:,]*(?:st|nd|rd|th|[kKMB]|xx)?")
_STATE_OPENING = re.compile(
    r"(?:Allergic|Afraid|Grateful|Happy|Passionate|Proud|[A-Z][a-z]+(?:ing|ed)) "
    r"(?:an?|the|to|for|on|about|of|in|by|with|forward) "
)
_OPENERS, _CLOSERS = "([\"'“‘«*,;:", ")]\"'”’»*.,;:!"
_BREAKS = frozenset(".,;:!()—–-。、")
Kind = Literal["word", "name", "number", "code"]
_CODE: Kind = "code"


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
    opens: bool = False
    """Whether it begins a sentence, so that a capital says nothing."""

    @property
    def is_year(self) -> bool:
        return self.kind == "number" and len(self.key) == 4 and self.key[:2] in ("19", "20")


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
        if not self.english:
            return text
        if self.is_subjectless:
            text = f"The user {text[0].lower()}{text[1:]}"
        elif _STATE_OPENING.match(text):
            text = f"The user is {text[0].lower()}{text[1:]}"
        elif text[:4].lower() == USER and not text[4:5].isalpha():
            text = f"The user{text[4:]}"
        return text if text.endswith((".", "!", "?")) else f"{text}."


_SAME_STEMS = {stem(word): stem(same) for word, same in lexicon.SAME_WORDS.items()}


def key_of(word: str) -> str:
    """The key of a lower-case word."""
    word = stem(word)
    return _SAME_STEMS.get(word, word)


def keys_of(*classes: frozenset[str]) -> frozenset[str]:
    return frozenset(key_of(word) for words in classes for word in words)


_MARKER_KEYS = keys_of(lexicon.MARKERS)
_VERB_KEYS = keys_of(lexicon.VERBS)
_COPULAS = word_set("is are was were")


@lru_cache(maxsize=1 << 13)
def read(text: str) -> Reading:
    head = text[:MAX_CHARACTERS]
    english = is_english(head)
    spelt = standard(head, english=english)
    if "'" in spelt or "cannot" in spelt.lower():
        spelt = _CONTRACTION.sub(lambda match: _CONTRACTIONS[match[0].lower()], spelt)
    for phrase, same in _PHRASES if english and _ANY_PHRASE.search(spelt) else ():
        spelt = phrase.sub(same, spelt)
    return Reading(head, english, tuple(_terms(spelt)))


def _terms(text: str) -> Iterator[Term]:
    clause, opens = 0, True
    glue: list[str] = []
    tokens = list(_tokens(text))
    for (token, is_code), (following, _) in zip(tokens, [*tokens[1:], (".", False)], strict=False):
        if token in _BREAKS and not is_code:
            clause, opens = clause + 1, token in ".!:"
            glue += [":"] * (token == ":")
            continue
        if token == HYPHEN or (not is_code and _is_glue(token, opens) and not _stands_alone(token, glue, following)):
            glue.append(token.lower())
        else:
            bare = token if is_code else token.removesuffix("'s")
            key, kind = (bare, _CODE) if is_code else _classify(bare, opens)
            yield Term(key, bare, kind, clause, tuple(glue), bare != token, opens)
            glue = []
        opens = False


def _stands_alone(token: str, glue: list[str], following: str) -> bool:
    """The "on" of "turn it on", the "in" of "opt-in" and "the will" join nothing to what follows."""
    if token in PREPOSITIONS:
        return following in _BREAKS or following == HYPHEN or glue[-1:] == [HYPHEN]
    return token == "will" and not _DETERMINERS.isdisjoint(glue[-1:])


@lru_cache(maxsize=1 << 16)
def _is_glue(token: str, opens: bool) -> bool:
    """ "US" and the "A" of "plan A" are names."""
    lower = token.lower()
    return lower in _ALL_GLUE and (token == lower or (opens and token[1:] == lower[1:]))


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
        elif chunk.isalpha() and chunk.isascii():
            yield chunk, False
        elif HAN.match(chunk) or "\u3040" <= chunk[0] <= "\u30ff":
            yield from ((word, False) for word in words(chunk))
        else:
            yield from ((token, False) for token in _unwrapped(chunk))


def _unwrapped(chunk: str) -> Iterator[str]:
    opened = chunk.lstrip(_OPENERS)
    core = opened.rstrip(_CLOSERS)
    before, after = chunk[: len(chunk) - len(opened)], opened[len(core) :]
    yield from (mark for mark in before if mark in _BREAKS)
    if before.endswith(("*", ":")) and "*" not in after and not core.isalpha():
        core = before[-1] + core
    if after.startswith(("'", '"')) and after[0] not in before:
        core += "'s" if core.endswith("s") else after[0] * core[-1:].isdigit()
    if _PLAIN.fullmatch(core) or _AMOUNT.fullmatch(core):
        yield from core.replace("-", f" {HYPHEN} ").split()
    elif core:
        yield core
    yield from (mark for mark in after if mark in _BREAKS)
