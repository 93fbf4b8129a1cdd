"""Measure a memory file against its agent's limits, and propose what makes room; changes nothing."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dreamkit.cli.budgeting import add_budget, budget_settings, usage_line
from dreamkit.cli.due import add_if_due, gated
from dreamkit.cli.options import add_planning

if TYPE_CHECKING:
    from dreamkit.budget.report import Budget
    from dreamkit.plan import Plan

_LISTED = 30


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a MEMORY.md, or the folder that holds it")
    add_budget(parser)
    add_planning(parser)
    add_if_due(parser)


@gated("budget", "file")
def run(options: argparse.Namespace) -> None:
    from dreamkit.cli.printing import print_plan, shown
    from dreamkit.runs.decisions import without_rejected
    from dreamkit.runs.promoting import measure_budget

    budget = measure_budget(options.file, now=options.now, settings=budget_settings(options))
    plan = without_rejected(budget.plan())
    if not options.json:
        print(*(shown(line, 300) for line in _report(budget, plan)), sep="\n", end="\n\n")
    print_plan(plan, options.json)


def _report(budget: Budget, plan: Plan) -> Iterator[str]:
    host, extras = budget.host(), plan.extras
    yield f"{budget.file.path.name} ({host.title}): {usage_line(extras['budget'])}."
    if budget.is_over() and host.overflow:
        yield host.overflow
    for column in ("owner", "section"):
        sizes = list(budget.size_by(column).items())[:8]
        yield from [f"By {column}: " + "; ".join(f"{name} {size:,}" for name, size in sizes)] if sizes else []
    yield from extras["notes"]
    if extras["cut_line"]:
        yield f"The agent stops reading at line {extras['cut_line']:,}. Entries unseen: {len(extras['unseen']):,}."
    lists = (
        [f"Unseen, line {entry['line_start']}: {entry['text'][:100]}" for entry in extras["unseen"]],
        ["Dead link in {file}, line {line}: {target}".format(**link) for link in extras.get("dead_links", ())],
        [f"Orphan, which nothing links to: {name}" for name in extras.get("orphans", ())],
        [f"Holds a secret: {name}. See `dreamkit plan` on the folder." for name in extras.get("secrets_in", ())],
    )
    for lines in lists:
        yield from lines[:_LISTED]
        yield from [f"And {len(lines) - _LISTED:,} more, which --json lists."] if len(lines) > _LISTED else []
