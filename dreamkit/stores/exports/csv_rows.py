"""CSV as programs and spreadsheets save it."""

import csv
import io
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.files import MAX_FILE_BYTES
from dreamkit.spreadsheet import inert
from dreamkit.stores.exports.table import RecordPieces, Table
from dreamkit.stores.memories import check_count
from dreamkit.stores.schema import Fields, schema

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 30


class CsvTable(Table):
    def __init__(self, text: str, path: Path) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
        body = text.removeprefix("\ufeff")
        lines = io.StringIO(body, newline="").readlines()
        header, self.delimiter, self.names, self.padded = _header(lines, path)
        self.records = []
        items: list[str] = []
        gaps = [text[: len(text) - len(body)] + "".join(lines[: header + 1])]
        for number, raw, cells in self._rows(lines, header + 1, path):
            if not any(cell.strip() for cell in cells) or [cell.strip() for cell in cells] == self.names:
                gaps[-1] += raw
                continue
            if any(cell.strip() for cell in cells[len(self.names) :]):
                counts = f"{len(cells)} cells under {len(self.names)} headings"
                raise DreamkitError(f"Line {number} of {path} has {counts}. Quote text that holds {self.delimiter!r}.")
            if self._is_remark(cells):
                gaps[-1] += raw
                continue
            items.append(raw.rstrip("\r\n"))
            gaps.append(raw[len(items[-1]) :])
            self.records.append(self._named(cells))
            check_count(len(items))
        newline = lines[header][len(lines[header].rstrip("\r\n")) :] or "\n"
        layout = (self.delimiter, tuple(self.names))
        self._pieces = RecordPieces(gaps[0], items, gaps[1:], newline, layout=layout, fields=self._fields)

    def _fields(self, item: str) -> Fields:
        return self._named(self._cells(item))

    @property
    def pieces(self) -> RecordPieces:
        return self._pieces

    def rewritten(self, item: str, fields: Fields) -> str:
        cells = self._cells(item)
        cells += [""] * (len(self.names) - len(cells))
        for position, name in enumerate(self.names):
            if fields[name] != cells[position]:
                new, old = _cell(fields[name]), cells[position]
                cells[position] = inert(new) if inert(old) == old else new
        line = io.StringIO()
        quoted = item.startswith('"') and item.count(f'"{self.delimiter}"') >= len(cells) - 1
        writer = csv.writer(line, delimiter=self.delimiter, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL)
        writer.writerow(cells)
        return line.getvalue().removesuffix("\r\n")

    def _reader(self, lines: Any) -> Any:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=self.padded, strict=not self.padded)

    def _cells(self, item: str) -> list[str]:
        cells: list[str] = next(self._reader(io.StringIO(item, newline="")))
        return cells

    def _named(self, cells: list[str]) -> Fields:
        cells = [cell.strip() for cell in cells] if self.padded else cells
        return dict(zip(self.names, cells + [""] * len(self.names), strict=False))

    def _is_remark(self, cells: list[str]) -> bool:
        """A footer or comment: something in the first column alone, where that is not the text."""
        return not any(cells[1:]) and self.names[0] != schema(tuple(self.names)).name("text")

    def _rows(self, lines: list[str], first: int, path: Path) -> Iterator[tuple[int, str, list[str]]]:
        reader = self._reader(islice(lines, first, None))
        start = first
        try:
            for cells in reader:
                yield start + 1, "".join(lines[start : first + reader.line_num]), cells
                start = first + reader.line_num
        except csv.Error as error:
            raise DreamkitError(f"Line {start + 1} of {path} is not valid CSV ({error}). Check its quotes.") from None


def _header(lines: list[str], path: Path) -> tuple[int, str, list[str], bool]:
    """The line that names the most known columns, the text among them, and how it is separated."""
    options = []
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            roles = schema(tuple(cell.strip() for cell in cells)).roles
            if "text" in roles:
                options.append((len(roles), len(cells), -number, delimiter == ",", delimiter, cells))
    if not options:
        raise DreamkitError(f"{path} has no column headed memory, text or content. Add or rename that heading.")
    _, _, above, _, delimiter, cells = max(options)
    names = [cell.strip() or f"Unnamed: {position}" for position, cell in enumerate(cells)]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise DreamkitError(f"{path} has two columns headed {repeated!r}. Rename one of them.")
    return -above, delimiter, names, f"{delimiter} " in lines[-above] or f" {delimiter}" in lines[-above]


def _cell(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
