"""Gives each pair a cached verdict, and spends the entailment model only where that can change a plan."""

import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Executor

import numpy as np

from dreamkit.consolidate.pairs import columns, crowding, judge
from dreamkit.consolidate.pairs.neighbours import Links
from dreamkit.language.cache import Table, pair_keys
from dreamkit.language.conversion import ModelMissing, model_folder
from dreamkit.language.threads import threads_for
from dreamkit.language.words import is_english

_ALONE, _IN_A_CROWD = 0.005, 0.1
"""The promise that a pair's words must show for the model to be asked."""
_STEEPNESS = 6
"""How fast that rises for a pair whose texts have closer look-alikes elsewhere."""
_CHUNK = 256
_GLANCES, _JUDGEMENTS = (Table(__file__, name, columns.WIDTH) for name in ("glances", "judgements"))


def verdicts(
    texts: Sequence[str],
    keys: np.ndarray,
    links: Links,
    executor: Executor | None = None,
    beside: tuple[Links, np.ndarray] | None = None,
) -> np.ndarray:
    """A verdict for each pair of positions in `texts`, whose fingerprints are `keys`.

    `beside` holds earlier pairs with their verdicts, which show the surroundings of these.
    """
    turned = keys[links.first] > keys[links.second]
    low, high = np.where(turned, links.second, links.first), np.where(turned, links.first, links.second)
    names = pair_keys(keys[low], keys[high])

    def cached(
        table: Table, decide: Callable[[list[judge.Pair]], np.ndarray], due: np.ndarray, label: str
    ) -> np.ndarray:
        def pair(at: int) -> judge.Pair:
            return texts[low[due[at]]], texts[high[due[at]]]

        # One thread reads words while the other waits for a model.
        with threads_for(2) as threads:
            return table.rows(names[due], pair, decide, label=label, chunk=_CHUNK, executor=executor or threads)

    # A download shows its progress only on this thread. Even a glance at English needs that model's tokens.
    if any(is_english(texts[at]) for at in low[:_CHUNK].tolist()):
        model_folder(judge.ENGLISH.entailment)
    rows = cached(_GLANCES, judge.glance, np.arange(len(names)), "Comparing look-alikes")
    if beside is None:
        promising = _is_promising(links, rows)
    else:
        promising = _is_promising(links.followed_by(beside[0]), np.vstack([rows, beside[1]]))[: len(rows)]
    for is_multilingual, language in enumerate((judge.ENGLISH, judge.MULTILINGUAL)):
        if not len(due := np.flatnonzero(promising & (rows[:, columns.MULTILINGUAL] == is_multilingual))):
            continue
        try:
            model_folder(language.entailment)
            rows[due] = cached(_JUDGEMENTS, judge.judge, due, "Checking meaning")
        except ModelMissing as error:
            warnings.warn(f"{error} Until then, pairs are judged by their words alone.", stacklevel=1)
    rows[turned] = columns.turned(rows[turned])
    return rows


def _is_promising(links: Links, glances: np.ndarray) -> np.ndarray:
    """Two texts that resemble only each other are worth a look even if their words have little in common."""
    around = crowding.surroundings(links, glances)
    bar = _ALONE * (_IN_A_CROWD / _ALONE) ** around.crowd.clip(max=1) * np.exp(_STEEPNESS * around.behind)
    return np.asarray(glances[:, columns.PROMISE] >= bar.clip(max=1))
