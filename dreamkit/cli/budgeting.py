"""The options and lines that `budget` and `promote` share."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import TYPE_CHECKING

from dreamkit.cli.options import chosen_settings
from dreamkit.errors import DreamkitError
from dreamkit.settings import Settings
from dreamkit.settings.budget import HOSTS, UNITS

if TYPE_CHECKING:
    from dreamkit.budget.hosts import Usage

_SPELLINGS = {"claude": "claude-code", "claudecode": "claude-code", "mimocode": "mimo", "dshdreaming": "dsh"}


def add_budget(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", metavar="NAME", help=f"the agent that reads the file: {', '.join(HOSTS)}")
    parser.add_argument("--limit", metavar="N", type=int, help="the file's largest size, instead of the host's own")
    parser.add_argument("--unit", metavar="UNIT", help=f"what --limit counts: {', '.join(UNITS)}")


def budget_settings(options: argparse.Namespace) -> Settings:
    if options.limit is not None and options.limit < 1:
        raise DreamkitError(f"--limit must be at least 1, not {options.limit}. Leave it out for the host's own.")
    host = options.host and _SPELLINGS.get("".join(filter(str.isalpha, options.host.lower())), options.host)
    given = {"host": host, "limit": options.limit, "unit": options.unit}
    settings = chosen_settings(options).change(budget={name: value for name, value in given.items() if value})
    if options.unit and not settings.budget.limit:
        raise DreamkitError("--unit says what --limit counts. Give --limit too, or leave both out.")
    return settings


def usage_line(usage: Iterable[Usage]) -> str:
    def gauge(unit: str, used: int, limit: int) -> str:
        return f"{used:,} of {limit:,} {unit} ({abs(limit - used):,} {'over' if used > limit else 'free'})"

    return ", ".join(gauge(**used) for used in usage)
