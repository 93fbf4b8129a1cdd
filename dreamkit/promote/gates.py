"""The gates in the order in which a candidate meets them, and those that need only its numbers."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
import pandas as pd

from dreamkit.language import secrets
from dreamkit.promote import scoring
from dreamkit.promote.errands import is_errand
from dreamkit.promote.judging import flaw
from dreamkit.promote.signals import Candidate
from dreamkit.settings.promote import PromoteSettings

GATES = {
    "recalls": "never recalled by a search",
    "hits": "too few hits",
    "queries": "too few distinct queries",
    "age": "last recalled too long ago",
    "score": "below the threshold",
    "secret": "holds a secret",
    "untrusted": "from an untrusted origin",
    "promoted": "promoted by OpenClaw already",
    "fragment": "not a whole statement",
    "errand": "an errand or a passing plan",
    "junk": "junk",
    "known": "in the file already",
    "reclaimed": "reclaimed lately",
    "removed": "deleted or reworded lately",
    "pinned": "contradicts a pinned entry",
    "conflict": "contradicts an entry",
    "similar": "like an earlier promotion",
    "rejected": "rejected in review",
    "repeat": "repeats a better candidate",
    "disputed": "contradicts a better candidate",
    "limit": "past the nightly limit",
    "budget": "no room in the file",
}
SIGNAL_GATES = ("recalls", "hits", "queries", "age")
DEFAULTS = PromoteSettings()


class Field:
    """Candidates with all that no setting changes, so that scoring and gating them is arithmetic."""

    def __init__(self, candidates: Sequence[Candidate], now: datetime, *, openclaw: bool) -> None:
        self.candidates = candidates
        self.signals = scoring.signals(candidates, now, openclaw=openclaw)
        self._counts = {
            name: np.array([getattr(candidate, name) for candidate in candidates], dtype=float)
            for name in ("recalls", "hits", "queries", "promoted", "untrusted")
        }
        self._age = np.array([scoring.age_days(candidate.last_seen, now) for candidate in candidates], dtype=float)
        self._secret = np.array([bool(secrets.MASK.search(candidate.text)) for candidate in candidates], dtype=bool)
        self._flawed = np.array([bool(flaw(candidate.text)) for candidate in candidates], dtype=bool)
        self._errand = np.array([is_errand(candidate.text) for candidate in candidates], dtype=bool)
        by_default = scoring.signals(candidates, now, openclaw=False) if openclaw else self.signals
        stopped = self.stops(scoring.total(scoring.parts(by_default, DEFAULTS)), DEFAULTS)
        self.sound = ~stopped.any(axis=1).to_numpy()
        """Whether each passes these gates at their defaults, which no preset or slider changes."""

    def stops(self, score: np.ndarray, settings: PromoteSettings) -> pd.DataFrame:
        """A column for each gate that needs no model: whether it stops each candidate."""
        counts = self._counts
        stopped = {
            "recalls": (counts["recalls"] == 0) & (counts["queries"] < settings.min_queries),
            "hits": counts["hits"] < settings.min_hits,
            "queries": counts["queries"] < settings.min_queries,
            "age": self._age > (settings.max_age_days or np.inf),
            "score": score < settings.threshold,
            "secret": self._secret,
            "untrusted": counts["untrusted"] > 0,
            "promoted": counts["promoted"] > 0,
            "fragment": self._flawed & (settings.rules == "default"),
            "errand": self._errand & (settings.rules == "default"),
        }
        return pd.DataFrame(stopped)


def failures(stops: pd.DataFrame) -> list[tuple[str, ...]]:
    """The gates that stop each row. Equal rows share one tuple, which keeps the garbage collector off the sliders."""
    codes = (stops.to_numpy() @ (1 << np.arange(stops.shape[1]))).tolist()
    named = {code: tuple(gate for bit, gate in enumerate(stops.columns) if code >> bit & 1) for code in set(codes)}
    return [named[code] for code in codes]
