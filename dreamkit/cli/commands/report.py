"""Write a reproducible HTML report, or check a store for secrets and an exceeded budget."""

import argparse
import sys

from dreamkit.cli.budgeting import add_budget, budget_settings
from dreamkit.cli.options import add_settings
from dreamkit.cli.planning import add_source, with_boot_files
from dreamkit.errors import DreamkitError

CHECK_FAILED = 3
_NAMED_LEAKS = 50


def arguments(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("-o", "--output", metavar="FILE.html", help="where to write the report")
    parser.add_argument("--csv", metavar="DIR", help="write the tables in full to this folder")
    parser.add_argument("--no-text", action="store_true", help="leave out memory text, names and paths, for sharing")
    parser.add_argument("--check", action="store_true", help=f"exit {CHECK_FAILED} on a secret or an exceeded budget")
    parser.add_argument("--recalls", metavar="RECALLS", help="add promotion scores for these recalls")
    parser.add_argument("--into", metavar="FILE", help="the memory file to measure and promote into, if not SOURCE")
    add_budget(parser)
    add_settings(parser)


def run(options: argparse.Namespace) -> int:
    if not (options.output or options.csv or options.check):
        raise DreamkitError("Nothing was asked for. Add -o report.html, --csv DIR or --check.")
    from dreamkit.cli.printing import shown
    from dreamkit.views.report import report

    settings = with_boot_files(budget_settings(options), options)
    given = {name: getattr(options, name) for name in ("now", "recalls", "into")}
    made = report(options.source, settings=settings, text=not options.no_text, **given)
    if (options.limit or options.host) and not made.findings.budget:
        raise DreamkitError("There is no memory file to hold to that budget. Name one with --into.")
    written = [made.save(options.output)] if options.output else []
    written += made.save_tables(options.csv) if options.csv else []
    for file in written:
        print(f"Wrote {file}")
    if not options.check:
        return 0
    for problem in made.problems:
        print(f"Check failed. {shown(problem, 1000)}", file=sys.stderr)
    for leak in made.findings.leaks[: _NAMED_LEAKS if made.text else 0]:
        print(f"  {shown(leak.place, 200)}: {', '.join(leak.kinds)}", file=sys.stderr)
    if not made.problems:
        print("Check passed.")
    return CHECK_FAILED if made.problems else 0
