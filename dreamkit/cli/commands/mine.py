"""Propose memory entries from transcripts: rules, decisions and gotchas; changes nothing."""

import argparse

from dreamkit.cli.due import gated
from dreamkit.cli.transcripts import add_transcripts, planner_options, print_findings, project_start

_SHOWN_SKIPS = 20


def arguments(parser: argparse.ArgumentParser) -> None:
    add_transcripts(parser, "FILE", "the memory file, such as MEMORY.md", days=7)
    parser.add_argument("--global-file", metavar="FILE", help="where preferences for all projects go")


@gated("mine", "into", oldest=project_start)
def run(options: argparse.Namespace) -> None:
    from dreamkit.mine.mining import mine_transcripts

    given = planner_options(options, mine_days=options.days, global_file=options.global_file)
    plan = mine_transcripts(options.transcripts, options.into, **given).plan()
    skipped = [f"- {row['text']} {row['skipped']}" for row in plan.extras["candidates"] if row["skipped"]]
    lines = []
    for title, line in plan.extras["report"].items():
        lines += [f"{title}: {line}", *(skipped[:_SHOWN_SKIPS] if title == "Skipped" else ())]
    print_findings(plan, lines, options.json)
