"""What the commands that read transcripts share."""

import argparse
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dreamkit.cli.due import add_if_due
from dreamkit.cli.options import add_planning, chosen_settings
from dreamkit.cli.printing import print_plan, shown
from dreamkit.plan import Plan, Proposal


def add_transcripts(parser: argparse.ArgumentParser, target: str, target_help: str, days: int) -> None:
    parser.add_argument("transcripts", metavar="TRANSCRIPTS", help="an agent's database or log, or a folder of them")
    parser.add_argument("--into", metavar=target, required=True, help=target_help)
    parser.add_argument("--focus", metavar="TEXT", default="", help="keep only what mentions one of these words")
    parser.add_argument("--days", metavar="N", type=float, help=f"how far back to look (default: {days})")
    parser.add_argument("--project", metavar="DIR", help="the project to read, if it is not the one that holds --into")
    parser.add_argument("--all-projects", action="store_true", help="read every project's transcripts")
    add_planning(parser)
    add_if_due(parser)


def project_start(options: argparse.Namespace) -> datetime | None:
    """When the project's first conversation began."""
    from dreamkit.transcripts.projects import named_project, project_of
    from dreamkit.transcripts.reading import survey

    found = survey(options.transcripts)
    if not options.all_projects:
        project = named_project(options.project) if options.project else project_of(Path(options.into), found)
        found = [conversation for conversation in found if project.holds(conversation)]
    first = min((c.started for c in found if c.started and not c.parent), default=None)
    return datetime.fromtimestamp(first, UTC) if first else None


def planner_options(options: argparse.Namespace, **changed: object) -> dict[str, Any]:
    """Keyword arguments for either planner; `changed` holds the settings that options override, where given."""
    settings = chosen_settings(options).change(transcripts={k: v for k, v in changed.items() if v is not None})
    return {
        "settings": settings,
        **{name: getattr(options, name) for name in ("project", "all_projects", "focus", "now")},
    }


def print_findings(plan: Plan, lines: list[str], as_json: bool) -> None:
    """The proposals with their evidence, then `lines`."""
    read = plan.extras["transcripts"]
    for note in read["notes"]:
        print(shown(note, 500), file=sys.stderr)
    if as_json:
        print_plan(plan, as_json=True)
        return
    where = read["project"] or "all projects"
    print(shown(f"Read {read['conversations']:,} conversations of the last {read['days']:g} days in {where}.", 400))
    if read["passed_over"]:
        print(f"Passed over: {'; '.join(f'{what}: {number:,}' for what, number in read['passed_over'].items())}.")
    print()
    for proposal in plan:
        print(*_with_evidence(proposal), sep="\n", end="\n\n")
    if len(plan):
        print("Nothing was changed. Save the plan with --json, then run `dreamkit apply PLAN.json --only ID…`.\n")
    print(*(shown(line, 400) for line in lines), sep="\n")


def _with_evidence(proposal: Proposal) -> Iterator[str]:
    yield f"{proposal.id}  {proposal.details['group']}, {proposal.score:.2f}. {shown(proposal.why, 300)}"
    yield from (f"   drop  {shown(memory.text, 300)}" for memory in proposal.removed)
    yield from (f"   into  {shown(addition.path, 300)}" for addition in proposal.additions)
    yield from (f"  write  {shown(line, 500)}" for line in (proposal.text or "").splitlines() if line)
    for said in proposal.details.get("evidence", ())[:3]:
        yield f"   said  {said['date']}  {shown(said['quote'], 160)} ({shown(said['source'])})"
    if warning := proposal.details.get("warning"):
        yield f"   note  {shown(warning, 300)}"
