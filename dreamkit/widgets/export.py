"""The Export button."""

from __future__ import annotations

import base64
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import ipywidgets as ipw
from markupsafe import Markup

from dreamkit.views import pieces
from dreamkit.widgets.base import Panel, label, row, text_box
from dreamkit.widgets.paths import unquoted

if TYPE_CHECKING:
    from dreamkit.views.report import Report


class Export(Panel):
    """Saves a report beside the notebook, and offers it for download.

    Parameters
    ----------
    make
        Gives the report, with memory text or without.
    """

    def __init__(self, make: Callable[[bool], Report]) -> None:
        super().__init__()
        self._make = make
        self.path = text_box("Where to save it")
        self.path.value = "memory-report.html"
        self.shareable = _checkbox("Leave memory text out")
        self.with_tables = _checkbox("Tables as CSV too")
        self.export_button = self.button("Export", self._export)
        controls = (self.path, self.shareable, self.with_tables, self.export_button)
        self.arrange(row(label("Report"), *controls, toolbar=True), self.status)

    def _export(self) -> None:
        self.busy("Writing the report")
        made = self._make(not self.shareable.value)
        file = made.save(unquoted(self.path.value))
        tables = made.save_tables(file.with_name(f"{file.stem}-tables")) if self.with_tables.value else []
        self.say(_saved(file, tables), "good")


def _checkbox(text: str) -> ipw.Checkbox:
    return ipw.Checkbox(description=text, indent=False, layout={"width": "auto"})


def _saved(file: Path, tables: list[Path]) -> Markup:
    """The kernel's disk may not be the reader's, so the file also travels in the link."""
    link = Markup('<a download="{}" href="data:text/html;base64,{}" style="text-decoration:underline">Download</a>')
    also = f", and its tables in {tables[0].parent.name}" if tables else ""
    return pieces.verbatim(f"Saved {file}{also}. ") + link.format(
        file.name, base64.b64encode(file.read_bytes()).decode()
    )
