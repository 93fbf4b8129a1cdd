"""A recall log: JSON Lines, one hit a line."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.home import digest
from dreamkit.presence import is_dir
from dreamkit.promote.signals import Hit, Recall, plain, scope_of, unknown_scope
from dreamkit.stores.dates import day_comes_first, read_date
from dreamkit.stores.memories import MAX_TEXT_CHARACTERS, SCOPE_IDS

MAX_HITS = 1_000_000
_SHAPE = 'Each line needs "query", "id", "text" and "score", and may have "entities" and "at".'
_QUERY_KEY = re.compile(r'"\s*query\s*"\s*:', re.IGNORECASE)


def has_queries(names: Iterable[object]) -> bool:
    return any(str(name).strip().lower() == "query" for name in names)


def read(path: Path, scope: str) -> Recall | None:
    """None for a file of another kind, such as an export of memories."""
    if is_dir(path) or path.suffix.lower() not in ("", ".jsonl", ".ndjson", ".json", ".log", ".txt"):
        return None
    text = read_text(path).removeprefix("\ufeff")
    first = text.lstrip()[:1]
    # An export may hold a query among its metadata, but never as a field of the memory itself.
    if first and not _QUERY_KEY.search(text):
        return None
    whole = text if first == "[" else _without_torn_line(text)
    records = _listed(whole, path) if first == "[" else list(_lines(whole, path))
    if records and not any(isinstance(record, dict) and has_queries(record) for _, record in records):
        return None
    notes = () if len(whole) == len(text) else (f"The last line of {path.name} is half written, and was left out.",)
    return replace(_recall(records, path.name, scope), notes=notes)


def read_frame(frame: pd.DataFrame, scope: str) -> Recall:
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return _recall([(f"row {number}", row) for number, row in enumerate(rows, 1)], "the DataFrame", scope)


def _without_torn_line(text: str) -> str:
    """A running agent may be in the middle of appending a hit."""
    start = text.rfind("\n") + 1
    if start and text.startswith("{", start):
        try:
            json.JSONDecoder().raw_decode(text, start)
        except ValueError, RecursionError:
            return text[:start]
    return text


def _lines(text: str, path: Path) -> Iterator[tuple[str, Any]]:
    """Reads value after value, so that one hit may also be spread over several lines."""
    decoder, blank = json.JSONDecoder(), re.compile(r"\s*")
    line, counted, position = 1, 0, len(text) - len(text.lstrip())
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            record, end = decoder.raw_decode(text, position)
        except ValueError, RecursionError:
            raise DreamkitError(f"{path}, line {line}, is not valid JSON. Correct or remove that line.") from None
        yield f"line {line}", record
        position = found.end() if (found := blank.match(text, end)) else end


def _listed(text: str, path: Path) -> list[tuple[str, Any]]:
    records = [record for _, value in _lines(text, path) for record in (value if isinstance(value, list) else [value])]
    return [(f"item {number}", record) for number, record in enumerate(records, 1)]


def _recall(records: list[tuple[str, Any]], name: str, scope: str) -> Recall:
    if len(records) > MAX_HITS:
        raise DreamkitError(f"{name} is over the limit of {MAX_HITS:,} hits. Keep its recent lines only.")
    rows = _within(scope, [(place, _lowered(record)) for place, record in records])
    reader = _Reader(name, day_comes_first(row.get("at") for _, row in rows))
    hits = []
    for place, row in rows:
        try:
            hits.append(reader.hit(row))
        except DreamkitError as error:
            raise DreamkitError(f"{name}, {place}: {error}") from None
    return Recall(name, tuple(hit for hit in hits if hit.text))


def _within(scope: str, rows: list[tuple[str, dict[str, Any]]]) -> list[tuple[str, dict[str, Any]]]:
    """A log that names nobody is all of one scope."""
    if not (scope and any(row.get(name) for _, row in rows for name in SCOPE_IDS)):
        return rows
    if own := [(place, row) for place, row in rows if scope in (str(row.get(name)) for name in SCOPE_IDS)]:
        return own
    raise unknown_scope(scope)


def _lowered(record: Any) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in record.items()} if isinstance(record, dict) else {}


class _Reader:
    def __init__(self, name: str, day_first: bool | None) -> None:
        self.name, self.day_first = name, day_first
        self.plain = cache(plain)

    def hit(self, row: dict[str, Any]) -> Hit:
        if missing := [key for key in ("query", "text", "score") if key not in row]:
            raise DreamkitError(f'it has no "{missing[0]}". {_SHAPE}')
        text = self._words(row, "text")
        return Hit(
            query=self._words(row, "query"),
            id=self._words(row, "id") or digest(text),
            text=text,
            score=_score(row["score"]),
            entities=tuple(filter(None, map(self.plain, _entities(row.get("entities"))))),
            at=read_date(row.get("at"), self.day_first),
            source=self._words(row, "source") or self.name,
            scope=scope_of(row),
        )

    def _words(self, row: dict[str, Any], key: str) -> str:
        value = row.get(key)
        if isinstance(value, dict | list):
            raise DreamkitError(f'its "{key}" is not text. {_SHAPE}')
        if isinstance(value, str) and len(value) > MAX_TEXT_CHARACTERS:
            raise DreamkitError(f'its "{key}" is over the limit of {MAX_TEXT_CHARACTERS:,} characters. Shorten it.')
        return "" if value is None else self.plain(str(value))


def _score(value: Any) -> float:
    try:
        score = float(value.replace(",", ".") if isinstance(value, str) else value or 0)
    except TypeError, ValueError, OverflowError:
        score = math.nan
    if not math.isfinite(score):
        raise DreamkitError(f"the score {plain(value)[:40]!r} is not a number. Write it like 0.75.")
    return score


def _entities(value: Any) -> list[str]:
    if isinstance(value, str):
        return value.split(",")
    if value is None or (isinstance(value, Iterable) and not isinstance(value, dict)):
        return [] if value is None else [str(entity) for entity in value if entity is not None]
    raise DreamkitError('its "entities" are not a list. Write them like ["Noor", "Lisbon"].')
