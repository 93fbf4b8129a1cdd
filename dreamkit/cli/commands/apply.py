"""Apply a plan that was saved with --json."""

import argparse
from dataclasses import replace

from dreamkit.cli.options import add_reopening
from dreamkit.errors import DreamkitError
from dreamkit.plan import Plan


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
    from dreamkit.runs.apply import apply
    from dreamkit.runs.decisions import with_requirements_met
    from dreamkit.runs.run import list_runs
    from dreamkit.stores.base import store_key

    plan = _with_store(Plan.load(options.plan), options.source)
    in_effect = {id for earlier in list_runs(store_key(plan.source)) for id in earlier.active}
    done = apply(with_requirements_met(_chosen(plan, options), in_effect))
    print_run(done)
    # Applying a plan again is no mistake; a memory that someone else changed needs a new plan.
    return 1 if set(done.refused) - in_effect else 0


def _with_store(plan: Plan, source: str | None) -> Plan:
    from dreamkit.stores.opening import open

    store = open(source) if source else None
    if store and store.address["location"] != plan.source["location"]:
        raise DreamkitError(f"The plan is for {plan.source['location']}, not {store.name}. Plan again on that store.")
    return replace(plan, store=store)


def _chosen(plan: Plan, options: argparse.Namespace) -> Plan:
    from dreamkit.runs.decisions import without_rejected

    if options.only:
        named = [name.partition("=") for name in options.only]
        plan = plan.only(*(id for id, _, _ in named))
        for id, _, keep in named:
            plan = plan.choose(id, keep) if keep else plan
        return plan
    offered = plan.safe() if options.safe else plan
    plan = without_rejected(offered)
    if len(plan) < len(offered):
        print(f"Left out, as you rejected them in review: {len(offered) - len(plan):,}.")
    return plan
