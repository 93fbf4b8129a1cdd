"""A memory file against its budget. With `text=False`, none of its words, headings or file names are shown."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pandas as pd
from markupsafe import Markup

from dreamkit.budget.hosts import Usage
from dreamkit.budget.report import Budget
from dreamkit.budget.usage import unread_lines
from dreamkit.settings import Settings
from dreamkit.views import charts, pieces
from dreamkit.views.display import view
from dreamkit.views.wording import OWNERS, count, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LISTED = 40


@view.register
def _budget(budget: Budget) -> Markup:
    return overview(budget)


def overview(budget: Budget, settings: Settings | None = None, *, text: bool = True) -> Markup:
    host = budget.host(settings)
    sections = budget.size_by("section", settings)
    sections = sections if text else {f"Section {n}": size for n, size in enumerate(sections.values(), 1)}
    owners = {OWNERS.get(owner, owner): size for owner, size in budget.size_by("owner", settings).items()}
    is_over, chosen = budget.is_over(settings), (settings or budget.settings).budget
    is_guess = host.name == "custom" and chosen.host == "auto" and not chosen.limit
    return pieces.stack(
        gauges(host.usage(budget.file.text), host.title),
        pieces.notice("No agent was recognised, so this limit is a guess. Name the host.") if is_guess else "",
        pieces.notice(host.overflow, "warn", title="Over budget.") if is_over else "",
        cut(budget, settings, text=text),
        pieces.columns(
            charts.bars(sections, "Size by section", note=f"In {host.unit}."),
            charts.bars(owners, "Size by owner", note="Only what a generator's marker claims is reclaimed."),
        ),
        growth(budget.growth(settings), host.limits[-1].size, host.unit),
        folder(budget, settings, text=text),
    )


def gauges(usage: Iterable[Usage], label: str) -> Markup:
    return pieces.columns(*(pieces.gauge(label, used["used"], used["limit"], used["unit"]) for used in usage))


def cut(budget: Budget, settings: Settings | None = None, *, text: bool = True) -> Markup:
    """The last entries that the agent reads, the line at which it stops, and those that it never sees."""
    host, entries = budget.host(settings), budget.entries(settings)
    if not (unread := unread_lines(budget.file.text, host)):
        return Markup()
    unseen = entries[~entries["seen"]]
    resumes = f", and resumes after line {unread[-1]:,}" if any(limit.kept[1] for limit in host.limits) else ""
    stop = pieces.notice(
        f"It never sees {count(len(unseen), 'entry')} whole.",
        "warn",
        title=f"{host.title} stops reading at line {unread.start:,}{resumes}.",
    )
    if not text:
        return stop
    last = entries[entries["line_end"] < unread.start].tail(2)
    more = pieces.muted(f"And {len(unseen) - LISTED:,} more: see `entries()`.") if len(unseen) > LISTED else ""
    title = pieces.heading("Where the agent stops reading")
    return pieces.stack(title, _lines(last, "Last read"), stop, _lines(unseen.head(LISTED), "Never seen"), more)


def growth(sizes: pd.Series, limit: int, unit: str) -> Markup:
    title = "Growth over time"
    if len(sizes) < 2:
        return pieces.stack(pieces.heading(title), pieces.empty("Unknown", "It needs headings with two or more dates."))

    def draw(axes: Axes) -> None:
        days = pd.DatetimeIndex(sizes.index).tz_localize(None).to_numpy()
        axes.step(days, sizes.to_numpy(), where="post", marker="o" if len(sizes) < 40 else "", markersize=4)
        axes.fill_between(days, sizes.to_numpy(), step="post", color=charts.BLUE, alpha=0.1, linewidth=0)
        axes.axhline(limit, color=charts.INK, linewidth=1.2, linestyle=(0, (4, 3)))
        axes.annotate(
            "limit", (1, limit), (6, 0), xycoords=("axes fraction", "data"), textcoords="offset points", va="center"
        )
        axes.set_ylim(0, 1.08 * max(limit, sizes.max()))
        ticks = pd.date_range(
            days[0], days[-1], freq=pd.Timedelta(days=(sizes.index[-1] - sizes.index[0]).days // 6 + 1)
        )
        axes.set_xticks(ticks.to_numpy(), [f"{tick:%Y-%m-%d}" for tick in ticks])
        axes.yaxis.set_major_formatter("{x:,.0f}")

    note = f"In {unit}, going by the dates in the headings. Undated text counts from the start."
    return charts.chart(draw, title, note=note, size=(960, 200), margins=(10, 50, 26, 60))


def folder(budget: Budget, settings: Settings | None = None, *, text: bool = True) -> Markup:
    if not (found := budget.folder(settings)):
        return Markup()
    topics, dead = found
    orphans, leaks = int((~topics["linked"]).sum()), int((topics["secrets"] > 0).sum())
    tiles = pieces.tiles(
        pieces.Tile(len(topics), "Topic files", f"{int(topics['bytes'].sum()):,} bytes, read on demand"),
        pieces.Tile(len(dead), "Dead links", "lead to no file", "bad" if dead else "good"),
        pieces.Tile(orphans, "Orphans", "the index never leads here", "warn" if orphans else "good"),
        pieces.Tile(
            leaks, "With secrets", "open the folder in the Audit notebook" * bool(leaks), "bad" if leaks else "good"
        ),
    )
    worst_first = topics.sort_values(["linked", "secrets", "bytes"], ascending=[True, False, False]).head(LISTED)
    rows = [
        [name, lines, size, "linked" if linked else pieces.badge("orphan", "warn"), secrets or None]
        for name, lines, size, linked, secrets in worst_first.to_numpy(dtype=object).tolist()
    ]
    columns = ["Topic file", "Lines", "Bytes", "Index", "Secrets"]
    return pieces.stack(
        pieces.heading("The memory folder"),
        tiles,
        pieces.table(["Dead link in", "Line", "Leads to"], dead[:LISTED]) if dead and text else "",
        pieces.table(columns, rows, numeric=["Lines", "Bytes", "Secrets"]) if rows and text else "",
    )


def _lines(entries: pd.DataFrame, title: str) -> Markup:
    found = zip(entries["line_start"].tolist(), entries["text"], strict=True)
    rows = [[pieces.verbatim(shorten(words, 200)), line] for line, words in found]
    return pieces.table([title, "Line"], rows, numeric=["Line"]) if rows else Markup()
