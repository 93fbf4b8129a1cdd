"""Would the promotions of a while ago have answered the queries that came later?"""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
import pandas as pd

from dreamkit.promote import scoring
from dreamkit.promote.gates import Field
from dreamkit.promote.signals import Hit, statement, tally
from dreamkit.settings.promote import PromoteSettings

EARLIER_SHARE = 0.6
THRESHOLDS = np.linspace(0, 1, 101).round(2)


class Backtest:
    """Scores the candidates on the hits up to `split` alone."""

    def __init__(self, hits: Sequence[Hit], split: datetime, rules: str) -> None:
        self.split = split
        earlier = tally((hit for hit in hits if hit.at and hit.at <= split), join_copies=rules != "dsh")
        self._field = Field(earlier, split, openclaw=rules == "openclaw")
        places = {(found.scope, statement(found.text)): at for at, found in enumerate(earlier)}
        searches: dict[tuple[str, datetime], int] = {}
        links = [
            (
                searches.setdefault((statement(hit.query), hit.at), len(searches)),
                places.get((hit.scope, statement(hit.text)), -1),
            )
            for hit in hits
            if hit.at and hit.at > split
        ]
        self._searches = len(searches)
        self._search, self._found = np.array([link for link in links if link[1] >= 0], dtype=int).reshape(-1, 2).T

    def curve(self, settings: PromoteSettings) -> pd.DataFrame:
        """By threshold: how many pass, the share of those recalled again, and the share of later queries they serve.

        `attrs` holds the `split`, the number of later `searches`, and the `base_rate` at which any candidate returned.
        """
        scores = scoring.total(scoring.parts(self._field.signals, settings))
        scores[self._field.stops(scores, settings).drop(columns="score").to_numpy().any(axis=1)] = -1
        best = np.full(self._searches, -1.0)
        np.maximum.at(best, self._search, scores[self._found])
        returned = np.unique(self._found)
        passed = _reaching(scores)
        curve = pd.DataFrame({"threshold": THRESHOLDS, "passed": passed})
        curve["recalled_again"] = _reaching(scores[returned]) / np.where(passed, passed, np.nan)
        curve["queries_served"] = _reaching(best) / self._searches
        curve.attrs = {"split": self.split, "searches": self._searches, "base_rate": len(returned) / len(scores)}
        return curve


def backtest(hits: Sequence[Hit], now: datetime, rules: str) -> Backtest | None:
    """Splits at `now` if the log goes on past it, else after the first 60% of its days. None for a log of one day."""
    last_of_day = {at.date(): at for at in sorted(hit.at for hit in hits if hit.at)}
    ends = list(last_of_day.values())
    if len(ends) < 2:
        return None
    goes_on = ends[0] <= now and now.date() < ends[-1].date()
    return Backtest(hits, now if goes_on else ends[min(round(EARLIER_SHARE * len(ends)), len(ends) - 1) - 1], rules)


def _reaching(scores: np.ndarray) -> np.ndarray:
    return len(scores) - np.searchsorted(np.sort(scores), THRESHOLDS)
