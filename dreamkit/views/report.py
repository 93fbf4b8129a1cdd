"""The report: one self-contained, printable HTML file, with its tables and its check."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from dreamkit.clock import moment
from dreamkit.consolidate.audit import Audit
from dreamkit.errors import DreamkitError
from dreamkit.files import write_text
from dreamkit.runs.findings import Findings
from dreamkit.settings import Settings
from dreamkit.stores import opening
from dreamkit.views import pieces, report_tables
from dreamkit.views.rendering import framed, page, render
from dreamkit.views.wording import count, listed

TITLE = "Memory report"
_SUFFIXES = (".html", ".htm")


class Report:
    """Nothing is computed until it is asked for, so `problems` alone needs no model."""

    def __init__(self, findings: Findings, *, text: bool) -> None:
        self.findings, self.text = findings, text

    def __repr__(self) -> str:
        return f"<Report as of {self.findings.now.isoformat()}{'' if self.text else ', without memory text'}>"

    def _repr_html_(self) -> str:
        return str(framed(self._body))

    @cached_property
    def problems(self) -> list[str]:
        """Why the check fails, a sentence each: secrets, and an exceeded budget."""
        leaks, budget, found = self.findings.leaks, self.findings.budget, []
        if leaks:
            found.append(f"Secrets were found in {count(len(leaks), 'place')}.")
        if budget and budget.is_over():
            usage = budget.host().usage(budget.file.text)
            over = listed([f"{u['used']:,} of {u['limit']:,} {u['unit']}" for u in usage if u["used"] > u["limit"]])
            found.append(f"{budget.file.path.name if self.text else 'The memory file'} is over budget: {over}.")
        return found

    @property
    def html(self) -> str:
        return f"{page(TITLE, self._body)}\n".encode(errors="replace").decode()

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """`memories` and `proposals` in full, and where they apply `budget` and `candidates`."""
        return report_tables.tables(self.findings, text=self.text)

    def save(self, path: str | Path) -> Path:
        file = self.checked_path(path)
        write_text(file, self.html)
        return file

    def save_tables(self, folder: str | Path) -> list[Path]:
        """Write each table as NAME.csv."""
        files = {name: Path(folder).expanduser() / f"{name}.csv" for name in self.tables}
        self._spare_inputs(files.values())
        for name, file in files.items():
            write_text(file, report_tables.to_csv(self.tables[name]).encode(errors="replace").decode())
        return list(files.values())

    def checked_path(self, path: str | Path) -> Path:
        """`path`, if a report may be written there."""
        file = Path(path).expanduser().absolute()
        self._spare_inputs([file])
        if file.is_dir() or file.resolve().suffix.lower() not in _SUFFIXES:
            raise DreamkitError(f"{file} is not the name of an HTML file. Give one such as report.html.")
        return file

    def _spare_inputs(self, outputs: Iterable[Path]) -> None:
        inputs = self.findings.files
        for output in outputs:
            if output.exists() and any(map(output.samefile, inputs)):
                raise DreamkitError(f"{output} is one of the report's inputs, so it was left alone. Write elsewhere.")

    @cached_property
    def _body(self) -> Markup:
        from dreamkit.views.report_sections import sections

        found, findings = sections(self.findings, text=self.text), self.findings
        source = findings.inputs()[0].name if self.text else "Memory text, names and paths are left out"
        facts = f"{source} · {count(len(findings.memories), 'memory')} · as of {findings.now:%Y-%m-%d %H:%M %Z}"
        passed = "No secret was found" + (", and the file is within its budget." if findings.budget else ".")
        verdict = (
            pieces.notice(" ".join(self.problems), "bad", title="Check failed.")
            if self.problems
            else pieces.notice(passed, "good", title="Check passed.")
        )
        return render("report.html", facts=facts, verdict=verdict, sections=found)


def report(
    source: Any,
    *,
    now: datetime | str | None = None,
    settings: Settings | None = None,
    recalls: Any = None,
    into: str | Path | None = None,
    text: bool = True,
) -> Report:
    """A reproducible report on a store. Nothing is written until `save` or `save_tables`.

    Parameters
    ----------
    source
        Anything that `dreamkit.open` takes, or an audit, which is then not repeated.
    settings
        By default the audit's, or the saved ones.
    recalls
        Adds promotion scores for these recalls.
    into
        The memory file to measure and to promote into, if `source` is not one.
    text
        False leaves out all memory text, headings, ids, names and paths, for sharing.
    """
    audit = source if isinstance(source, Audit) else None
    store = audit.store if audit else opening.open(source)
    settings = settings or (audit.settings if audit else Settings.load())
    when = moment(now or (audit.now if audit else moment().astimezone().replace(microsecond=0)))
    reusable = audit if audit and audit.now == when else None
    return Report(Findings(store, when, settings, recalls=recalls, into=into, audit=reusable), text=text)
