"""The vectors by which texts are found to look alike."""

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from dreamkit.language import models
from dreamkit.language.cache import Table, text_keys
from dreamkit.language.sketches import sketches
from dreamkit.language.words import content_words, han_apart

WIDTHS = {models.ENGLISH: models.DIMENSIONS, models.MULTILINGUAL: 2 * models.DIMENSIONS}
_MEANING, _WORDS, _BASE = 0.63, 0.27, 0.1
"""The parts of a multilingual cosine. That model alone often ranks strangers above a text with the very same words."""
_BASE_WIDTH = 8
_SKETCHES = Table(__file__, "sketches", models.DIMENSIONS - _BASE_WIDTH, "i1")


def vectors(
    texts: Sequence[str], model: str, *, keys: np.ndarray | None = None, executor: Executor | None = None
) -> np.ndarray:
    """Int8 vectors of length `models.SCALE`. `keys` spares fingerprinting the texts again."""
    keys = text_keys(texts) if keys is None else keys
    meanings = models.whole_vectors(texts, model, keys=keys, executor=executor)
    if model == models.ENGLISH:
        return meanings
    words = _SKETCHES.rows(keys, texts.__getitem__, _sketched, label="Reading words", chunk=4096)
    base = np.full((len(texts), _BASE_WIDTH), round(models.SCALE * (_BASE / _BASE_WIDTH) ** 0.5), np.int8)
    return np.hstack([np.rint(meanings * np.float32(_MEANING**0.5)).astype(np.int8), words, base])


def _sketched(texts: Sequence[str]) -> np.ndarray:
    return sketches([han_apart(content_words(text)) for text in texts], models.SCALE * _WORDS**0.5)
