"""Options that the planning commands share."""

import argparse
import os

from dreamkit.errors import DreamkitError
from dreamkit.settings import PRESETS, Settings

_PATHS = (
    *("source", "file", "recalls", "transcripts", "plan", "settings"),
    *("into", "output", "csv", "project", "global_file"),
)


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--now", metavar="ISO", help="plan as of this moment instead of the present")
    parser.add_argument("--preset", metavar="NAME", help=f"a system's own rules and numbers: {', '.join(PRESETS)}")
    parser.add_argument("--settings", metavar="FILE", help="a settings file to use instead of the saved one")


def add_planning(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument("--json", action="store_true", help="print only the plan, for `dreamkit apply`")


def add_reopening(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--source", help="the store's config, where reopening it needs credentials")


def check_paths(options: argparse.Namespace) -> None:
    """An unset shell variable would otherwise name the current folder, and `~.claude` a user who does not exist."""
    for name in _PATHS:
        path = getattr(options, name, None)
        if isinstance(path, str) and not path.strip():
            raise DreamkitError(f"The path given as {name} is empty. Name a file or folder.")
        if isinstance(path, str) and os.path.expanduser(path).startswith("~"):  # noqa: PTH111
            raise DreamkitError(f"{path} is in no user's home. Begin it with ~/ for yours, or ./ for this folder.")


def chosen_settings(options: argparse.Namespace) -> Settings:
    settings = Settings.load(options.settings)
    return settings.with_preset(options.preset) if options.preset else settings
