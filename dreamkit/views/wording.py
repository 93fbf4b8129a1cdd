"""Numbers and texts as a reader wants them."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from unicodedata import east_asian_width

UNKNOWN = "unknown"
OWNERS = {"person": "hand-written", "openclaw": "OpenClaw"}
_SURROGATE = re.compile("[\ud800-\udfff]")


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 memory`, `1,200 memories`."""
    regular = noun[:-1] + "ies" if noun.endswith("y") and noun[-2] not in "aeiou" else noun + "s"
    return f"{number:,} {noun if number == 1 else plural or regular}"


def listed(parts: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def title_of(name: str) -> str:
    """`Stale days` for `stale_days`."""
    return name.replace("_", " ").capitalize()


def day(when: date | str | None) -> str:
    """An ISO day, or `unknown` for any kind of missing date."""
    return UNKNOWN if when is None or when != when else str(when)[:10]


def printable(text: str) -> str:
    """Without the half emoji that JavaScript leaves where it cuts a text, which neither Jupyter nor a font takes."""
    return _SURROGATE.sub("\ufffd", text)


def width(text: str) -> int:
    """Columns that the text takes, two for a Chinese character."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def shorten(text: str, columns: int) -> str:
    """The text on one line of at most so many columns."""
    line = " ".join(printable(text[: columns * 8]).split())
    if width(line) <= columns and len(text) <= columns * 8:
        return line
    line = line[:columns]
    while width(line) >= columns:
        line = line[:-1]
    return line + "…"


def short_path(path: str | Path) -> str:
    """A file by its folder and name; any other text, such as a scope, as it is."""
    return str(Path(*Path(path).parts[-2:])) if Path(path).is_absolute() else str(path)
