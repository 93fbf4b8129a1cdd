"""Count one of the agent's sessions towards the next dream; for the agent's hook."""

from __future__ import annotations

import argparse
import json
import sys

from dreamkit.errors import DreamkitError


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="the store, spelt as for `dreamkit dream`")
    parser.add_argument(
        "--id", help="the session's id, so that it counts once; - reads session_id from JSON on standard input"
    )


def run(options: argparse.Namespace) -> None:
    """Prints nothing, as some agents add a hook's output to their prompt."""
    from pathlib import Path

    from dreamkit.runs.unattended.jobs import count_session, located

    place = located(options.source)
    if "://" not in place and not Path(place).exists():
        raise DreamkitError(f"{place} does not exist. Check the path.")
    count_session(place, _piped_id() if options.id == "-" else options.id)


def _piped_id() -> str:
    try:
        return str(json.loads(sys.stdin.buffer.read())["session_id"])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DreamkitError('Standard input is not JSON with a "session_id". Give the id with --id.') from None
