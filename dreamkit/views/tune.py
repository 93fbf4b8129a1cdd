"""Where a threshold cuts its scores, and how that agrees with what a person decided."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from markupsafe import Markup
from numpy.typing import NDArray

from dreamkit.consolidate.tuning import THRESHOLDS, Threshold
from dreamkit.plan import Plan, Proposal
from dreamkit.views import charts, pieces
from dreamkit.views.diffs import differing
from dreamkit.views.plan import cards, reason_title
from dreamkit.views.wording import count, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BINS = 40
_SIZE, _MARGINS = (500, 226), (24, 14, 42, 48)


def distribution(
    scores: NDArray[np.floating], cut: float, title: str, threshold: Threshold = THRESHOLDS["merge_threshold"]
) -> Markup:
    """A histogram with the cut on a bin's edge, on a logarithmic scale so that a few high scores still show."""
    if not len(scores):
        hint = "This threshold has no effect here."
        return pieces.stack(pieces.heading(title), pieces.empty(f"No {threshold.case} has this score", hint))
    proposed = threshold.proposes(scores, cut)
    edges, below = _edges(scores, cut, threshold)
    # By the verdict, since a score on the cut may belong to either side.
    is_below = proposed if threshold.is_ceiling else ~proposed
    bins = np.searchsorted(edges, scores, side="right") - 1
    bins = np.where(is_below, bins.clip(0, below - 1), bins.clip(below, len(edges) - 2))
    sizes = np.bincount(bins, minlength=len(edges) - 1)
    heights = np.where(sizes > 0, np.log10(np.maximum(sizes, 1)) + 0.3, 0)
    left, right = (charts.BLUE, charts.GREY) if threshold.is_ceiling else (charts.GREY, charts.BLUE)

    def draw(axes: Axes) -> None:
        axes.stairs(heights[:below], edges[: below + 1], fill=True, color=left, linewidth=0)
        axes.stairs(heights[below:], edges[below:], fill=True, color=right, linewidth=0)
        powers = range(max(math.ceil(math.log10(sizes.max())), 1) + 1)
        axes.set_yticks([power + 0.3 for power in powers], [f"{10**power:,}" for power in powers])
        axes.set(xlim=(edges[0], edges[-1]), ylim=(0, powers[-1] + 0.35), xlabel=threshold.measure)
        axes.locator_params(axis="x", integer=threshold.is_whole)
        axes.grid(axis="y")
        charts.mark_cut(axes, edges[below], f"cut {cut:g}")

    side = "left" if threshold.is_ceiling else "right"
    note = (
        f"{count(len(scores), threshold.case)}, on a log scale; {proposed.sum():,} {side} of the cut can be proposed."
    )
    return charts.chart(draw, title, note=note, size=_SIZE, margins=_MARGINS)


def _edges(scores: NDArray[np.floating], cut: float, threshold: Threshold) -> tuple[NDArray[np.floating], int]:
    """The bins' edges, and which of them is the cut. Whole numbers lie between edges, never on one."""
    high = max(float(scores.max()), cut, 1)
    step = math.ceil(high / BINS) if threshold.is_whole else high / BINS
    if threshold.is_whole:
        cut += -0.5 if threshold.is_ceiling else 0.5
    below, above = (max(math.ceil(span / step), 1) for span in (cut, high - cut))
    return cut + step * np.arange(-below, above + 1), below


def agreement(curve: pd.DataFrame, cut: float, threshold: Threshold) -> Markup:
    """Precision and recall at each threshold, with the person's decisions as the truth."""
    title = "Against your decisions"
    if curve.empty:
        hint = "Approve and reject some of these proposals in Consolidate, and the curves appear here."
        return pieces.stack(pieces.heading(title), pieces.empty("No decisions yet", hint))

    def draw(axes: Axes) -> None:
        # Past the loosest cut that was decided every cut proposes the same, and past the strictest none proposes any.
        high = max(curve["threshold"].max(), cut, 1) * 1.01
        start, end = (high, 0) if threshold.is_ceiling else (0, high)
        cuts = [start, *curve["threshold"], end]
        for name, line, colour, last in (("precision", "-", charts.BLUE, np.nan), ("recall", "--", charts.AMBER, 0)):
            shares = [curve[name].iloc[0], *curve[name], last]
            axes.plot(cuts, shares, line, drawstyle="steps-pre", color=colour, label=name.capitalize())
        axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        axes.set(xlim=(0, high), ylim=(0, 1.04), xlabel="Cut")
        axes.locator_params(axis="x", nbins=6, integer=threshold.is_whole)
        axes.grid(axis="y")
        axes.legend(loc="lower right" if threshold.is_ceiling else "lower left")
        charts.mark_cut(axes, cut, f"cut {cut:g}")

    note = "Precision: proposals that you approved. Recall: approvals still proposed."
    return charts.chart(draw, title, note=note, size=_SIZE, margins=_MARGINS)


def nearest_cases(cases: pd.DataFrame, threshold: Threshold) -> Markup:
    def texts(cited: list[str]) -> Markup:
        lines = [shorten(text, 240) for text in cited[:2]]
        marked = [differing(*lines), differing(*reversed(lines))] if len(lines) == 2 else lines
        return Markup("<br>").join(map(pieces.verbatim, marked))

    sides = {True: pieces.badge("In", "good"), False: pieces.badge("Out")}
    rows = [
        (texts(cited), round(score) if threshold.is_whole else f"{score:.3f}", sides[bool(proposed)])
        for score, proposed, cited in cases[["score", "proposed", "texts"]].itertuples(index=False)
    ]
    looser, stricter = ("raise", "lower") if threshold.is_ceiling else ("lower", "raise")
    note = f"If those left out should be proposed, {looser} the cut; if those let in should not, {stricter} it."
    table = pieces.table(["Memories", threshold.measure, "Side"], rows, numeric=[threshold.measure, "Side"])
    return pieces.stack(pieces.heading("Nearest the cut", note), table) if rows else Markup()


def moves(title: str, when: str, proposals: Iterable[Proposal]) -> Markup:
    return pieces.stack(pieces.heading(title, f"Proposed {when}."), cards(proposals))


def comparison(counts: pd.DataFrame) -> Markup:
    """Proposals by reason, a column for each set of settings."""
    titles = [str(title) for title in counts.columns]
    rows = [[reason_title(str(reason)), *map(int, numbers)] for reason, *numbers in counts.itertuples()]
    rows.append([pieces.bold("All"), *map(int, counts.sum())])
    heading = pieces.heading("Proposals by kind", "These settings beside the saved ones and the presets.")
    return pieces.stack(heading, pieces.table(["Kind", *titles], rows, numeric=titles))


def summary(plan: Plan, entered: Plan, left: Plan, *, saved: bool) -> Markup:
    """With the net change by kind: a memory that one check lets go may be claimed by the next."""
    net = Counter(proposal.reason for proposal in entered)
    net.subtract(proposal.reason for proposal in left)
    kinds = ", ".join(f"{reason_title(reason)} {by:+,}".replace("-", "−") for reason, by in net.items() if by)
    change = f"Not saved: {len(entered):,} entered and {len(left):,} left. {kinds}"
    lead = f"{count(len(plan), 'proposal')}, {len(plan.safe()):,} safe"
    return pieces.bar(pieces.bold(lead)) + pieces.muted("These are the saved settings." if saved else change)


def suggestion(suggested: float | None, cut: float) -> Markup:
    if suggested is None:
        return Markup()
    if math.isclose(suggested, cut):
        return pieces.badge("Your decisions agree with this cut", "good")
    return pieces.bar(
        pieces.badge(f"Your decisions suggest {suggested:g}", "info"), pieces.action("Use it", "use", suggested)
    )
