"""Plan, confirm and apply in the terminal."""

import argparse

from dreamkit.cli.due import DeclinedError, add_if_due, gated
from dreamkit.cli.options import add_planning, chosen_settings
from dreamkit.cli.planning import add_source, consolidation_plan


def arguments(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--auto", action="store_true", help="apply the safe proposals without asking; skip conflicts")
    add_if_due(parser)
    add_planning(parser)


@gated("dream", "source")
def run(options: argparse.Namespace) -> None:
    from dreamkit.cli import dreaming
    from dreamkit.cli.printing import print_plan
    from dreamkit.runs.snapshots import take_routinely

    settings = chosen_settings(options)
    plan = consolidation_plan(options, settings)
    take_routinely(plan.store, settings, cause="dream", always=options.auto or not options.json)
    if options.json:
        print_plan(plan, as_json=True)
    if options.auto:
        dreaming.unattended(plan, quiet=options.json)
    elif not options.json and not dreaming.attended(plan, options.now):
        raise DeclinedError
