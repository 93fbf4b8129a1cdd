"""What changed between two texts, word by word, and between two files, line by line."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from markupsafe import Markup, escape
from rapidfuzz.distance import Indel, Levenshtein

from dreamkit.language import secrets
from dreamkit.views.rendering import render

MAX_WORDS = 10_000
"""Longer texts are shown as wholly replaced, since aligning them takes quadratic time."""
_HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"([{_HAN}]+)|\d+(?:[.,:/-]\d+)+|[^\W{_HAN}]+(?:['’][a-z]+)?|\s+|.", re.DOTALL)
_Words = tuple[list[str], list[bool]]
"""A text's words and spaces, and whether each has changed."""


class Line(NamedTuple):
    mark: str
    """`+`, `−`, nothing for context, or `…` for lines passed over."""
    old: int | None
    new: int | None
    text: str


def word_diff(before: str, after: str) -> tuple[Markup, Markup]:
    """`before` with its lost words struck out, and `after` with its new words underlined."""
    (old, old_changed), (new, new_changed) = _aligned(before, after)
    return _marked(old, old_changed, "del"), _marked(new, new_changed, "ins")


def differing(text: str, other: str) -> Markup:
    """`text` with the words that `other` lacks highlighted, unless the two have hardly a word in common."""
    sides = _aligned(text, other)
    flags = [[flag for word, flag in zip(*side, strict=True) if word[:1].isalnum()] for side in sides]
    related = any(sum(changed) < 0.75 * len(changed) for changed in flags)
    return _marked(*sides[0], "mark") if related else escape(text)


def _aligned(before: str, after: str) -> tuple[_Words, _Words]:
    if before == after:
        return ([before], [False]), ([after], [False])
    old, new = _words(before), _words(after)
    old_changed, new_changed = [True] * len(old), [True] * len(new)
    if max(len(old), len(new)) <= MAX_WORDS:
        old_keys, new_keys = _keys(old), _keys(new)
        old_at, new_at = list(old_keys), list(new_keys)
        for block in Indel.opcodes(list(old_keys.values()), list(new_keys.values())).as_matching_blocks():
            for step in range(block.size):
                old_changed[old_at[block.a + step]] = new_changed[new_at[block.b + step]] = False
    return (old, old_changed), (new, new_changed)


def _keys(words: list[str]) -> dict[int, str]:
    """What is aligned, by position: not spaces, which would match in place of words, nor initial capitals."""
    return {at: word[0].lower() + word[1:] for at, word in enumerate(words) if not word.isspace()}


def _words(text: str) -> list[str]:
    words: list[str] = []
    for token in _TOKEN.finditer(text):
        if token[1]:
            import rjieba

            words += rjieba.cut(token[1])
        else:
            words.append(token[0])
    return words


def _marked(words: Sequence[str], changed: Sequence[bool], tag: str) -> Markup:
    def is_marked(at: int) -> bool:
        return 0 < at < len(words) - 1 and changed[at - 1] and changed[at + 1] if words[at].isspace() else changed[at]

    runs = ((marked, escape("".join(words[at] for at in run))) for marked, run in groupby(range(len(words)), is_marked))
    return Markup("".join(f"<{tag}>{text}</{tag}>" if marked else text for marked, text in runs))


def file_diff(before: str, after: str, name: str = "", *, context: int = 2, max_lines: int = 400) -> Markup:
    """A unified diff with line numbers and masked secrets."""
    old, new = (_lines(text) for text in (before, after))
    lines = list(_diff_lines(old, new, context)) if old != new else []
    added, removed = (sum(line.mark == mark for line in lines) for mark in "+−")
    hidden = max(len(lines) - max_lines, 0)
    return render("file_diff.html", name=name, lines=lines[:max_lines], added=added, removed=removed, hidden=hidden)


def _lines(text: str) -> list[str]:
    masked = secrets.mask(text).removeprefix("\ufeff").replace("\r\n", "\n")
    return masked.removesuffix("\n").split("\n") if masked else []


def _diff_lines(old: list[str], new: list[str], context: int) -> Iterator[Line]:
    for tag, old_start, old_end, new_start, new_end in Levenshtein.opcodes(old, new).as_list():
        if tag == "equal":
            same = [Line("", at + 1, at - old_start + new_start + 1, old[at]) for at in range(old_start, old_end)]
            head = context if old_start or new_start else 0
            tail = context if old_end < len(old) or new_end < len(new) else 0
            gap = [Line("…", None, None, "")]
            yield from same if len(same) <= head + tail + 1 else same[:head] + gap + same[len(same) - tail :]
            continue
        pairs = [_paired(*pair) for pair in zip_longest(old[old_start:old_end], new[new_start:new_end], fillvalue="")]
        yield from (Line("−", at + 1, None, pairs[at - old_start][0]) for at in range(old_start, old_end))
        yield from (Line("+", None, at + 1, pairs[at - new_start][1]) for at in range(new_start, new_end))


def _paired(before: str, after: str) -> tuple[str, str]:
    related = max(len(before), len(after)) < MAX_WORDS and Indel.normalized_similarity(before, after) > 0.6
    return word_diff(before, after) if related else (before, after)
