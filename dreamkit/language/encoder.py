"""Runs a converted model on every core, so that a text's result never depends on its batch."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from threading import Lock

import numpy as np

from dreamkit.errors import DreamkitError
from dreamkit.language.conversion import model_folder
from dreamkit.language.threads import WORKERS, threads_for

MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * MAX_TOKENS
_STEP, _BATCH_TOKENS = 8, 384


class Encoder:
    def __init__(self, name: str) -> None:
        import ctranslate2
        from tokenizers import Tokenizer, Truncation

        folder = model_folder(name)
        try:
            self._model = ctranslate2.Encoder(str(folder), inter_threads=WORKERS, intra_threads=1)
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.head = dict(np.load(folder / "head.npz"))
        except Exception as error:  # Tokenizers raises nothing narrower.
            raise DreamkitError(f"The model in {folder} is damaged ({error}). Delete that folder.") from None
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        self._tokenizer, self._view = tokenizer.compile(), ctranslate2.StorageView.from_array

    def tokens(self, *texts: str) -> list[int]:
        """The token ids of a text or a pair, cut at `MAX_TOKENS`."""
        readable = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        return list(self._tokenizer.encode(readable if len(texts) > 1 else readable[0], encode_special_tokens=True).ids)

    def run(self, inputs: Sequence[list[int]], pool: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """One row an input: `pool` of the states of its tokens."""

        def forward(batch: list[int]) -> list[np.ndarray]:
            lengths = np.array([len(inputs[at]) for at in batch], np.int32)
            ids = np.zeros((len(batch), _width(int(lengths[0]))), np.int32)
            ids[np.arange(ids.shape[1]) < lengths[:, None]] = [token for at in batch for token in inputs[at]]
            states = np.asarray(self._model.forward_batch(self._view(ids), self._view(lengths)).last_hidden_state)
            return [pool(state[:length]) for state, length in zip(states, lengths, strict=True)]

        batches = list(_batches(inputs))
        with threads_for(WORKERS) as threads:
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


def _width(length: int) -> int:
    """An input is padded by its own length alone, so that its sums run in one order whatever it is batched with."""
    return -(-length // _STEP) * _STEP


def _batches(inputs: Sequence[list[int]]) -> Iterator[list[int]]:
    by_width = defaultdict(list)
    for at, tokens in enumerate(inputs):
        by_width[_width(len(tokens))].append(at)
    for width, members in sorted(by_width.items(), reverse=True):
        size = max(1, _BATCH_TOKENS // width)
        yield from (members[start : start + size] for start in range(0, len(members), size))
