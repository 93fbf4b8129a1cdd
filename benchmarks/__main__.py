"""Times every feature through the library, the widgets and the command line, as Markdown tables."""

import argparse

from benchmarks.timing import in_new_process, measured

AREAS = ("everyday", "audit", "checks", "widgets", "apply", "promote", "transcripts", "report")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"by default all of: {', '.join(AREAS)}")
    parser.add_argument("--size", choices=("small", "large"), help="by default both")
    parser.add_argument("--peers", metavar="PYTHON", help="an interpreter that has the peers (see peers.py)")
    options = parser.parse_args()
    for size in [options.size] if options.size else ["small", "large"]:
        print(f"\n| Work, {size} inputs | Through | Seconds |\n|---|---|---|")
        for area in options.areas or AREAS:
            for what, interface, seconds in in_new_process(measured, area, size == "large", options.peers):
                print(f"| {what} | {interface} | {seconds:.3g} |", flush=True)


if __name__ == "__main__":
    main()
