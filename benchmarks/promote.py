"""Promotion and the budget, through the library, the widgets and the command line."""

import json
import random
import tempfile
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.timing import Row, command, seconds
from dreamkit.runs.promoting import measure_budget, score_recalls
from dreamkit.stores.markdown.markers import own_marker
from dreamkit.widgets.budget import BudgetView, choose_memory_file
from dreamkit.widgets.promote import PromoteView, choose_recalls

_PEOPLE = "Ingrid Oskar Mei Tariq Lucia Dmitri Amara Kenji Freya Mateo Sana Wendell Zofia Ravi Elif".split()  # noqa: SIM905
_PLACES = "Ghent Porto Leeds Osaka Tartu Quito Perth Accra Lyon Bergen Cusco Pune".split()  # noqa: SIM905
_THINGS = "invoices backups contracts samples visas manuals licences drawings permits audits tickets photos".split()  # noqa: SIM905
_FORMS = (
    "{who} signs off the {what} for the {where} office before they go out.",
    "The {what} from {where} are kept for {n} months because {who} asked for it.",
    "{who} decided that {what} above {n} pages need a second reader in {where}.",
    "When {who} visits {where}, the {what} must be printed {n} days ahead.",
    "Never send the {where} {what} by email; {who} collects them from locker {n}.",
    "{who} prefers to discuss {what} on the train to {where}.",
)
_MOVES = (("threshold", 0.5), ("relevance", 0.2), ("recency", 0.4), ("min_queries", 3), ("threshold", 0.3))


def measure(large: bool) -> list[Row]:
    count = 5000 if large else 200
    with tempfile.TemporaryDirectory() as folder:
        log, memory = _workspace(Path(folder), count)
        return [*_promotion(log, memory, f"{count:,} candidates"), *_budget(memory)]


def _promotion(log: Path, memory: Path, size: str) -> list[Row]:
    first = seconds(lambda: score_recalls(log, memory).plan())
    view = PromoteView(choose_recalls(log), choose_memory_file(memory))
    opening = seconds(view.reload)
    if view.judging:
        view.judging.join()
    moves = [seconds(partial(setattr, view.form.controls[name], "value", value)) for name, value in _MOVES]
    if view.error:
        raise view.error
    return [
        (f"Promote {size}, first time", "library", first),
        (f"Promote {size}, scores cached", "library", seconds(lambda: score_recalls(log, memory).plan())),
        (f"Plan again from {size}", "library", seconds(view.promotion.plan)),
        (f"Open Promote with {size}", "widget", opening),
        (f"Move a Promote slider with {size}, median", "widget", median(moves)),
        (f"Move a Promote slider with {size}, slowest", "widget", max(moves)),
        (f"Promote {size}, scores cached", "command", command("promote", str(log), "--into", str(memory))),
    ]


def _budget(memory: Path) -> list[Row]:
    what = f"Budget of a {memory.stat().st_size // 1000} KB file, with reclaims"
    view = BudgetView(choose_memory_file(memory))
    return [
        (what, "library", seconds(lambda: measure_budget(memory).plan())),
        (what, "widget", seconds(view.reload)),
        (what, "command", command("budget", str(memory))),
    ]


def _workspace(folder: Path, count: int) -> tuple[Path, Path]:
    """A log of three weeks, and a file that is a little over its budget, so that every promotion needs a reclaim."""
    chance, now = random.Random(count), datetime.now(UTC)
    distinct: dict[str, None] = {}
    while len(distinct) < count + 280:
        words = {"who": chance.choice(_PEOPLE), "where": chance.choice(_PLACES), "what": chance.choice(_THINGS)}
        distinct[chance.choice(_FORMS).format(n=chance.randint(2, 90), **words)] = None
    texts = list(distinct)
    hits = [
        {
            **{"query": f"question {chance.randrange(count)}", "id": f"m{n}", "text": text},
            **{"score": round(chance.betavariate(4, 4), 3), "entities": _PLACES[: n % 4]},
            "at": (now - timedelta(days=chance.uniform(0, 21))).isoformat(),
        }
        for n, text in enumerate(texts[:count])
        for _ in range(chance.choice((1, 1, 1, 2, 2, 3, 6)))
    ]
    lines = ["# Memory", "", *(f"- {text}" for text in texts[count : count + 100])]
    for n, text in enumerate(texts[count + 100 :]):
        lines += ["", f"## Promoted by dreamkit ({now - timedelta(days=200 - n):%Y-%m-%d})", ""] * (n % 5 == 0)
        lines.append(f"- {text}{own_marker(text)}")
    log, memory = folder / "recalls.jsonl", folder / "MEMORY.md"
    log.write_text("".join(json.dumps(hit) + "\n" for hit in hits), encoding="utf-8")
    memory.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return log, memory
