"""The shortlist of repeated work."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from dreamkit.distill.distilling import Distillation
from dreamkit.plan import Plan
from dreamkit.views import pieces
from dreamkit.views.display import view
from dreamkit.views.plan import cards
from dreamkit.views.transcripts import reading
from dreamkit.views.wording import count, short_path, shorten


def shortlist(plan: Plan) -> Markup:
    rows = plan.extras["shortlist"]
    if not rows:
        return pieces.empty("Nothing recurs enough to package", "Creating nothing is a good result.")
    numbers = ["Runs", "Conversations", "Confidence", "Last seen"]
    return pieces.table(["Workflow", "Form", *numbers, "Why"], map(_cells, rows), numeric=numbers)


def _cells(row: Mapping[str, Any]) -> Sequence[object]:
    seen = max((said["date"] for said in row["evidence"] if said["date"]), default=None)
    form = pieces.badge(row["form"], "plain" if row["form"] == "skip" else "info")
    numbers = row["runs"], row["conversations"], row["confidence"]
    return pieces.verbatim(shorten(row["workflow"], 160)), form, *numbers, seen, pieces.verbatim(row["why"])


def inventory(plan: Plan) -> Markup:
    assets = plan.extras["inventory"]
    rows = [(pieces.verbatim(a["name"]), a["form"], pieces.verbatim(short_path(a["path"]))) for a in assets]
    summary = f"{count(len(assets), 'skill, command or subagent', 'skills, commands and subagents')} already there"
    return pieces.folded(summary, pieces.table(["Name", "Form", "File"], rows)) if assets else Markup()


@view.register
def distillation_view(distillation: Distillation) -> Markup:
    plan = distillation.plan()
    title = pieces.heading("Distill", "Nothing has been written. dreamkit.review(result.plan()) has Apply and Undo.")
    return pieces.stack(
        title, reading(plan), inventory(plan), shortlist(plan), cards(plan, limit=3) if len(plan) else ""
    )
