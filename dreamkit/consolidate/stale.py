"""Prunes of memories that have been neither written nor used for a long time."""

from collections.abc import Collection
from datetime import datetime

import numpy as np

from dreamkit.consolidate.statements import Statements
from dreamkit.plan import Proposal, proposal_id


class Ages:
    """`idle` is each row's whole days since it was written or used: NaN if that is unknown or it may not go."""

    def __init__(self, statements: Statements, now: datetime) -> None:
        self.statements, frame = statements, statements.frame
        self._written = (now - frame["date"]).dt.days.to_numpy(float, na_value=np.nan)
        self._used = (now - frame["last_used_at"]).dt.days.to_numpy(float, na_value=np.nan)
        self.may_go = ((frame["status"] == "live") & ~frame["pinned"]).to_numpy()
        dated = self.may_go & frame["date"].notna().to_numpy()
        self.idle: np.ndarray = np.where(dated, np.fmin(self._written, self._used), np.nan)
        self._built: dict[int, Proposal] = {}

    def proposals(self, days: int, taken: Collection[str]) -> list[Proposal]:
        """Oldest first."""
        rows = np.flatnonzero(self.idle > days)
        ids = self.statements.ids
        free = [row for row in rows[np.argsort(-self.idle[rows], kind="stable")].tolist() if ids[row] not in taken]
        return [self._built.get(row) or self._build(row) for row in free]

    def _build(self, row: int) -> Proposal:
        cited, age, used = (self.statements.cited[row],), int(self._written[row]), float(self._used[row])
        use = "when it was last used is unknown" if used != used else f"it was last used {used:,.0f} days ago"
        why, idle = f"Written {age:,} days ago; {use}.", int(self.idle[row])
        details, score = {"group": "Stale memories", "idle_days": idle}, round(min(1.0, idle / 730), 3)
        self._built[row] = Proposal(
            proposal_id("prune", "stale", cited), "prune", "stale", cited, why, score=score, details=details
        )
        return self._built[row]
