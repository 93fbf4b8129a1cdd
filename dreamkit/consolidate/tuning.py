"""What a threshold does: the scores that it cuts, the cases near the cut, and how it agrees with a person's labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from dreamkit.consolidate.audit import Audit
from dreamkit.plan import Plan, Proposal
from dreamkit.settings import Settings
from dreamkit.settings.section import known

_REASONS = {
    "merge_threshold": ("duplicate",),
    "conflict_threshold": ("contradiction",),
    "junk_threshold": ("junk", "vague"),
    "stale_days": ("stale",),
}
THRESHOLDS = tuple(_REASONS)
"""The settings that cut a stored score. A case is proposed from the cut upwards."""
_LEAST_SCORE = 0.02
_LEAST_LABELS = 6
_CURVE = ("threshold", "precision", "recall", "f1", "approved", "rejected")


def values(audit: Audit, name: str) -> np.ndarray:
    """The scores that the setting cuts, without those next to zero. For `stale_days` they are ages in days."""
    return _cases(audit, name)[0]


def scores(audit: Audit, name: str) -> pd.DataFrame:
    """Each case's `score`, `memory_ids` and `texts`."""
    return _frame(audit, *_cases(audit, name))


def nearest(audit: Audit, name: str, cut: float, count: int = 10) -> pd.DataFrame:
    """The cases nearest the cut, from both sides where there are some, highest first."""
    found, rows = _cases(audit, name)
    proposed = found > cut if name == "stale_days" else found >= cut
    order = np.argsort(np.abs(found - cut), kind="stable")
    turn = np.where(proposed[order], np.cumsum(proposed[order]), np.cumsum(~proposed[order]))
    chosen = order[np.argsort(turn, kind="stable")[:count]]
    chosen = chosen[np.argsort(-found[chosen], kind="stable")]
    return _frame(audit, found[chosen], rows[chosen]).assign(proposed=proposed[chosen])


def moved(before: Plan, after: Plan) -> tuple[Plan, Plan]:
    """The proposals that entered, and those that left."""
    earlier, later = ({proposal.id for proposal in plan} for plan in (before, after))
    return after.where(lambda p: p.id not in earlier), before.where(lambda p: p.id not in later)


def counts(plans: Mapping[str, Plan]) -> pd.DataFrame:
    """Proposals by reason, a column for each plan."""
    tallies = {title: pd.Series(Counter(p.reason for p in plan), dtype=int) for title, plan in plans.items()}
    return pd.DataFrame(tallies).fillna(0).astype(int).rename_axis("reason")


def curve(audit: Audit, name: str, labels: Mapping[str, bool]) -> pd.DataFrame:
    """Precision and recall at each threshold, among the proposals that a person approved (True) or rejected.

    `approved` and `rejected` count those that the threshold would propose.
    """
    judged = _labelled_scores(audit, known(name, THRESHOLDS, "threshold"), labels)
    found, approved = np.array(list(judged.values()), float), np.array([labels[id] for id in judged], bool)
    thresholds = np.unique(found)
    good, bad = (
        len(side) - np.searchsorted(side, thresholds) for side in (np.sort(found[approved]), np.sort(found[~approved]))
    )
    precision, recall = good / np.maximum(1, good + bad), good / max(1, approved.sum())
    f1 = 2 * good / np.maximum(1, good + bad + approved.sum())
    return pd.DataFrame(dict(zip(_CURVE, (thresholds, precision, recall, f1, good, bad), strict=True)))


def suggest(points: pd.DataFrame) -> float | None:
    """The cut with the best F1, halfway to the next score below. None until there are both kinds of label."""
    if points.empty:
        return None
    approved, rejected = points["approved"].iloc[0], points["rejected"].iloc[0]
    if not (approved and rejected) or approved + rejected < _LEAST_LABELS:
        return None
    best = len(points) - 1 - int(points["f1"].to_numpy()[::-1].argmax())
    return round(float(points["threshold"].iloc[max(0, best - 1) : best + 1].mean()), 4)


def _labelled_scores(audit: Audit, name: str, labels: Mapping[str, bool]) -> dict[str, float]:
    """Labels name proposals, and groups change with the threshold, so they are looked for in several plans."""
    found: dict[str, float] = {}
    cuts: Sequence[float] = (1,) if name == "stale_days" else np.linspace(0.1, 0.9, 9).round(1).tolist()
    saved = audit.settings.change(consolidate={"rules": "models"})
    for settings in (saved, *(_with(saved, name, cut) for cut in cuts)) if labels else ():
        wanted = (p for p in audit.plan(settings) if p.id in labels and p.reason in _REASONS[name])
        found |= {proposal.id: _score(proposal) for proposal in wanted}
        if len(found) == len(labels):
            break
    return found


def _with(settings: Settings, name: str, cut: float) -> Settings:
    return settings.change(consolidate={name: cut})


def _score(proposal: Proposal) -> float:
    # A stale memory is proposed above the setting, not from it.
    return float(proposal.details["idle_days"] - 1) if proposal.reason == "stale" else proposal.score


def _cases(audit: Audit, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Scores, each with the rows of its memories."""
    name, pairs = known(name, THRESHOLDS, "threshold"), audit.evidence
    if name in ("merge_threshold", "conflict_threshold"):
        found = pairs.merge if name == "merge_threshold" else pairs.conflict
        rows = audit.statements.first_rows[np.column_stack([pairs.first, pairs.second])]
    else:
        found = audit.ages.idle if name == "stale_days" else audit.checks.frame["junk_score"].to_numpy(float)
        found = np.where(audit.ages.may_go, found, np.nan)
        rows = np.arange(len(found))[:, None]
    shown = found >= (0 if name == "stale_days" else _LEAST_SCORE)
    return found[shown], rows[shown]


def _frame(audit: Audit, found: np.ndarray, rows: np.ndarray) -> pd.DataFrame:
    members = [[audit.statements.cited[row] for row in case] for case in rows.tolist()]
    ids, texts = ([[getattr(memory, name) for memory in case] for case in members] for name in ("id", "text"))
    return pd.DataFrame({"score": found, "memory_ids": ids, "texts": texts})
