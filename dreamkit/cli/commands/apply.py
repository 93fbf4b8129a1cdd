"""Apply a plan that was saved with --json."""

from __future__ import annotations

import argparse
from dataclasses import replace

from dreamkit.cli.options import add_reopening


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN.json")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--safe", action="store_true", help="the proposals that can lose no fact")
    which.add_argument("--all", action="store_true", help="every proposal except conflicts")
    which.add_argument(
        "--only", nargs="+", metavar="ID", help="these proposals; a conflict keeps its suggestion, or write ID=MEMORY"
    )
    add_reopening(parser)


def run(options: argparse.Namespace) -> int:
    from dreamkit.cli.printing import print_run
    from dreamkit.plan import Plan
    from dreamkit.runs.apply import apply
    from dreamkit.runs.decisions import without_rejected
    from dreamkit.runs.run import list_runs
    from dreamkit.stores.opening import open

    plan = replace(Plan.load(options.plan), store=open(options.source) if options.source else None)
    if options.only:
        named = [name.partition("=") for name in options.only]
        plan = plan.only(*(id for id, _, _ in named))
        for id, _, keep in named:
            plan = plan.choose(id, keep) if keep else plan
    else:
        offered = plan.safe() if options.safe else plan
        plan = without_rejected(offered)
        if len(plan) < len(offered):
            print(f"Left out, as you rejected them in review: {len(offered) - len(plan):,}.")
    done = apply(plan)
    print_run(done)
    # Applying a plan again is no mistake; a memory that someone else changed needs a new plan.
    in_effect = {id for earlier in list_runs() for id in earlier.active} if done.refused else set()
    return 1 if set(done.refused) - in_effect else 0
