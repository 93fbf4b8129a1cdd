"""Plans and runs as terminal text."""

from __future__ import annotations

import sys
import unicodedata
from collections import Counter
from typing import TYPE_CHECKING

from dreamkit.plan import Cited, Plan, Proposal

if TYPE_CHECKING:
    from dreamkit.runs.run import Run

_SHOWN_MEMBERS = 4
_SHOWN_REFUSALS = 20


def shown(text: str, width: int = 100) -> str:
    """One line, without the control characters by which a memory could steer the terminal."""
    line = "".join(" " if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in text[: width * 4])
    line = " ".join(line.split())
    return line if len(line) <= width and len(text) <= width * 4 else line[: width - 1] + "…"


def print_plan(plan: Plan, as_json: bool = False) -> None:
    if as_json:
        sys.stdout.buffer.write(plan.to_json().encode(errors="backslashreplace") + b"\n")
        return
    for proposal in plan:
        print(*_proposal_lines(proposal), sep="\n", end="\n\n")
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(proposal.kind for proposal in plan).items())
    print(
        f"Read {plan.loaded:,}. " + (f"Proposed: {kinds}; {len(plan.safe())} safe." if kinds else "Nothing to propose.")
    )
    if kinds:
        print("Nothing was changed. Save the plan with --json > plan.json, then run `dreamkit apply plan.json --safe`.")


def _proposal_lines(proposal: Proposal) -> list[str]:
    safety = "safe" if proposal.safe else "needs review"
    lines = [f"{proposal.id}  {proposal.kind} ({proposal.reason}), {proposal.score:.2f}, {safety}"]
    lines.append(f"  {shown(proposal.why, 300)}")
    members = sorted(proposal.memories, key=lambda memory: memory.id != proposal.keep)
    for memory in members[:_SHOWN_MEMBERS]:
        lines.append(f"  {_fate(memory, proposal):>5}  {memory.date or 'undated':10}  {shown(memory.text)}")
    if len(members) > _SHOWN_MEMBERS:
        lines.append(f"         and {len(members) - _SHOWN_MEMBERS:,} more")
    if proposal.text and all(memory.revision or memory.text != proposal.text for memory in members):
        lines.append(f"  write  {shown(proposal.text, 300)}")
    if warning := proposal.details.get("warning"):
        lines.append(f"   note  {shown(warning, 300)}")
    return lines


def _fate(memory: Cited, proposal: Proposal) -> str:
    if not memory.revision:
        return "new"
    if memory.id != proposal.keep:
        return "drop"
    return "was" if proposal.text else "keep"


def print_run(run: Run) -> None:
    if run.state == "empty":
        print("Nothing was changed.")
    elif run.undone:
        print(f"Run {run.id}: {len(run.undone):,} undone, {len(run.active):,} still in effect.")
    else:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in run.counts.items()) or "nothing"
        print(f"Run {run.id} applied {kinds}. Take it back with `dreamkit undo`.")
    if run.skipped and not run.undone:
        print(f"Undecided conflicts skipped: {len(run.skipped):,}.")
    print_remarks(run)


def print_remarks(run: Run) -> None:
    """Refusals and notes go to standard error, where cron mails them and pipes do not swallow them."""
    refusals = [] if run.undone else [f"Refused {id}: {why}." for id, why in run.refused.items()]
    if len(refusals) > _SHOWN_REFUSALS and run.state != "empty":
        refusals[_SHOWN_REFUSALS:] = [f"And {len(refusals) - _SHOWN_REFUSALS:,} more: see `dreamkit runs {run.id}`."]
    for line in (*refusals, *run.notes):
        print(shown(line, 500), file=sys.stderr)
