"""The `dreamkit` command."""

import argparse
import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from dreamkit import __version__
from dreamkit.cli import commands
from dreamkit.cli.options import check_paths
from dreamkit.errors import DreamkitError


def parser() -> argparse.ArgumentParser:
    """Each module in `commands` is one command: its docstring, `arguments(parser)` and `run(options)`."""
    top = argparse.ArgumentParser(
        prog="dreamkit", description="Tidy AI agents' memory in the open, with undo.", suggest_on_error=True
    )
    top.add_argument("--version", action="version", version=f"dreamkit {__version__}")
    choices = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        command = choices.add_parser(found.name, help=module.__doc__, description=module.__doc__)
        module.arguments(command)
        command.set_defaults(run=module.run)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    top = parser()
    options, extra = top.parse_known_args(argv)
    if extra and not hasattr(options, "extra"):
        top.error(f"unrecognized arguments: {' '.join(extra)}")
    options.extra = extra
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # cron's locale may have no Chinese
    try:
        check_paths(options)
        return int(options.run(options) or 0)
    except BrokenPipeError:
        return 1
    except (DreamkitError, OSError) as error:
        print(f"dreamkit: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("dreamkit: out of memory. Give it more, or work on one user's memories at a time.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("dreamkit: interrupted.", file=sys.stderr)
        return 130
