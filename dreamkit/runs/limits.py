"""Keeping additions within a file's budget."""

from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

from dreamkit.budget.hosts import measure
from dreamkit.plan import Proposal
from dreamkit.stores.staging import Staged, Stager


def stage_within_limits(stager: Stager, proposals: Sequence[Proposal]) -> Staged:
    """Stages the proposals, refusing additions from the last one backwards until every file fits."""
    staged = stager.stage(proposals)
    while path := _first_overfull(stager, staged):
        adding = [p.id for p in staged.accepted if any(a.path == path and a.limits for a in p.due_additions)]
        staged = _trimmed(stager, staged, path, adding)
    return staged


def _trimmed(stager: Stager, staged: Staged, path: str, adding: list[str]) -> Staged:
    def keeping(count: int) -> Staged:
        dropped = dict.fromkeys(adding[count:], f"it would put {Path(path).name} over its budget")
        trial = stager.stage(proposal for proposal in staged.accepted if proposal.id not in dropped)
        trial.refused |= staged.refused | dropped
        return trial

    too_many = bisect_left(range(len(adding)), True, lo=1, key=lambda n: _first_overfull(stager, keeping(n)) == path)
    return keeping(too_many - 1)


def _first_overfull(stager: Stager, staged: Staged) -> str | None:
    limited = {(a.path, a.limits, a.host or "") for p in staged.accepted for a in p.due_additions if a.limits}
    files = stager.files(staged) if limited else {}
    for path, limits, host in sorted(limited):
        text = files[str(Path(path).resolve())][1] or ""
        if any(measure(text, unit, host or None) > limit for unit, limit in limits):
            return path
    return None
