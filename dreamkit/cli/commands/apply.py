"""Apply a plan that was saved with --json."""

from __future__ import annotations

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN.json")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--safe", action="store_true", help="the proposals that can lose no fact")
    which.add_argument("--all", action="store_true", help="every proposal except conflicts")
    which.add_argument(
        "--only", nargs="+", metavar="ID", help="these proposals; a conflict keeps its suggestion, or write ID=MEMORY"
    )


def run(options: argparse.Namespace) -> int:
    from dreamkit.cli.printing import print_run
    from dreamkit.plan import Plan
    from dreamkit.runs.apply import apply

    plan = Plan.load(options.plan)
    if options.only:
        named = [name.partition("=") for name in options.only]
        plan = plan.only(*(id for id, _, _ in named))
        for id, _, keep in named:
            plan = plan.choose(id, keep) if keep else plan
    done = apply(plan.safe() if options.safe else plan)
    print_run(done)
    return 1 if done.refused else 0
