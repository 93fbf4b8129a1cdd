"""Count one of the agent's sessions towards the next dream; for the agent's hook."""

import argparse
import json
import sys
from pathlib import Path

from dreamkit.errors import DreamkitError


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="the store, spelt as for `dreamkit dream`")
    parser.add_argument(
        "--id", help="the session's id, so that it counts once; - reads session_id from JSON on standard input"
    )


def run(options: argparse.Namespace) -> None:
    """Prints nothing, as some agents add a hook's output to their prompt."""
    from dreamkit.runs.unattended.jobs import count_session

    count_session(options.source, _piped_id() if options.id == "-" else options.id)
    # Memory files are quick to copy, and theirs are the agents that dream unasked.
    path = Path(options.source).expanduser()
    if path.suffix.lower() == ".md" or any(path.glob("*.md")):
        from dreamkit.runs.snapshots import take_routinely

        take_routinely(path, cause="session")


def _piped_id() -> str:
    try:
        return str(json.loads(sys.stdin.buffer.read())["session_id"])
    except ValueError, KeyError, TypeError, RecursionError:
        raise DreamkitError('Standard input is not JSON with a "session_id". Give the id with --id.') from None
