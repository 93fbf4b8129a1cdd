"""Propose merges, conflicts and prunes; changes nothing."""

import argparse

from dreamkit.cli.due import add_if_due, gated
from dreamkit.cli.options import add_planning, chosen_settings
from dreamkit.cli.planning import add_source, consolidation_plan


def arguments(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    add_planning(parser)
    add_if_due(parser)


@gated("plan", "source")
def run(options: argparse.Namespace) -> None:
    from dreamkit.cli.printing import print_plan
    from dreamkit.runs.snapshots import take_routinely

    settings = chosen_settings(options)
    plan = consolidation_plan(options, settings)
    print_plan(plan, options.json)
    take_routinely(plan.store, settings, cause="plan")
