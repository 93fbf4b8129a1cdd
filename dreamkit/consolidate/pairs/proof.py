"""The safe test: whether one text says all that another does. It takes no setting, and doubt always means no."""

from __future__ import annotations

import re

from dreamkit.consolidate.pairs import alignment, phrasings
from dreamkit.language.terms import MAX_CHARACTERS, Reading, read
from dreamkit.language.words import word_set

ENTAILED = 0.7
_MAX_TERMS = 80
_FULL_STOP = re.compile(r"(?<=[^\W_]|[)`\"”])[.。]$")
_CHINESE_SUBJECT = re.compile(r"^用[户戶]的?")
_HIS, _HERS = word_set("he his him"), word_set("she her hers")


def plain(text: str) -> str:
    """`text` without what cannot bear meaning: a first capital, a last full stop and extra spaces."""
    text = text.strip()
    if "  " in text and not any(mark in text for mark in "\n`\"'"):
        text = " ".join(text.split())
    if text.endswith((".", "。")):
        text = _FULL_STOP.sub("", text)
    opening = text.partition(" ")[0]
    return text[0].lower() + text[1:] if opening.istitle() and opening.isalpha() and opening != text else text


def is_copy(first: str, second: str) -> bool:
    """Whether the two differ in nothing but the spelling of their subject and what `plain` drops."""
    return _CHINESE_SUBJECT.sub("", plain(first)) == _CHINESE_SUBJECT.sub("", plain(second))


def words_allow(keeper: str, other: str) -> bool:
    """Whether `keeper` holds every term of `other`, each in the same role, and adds nothing that narrows them.

    This is half of the test. The entailment model must also reach `ENTAILED`.
    """
    if max(len(keeper), len(other)) > MAX_CHARACTERS or "\n" in keeper.strip() + other.strip():
        return False
    full, part = read(keeper), read(other)
    if (
        not (full.english and part.english and part.content)
        or len(full.terms) > _MAX_TERMS
        or _swaps_gender(full, part)
    ):
        return False
    if not alignment.has_words_of(full, part):
        return False
    return any(alignment.covers(one, two) for one in phrasings.of(full) for two in phrasings.of(part))


def _swaps_gender(full: Reading, part: Reading) -> bool:
    return any(full.spellings & one and part.spellings & other for one, other in ((_HIS, _HERS), (_HERS, _HIS)))
