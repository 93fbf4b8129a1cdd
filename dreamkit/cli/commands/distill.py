"""Propose skills, commands and subagents from repeated work in transcripts; changes nothing."""

import argparse
import sys

from dreamkit.cli.due import gated
from dreamkit.cli.transcripts import add_transcripts, planner_options, print_findings, project_start


def arguments(parser: argparse.ArgumentParser) -> None:
    add_transcripts(parser, "DIR", "the folder for new files, such as .claude or .mimocode", days=30)
    parser.add_argument("--agent", metavar="NAME", help="write for mimo, claude, opencode, codex or pi")


@gated("distill", "into", oldest=project_start)
def run(options: argparse.Namespace) -> None:
    from dreamkit.distill.distilling import find_routines
    from dreamkit.language.llm import Llm

    given = planner_options(options, distill_days=options.days, agent=options.agent)
    llm = Llm.from_settings(given["settings"].llm)
    plan = find_routines(options.transcripts, options.into, **given).plan(llm=llm)
    if llm and llm.problem:
        print(llm.problem, file=sys.stderr)
    shortlist = [
        f"- {row['form']}, {row['runs']} runs in {row['conversations']} conversations, "
        f"confidence {row['confidence']:.2f}: {row['workflow']}. {row['path'] or row['why']}"
        for row in plan.extras["shortlist"]
    ]
    lines = [f"Existing skills, commands and agents: {len(plan.extras['inventory']):,}"]
    lines += ["Shortlist:", *shortlist] if shortlist else ["Nothing recurs enough to package, which is a good result."]
    print_findings(plan, lines, options.json)
