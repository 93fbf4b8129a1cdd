"""Applying a plan."""

from pathlib import Path

from dreamkit.errors import DreamkitError
from dreamkit.files import check_writable
from dreamkit.plan import Plan
from dreamkit.runs import journal
from dreamkit.runs.holding import holding
from dreamkit.runs.limits import stage_within_limits
from dreamkit.runs.run import Run, list_runs
from dreamkit.stores.base import store_key
from dreamkit.stores.staging import Stager, is_decided, targets
from dreamkit.stores.textfile import FileWriter


def apply(plan: Plan) -> Run:
    """Apply every proposal in the plan, except conflicts that nobody decided.

    A proposal whose memories changed since planning is refused and named in `run.refused`, so applying twice
    changes nothing more. A run that applies nothing is not journalled, and its state is `empty`.
    """
    if not isinstance(plan, Plan):
        raise DreamkitError(f"Cannot apply this {type(plan).__name__}. Pass a plan, such as `audit.plan().safe()`.")
    run = Run(**journal.new_state(plan.source), store=plan.store)
    run.skipped = [proposal.id for proposal in plan if not is_decided(proposal)]
    plan = plan.where(is_decided)
    finished = _finish_interrupted(plan)
    run.notes = [f"Run {earlier.id} had been interrupted and was finished first." for earlier in finished]
    with holding(targets(plan), plan.store) as writers:
        staged = stage_within_limits(Stager(plan, writers), plan.proposals)
        run.refused = staged.refused
        if not any(step.changes for part in staged.parts.values() for step in part.steps):
            run.state = "empty"
            return next((earlier for earlier in finished if set(run.refused) & set(earlier.active)), run)
        for key, part in staged.parts.items():
            if isinstance(writers[key], FileWriter) and any(step.changes for step in part.steps):
                check_writable(Path(part.address["location"]))
        run.keys, run.active = list(staged.parts), [proposal.id for proposal in staged.accepted]
        redacts = any(proposal.reason == "secret" for proposal in staged.accepted)
        if redacts and not all(writer.can_rewrite for writer in writers.values()):
            run.notes.append("The embedder is unknown, so each redacted memory keeps the vector of its old text.")
        run.begin(staged.accepted, list(staged.parts.values()))
        run.carry_out(writers)
    return run


def _finish_interrupted(plan: Plan) -> list[Run]:
    """Half a run would be a poor base for the next one, and what it set out to do was approved."""
    keys = {*targets(plan), store_key(plan.source)} if len(plan) else set()
    runs = [run for run in reversed(list_runs()) if run.interrupted and keys.intersection(run.keys)]
    for run in runs:
        run.store = plan.store
    return [run for run in runs if run.resume()]
