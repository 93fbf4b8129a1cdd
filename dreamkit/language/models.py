"""Sentence vectors from the local models. Results are cached, so pass masked text."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np

from dreamkit.language import encoder
from dreamkit.language.cache import Table, text_keys
from dreamkit.language.words import is_english
from dreamkit.progress import watching

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 384
SCALE = 320
"""Vectors are kept as whole numbers of this length, whose products are exact in any order of summing."""
_VECTORS = {model: Table(__file__, model, DIMENSIONS, "i1") for model in (ENGLISH, MULTILINGUAL)}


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


def encode(model: str, texts: Sequence[str]) -> np.ndarray:
    """`whole_vectors` without the cache."""
    return encoder.load(model).run(texts, _whole_mean)


def _whole_mean(states: np.ndarray) -> np.ndarray:
    total = states.sum(axis=0, dtype=np.float64)
    vector: np.ndarray = np.rint(total * (SCALE / np.linalg.norm(total))).clip(-127, 127).astype(np.int8)
    return vector
