"""Take back a run, by default the last."""

import argparse

from dreamkit.cli.options import add_reopening


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="RUN", help="an id from `dreamkit runs`")
    parser.add_argument("--only", nargs="+", default=[], metavar="ID", help="take back only these proposals")
    add_reopening(parser)


def run(options: argparse.Namespace) -> None:
    from dreamkit.cli.printing import print_run
    from dreamkit.runs.undo import undo

    print_run(undo(options.id, *options.only, source=options.source))
