"""Complete an apply or undo that was interrupted."""

import argparse

from dreamkit.cli.options import add_reopening


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="RUN", help="by default, every interrupted run")
    add_reopening(parser)


def run(options: argparse.Namespace) -> None:
    from dreamkit.cli.printing import print_run
    from dreamkit.runs.run import list_runs, load_run
    from dreamkit.stores.opening import open

    store = open(options.source) if options.source else None
    runs = [load_run(options.id)] if options.id else list_runs(store.key if store else None)[::-1]
    for found in runs:
        found.store = store
    finished = [found for found in runs if found.resume()]
    for found in finished:
        print_run(found)
    if not finished:
        print("There is nothing to finish.")
