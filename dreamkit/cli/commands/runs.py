"""List past runs, or show what one of them changed."""

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="RUN")


def run(options: argparse.Namespace) -> None:
    from dreamkit.cli.printing import shown
    from dreamkit.runs.run import list_runs, load_run

    runs = [load_run(options.id)] if options.id else list_runs()
    for found in runs:
        state = "interrupted" if found.interrupted else found.state
        print(f"{found.id}  {state:11}  {len(found.active):5} in effect  {shown(found.source['location'], 200)}")
    if not runs:
        print("No run has been applied yet.")
    if options.id:
        for change in runs[0].changes():
            print(f"\n{change.proposal}{'' if change.in_effect else ' (not in effect)'}")
            if change.before == change.after:
                print(f"  ~ {shown(change.before or '', 300)} (pin, dates or metadata)")
                continue
            for sign, text in (("-", change.before), ("+", change.after)):
                if text:
                    print(f"  {sign} {shown(text, 300)}")
        for id, why in runs[0].refused.items():
            print(f"\n{id} refused: {shown(why, 300)}")
