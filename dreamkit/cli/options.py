"""Options that the planning commands share."""

from __future__ import annotations

import argparse

from dreamkit.settings import PRESETS, Settings


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--now", metavar="ISO", help="plan as of this moment instead of the present")
    parser.add_argument("--preset", metavar="NAME", help=f"a system's own rules and numbers: {', '.join(PRESETS)}")
    parser.add_argument("--settings", metavar="FILE", help="a settings file to use instead of the saved one")


def add_planning(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument("--json", action="store_true", help="print only the plan, for `dreamkit apply`")


def add_reopening(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--source", help="the store's config, where reopening it needs credentials")


def chosen_settings(options: argparse.Namespace) -> Settings:
    settings = Settings.load(options.settings)
    return settings.with_preset(options.preset) if options.preset else settings
