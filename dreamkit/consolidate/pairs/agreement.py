"""The last step of the safe test: where the rules of wording allow it, two entailment models must agree."""

import warnings
from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from dreamkit.consolidate.pairs import columns, crowding, judge, network
from dreamkit.consolidate.pairs.neighbours import Links
from dreamkit.consolidate.pairs.opinions import Opinions
from dreamkit.language.cache import Table, pair_keys
from dreamkit.language.conversion import ModelMissing, model_folder
from dreamkit.language.entailment import STRICT

_BOTH_WAYS, _ONE_WAY = -0.5, 3.0
"""The log odds of entailment below which a probe's word does not count."""
_SAME, _DETAIL, _INSTANCE = 1.75, 1.25, 2.0
"""The log odds that a probe must give for a paraphrase, for added words, and for a fuller text in another grammar."""
_SAME_ON_A_THEME, _CLOSE_ON_A_THEME = 4.5, 0.85
"""Among many memories on one theme, vague ones seem to imply each other."""
_NEAR_COPIES = 2.5
"""From this crowd on, a fact has so many wordings that one review settles them sooner than the models would."""
_ODDS = Table(__file__, "agreement", 3)


def proven(
    texts: Sequence[str], keys: np.ndarray, links: Links, verdicts: np.ndarray, executor: Executor | None = None
) -> np.ndarray:
    """For each pair, whether the first text is shown to say all that the second does, and the reverse."""
    around = crowding.surroundings(links, verdicts)
    theme = around.theme[:, None] ** 2
    is_close = verdicts[:, [columns.SIMILARITY]] >= _CLOSE_ON_A_THEME * theme
    restates = (verdicts[:, columns.MAY_RESTATE] > 0) & is_close
    holds = verdicts[:, columns.HOLDS] > 0
    details = holds | ((verdicts[:, columns.MAY_IMPLY] > 0) & is_close)
    odds = np.full((len(verdicts), 3), -np.inf)
    if (due := (restates | details).any(axis=1) & (around.crowd < _NEAR_COPIES)).any():
        odds[due] = _cached_odds(texts, keys, links.where(due), executor)
    is_same = odds[:, 2:] >= _SAME + (_SAME_ON_A_THEME - _SAME) * theme
    return np.asarray((restates & is_same) | (details & (odds[:, :2] >= np.where(holds, _DETAIL, _INSTANCE))))


def _odds(pairs: Sequence[judge.Pair]) -> np.ndarray:
    """The log odds that the first text only adds detail to the second, the reverse, and that they mean the same."""
    opinions, probes = Opinions.on(pairs), network.shipped().probes
    implied = opinions.implied()
    detail = np.where(implied >= _ONE_WAY, opinions.detail() @ probes.detail[:-1] + probes.detail[-1], -np.inf)
    same = np.where(
        implied.min(axis=1) >= _BOTH_WAYS, opinions.sameness() @ probes.same[:-1] + probes.same[-1], -np.inf
    )
    return np.column_stack([detail, same]).round(3)


def _cached_odds(texts: Sequence[str], keys: np.ndarray, links: Links, executor: Executor | None) -> np.ndarray:
    try:
        model_folder(STRICT)
    except ModelMissing as error:
        warnings.warn(f"{error} Until then, merges of other wordings wait for review.", stacklevel=1)
        return np.full((len(links.first), 3), -np.inf)
    return _ODDS.rows(
        pair_keys(keys[links.first], keys[links.second]),
        lambda at: (texts[links.first[at]], texts[links.second[at]]),
        _odds,
        label="Confirming what is safe",
        chunk=64,
        executor=executor,
    )
