"""Copy a store privately, to compare with and restore from later."""

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--redact", action="store_true", help="leave secrets out, as routine snapshots do")
    action.add_argument("--list", action="store_true", help="list the store's snapshots instead")
    action.add_argument("--forget", action="store_true", help="delete all of the store's snapshots instead")


def run(options: argparse.Namespace) -> None:
    from dreamkit.runs import snapshots
    from dreamkit.stores.snapshots import Snapshots

    if options.forget:
        print(f"Snapshots deleted: {snapshots.forget(options.source):,}.")
    elif options.list:
        listed = Snapshots(snapshots.watched(options.source).address).listed()
        for found in listed:
            print(f"{found.id}  {found.taken.astimezone():%Y-%m-%d %H:%M}  {found.size:7,} memories  {found.cause}")
        if not listed:
            print("There is no snapshot yet.")
    else:
        taken = snapshots.take(options.source, exact=not options.redact)
        print(f"Took snapshot {taken.id}. Memories: {taken.size:,}. Compare with `dreamkit changes`.")
