"""Reports, snapshots, restoring and the gates, through the library, the widgets and the command line."""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.widgets import _export
from dreamkit.consolidate.audit import audit
from dreamkit.runs import snapshots
from dreamkit.runs.apply import apply
from dreamkit.runs.comparison import compare
from dreamkit.runs.unattended.jobs import Job
from dreamkit.views.report import report
from dreamkit.widgets.export import Export
from dreamkit.widgets.history import HistoryView
from dreamkit.widgets.sources import choose_store

Row = tuple[str, str, float]


def measure(large: bool) -> list[Row]:
    size = 10_000 if large else 500
    with tempfile.TemporaryDirectory() as folder:
        source = _export(Path(folder, "memories.json"), size)
        return [*_reports(source, f"{size:,} memories"), *_history(source, f"{size:,} memories"), _not_due(source)]


def _reports(source: Path, size: str) -> list[Row]:
    audited, output = audit(source), source.with_name("report.html")
    panel = Export(lambda text: report(audited, text=text))
    panel.path.value = str(output)
    exporting = _seconds(panel.export_button.click)
    if panel.error:
        raise panel.error
    what = f"Report on {size}, scores cached"
    return [
        (f"Export a report on {size}, {output.stat().st_size // 1000} KB", "widget", exporting),
        (what, "library", _seconds(lambda: report(source).save(output))),
        (what, "command", _command("report", str(source), "-o", str(output))),
        (f"Check {size} for secrets", "library", _seconds(lambda: report(source).problems)),
    ]


def _history(source: Path, size: str) -> list[Row]:
    """Another tool removes one memory in fifty."""
    first, chance = _seconds(lambda: snapshots.take(source)), random.Random(0)
    data = json.loads(source.read_text(encoding="utf-8"))
    rows = [row for row in (data["results"] if isinstance(data, dict) else data) if chance.random() > 0.02]
    source.write_text(json.dumps(rows), encoding="utf-8")
    comparing, plan = _seconds(lambda: compare(source)), compare(source).plan()
    view, what = HistoryView(choose_store(source)), f"Compare {size} with a snapshot, {len(plan)} removed"
    opening = _seconds(view.reload)
    if view.error:
        raise view.error
    return [
        (f"First snapshot of {size}", "library", first),
        (what, "library", comparing),
        (f"{what}, scores cached", "widget", opening),
        (f"{what}, scores cached", "command", _command("changes", str(source))),
        (f"Restore {len(plan)} of {size}", "library", _seconds(lambda: apply(plan))),
        (f"Later snapshot of {size}", "command", _command("snapshot", str(source))),
    ]


def _not_due(source: Path) -> Row:
    Job.load("dream", source).record_run(datetime.now(UTC), datetime.now(UTC), 0)
    times = [_command("dream", str(source), "--auto", "--if-due") for _ in range(5)]
    return "A dream that is not yet due", "command", median(times)


def _command(*arguments: str) -> float:
    command = [sys.executable, "-m", "dreamkit.cli", *arguments]
    return _seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start
