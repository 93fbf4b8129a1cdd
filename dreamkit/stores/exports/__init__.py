"""Exported memories: JSON, JSON Lines and CSV."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.plan import Address
from dreamkit.stores.base import Store
from dreamkit.stores.exports.csv_rows import CsvTable
from dreamkit.stores.exports.json_rows import read_json
from dreamkit.stores.exports.table import Table
from dreamkit.stores.fields import Reader, read_table
from dreamkit.stores.memories import Columns, Row, check_count, rows_of
from dreamkit.stores.pieces import Pieces
from dreamkit.stores.revising import revised
from dreamkit.stores.textfile import FileWriter
from dreamkit.stores.writing import Edit, Part, Restoration, Step, Write, Writer

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
CSV_SUFFIXES = (".csv", ".tsv")


class ExportStore(Store):
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.address = {"kind": "export", "location": str(self.path)}

    def rows(self) -> list[Row]:
        return rows_of(self.columns())

    def columns(self) -> Columns:
        return read_table(_table(read_text(self.path), self.path).records, str(self.path))[1]

    def records(self, ids: Collection[str]) -> dict[str, dict[str, str]]:
        """Each memory as the file spells it."""
        table, _, rows = _ExportWriter(self.address).loaded
        return {
            id: {"item": table.pieces.items[rows[id][0]], "layout": repr(table.pieces.layout)}
            for id in ids
            if id in rows
        }

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        yield _ExportWriter(self.address)


def _table(text: str, path: Path) -> Table:
    is_json = path.suffix.lower() not in CSV_SUFFIXES
    # A JSON Lines file is left empty by removing its last memory, and must still open for undo.
    if not text.strip("\ufeff \t\r\n") and path.suffix.lower() not in JSON_SUFFIXES[1:]:
        raise DreamkitError(f"{path} is empty. Export the memories again.")
    table = read_json(text, path) if is_json else CsvTable(text, path)
    check_count(len(table.records))
    return table


class _ExportWriter(FileWriter):
    def __init__(self, address: Address) -> None:
        super().__init__(address)
        self.table = cache(partial(_table, path=self.path))

    @cached_property
    def loaded(self) -> tuple[Table, Reader, dict[str, tuple[int, Row]]]:
        table = self.table(read_text(self.path) if self.base is None else self.base)
        reader, columns = read_table(table.records, str(self.path))
        return table, reader, {row.id: (position, row) for position, row in enumerate(rows_of(columns))}

    def current(self, ids: Collection[str]) -> dict[str, Row]:
        rows = self.loaded[2]
        return {id: rows[id][1] for id in ids if id in rows}

    def objection(self, change: Write) -> str | None:
        if isinstance(change, Restoration) and change.record["layout"] != repr(self.loaded[0].pieces.layout):
            return f"the columns or layout of {self.path.name} have changed since the snapshot"
        return None

    def _restoring(self, restorations: list[Restoration]) -> Iterator[Step]:
        """A row goes back after the nearest earlier one that is still there."""
        table, _, rows = self.loaded
        wanted, at = {each.id: each for each in restorations}, 0
        for id in (id for each in restorations[:1] for id in dict.fromkeys([*each.order, *wanted])):
            if each := wanted.get(id):
                before = [table.pieces.items[rows[id][0]]] if id in rows else []
                yield Step([each.proposal], id, before, [each.record["item"]], at=rows[id][0] if before else at)
            at = rows[id][0] + 1 if id in rows else at

    def steps(self, changes: Sequence[Write]) -> list[Step]:
        table, reader, rows = self.loaded
        steps = list(self._restoring([change for change in changes if isinstance(change, Restoration)]))
        for edit in (change for change in changes if isinstance(change, Edit)):
            at = rows[edit.id][0]
            before, old = [table.pieces.items[at]], table.records[at]
            new = None if edit.remove else revised(reader, old, edit, [table.records[rows[i][0]] for i in edit.absorb])
            if new == old:
                before = []
            after = [table.rewritten(before[0], new)] if before and new else []
            steps.append(Step([edit.proposal], edit.id, before, after, removes=edit.remove, at=at))
        return steps

    def split(self, text: str, part: Part) -> Pieces:
        return self.table(text).pieces
