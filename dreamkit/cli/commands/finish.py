"""Complete an apply or undo that was interrupted."""

from __future__ import annotations

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="RUN", help="by default, every interrupted run")


def run(options: argparse.Namespace) -> None:
    from dreamkit.cli.printing import print_run
    from dreamkit.runs.run import list_runs, load_run

    runs = [load_run(options.id)] if options.id else reversed(list_runs())
    finished = [found for found in runs if found.resume()]
    for found in finished:
        print_run(found)
    if not finished:
        print("There is nothing to finish.")
