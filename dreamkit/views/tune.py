"""Where a threshold cuts its scores, and how that agrees with what a person decided."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from markupsafe import Markup
from numpy.typing import NDArray

from dreamkit.plan import Proposal
from dreamkit.views import charts, pieces
from dreamkit.views.diffs import differing
from dreamkit.views.plan import cards, reason_title
from dreamkit.views.wording import count, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BINS = 40
_SIZE, _MARGINS = (500, 210), (24, 14, 24, 48)


def distribution(scores: NDArray[np.floating], cut: float, title: str) -> Markup:
    """A histogram with the cut on a bin's edge, on a logarithmic scale so that a few high scores still show."""
    scores = scores[np.isfinite(scores)]
    if not len(scores):
        return pieces.stack(
            pieces.heading(title), pieces.empty("Nothing has this score", "This threshold has no effect here.")
        )
    low, high = min(float(scores.min()), cut, 0), max(float(scores.max()), cut, 1)
    step = (high - low) / BINS
    below = math.ceil((cut - low) / step)
    edges = cut + step * np.arange(-below, math.floor((high - cut) / step) + 2)
    sizes, _ = np.histogram(scores.clip(edges[0], edges[-1]), edges)
    heights = np.where(sizes > 0, np.log10(np.maximum(sizes, 1)) + 0.3, 0)

    def draw(axes: Axes) -> None:
        if below:
            axes.stairs(heights[:below], edges[: below + 1], fill=True, color=charts.GREY, linewidth=0)
        axes.stairs(heights[below:], edges[below:], fill=True, color=charts.BLUE, linewidth=0)
        powers = range(max(math.ceil(math.log10(sizes.max())), 1) + 1)
        axes.set_yticks([power + 0.3 for power in powers], [f"{10**power:,}" for power in powers])
        axes.set(xlim=(edges[0], edges[-1]), ylim=(0, powers[-1] + 0.35))
        axes.grid(axis="y")
        charts.mark_cut(axes, cut, f"cut {cut:g}")

    note = f"{count(len(scores), 'case')}, on a log scale. Those right of the cut can be proposed."
    return charts.chart(draw, title, note=note, size=_SIZE, margins=_MARGINS)


def agreement(curve: pd.DataFrame, cut: float) -> Markup:
    """Precision and recall at each threshold, with the person's decisions as the truth."""
    title = "Against your decisions"
    if curve.empty:
        hint = "Approve and reject some of these proposals in Consolidate, and the curves appear here."
        return pieces.stack(pieces.heading(title), pieces.empty("No decisions yet", hint))

    def draw(axes: Axes) -> None:
        # Below the lowest score that was decided, every cut proposes the same.
        cuts = [0, *curve["threshold"]]
        for name, line, colour in (("precision", "-", charts.BLUE), ("recall", "--", charts.AMBER)):
            shares = [curve[name].iloc[0], *curve[name]]
            axes.plot(cuts, shares, line, drawstyle="steps-pre", color=colour, label=name.capitalize())
        axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        axes.set(xlim=(0, max(cuts[-1], cut, 1) * 1.01), ylim=(0, 1.04))
        axes.locator_params(axis="x", nbins=6)
        axes.grid(axis="y")
        axes.legend(loc="lower left", ncols=2)
        charts.mark_cut(axes, cut, f"cut {cut:g}")

    note = "Precision: proposals that you approved. Recall: approvals still proposed."
    return charts.chart(draw, title, note=note, size=_SIZE, margins=_MARGINS)


def nearest_cases(cases: pd.DataFrame) -> Markup:
    def texts(cited: list[str]) -> Markup:
        lines = [shorten(text, 240) for text in cited[:2]]
        marked = [differing(*lines), differing(*reversed(lines))] if len(lines) == 2 else lines
        return Markup("<br>").join(map(pieces.verbatim, marked))

    sides = {True: pieces.badge("Above", "good"), False: pieces.badge("Below")}
    rows = [
        (texts(cited), float(score) if score <= 1 else round(score), sides[bool(proposed)])
        for score, proposed, cited in cases[["score", "proposed", "texts"]].itertuples(index=False)
    ]
    note = "If those below the cut look right, lower it; if those above look wrong, raise it."
    table = pieces.table(["Memories", "Score", "Side"], rows, numeric=["Score", "Side"])
    return pieces.stack(pieces.heading("Nearest the cut", note), table) if rows else Markup()


def moves(title: str, when: str, proposals: Iterable[Proposal]) -> Markup:
    return pieces.stack(pieces.heading(title, f"Proposed {when}."), cards(proposals))


def comparison(counts: pd.DataFrame) -> Markup:
    """Proposals by reason, a column for each set of settings."""
    titles = [str(title) for title in counts.columns]
    rows = [[reason_title(str(reason)), *map(int, numbers)] for reason, *numbers in counts.itertuples()]
    rows.append([Markup("<b>All</b>"), *map(int, counts.sum())])
    heading = pieces.heading("Proposals by kind", "These settings beside the saved ones and the presets.")
    return pieces.stack(heading, pieces.table(["Kind", *titles], rows, numeric=titles))


def summary(proposals: int, safe: int, entered: int, left: int, *, saved: bool) -> Markup:
    change = "These are the saved settings." if saved else f"Not saved: {entered:,} entered and {left:,} left."
    return Markup("<b>{}, {:,} safe</b><br>{}").format(count(proposals, "proposal"), safe, pieces.muted(change))


def suggestion(suggested: float | None, cut: float) -> Markup:
    if suggested is None:
        return Markup()
    if math.isclose(suggested, cut):
        return pieces.badge("Your decisions agree with this cut", "good")
    return pieces.bar(
        pieces.badge(f"Your decisions suggest {suggested:g}", "info"), pieces.action("Use it", "use", suggested)
    )
