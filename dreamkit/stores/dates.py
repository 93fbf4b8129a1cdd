"""Dates as exports and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Any

from dateutil import parser, tz

from dreamkit.errors import DreamkitError

_MISSING = {"", "-", "n/a", "na", "nan", "nat", "none", "null", "never", "unknown"}
_NUMERIC = re.compile(r"\s*(\d{1,2})([/.-])(\d{1,2})\2\d{2,4}\b")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_SPREADSHEET_DAYS = range(20_000, 80_000)
_ZONES = {"EST": -5, "EDT": -4, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "JST": 9}


def is_numeric(value: Any) -> bool:
    """Whether the order of day and month matters to this value."""
    return isinstance(value, str) and _NUMERIC.match(value) is not None


def day_comes_first(values: Iterable[Any]) -> bool | None:
    """Whether a column writes 31/12/2026 or 12/31/2026; None if nothing in it tells."""
    matches = [match for value in values if isinstance(value, str) and (match := _NUMERIC.match(value))]
    day_first = any(int(match[1]) > 12 for match in matches)
    month_first = any(int(match[3]) > 12 for match in matches)
    if day_first != month_first:
        return day_first
    return True if not day_first and matches and all(match[2] == "." for match in matches) else None


def read_date(value: Any, day_first: bool | None = None) -> datetime | None:
    """An aware time, or None for a blank. A time without a zone is UTC."""
    try:
        when = _parsed(value, day_first)
        return None if when is None else when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
    except ValueError, ArithmeticError, OSError, TypeError:
        raise DreamkitError(f"{str(value)[:40]!r} is not a date. Write it as YYYY-MM-DD, or leave it empty.") from None


def _parsed(value: Any, day_first: bool | None) -> datetime | None:
    if isinstance(value, str):
        try:
            return datetime.fromisoformat(value)
        except ValueError:
            return _spelt(value.strip(), day_first)
    if value is None or isinstance(value, datetime):
        return value
    return datetime(value.year, value.month, value.day) if isinstance(value, date) else _counted(float(value))


def _spelt(text: str, day_first: bool | None) -> datetime | None:
    if text.lower() in _MISSING:
        return None
    if _NUMBER.fullmatch(text):
        return _counted(float(text))
    numeric = _NUMERIC.match(text)
    if (
        numeric
        and day_first is None
        and int(numeric[1]) != int(numeric[3])
        and max(map(int, numeric.group(1, 3))) <= 12
    ):
        raise DreamkitError(f"{text!r} could be day first or month first. Write the dates as YYYY-MM-DD.")
    text = re.sub("[年月]", "-", text).replace("日", " ")
    zones = {name: tz.tzoffset(name, hours * 3600) for name, hours in _ZONES.items()}
    # Two different defaults agree only if the text itself names the year, month and day.
    first, second = (
        parser.parse(text, dayfirst=bool(numeric and day_first), default=default, tzinfos=zones)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if first != second:
        raise ValueError(text)
    return first


def _counted(number: float) -> datetime | None:
    if int(number) in _SPREADSHEET_DAYS:
        return datetime(1899, 12, 30) + timedelta(days=number)
    if 0 < number < 1e8:
        raise ValueError(number)
    while number > 1e11:  # milli-, micro- or nanoseconds
        number /= 1000
    return datetime.fromtimestamp(number, UTC) if number else None
