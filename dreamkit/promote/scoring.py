"""Signals between 0 and 1 for each candidate, and the score that weights make of them."""

import math
from collections.abc import Sequence
from datetime import date, datetime

import numpy as np
import pandas as pd

from dreamkit.promote.signals import Candidate
from dreamkit.settings.promote import PromoteSettings

WEIGHTS = ("relevance", "frequency", "entities", "diversity", "recency", "consolidation")
HALF_LIFE_DAYS = 14
_PHASE_BOOSTS = {"light": 0.06, "rem": 0.09}


def signals(candidates: Sequence[Candidate], now: datetime, *, openclaw: bool) -> pd.DataFrame:
    """One row a candidate. dsh takes the best search score and counts queries; OpenClaw the mean, and all hits."""
    rows = [
        (
            candidate.mean_score if openclaw else candidate.best_score,
            math.log1p(candidate.hits) / math.log(11) if openclaw else math.log1p(candidate.queries) / math.log(7),
            len(candidate.entities) / 6,
            candidate.queries / 5,
            _fading(candidate.last_seen, now),
            max(_spacing(candidate.days), candidate.grounded / 3),
            _phase_boost(candidate, now) if openclaw else 0.0,
        )
        for candidate in candidates
    ]
    return pd.DataFrame(np.array(rows, dtype=float).reshape(-1, 7).clip(0, 1), columns=[*WEIGHTS, "phase"])


def parts(signals: pd.DataFrame, settings: PromoteSettings) -> pd.DataFrame:
    """Each signal that counts, times its weight. A row adds up to its score."""
    weights = {name: getattr(settings, name) for name in WEIGHTS} | {"phase": float(settings.rules == "openclaw")}
    counted = {name: weight for name, weight in weights.items() if weight}
    return signals[list(counted)] * list(counted.values())


def total(parts: pd.DataFrame) -> np.ndarray:
    # Rounding keeps a score that is exactly at the threshold from falling a hair below it.
    score: np.ndarray = parts.to_numpy(dtype=float).sum(axis=1).clip(0, 1).round(12)
    return score


def age_days(moment: datetime | None, now: datetime) -> float:
    """NaN where the date is unknown."""
    return max(0.0, (now - moment).total_seconds() / 86_400) if moment else math.nan


def _fading(moment: datetime | None, now: datetime) -> float:
    return float(2 ** (-age_days(moment, now) / HALF_LIFE_DAYS)) if moment else 0.0


def _spacing(days: Sequence[str]) -> float:
    if len(days) < 2:
        return 0.2 * len(days)
    span = (date.fromisoformat(days[-1]) - date.fromisoformat(days[0])).days
    return 0.55 * min(1, math.log(len(days)) / math.log(5)) + 0.45 * min(1, span / 7)


def _phase_boost(candidate: Candidate, now: datetime) -> float:
    return sum(
        _PHASE_BOOSTS[phase.name] * min(1, math.log1p(phase.hits) / math.log(7)) * _fading(phase.last, now)
        for phase in candidate.phases
    )
