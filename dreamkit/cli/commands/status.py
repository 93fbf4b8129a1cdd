"""Say when each unattended run is next due, and why not now."""

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="SOURCE", help="a store or --into target; by default, all")
    parser.add_argument("--now", metavar="ISO", help="judge as of this moment instead of the present")


def run(options: argparse.Namespace) -> None:
    from dreamkit.cli.printing import shown
    from dreamkit.clock import moment
    from dreamkit.runs.unattended.gates import verdicts

    found = verdicts(options.source, moment(options.now))
    for verdict in found:
        job = verdict.job
        print(f"{job.id}  {job.name}  {shown(job.target, 300)}{'  (scheduled nightly)' if job.arguments else ''}")
        print(f"  last  {verdict.local(verdict.last) if verdict.last else 'never'}")
        print(f"  next  {verdict.outlook}")
        for gate in verdict.gates:
            print(f"  {'-' if gate.passed is None else 'open' if gate.passed else 'shut':4}  {gate.reason}")
        if job.failure:
            print(f"  The last attempt failed: {shown(job.failure, 300)}")
    if not found:
        print("Nothing has run unattended yet. See `dreamkit dream --help` and `dreamkit schedule --help`.")
