"""Memories in a DataFrame."""

import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
from pydantic_core import to_jsonable_python

from dreamkit.errors import DreamkitError
from dreamkit.stores.base import Store
from dreamkit.stores.fields import read_table
from dreamkit.stores.memories import COLUMNS, Columns, Row, check_count, filled, rows_of
from dreamkit.stores.revising import revised
from dreamkit.stores.rowwise import Move, Record, RowWriter
from dreamkit.stores.schema import Fields
from dreamkit.stores.writing import Edit, Writer


class FrameStore(Store):
    """Works on a copy, which `frame` gives back with the same index and columns."""

    def __init__(self, frame: pd.DataFrame) -> None:
        check_count(len(frame))
        if not frame.columns.is_unique:
            raise DreamkitError("The DataFrame has two columns of one name. Rename one of them.")
        self.address = {"kind": "frame", "location": f"DataFrame {uuid.uuid4().hex[:8]}"}
        self._original = frame.copy()
        used = _as_source(frame) if set(COLUMNS) <= set(frame.columns) else frame
        names = [str(name) for name in used.columns]
        columns = to_jsonable_python([filled(column, None) for _, column in used.items()], fallback=_plain)
        table = list(map(dict, map(zip, repeat(names), zip(*columns, strict=True)))) if names else [{}] * len(used)
        self.reader, self._columns = read_table(table, "the DataFrame")
        self._loaded: dict[str, Fields] = dict(zip(self._columns["id"], table, strict=True))
        self.current: dict[str, Fields | None] = dict(self._loaded)

    @cached_property
    def _rows(self) -> dict[str, Row]:
        return {row.id: row for row in rows_of(self._columns)}

    @property
    def name(self) -> str:
        return "DataFrame"

    @property
    def frame(self) -> pd.DataFrame:
        """The DataFrame as applied changes have left it."""
        frame = self._original.copy()
        columns = {str(name): name for name in frame.columns}
        changes: dict[str, dict[int, Any]] = {}
        for position, (old, new) in enumerate(zip(self._loaded.values(), self.current.values(), strict=True)):
            for name, value in (new or {}).items():
                if value != old.get(name):
                    changes.setdefault(name, {})[position] = value
        for name, cells in changes.items():
            column = frame.get(columns.get(name, name), pd.Series(None, index=frame.index, dtype=object))
            frame[columns.get(name, name)] = _with_cells(column, cells)
        return frame.loc[np.array([record is not None for record in self.current.values()], dtype=bool)]

    def rows(self) -> list[Row]:
        return [self.row(id, fields) for id, fields in self.current.items() if fields is not None]

    def columns(self) -> Columns:
        return self._columns if self.current == self._loaded else super().columns()

    def row(self, id: str, fields: Fields) -> Row:
        return self._rows[id] if fields == self._loaded[id] else self.reader.row(id, fields)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        yield _FrameWriter(self)


class _FrameWriter(RowWriter):
    def __init__(self, store: FrameStore) -> None:
        super().__init__(store.address)
        self.store = store

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        return {id: record for id in ids if (record := self.store.current.get(id)) is not None}

    def move(self, moves: Sequence[Move]) -> None:
        self.store.current.update({move.id: move.new for move in moves})

    def row(self, id: str, record: Record) -> Row:
        return self.store.row(id, record)

    def revised(self, edit: Edit) -> Record:
        return revised(self.store.reader, self.fetched[edit.id], edit, [self.fetched[id] for id in edit.absorb])


def _as_source(memories: pd.DataFrame) -> pd.DataFrame:
    """dreamkit's own frame, without the columns that it derives."""
    derived = ["scope", "date", "secrets", "locked", "file", "section", "context", "line_start", "line_end"]
    plain = memories.drop(columns=[*derived, "owner", "form", "revision"]).rename(columns={"status": "state"})
    in_file = memories["file"] + " › " + memories["section"]
    return plain.assign(state=plain["state"].replace("live", "active"), project=in_file.fillna(plain["project"]))


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def _with_cells(column: pd.Series, cells: dict[int, Any]) -> pd.Series:
    values = column.astype(object).to_numpy(copy=True)
    is_date = pd.api.types.is_datetime64_any_dtype(column.dtype)
    for position, value in cells.items():
        if is_date and value is not None:
            value = pd.to_datetime(value, utc=True).tz_convert(getattr(column.dtype, "tz", None))
        values[position] = value
    changed = pd.Series(values, index=column.index, dtype=object)
    return changed.astype("category" if isinstance(column.dtype, pd.CategoricalDtype) else column.dtype)
