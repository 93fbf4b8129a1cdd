"""Remove redacted secrets from the journal, so that no undo can bring them back."""

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="RUN", help="by default, every run that removed a secret")


def run(options: argparse.Namespace) -> None:
    from dreamkit.runs.purge import purge
    from dreamkit.runs.run import list_runs, load_run

    runs = [found for found in ([load_run(options.id)] if options.id else list_runs()) if found.holds_secrets]
    for found in runs:
        left = purge(found)
        print(f"Purged the secrets of run {found.id}.", *(f"A copy remains in {file}." for file in left), sep="\n")
    if not runs:
        print("There is no secret to purge.")
