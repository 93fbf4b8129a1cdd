"""Promotion scores, gates and the backtest. With `text=False`, no memory's words are shown."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd
from markupsafe import Markup

from dreamkit.promote.gates import GATES
from dreamkit.promote.promotion import Outcome, Promotion
from dreamkit.views import charts, pieces
from dreamkit.views.budget import gauges
from dreamkit.views.display import view
from dreamkit.views.pieces import Tile
from dreamkit.views.rendering import render
from dreamkit.views.wording import count, day, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LISTED = 10
_STRIPES = (
    "repeating-linear-gradient({}deg,var(--dk-{}) 0 4px,color-mix(in srgb,var(--dk-{}) 45%,var(--dk-paper)) 4px 6px)"
)
_FILLS = {
    "relevance": "var(--dk-blue)",
    "frequency": _STRIPES.format(135, "amber", "amber"),
    "entities": _STRIPES.format(90, "teal", "teal"),
    "diversity": _STRIPES.format(45, "purple", "purple"),
    "recency": _STRIPES.format(0, "green", "green"),
    "consolidation": "var(--dk-red)",
    "phase": "var(--dk-grey)",
}


@view.register
def _promotion(promotion: Promotion) -> Markup:
    return overview(promotion)


def overview(promotion: Promotion, *, text: bool = True) -> Markup:
    """Everything but the controls, under the promotion's own settings."""
    outcome = promotion.outcome()
    return pieces.stack(
        summary(outcome, text=text),
        pieces.heading("Best candidates", "Each bar is a score in its parts; the dashed line is the threshold."),
        ranking(outcome, range(min(LISTED, len(outcome.candidates))), text=text) if outcome.candidates else "",
        pieces.columns(funnel(outcome), backtest(promotion.backtest(), outcome.settings.promote.threshold)),
        gauges(outcome.plan.extras["budget_after"], "After the safe changes"),
    )


def summary(outcome: Outcome, *, text: bool = True) -> Markup:
    kinds = [proposal.kind for proposal in outcome.plan]
    passing, conflicts = outcome.blocked_by.count(None), kinds.count("conflict")
    safe = sum(proposal.kind == "promote" for proposal in outcome.plan.safe())
    tiles = pieces.tiles(
        Tile(len(outcome.candidates), "Candidates", "memories that were recalled"),
        Tile(passing, "To promote", f"{safe} safe", "good" if passing else "plain"),
        Tile(conflicts, "Conflicts", "contradict the file", "warn" if conflicts else "plain"),
        Tile(kinds.count("reclaim"), "To reclaim", "move to the archive"),
    )
    notes = outcome.plan.extras["notes"] if text else filter(None, [outcome.advice])
    return pieces.stack(tiles, *(pieces.notice(note, "warn") for note in notes))


def ranking(outcome: Outcome, ranks: Sequence[int], *, text: bool = True, explained: int | None = None) -> Markup:
    """The candidates at those ranks. With `explained`, each has a button that calls the surface's `explain`."""
    rows = []
    for rank in ranks:
        words = pieces.verbatim(shorten(outcome.candidates[rank].text, 150)) if text else f"Candidate {rank + 1}"
        row = [rank + 1, words, _bar(outcome, rank), outcome.scores[rank], _verdict(outcome.blocked_by[rank])]
        button = pieces.action("Explain", "explain", rank, pressed=rank == explained)
        rows.append(row if explained is None else [*row, button])
    columns = ["#", "Memory", "Parts", "Score", "Outcome", *[""] * (explained is not None)]
    legend = Markup('<div class="dk-bar">{}</div>').format(Markup().join(map(_key, outcome.parts.columns)))
    return pieces.stack(legend, pieces.table(columns, rows, numeric=["#", "Score"]))


def breakdown(promotion: Promotion, outcome: Outcome, rank: int) -> Markup:
    """One candidate: its score signal by signal, its quality, every gate that stops it, and its hits."""
    candidate, settings = outcome.candidates[rank], outcome.settings.promote
    rows: list[list[object]] = []
    for name, part in outcome.parts.iloc[rank].items():
        weight = getattr(settings, str(name), 1.0)
        rows.append([_key(str(name)), part / weight, weight, f"{part:.3f}"])
    rows.append([pieces.bold("Score"), "", "", Markup("<b>{:.3f}</b>").format(outcome.scores[rank])])
    facts = (
        f"{count(candidate.hits, 'hit')}, {candidate.recalls:,} from searches; "
        f"{count(candidate.queries, 'distinct query')}; "
        f"first {day(candidate.first_seen)}, last {day(candidate.last_seen)}."
    )
    hits = [[pieces.verbatim(shorten(hit.query, 90)), day(hit.at), hit.score] for hit in candidate.evidence[:8]]
    badges = Markup(" ").join(map(_verdict, outcome.failed[rank])) or _verdict(None)
    return pieces.stack(
        pieces.heading(f"Why candidate {rank + 1} scores {outcome.scores[rank]:.2f}", f"From {candidate.source}"),
        pieces.verbatim(shorten(candidate.text, 900)),
        Markup('<div class="dk-bar">{}{}</div>').format(badges, pieces.muted(promotion.quality(candidate))),
        pieces.columns(
            pieces.table(["Signal", "Value", "Weight", "Adds"], rows, numeric=["Value", "Weight", "Adds"]),
            pieces.stack(
                pieces.table(["Recalled by", "Day", "Score"], hits, numeric=["Day", "Score"]) if hits else "",
                pieces.muted(facts),
                pieces.muted(f"Entities: {shorten(', '.join(candidate.entities), 200) or 'none'}."),
            ),
        ),
    )


def funnel(outcome: Outcome) -> Markup:
    """How many candidates each gate stops, and how many are left after it."""
    total = left = len(outcome.candidates)
    track = Markup(
        '<span class="dk-track dk-{}" style="min-width:120px;margin:0"><span style="width:{:.1%}"></span></span>'
    )
    rows: list[list[object]] = [["Recalled", "", total, track.format("info", bool(total))]]
    for gate, stopped in outcome.funnel().items():
        left -= stopped
        rows.append([_sentence(GATES[gate]), f"−{stopped:,}", left, track.format("info", left / total)])
    return pieces.stack(
        pieces.heading("Which gate stops how many", "A candidate counts at the first gate that stops it."),
        pieces.table(["Gate", "Stops", "Left", ""], rows, numeric=["Stops", "Left"]),
    )


def backtest(curve: pd.DataFrame | None, threshold: float) -> Markup:
    title = "Backtest on later queries"
    if curve is None:
        return pieces.stack(pieces.heading(title), pieces.empty("Cannot measure", "It needs a log of several days."))

    def draw(axes: Axes) -> None:
        axes.plot(curve["threshold"], curve["recalled_again"], label="Passed and recalled again")
        axes.plot(curve["threshold"], curve["queries_served"], linestyle=(0, (1, 1.5)), label="Later queries served")
        axes.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="Threshold", xticks=[0, 0.25, 0.5, 0.75, 1])
        axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        axes.axvline(threshold, color=charts.INK, linewidth=1.2, linestyle=(0, (4, 3)))
        axes.legend(loc="lower left", bbox_to_anchor=(-0.1, 1), ncols=2)

    here, known = curve.iloc[round(threshold * 100)], curve.attrs
    result = f"{here['recalled_again']:.0%} came up again, against {known['base_rate']:.0%} of all candidates"
    note = f"Scored up to {day(known['split'])}, {here['passed']:,.0f} pass" + (
        f"; {result}, and they serve {here['queries_served']:.0%} of {count(known['searches'], 'later query')}."
        if here["passed"]
        else "."
    )
    return charts.chart(draw, title, note=note, margins=(30, 14, 42, 46))


def _bar(outcome: Outcome, rank: int) -> Markup:
    parts = [(name, share, _FILLS[str(name)]) for name, share in outcome.parts.iloc[rank].items()]
    label = ", ".join(f"{name} {share:.2f}" for name, share, _ in parts)
    span = max(1.0, outcome.parts.iloc[0].sum())
    return render("promote_bar.html", parts=parts, label=label, span=span, threshold=outcome.settings.promote.threshold)


def _key(name: str) -> Markup:
    swatch = '<span style="display:inline-block;width:18px;height:11px;margin-right:5px;background:{}"></span>'
    return Markup(f'<span class="dk-nowrap" style="margin-right:8px">{swatch}{{}}</span>').format(_FILLS[name], name)


def _verdict(gate: str | None) -> Markup:
    if gate is None:
        return pieces.badge("Passes", "good")
    return pieces.badge(_sentence(GATES[gate]), "warn" if gate in ("conflict", "secret", "budget") else "plain")


def _sentence(words: str) -> str:
    return words[0].upper() + words[1:]
