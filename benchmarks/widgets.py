"""The Audit, Consolidate and Tune views: the kernel's share of each click, without the browser's drawing."""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.timing import Row, seconds
from dreamkit.consolidate import tuning
from dreamkit.home import bundled
from dreamkit.plan import Plan
from dreamkit.views.tune import distribution
from dreamkit.widgets.audit import AuditView
from dreamkit.widgets.review import Review
from dreamkit.widgets.sources import SourceView, choose_store
from dreamkit.widgets.tune import TuneView

SCOPE_SIZE = 500
_FIRST_CELLS = "from dreamkit.widgets import AuditView, choose_store; AuditView(choose_store()).show()"
_CUTS = (0.3, 0.7, 0.45, 0.9, 0.6)


def measure(large: bool) -> list[Row]:
    memories, proposals = (10_000, 5000) if large else (500, 200)
    with tempfile.TemporaryDirectory() as folder:
        first = _first_screen(export(Path(folder, "first.json"), SCOPE_SIZE), Path(folder, "state"))
        source = export(Path(folder, "export.json"), memories)
        view = TuneView(choose_store(source))
        _load(view)
        return [first, *_table(source, memories), *_tune(view, memories), *_review(_repeated(view.plan, proposals))]


def _first_screen(source: Path, state: Path) -> Row:
    """A new process with no cached score, imports included."""
    environment = {**os.environ, "DREAMKIT_SOURCE": str(source), "DREAMKIT_HOME": str(state)}
    start = perf_counter()
    subprocess.run([sys.executable, "-c", _FIRST_CELLS], env=environment, check=True, capture_output=True)
    return f"Run the Audit notebook on {SCOPE_SIZE} new memories", "widget", perf_counter() - start


def _load(view: SourceView) -> None:
    view.reload()
    if view.error:
        raise view.error


def _table(source: Path, size: int) -> list[Row]:
    view = AuditView(choose_store(source))
    opening = _median(_load, [view])
    searching = _median(lambda word: setattr(view.table.search, "value", word), ["the", "monday", "用户", "a", ""])
    return [
        (f"Open Audit with {size:,} memories, scores cached", "widget", opening),
        (f"Search {size:,} memories", "widget", searching),
    ]


def _tune(view: TuneView, size: int) -> list[Row]:
    scores, slider = tuning.values(view.audit, "merge_threshold"), view.form.controls["merge_threshold"]
    planning = _median(lambda cut: view.audit.plan(view.settings.change(consolidate={"merge_threshold": cut})), _CUTS)
    moving = _median(lambda cut: setattr(slider, "value", cut + 0.01), _CUTS)
    if view.error:
        raise view.error
    return [
        (f"Plan again from {size:,} memories", "library", planning),
        (f"Chart the scores of {size:,} memories", "widget", _median(lambda cut: distribution(scores, cut, ""), _CUTS)),
        (f"Move a Tune slider at {size:,} memories, every view redrawn", "widget", moving),
    ]


def _review(plan: Plan) -> list[Row]:
    review, size = Review(), f"{len(plan):,} proposals"
    act = review.list.act
    rows = [
        (f"Open a review of {size}", _median(review.swap, [plan])),
        (f"Turn a page of {size}", _median(lambda page: act("page", page), range(1, 20))),
        (f"Decide one of {size}", _median(lambda proposal: act("reject", proposal.id), plan.proposals[:9])),
        (f"Decide all of {size}", _median(lambda name: act(name, ""), ["approve_all", "reject_all", "reset_all"])),
    ]
    if review.error:
        raise review.error
    return [(what, "widget", seconds) for what, seconds in rows]


def _repeated(plan: Plan, size: int) -> Plan:
    proposals = (replace(proposal, id=str(n)) for n, proposal in enumerate(islice(cycle(plan), size)))
    return replace(plan, proposals=tuple(proposals))


def export(path: Path, size: int) -> Path:
    """Each user has a different sample of the labelled texts, which are rich in duplicates, conflicts and junk."""
    files = (bundled("data", "labelled", name) for name in ("groups.jsonl", "junk.jsonl"))
    labelled = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    groups = [row.get("texts") or [row["text"]] for row in labelled]
    chance, now, rows = random.Random(7), datetime.now(UTC), []
    for user in range(size // SCOPE_SIZE):
        texts = (text for group in chance.sample(groups, SCOPE_SIZE) for text in group)
        for n, text in enumerate(islice(texts, SCOPE_SIZE)):
            written = (now - timedelta(days=chance.expovariate(1 / 70))).isoformat()
            rows.append({"id": f"{user}-{n}", "memory": text, "user_id": f"user{user}", "created_at": written})
    path.write_text(json.dumps({"results": rows}))
    return path


def _median[T](work: Callable[[T], object], inputs: Iterable[T]) -> float:
    return median(seconds(partial(work, value)) for value in inputs)
