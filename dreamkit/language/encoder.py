"""Runs a converted model on every core, so that a text's result never depends on its batch."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock

import numpy as np

from dreamkit.errors import DreamkitError
from dreamkit.language.conversion import model_folder

MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * MAX_TOKENS
_BATCH_TOKENS = 384
_WORKERS = min(16, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


class Encoder:
    def __init__(self, name: str) -> None:
        import ctranslate2
        from tokenizers import Tokenizer, Truncation

        folder = model_folder(name)
        try:
            self._model = ctranslate2.Encoder(str(folder), inter_threads=_WORKERS, intra_threads=1)
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.head = dict(np.load(folder / "head.npz"))
        except Exception as error:  # Tokenizers raises nothing narrower.
            raise DreamkitError(f"The model in {folder} is damaged ({error}). Delete that folder.") from None
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()

    def tokens(self, *texts: str) -> list[int]:
        """The token ids of a text or a pair, cut at `MAX_TOKENS`."""
        readable = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        return list(self._tokenizer.encode(readable if len(texts) > 1 else readable[0], encode_special_tokens=True).ids)

    def run(self, inputs: Sequence[list[int]], pool: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """One row an input: `pool` of the states of its tokens."""

        def forward(batch: list[int]) -> list[np.ndarray]:
            states = np.asarray(self._model.forward_batch([inputs[at] for at in batch]).last_hidden_state)
            return [pool(state) for state in states]

        batches = list(_batches(inputs))
        with ThreadPoolExecutor(_WORKERS) as threads:
            rows = np.array([row for rows in threads.map(forward, batches) for row in rows])
        return rows[np.argsort([at for batch in batches for at in batch])]


_LOADING = Lock()
_loaded = cache(Encoder)


def load(name: str) -> Encoder:
    with _LOADING:
        return _loaded(name)


def is_cut(tokens: list[int], *texts: str) -> bool:
    """Whether the model may have missed the end of a text."""
    return len(tokens) >= MAX_TOKENS - 1 or any(len(text) > _MAX_CHARACTERS for text in texts)


def _batches(inputs: Sequence[list[int]]) -> Iterator[list[int]]:
    """Inputs of equal length go together: padding wastes time, and shifts int8 results."""
    by_length = defaultdict(list)
    for at, tokens in enumerate(inputs):
        by_length[len(tokens)].append(at)
    for length, members in sorted(by_length.items(), reverse=True):
        size = max(1, _BATCH_TOKENS // length)
        yield from (members[start : start + size] for start in range(0, len(members), size))
