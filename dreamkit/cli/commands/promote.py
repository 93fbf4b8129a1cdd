"""Propose what recall shows to be worth keeping in a memory file; with --auto --diary, run the nightly loop."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from dreamkit.cli.budgeting import add_budget, budget_settings, usage_line
from dreamkit.cli.due import add_if_due, gated
from dreamkit.cli.options import add_planning

if TYPE_CHECKING:
    from dreamkit.plan import Plan
    from dreamkit.promote.diary import Diary
    from dreamkit.runs.promoting import Night

_LISTED = 10


def arguments(parser: argparse.ArgumentParser) -> None:
    sources = "a recall log, OpenClaw's recall store or workspace, a Hindsight bank's URL, a store, or daily notes"
    parser.add_argument("recalls", metavar="RECALLS", help=sources)
    parser.add_argument("--into", metavar="FILE", required=True, help="the memory file, created if it is missing")
    parser.add_argument("--auto", action="store_true", help="apply the safe promotions and reclaims, and keep records")
    parser.add_argument("--diary", action="store_true", help="write the night's diary with the LLM in the settings")
    parser.add_argument("--query", action="append", metavar="TEXT", help="ask this instead of the four; repeatable")
    parser.add_argument("--scope", metavar="ID", help="recall only this user's, agent's or project's memories")
    add_budget(parser)
    add_planning(parser)
    add_if_due(parser)


@gated("promote", "into")
def run(options: argparse.Namespace) -> int:
    from dreamkit.runs.promoting import run_night

    given = {"queries": options.query, "scope": options.scope}
    settings = budget_settings(options).change(promote={name: value for name, value in given.items() if value})
    night = run_night(
        options.recalls, options.into, now=options.now, settings=settings, auto=options.auto, with_diary=options.diary
    )
    (_print_json if options.json else _print_text)(night)
    return 1 if night.run and night.run.refused else 0


def _print_json(night: Night) -> None:
    from dreamkit.cli.printing import print_plan, print_remarks

    extras = dict(night.plan.extras)
    if diary := night.diary:
        fragments = [fragment._asdict() for fragment in diary.fragments]
        extras["diary"] = {"text": diary.text or None, "problem": diary.problem or None, "fragments": fragments}
        print(diary.problem, end="\n" * bool(diary.problem), file=sys.stderr)
    if night.run:
        extras["applied"] = night.run.active
        print_remarks(night.run)
    print_plan(replace(night.plan, extras=extras), as_json=True)


def _print_text(night: Night) -> None:
    from dreamkit.cli.printing import print_plan, print_run, shown

    if night.diary:
        _print_diary(night.diary)
    print(*(shown(line, 400) for line in _report(night.plan)), sep="\n", end="\n\n")
    if night.run is None:
        print_plan(night.plan)
        return
    for proposal in night.run.applied:
        print(f"Promoted: {shown(proposal.text)}" if proposal.text else f"Archived: {shown(proposal.memories[0].text)}")
    print_run(night.run)
    if waiting := len(night.plan) - len(night.plan.safe()):
        print(f"Left for review: {waiting:,}.")


def _print_diary(diary: Diary) -> None:
    from dreamkit.cli.printing import shown
    from dreamkit.promote.diary import numbered

    lines = diary.text.splitlines() if diary.text else [diary.problem, *numbered(diary.fragments)]
    print(*(shown(line, 5000) for line in lines), sep="\n", end="\n\n")


def _report(plan: Plan) -> list[str]:
    from dreamkit.promote.gates import GATES

    candidates = plan.extras["candidates"]
    stopped = Counter(candidate["blocked_by"] for candidate in candidates)
    lines = [
        f"{found['score']:.2f} [{', '.join(found['failed']) or 'passes'}] {found['text'][:90]}"
        for found in candidates[:_LISTED]
    ]
    funnel = "; ".join(f"{words}: {stopped[gate]:,}" for gate, words in GATES.items() if stopped[gate])
    lines.append(
        f"Candidates: {len(candidates):,}; passing: {stopped[None]:,}. " + (f"Stopped as {funnel}." if funnel else "")
    )
    return [*lines, *plan.extras["notes"], f"With the safe changes: {usage_line(plan.extras['budget_after'])}."]
