"""Runs a sentence model on every core, so that a text's result never depends on its batch."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from threading import Lock

import numpy as np

from dreamkit.language.conversion import loading
from dreamkit.language.threads import WORKERS, threads_for
from dreamkit.language.tokens import Tokens

_STEP, _BATCH_TOKENS = 8, 384


class Encoder:
    def __init__(self, name: str) -> None:
        import ctranslate2

        with loading(name) as folder:
            self._model = ctranslate2.Encoder(str(folder), inter_threads=WORKERS, intra_threads=1)
            self.tokens = Tokens(folder)
        self._view = ctranslate2.StorageView.from_array

    def run(self, texts: Sequence[str], pool: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """One row a text: `pool` of the states of its tokens."""
        inputs = [self.tokens.of(text) for text in texts]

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


def _width(length: int) -> int:
    """An input is padded by its own length alone, so that its sums run in one order whatever it is batched with."""
    return -(-length // _STEP) * _STEP


def _batches(inputs: Sequence[list[int]]) -> Iterator[list[int]]:
    by_width = defaultdict(list)
    for at, tokens in enumerate(inputs):
        by_width[_width(len(tokens))].append(at)
    # Even a few texts are shared among the cores.
    tokens_at_once = min(_BATCH_TOKENS, sum(map(len, inputs)) // (2 * WORKERS))
    for width, members in sorted(by_width.items(), reverse=True):
        size = max(1, tokens_at_once // width)
        yield from (members[start : start + size] for start in range(0, len(members), size))
