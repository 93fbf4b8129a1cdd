"""JSON and JSON Lines, read with each record's place so that the rest of the file is never rewritten."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from dreamkit.errors import DreamkitError
from dreamkit.stores.exports.table import RecordPieces, Table
from dreamkit.stores.memories import MAX_MEMORIES, check_count
from dreamkit.stores.schema import Fields, schema

_LISTS = ("results", "data", "memories", "items")
_SPACE = re.compile(r"[\s\ufeff]*")
_decode = json.JSONDecoder().raw_decode


class _Value(NamedTuple):
    value: Any
    start: int
    end: int


def read_json(text: str, path: Path) -> Table:
    try:
        return _JsonTable(text, path)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise DreamkitError(f"{path} is not valid JSON ({where}: {error.msg}). Correct it or export again.") from None
    except (RecursionError, ValueError):
        raise DreamkitError(
            f"{path} is nested too deeply, or holds a number too long, to read. Export again."
        ) from None


@dataclass(frozen=True, kw_only=True)
class _JsonPieces(RecordPieces):
    count: slice | None
    """Where an envelope says how many records it holds: from the start of `head`, or back from the end of `tail`."""

    def text(self) -> str:
        text = super().text()
        return text[: self.count.start] + str(len(self.items)) + text[self.count.stop :] if self.count else text


class _JsonTable(Table):
    def __init__(self, text: str, path: Path) -> None:
        check_count(text.count('"memory":'))  # before the text is turned into objects ten times its size
        tops = list(islice(_sequence(text), MAX_MEMORIES + 1))
        lines, count = len(tops) != 1 or _is_memory(tops[0].value), None
        if lines:
            rows, start, end = tops, tops[0].start if tops else len(text), len(text)
            separator = "\r\n" if "\r\n" in text else "\n"
        else:
            opening, count = _list_place(text, tops[0], path)
            rows = list(_inside(text, opening))
            start, end = (rows[0].start, rows[-1].end) if rows else (_skip(text, opening + 1),) * 2
            separator = text[rows[0].end : rows[1].start] if len(rows) > 1 else "," + text[opening + 1 : start]
        if stray := next((row for row in rows if not isinstance(row.value, dict)), None):
            line = text.count("\n", 0, stray.start) + 1
            raise DreamkitError(f'Line {line} of {path} is not a memory. Write each as {{"id": …, "memory": …}}.')
        gaps = [text[left.end : right] for left, right in zip(rows, [*(r.start for r in rows[1:]), end], strict=False)]
        items = [text[row.start : row.end] for row in rows]
        self.pieces = _JsonPieces(
            text[:start],
            items,
            gaps,
            separator,
            text[end:],
            terminated=lines,
            layout=lines,
            fields=json.loads,
            count=count,
        )
        self.records = [row.value for row in rows]
        self.ascii_only = text.isascii() and "\\u" in text

    def rewritten(self, item: str, fields: Fields) -> str:
        members = _members(item, 0)
        ends = [member.end for member in members.values()]
        comma = "," + item[1 : _skip(item, 1)] if item[1].isspace() else ", "
        added = "".join(f"{comma}{self._dump(n)}: {self._dump(v)}" for n, v in fields.items() if n not in members)
        item = item[: max(ends)] + added + item[max(ends) :]
        for name, member in sorted(members.items(), key=lambda pair: -pair[1].start):
            if self._dump(fields[name]) != self._dump(member.value):
                item = item[: member.start] + self._dump(fields[name]) + item[member.end :]
        return item

    def _dump(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=self.ascii_only)


def _list_place(text: str, top: _Value, path: Path) -> tuple[int, slice | None]:
    """Where the list of memories opens, and where its envelope counts them."""
    if isinstance(top.value, list):
        return top.start, None
    members = _members(text, top.start) if isinstance(top.value, dict) else {}
    named = {name.lower(): member for name, member in members.items()}
    found = next((named[name] for name in _LISTS if name in named and isinstance(named[name].value, list)), None)
    if found is None:
        if "data" in named and isinstance(named["data"].value, dict):
            return _list_place(text, named["data"], path)
        raise DreamkitError(f"{path} holds no list of memories. Save the result of `get_all` as JSON.")
    count = named.get("count") or named.get("total")
    total = count.value if count and type(count.value) is int else 0
    if total > len(found.value) or any(named[name].value for name in ("next", "previous") if name in named):
        raise DreamkitError(f"{path} is one page of a longer list. Export every page, or open the store itself.")
    if count is None or total != len(found.value):
        return found.start, None
    origin = len(text) if count.start > found.start else 0
    return found.start, slice(count.start - origin, count.end - origin)


def _is_memory(value: Any) -> bool:
    name = schema(tuple(value)).name("text") if isinstance(value, dict) else None
    return name is not None and isinstance(value[name], str) and not any(isinstance(value.get(n), list) for n in _LISTS)


def _skip(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _value(text: str, position: int) -> _Value:
    value, end = _decode(text, position)
    return _Value(value, position, end)


def _sequence(text: str) -> Iterator[_Value]:
    position = _skip(text, 0)
    while position < len(text):
        yield (found := _value(text, position))
        position = _skip(text, found.end)


def _inside(text: str, opening: int) -> Iterator[_Value]:
    """The values in a list, or the keys and values of an object, already known to be valid."""
    position = _skip(text, opening + 1)
    while text[position] not in "]}":
        yield (found := _value(text, position))
        position = _skip(text, found.end)
        if text[position] in ",:":
            position = _skip(text, position + 1)


def _members(text: str, opening: int) -> dict[str, _Value]:
    return {key.value: value for key, value in list(pairwise(_inside(text, opening)))[::2]}
