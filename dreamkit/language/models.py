"""The local models: sentence vectors and entailment. Results are cached, so pass masked text."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import lru_cache, partial

import numpy as np

from dreamkit.language import encoder
from dreamkit.language.cache import Table, pair_keys, text_keys
from dreamkit.language.words import is_english
from dreamkit.progress import watching

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENTAILMENT = "cross-encoder/nli-MiniLM2-L6-H768"
DIMENSIONS = 384
SCALE = 320
"""Vectors are kept as whole numbers of this length, whose products are exact in any order of summing."""
CONTRADICTS, ENTAILS, NEUTRAL = range(3)
"""The columns of `entail`."""
_VECTORS = {model: Table(__file__, model, DIMENSIONS, "i1") for model in (ENGLISH, MULTILINGUAL)}
_CHANCES = Table(__file__, ENTAILMENT, 3)


def model_for(texts: Sequence[str]) -> str:
    return ENGLISH if all(map(is_english, texts)) else MULTILINGUAL


def embed(texts: Sequence[str], *, model: str | None = None) -> np.ndarray:
    """Unit vectors. Those of one call are comparable; name the `model` to compare across calls."""
    vectors = whole_vectors(texts, model or model_for(texts)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def whole_vectors(
    texts: Sequence[str], model: str, *, keys: np.ndarray | None = None, executor: Executor | None = None
) -> np.ndarray:
    """Int8 vectors of length `SCALE`. `keys` spares fingerprinting the texts again."""
    return _VECTORS[model].rows(
        text_keys(texts) if keys is None else keys,
        texts.__getitem__,
        partial(encode, model),
        label="Reading memories",
        chunk=1024,
        executor=executor,
    )


def word_vectors(words: Sequence[str], model: str) -> np.ndarray:
    """`whole_vectors` as one step of other work, which shows its own progress."""
    with watching(lambda *_: None):
        return whole_vectors(words, model)


def entail(pairs: Sequence[tuple[str, str]], *, executor: Executor | None = None) -> np.ndarray:
    """For English (premise, hypothesis) pairs, the chances of `CONTRADICTS`, `ENTAILS` and `NEUTRAL`.

    A pair too long for the model to read whole gets NaN, which passes no threshold.
    """
    keys = pair_keys(text_keys(pair[0] for pair in pairs), text_keys(pair[1] for pair in pairs))
    return _CHANCES.rows(keys, pairs.__getitem__, _infer, label="Checking meaning", chunk=384, executor=executor)


@lru_cache(maxsize=1 << 16)
def is_common(word: str) -> bool:
    """Whether English commonly writes this word in lower case: the entailment model then has one token for it."""
    runner = encoder.load(ENTAILMENT)
    return len(runner.tokens(f" {word}")) == len(runner.tokens(" a"))


def encode(model: str, texts: Sequence[str]) -> np.ndarray:
    """`whole_vectors` without the cache."""
    runner = encoder.load(model)
    return runner.run([runner.tokens(text) for text in texts], _whole_mean)


def _whole_mean(states: np.ndarray) -> np.ndarray:
    total = states.sum(axis=0, dtype=np.float64)
    vector: np.ndarray = np.rint(total * (SCALE / np.linalg.norm(total))).clip(-127, 127).astype(np.int8)
    return vector


def _infer(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    runner = encoder.load(ENTAILMENT)
    inputs = [runner.tokens(*pair) for pair in pairs]
    whole = [at for at, pair in enumerate(pairs) if not encoder.is_cut(inputs[at], *pair)]
    chances = np.full((len(pairs), 3), np.nan)
    if whole:
        chances[whole] = runner.run([inputs[at] for at in whole], partial(_classify, runner.head))
    return chances


def _classify(head: dict[str, np.ndarray], states: np.ndarray) -> np.ndarray:
    # Einsum stays on this thread, where a matrix product would wake a pool of its own.
    hidden = np.tanh(np.einsum("ij,j", head["classifier.dense.weight"], states[0]) + head["classifier.dense.bias"])
    odds = np.exp(np.einsum("ij,j", head["classifier.out_proj.weight"], hidden) + head["classifier.out_proj.bias"])
    chances: np.ndarray = odds / odds.sum()
    return chances
