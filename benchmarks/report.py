"""Reports, snapshots, restoring and the gates, through the library, the widgets and the command line."""

import json
import random
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from benchmarks.timing import Row, command, seconds
from benchmarks.widgets import export
from dreamkit.consolidate.audit import audit
from dreamkit.runs import snapshots
from dreamkit.runs.apply import apply
from dreamkit.runs.comparison import compare
from dreamkit.runs.unattended.jobs import Job
from dreamkit.views.report import report
from dreamkit.widgets.export import Export
from dreamkit.widgets.history import HistoryView
from dreamkit.widgets.sources import choose_store


def measure(large: bool) -> list[Row]:
    size = 10_000 if large else 500
    with tempfile.TemporaryDirectory() as folder:
        source = export(Path(folder, "memories.json"), size)
        return [*_reports(source, f"{size:,} memories"), *_history(source, f"{size:,} memories"), _not_due(source)]


def _reports(source: Path, size: str) -> list[Row]:
    audited, output = audit(source), source.with_name("report.html")
    panel = Export(lambda text: report(audited, text=text))
    panel.path.value = str(output)
    exporting = seconds(panel.export_button.click)
    if panel.error:
        raise panel.error
    what = f"Report on {size}, scores cached"
    return [
        (f"Export a report on {size}, {output.stat().st_size // 1000} KB", "widget", exporting),
        (what, "library", seconds(lambda: report(source).save(output))),
        (what, "command", command("report", str(source), "-o", str(output))),
        (f"Check {size} for secrets", "library", seconds(lambda: report(source).problems)),
    ]


def _history(source: Path, size: str) -> list[Row]:
    """Another tool removes one memory in fifty."""
    first, chance = seconds(lambda: snapshots.take(source)), random.Random(0)
    data = json.loads(source.read_text(encoding="utf-8"))
    rows = [row for row in (data["results"] if isinstance(data, dict) else data) if chance.random() > 0.02]
    source.write_text(json.dumps(rows), encoding="utf-8")
    comparing, plan = seconds(lambda: compare(source)), compare(source).plan()
    view, what = HistoryView(choose_store(source)), f"Compare {size} with a snapshot, {len(plan)} removed"
    opening = seconds(view.reload)
    if view.error:
        raise view.error
    return [
        (f"First snapshot of {size}", "library", first),
        (what, "library", comparing),
        (f"{what}, scores cached", "widget", opening),
        (f"{what}, scores cached", "command", command("changes", str(source))),
        (f"Restore {len(plan)} of {size}", "library", seconds(lambda: apply(plan))),
        (f"Later snapshot of {size}", "command", command("snapshot", str(source))),
    ]


def _not_due(source: Path) -> Row:
    Job.load("dream", source).record_run(datetime.now(UTC), datetime.now(UTC), 0)
    times = [command("dream", str(source), "--auto", "--if-due") for _ in range(5)]
    return "A dream that is not yet due", "command", median(times)
