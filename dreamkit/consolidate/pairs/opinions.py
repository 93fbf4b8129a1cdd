"""What the two English entailment models together make of a pair, for the safe test.

Their three answers miss small differences that their last states still show, so two fitted probes read those.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dreamkit.consolidate.pairs.crowding import log_odds
from dreamkit.language.entailment import ENTAILS, NEUTRAL, QUICK, STATE, STRICT, entail
from dreamkit.language.terms import read

_STRICT_SHARE = 0.75


class Opinions(NamedTuple):
    """Each model's rows for each pair and direction."""

    quick: np.ndarray
    strict: np.ndarray

    @classmethod
    def on(cls, pairs: Sequence[tuple[str, str]]) -> Opinions:
        sentences = [(read(first).sentence, read(second).sentence) for first, second in pairs]
        both_ways = [directed for pair in sentences for directed in (pair, pair[::-1])]
        return cls(*(entail(both_ways, model).reshape(len(pairs), 2, -1) for model in (QUICK, STRICT)))

    def implied(self) -> np.ndarray:
        """The log odds that the first text implies the second, and the reverse."""
        quick, strict = (log_odds(rows[:, :, ENTAILS]) for rows in self)
        return np.asarray(_STRICT_SHARE * strict + (1 - _STRICT_SHARE) * quick)

    def sameness(self) -> np.ndarray:
        """The inputs of the probe for two texts that mean the same, whichever comes first."""
        answers = (np.sort(log_odds(rows[:, :, column]), axis=1) for rows in self for column in range(NEUTRAL))
        return np.hstack([*answers, *(rows[:, :, STATE:].mean(axis=1) for rows in self)])

    def detail(self) -> np.ndarray:
        """For each pair and direction, the inputs of the probe for a text that only adds detail to the other."""
        forth = np.concatenate([np.dstack([log_odds(rows[:, :, :NEUTRAL]), rows[:, :, STATE:]]) for rows in self], 2)
        return np.concatenate([forth, forth[:, ::-1]], axis=2)
