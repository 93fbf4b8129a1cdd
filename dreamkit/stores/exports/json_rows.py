"""JSON and JSON Lines, read with each record's place so that the rest of the file is never rewritten."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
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


class _List(NamedTuple):
    records: list[Any]
    under: tuple[str, ...] = ()
    """The keys that lead to it."""
    counted_in: str | None = None
    """The key beside it that holds its length."""


def read_json(text: str, path: Path) -> Table:
    try:
        return _JsonTable(text, path)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise DreamkitError(f"{path} is not valid JSON ({where}: {error.msg}). Correct it or export again.") from None
    except RecursionError, ValueError:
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
    """Each record's place is found only for a write, as that takes five times as long as reading."""

    def __init__(self, text: str, path: Path) -> None:
        check_count(text.count('"memory":'))  # before the text is turned into objects ten times its size
        self._text, self._tops = text, list(islice(_sequence(text), MAX_MEMORIES + 1))
        self._is_lines = len(self._tops) != 1 or _is_memory(self._tops[0].value)
        self._list = _List([top.value for top in self._tops]) if self._is_lines else _list_in(self._tops[0].value, path)
        self.records = self._list.records
        if (stray := next((at for at, row in enumerate(self.records) if not isinstance(row, dict)), None)) is not None:
            line = (self.pieces.head + "".join(self.pieces.items[:stray] + self.pieces.gaps[:stray])).count("\n") + 1
            raise DreamkitError(f'Line {line} of {path} is not a memory. Write each as {{"id": …, "memory": …}}.')

    @cached_property
    def pieces(self) -> RecordPieces:
        text, lines, count = self._text, self._is_lines, None
        if lines:
            rows, start, end = self._tops, self._tops[0].start if self._tops else len(text), len(text)
            separator = "\r\n" if "\r\n" in text else "\n"
        else:
            opening, count = self._list_place()
            rows = list(_inside(text, opening))
            start, end = (rows[0].start, rows[-1].end) if rows else (_skip(text, opening + 1),) * 2
            separator = text[rows[0].end : rows[1].start] if len(rows) > 1 else "," + text[opening + 1 : start]
        gaps = [text[left.end : right] for left, right in zip(rows, [*(r.start for r in rows[1:]), end], strict=False)]
        items = [text[row.start : row.end] for row in rows]
        parts = text[:start], items, gaps, separator, text[end:]
        return _JsonPieces(*parts, terminated=lines, layout=lines, fields=json.loads, count=count)

    @cached_property
    def _ascii_only(self) -> bool:
        return self._text.isascii() and "\\u" in self._text

    def _list_place(self) -> tuple[int, slice | None]:
        """Where the list of memories opens, and where its envelope counts them."""
        opening, members = self._tops[0].start, {}
        for name in self._list.under:
            members = _members(self._text, opening)
            opening = members[name].start
        if self._list.counted_in is None:
            return opening, None
        count = members[self._list.counted_in]
        origin = len(self._text) if count.start > opening else 0
        return opening, slice(count.start - origin, count.end - origin)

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
        return json.dumps(value, ensure_ascii=self._ascii_only)


def _list_in(value: Any, path: Path, under: tuple[str, ...] = ()) -> _List:
    if isinstance(value, list):
        return _List(value)
    named = {name.lower(): name for name in value} if isinstance(value, dict) else {}
    found = next((named[name] for name in _LISTS if name in named and isinstance(value[named[name]], list)), None)
    if found is None:
        if "data" in named and isinstance(value[named["data"]], dict):
            return _list_in(value[named["data"]], path, (*under, named["data"]))
        raise DreamkitError(f"{path} holds no list of memories. Save the result of `get_all` as JSON.")
    count = named.get("count") or named.get("total")
    total = value[count] if count and type(value[count]) is int else 0
    if total > len(value[found]) or any(value[named[name]] for name in ("next", "previous") if name in named):
        raise DreamkitError(f"{path} is one page of a longer list. Export every page, or open the store itself.")
    return _List(value[found], (*under, found), count if total == len(value[found]) else None)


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
