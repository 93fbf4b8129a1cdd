"""Mining at a glance: the closing report, what was skipped, and the evidence for existing entries."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from dreamkit.mine.mining import Mining
from dreamkit.plan import Plan
from dreamkit.views import pieces
from dreamkit.views.display import view
from dreamkit.views.plan import cards
from dreamkit.views.transcripts import quotes, reading
from dreamkit.views.wording import shorten

Rows = Sequence[Mapping[str, Any]]


def skipped_table(rows: Rows) -> Markup:
    cells = [
        (pieces.verbatim(row["text"]), pieces.verbatim(row["skipped"]), quotes(row["evidence"], most=1)) for row in rows
    ]
    title = pieces.heading("Skipped", "Found, but not proposed.")
    return pieces.stack(title, pieces.table(["Candidate", "Why it gets no entry", "Evidence"], cells))


def entries_table(rows: Rows) -> Markup:
    def checked(missing: Sequence[str]) -> Markup:
        return pieces.stack(*(pieces.badge(f"no {shorten(name, 40)}", "warn") for name in missing))

    cells = [
        (pieces.verbatim(shorten(row["text"], 300)), quotes(row["evidence"]), checked(row["missing"])) for row in rows
    ]
    title = pieces.heading("Existing entries", "What was said behind each. Finding no quote disproves nothing.")
    return pieces.stack(title, pieces.table(["Entry", "Evidence", "Repository"], cells))


def report(plan: Plan) -> Markup:
    lines = [(pieces.bold(title), pieces.verbatim(line)) for title, line in plan.extras["report"].items()]
    gauges = (
        pieces.gauge("With every new entry", use["used"], use["limit"], use["unit"])
        for use in plan.extras["budget_after"]
    )
    return pieces.stack(
        pieces.heading("Report"), pieces.table(["", "If everything is approved"], lines), pieces.columns(*gauges)
    )


@view.register
def mining_view(mining: Mining) -> Markup:
    plan = mining.plan()
    title = pieces.heading("Dream", "Nothing has been changed. dreamkit.review(result.plan()) has Apply and Undo.")
    return pieces.stack(title, reading(plan), cards(plan, limit=10), report(plan))
