"""The local entailment models. Each pair is run by itself, so no result depends on another."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from threading import Lock

import numpy as np

from dreamkit.language.conversion import loading
from dreamkit.language.threads import WORKERS, threads_for
from dreamkit.language.tokens import Tokens, is_cut

QUICK = "cross-encoder/nli-deberta-v3-xsmall"
STRICT = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
"""Three times as slow, and harder to fool."""
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
CONTRADICTS, ENTAILS, NEUTRAL, STATE = range(4)
"""The columns of `entail`. The model's last state, from which it drew the three chances, begins at `STATE`."""
_RARER = 2
_LOADING = Lock()


def entail(pairs: Sequence[tuple[str, str]], model: str = QUICK) -> np.ndarray:
    """A row for each (premise, hypothesis). A pair too long to read whole gets NaN, which passes no threshold."""
    runner = _load(model)
    with loading(model) as folder:
        # Mapped for this call alone, so that the pages read do not pile up in memory.
        words = np.load(folder / "words.npy", mmap_mode="r")
    with threads_for(WORKERS) as threads:
        return np.array(list(threads.map(partial(runner.read, words), pairs))).reshape(-1, STATE + words.shape[1])


@lru_cache(maxsize=1 << 16)
def is_common(word: str) -> bool:
    """Whether English often writes this word in lower case, going by tokens, which are numbered by frequency."""
    lower, title = (_load(QUICK).tokens.of(spelling)[1:-1] for spelling in (word, word.title()))
    return len(lower) == 1 and (len(title) > 1 or lower[0] < _RARER * title[0])


def _load(model: str) -> _Runner:
    with _LOADING:
        return _loaded(model)


class _Runner:
    def __init__(self, name: str) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The English models have one vocabulary, which takes 100 MB to load.
        shared = _loaded(QUICK).tokens if name == STRICT else None
        with loading(name) as folder:
            self._model = onnxruntime.InferenceSession(folder / "model.bin", options, ["CPUExecutionProvider"])
            self.tokens: Tokens = shared or Tokens(folder)

    def read(self, words: np.ndarray, pair: tuple[str, str]) -> np.ndarray:
        ids = self.tokens.of(*pair)
        if is_cut(ids, *pair):
            return np.full(STATE + words.shape[1], np.nan, np.float32)
        return np.asarray(self._model.run(None, {"words": words[ids].astype(np.float32)})[0][0])


_loaded = cache(_Runner)
