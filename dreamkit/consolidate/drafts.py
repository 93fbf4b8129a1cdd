"""Writes one text from several that overlap, in their own words."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Prefix

from dreamkit.consolidate.pairs.safety.proof import plain
from dreamkit.language.words import HAN, word_set

_SENTENCE_END = re.compile(r"(?<=[a-z)][.!?]) +(?=[A-Z])|(?<=[。！？])")
_ADDS_ON = word_set("and with because since so which where who for in at on from during after to as by")
_NARROWS = re.compile(r"\b(?:not|no|never|if|unless|when|or|but|only|except)\b|n['’]t|[.;:]", re.IGNORECASE)


def draft(texts: Sequence[str]) -> str:
    """The first text, followed by whatever each of the others adds. No word is dropped unless it is repeated."""
    sentences = [texts[0].strip()]
    for sentence in (part.strip() for text in texts[1:] for part in _SENTENCE_END.split(text)):
        known = {plain(part) for earlier in sentences for part in _SENTENCE_END.split(earlier)}
        if not sentence or plain(sentence) in known:
            continue
        if longer := _continued(sentences[-1], sentence):
            sentences[-1] = longer
        else:
            sentences.append(sentence)
    ended = [_ended(sentence) for sentence in sentences]
    return "".join(sentence if sentence.endswith(("。", "！", "？")) else f"{sentence} " for sentence in ended).strip()


def _continued(base: str, other: str) -> str | None:
    """ "Ran a race in May" and "Ran a race with Bo" give "Ran a race in May, and with Bo"."""
    first, second = base.rstrip(".").split(" "), other.rstrip(".").split(" ")
    shared = Prefix.similarity(first, second)
    if not 3 <= shared < min(len(first), len(second)) or _NARROWS.search(" ".join(first + second)):
        return None
    if first[shared] not in _ADDS_ON or second[shared] not in _ADDS_ON:
        return None
    tail = " ".join(second[shared:]).removeprefix("and ")
    return f"{' '.join(first)}, and {tail}"


def _ended(sentence: str) -> str:
    if sentence.endswith((".", "!", "?", "。", "！", "？")):
        return sentence
    return sentence + ("。" if HAN.search(sentence) else ".")
