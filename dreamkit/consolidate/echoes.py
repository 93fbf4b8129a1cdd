"""Memories that repeat a file which the agent loads anyway, such as AGENTS.md or a system prompt."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from dreamkit.files import read_text
from dreamkit.language import linear, models, secrets
from dreamkit.language.cache import Table, pair_keys, text_keys
from dreamkit.language.words import content_words, stem, word_set
from dreamkit.stores.markdown import parse

_NEAR = 0.4
_CANDIDATES = 3
_LOWEST = 0.3
_SCORES = Table(__file__, "echoes", 2, "<f8")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])|\n")
# What an extractor adds when it turns an instruction into a statement.
_FRAMING = word_set(
    """assistant agent ai system prompt must should always instructed told expected required supposed rule says wants
    助手 助理 必须 应该 应当 需要 要求 始终"""
)
_NEGATIONS = word_set(
    "no not never don't doesn't mustn't shouldn't cannot can't avoid without 不 不要 不得 不能 禁止 别"
)


class Echo(NamedTuple):
    file: Path
    passage: str
    score: float


def find(memories: pd.DataFrame, boot_files: Sequence[str]) -> dict[int, Echo]:
    """By position in `memories`, the passage that each is most like, if any is near."""
    paths = [Path(name).expanduser().resolve() for name in boot_files]
    files = {passage: path for path in paths for passage in _passages(path)}
    texts, passages = memories["text"].tolist(), list(files)
    if not (texts and passages):
        return {}
    keys = pair_keys(text_keys(texts), text_keys(["\0".join(passages)]))
    rows = _SCORES.rows(keys, texts.__getitem__, partial(_compare, passages), label="Finding echoes", chunk=5000)
    rows[memories["file"].isin([str(path) for path in paths]).to_numpy(bool)] = 0
    found = (
        (at, passages[int(rows[at, 0])], float(rows[at, 1])) for at in np.flatnonzero(rows[:, 1] >= _LOWEST).tolist()
    )
    return {at: Echo(files[passage], passage, score) for at, passage, score in found}


def _compare(passages: list[str], texts: list[str]) -> np.ndarray:
    """For each text, the position of its likeliest source, and the score."""
    meanings = [_meaning(passage) for passage in passages]
    rows = np.zeros((len(texts), 2))
    # Each text is read by the model that judged it for junk, whose vectors are cached already.
    for model, positions in linear.models_of(texts).items():
        vectors = models.embed([texts[at] for at in positions], model=model)
        for position, similarities in zip(positions, vectors @ models.embed(passages, model=model).T, strict=True):
            if similarities.max() >= _NEAR:
                said, nearest = _meaning(texts[position]), np.argsort(-similarities, kind="stable")[:_CANDIDATES]
                scores = [_score(said, meanings[at], float(similarities[at])) for at in nearest]
                rows[position] = nearest[np.argmax(scores)], round(max(scores), 3)
    return rows


def _passages(path: Path) -> Iterator[str]:
    for entry in parse(read_text(path), path).entries:
        text = secrets.mask(entry.text)
        yield from filter(None, map(str.strip, (text, *_SENTENCE_END.split(text))))


class _Meaning(NamedTuple):
    stems: frozenset[str]
    is_negated: bool


def _meaning(text: str) -> _Meaning:
    words = set(content_words(text))
    return _Meaning(frozenset(map(stem, words - _FRAMING - _NEGATIONS)), not _NEGATIONS.isdisjoint(words))


def _score(memory: _Meaning, passage: _Meaning, similarity: float) -> float:
    """Mostly the share of the memory's words that the passage has. Another number or polarity is no echo."""
    own = memory.stems - passage.stems
    if len(memory.stems) < 2 or memory.is_negated != passage.is_negated or any(re.search(r"\d", word) for word in own):
        return 0.0
    shared = 1 - len(own) / len(memory.stems)
    return min(1.0, 0.75 * shared**2 + 0.25 * similarity)
