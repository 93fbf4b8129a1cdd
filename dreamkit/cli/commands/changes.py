"""Show what any tool did to a store since its last snapshot, and propose to restore what was lost."""

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE")
    parser.add_argument("--since", metavar="SNAPSHOT", help="an id from `dreamkit snapshot --list`")
    parser.add_argument("--lost", action="store_true", help="only deleted files, and facts that nothing covers")
    parser.add_argument("--json", action="store_true", help="print only the restoring plan, for `dreamkit apply`")


def run(options: argparse.Namespace) -> None:
    from dreamkit.cli.printing import print_plan, shown
    from dreamkit.runs.comparison import compare
    from dreamkit.stores.snapshots import WHOLE_FILE

    comparison = compare(options.source, options.since)
    plan = comparison.plan().where(lambda proposal: not options.lost or proposal.reason in ("lost", WHOLE_FILE))
    if options.json:
        print_plan(plan, as_json=True)
        return
    for proposal in plan:
        print(f"{proposal.id}  {proposal.reason.replace('_', ' ')}  {shown(proposal.why, 300)}")
        for memory in proposal.memories[:5]:
            print(f"  {'now' if memory.revision else 'was'}  {shown(memory.text, 200)}")
        for evidence in proposal.details.get("evidence", ()):
            print(f"  see  {shown(evidence['quote'], 200)}")
        print()
    counts = ", ".join(f"{count:,} {change}" for change, count in comparison.counts.items()) or "no change"
    taken = f"{comparison.snapshot.taken.astimezone():%Y-%m-%d %H:%M}"
    print(f"Since snapshot {comparison.snapshot.id} of {taken}: {counts}. Facts lost: {len(comparison.lost):,}.")
    if len(plan):
        print("To restore, save the plan with --json > plan.json, then run `dreamkit apply plan.json --only ID…`.")
