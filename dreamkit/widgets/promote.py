"""The Promote notebook."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import pandas as pd

from dreamkit import demo
from dreamkit.budget.memory_file import INDEX
from dreamkit.plan import Plan
from dreamkit.promote.scoring import WEIGHTS
from dreamkit.runs.promoting import keep_records, score_recalls
from dreamkit.settings import Settings
from dreamkit.views import pieces
from dreamkit.views import promote as views
from dreamkit.views.budget import gauges
from dreamkit.views.diffs import file_diff
from dreamkit.views.report import Report, report
from dreamkit.views.wording import count
from dreamkit.widgets.base import Html, between_handlers, dropdown, lines_box, row, set_visible
from dreamkit.widgets.budget import changes_the_plan
from dreamkit.widgets.controls import SettingsForm, save_settings
from dreamkit.widgets.export import Export
from dreamkit.widgets.review import Event, Review
from dreamkit.widgets.sources import STORE, Source, SourceKind, SourceView
from dreamkit.widgets.table import Paged

LOG = "recalls.jsonl"
_AT_A_TIME = 25
_GATES = ("threshold", "min_queries", "min_hits", "per_night", "max_age_days", "similarity")
_PRESETS = [("Default rules", "default"), ("dsh's rules", "dsh"), ("OpenClaw's rules", "openclaw")]


def _recalls(path: Path) -> Path | None:
    if path.is_file() and path.suffix.lower() == ".md":
        path = path.parent
        return path / LOG if (path / LOG).is_file() else path if (path / "memory").is_dir() else None
    return path / LOG if (path / LOG).is_file() else path


RECALLS = SourceKind(
    "Recall signals",
    "Give a recall log, an OpenClaw workspace, daily notes, a store or a Hindsight bank's URL",
    demo=lambda: demo.workspace() / LOG,
    within=_recalls,
    found=lambda: filter(None, (_recalls(Path(found)) for found in STORE.found())),
)


def choose_recalls(source: Any = None) -> Source:
    """A chooser of where recall signals come from."""
    return Source(RECALLS, source)


def _bring_along(other: Source, chosen: Source) -> None:
    """One choice of a workspace serves both inputs."""
    if not chosen.is_demo and (path := Path(chosen.value)).exists():
        other.leave_demo_for(path / INDEX if path.is_dir() else path.with_name(INDEX))


class PromoteView(SourceView):
    """Ranked candidates under sliders, and the review of what they would add to the file."""

    def __init__(self, recalls: Source, into: Source) -> None:
        # Before the view's own, so that it loads once, with both.
        recalls.follow(lambda: _bring_along(into, recalls))
        into.follow(lambda: _bring_along(recalls, into))
        super().__init__(recalls, into)
        self.recalls, self.into = recalls, into
        self.followers: list[Callable[[], object]] = []
        """Called whenever the recall or the file has been read again."""
        self._saved = Settings.load()
        self._explained = 0
        self.summary, self.breakdown, self.charts, self.outlook, self.diff = (Html() for _ in range(5))
        self.form = SettingsForm(self, self._saved.promote, self.redraw, (*_GATES, *WEIGHTS))
        self.preset = self.watch(dropdown(_PRESETS, "Preset"), self._preset_chosen)
        self.queries = lines_box("One query a line", rows=4)
        self.queries.value, self.preset.value = "\n".join(self._saved.promote.queries), self._saved.promote.rules
        self.recall_button = self.button("Recall again", self.reload)
        self.save_button = self.button("Save settings", self._save)
        self._asking = row(Html("Queries, one a line"), self.queries, self.recall_button)
        self.export = Export(self._report)
        self.judging: Thread | None = None
        """Reads the remaining candidates after the view has appeared, so that no slider waits for a model."""
        self.ranking = Paged(self, self._ranked, {"explain": self._explain}, size=views.LISTED, empty="No candidates")
        self.review = Review(on_change=self._reviewed)
        title = Html(
            pieces.heading("Weights and gates", "They change what is proposed, never what is safe."), grow=True
        )
        self.arrange(
            *(
                row(self.caption, self.again_button),
                self._asking,
                self.summary,
                row(title, self.preset, self.save_button),
            ),
            self.form,
            Html(pieces.heading("Candidates", "Each bar is a score in its parts; the dashed line is the threshold.")),
            *(self.ranking, self.breakdown, self.charts, self.outlook, self.review, self.diff, self.export),
        )

    @property
    def settings(self) -> Settings:
        queries = self.queries.value.splitlines()
        return replace(self._saved, promote=self.form.section.change({"queries": queries}))

    @property
    def candidates(self) -> pd.DataFrame:
        """Every candidate under the sliders as they stand."""
        return self.promotion.candidates(self.settings)

    @property
    def plan(self) -> Plan:
        return self.review.plan

    def load(self) -> None:
        self.export.say()
        self._saved = Settings.load()
        self._explained = self.ranking.page = 0
        self._score(self.recalls.value)
        self.review.resume()

    def _score(self, recalls: Any) -> None:
        self.promotion = score_recalls(recalls, self.into.value, settings=self.settings)
        file = self.promotion.file
        self.describe(self.into.named(file.path, file.path.name), count(len(file.entries), "entry"))
        set_visible(self._asking, self.promotion.recall.is_asked)
        self.redraw()
        for follower in self.followers:
            follower()
        self._judge_ahead()

    def _judge_ahead(self) -> None:
        promotion, texts = self.promotion, [candidate.text for candidate in self._outcome.candidates]

        def judge(start: int) -> None:
            if promotion is self.promotion:
                promotion.judge.judge(texts[start : start + _AT_A_TIME])

        steps: list[Callable[[], object]] = [partial(judge, start) for start in range(0, len(texts), _AT_A_TIME)]
        # So many new objects make a full collection due, which would otherwise stall one of the first sliders.
        self.judging = between_handlers([*steps, gc.collect] if len(steps) > 1 else steps)

    def _preset_chosen(self) -> None:
        if self.preset.value != self.form.section.rules:
            kept = {"hits_per_query": self.form.section.hits_per_query}
            self.form.show(self.form.section.with_preset(self.preset.value).change(kept))
            self.redraw()

    def redraw(self) -> None:
        settings = self.settings
        self._outcome = outcome = self.promotion.outcome(settings)
        self.summary.show(views.summary(outcome))
        self._explain(self._explained)
        backtest = views.backtest(self.promotion.backtest(settings), settings.promote.threshold)
        self.charts.show(pieces.columns(views.funnel(outcome), backtest) if outcome.candidates else "")
        # The demo's recalls are invented, and must never reach a person's own file.
        self._is_trial = self.recalls.is_demo and not self.promotion.file.path.is_relative_to(
            demo.workspace().resolve()
        )
        self.review.swap(outcome.plan.where(lambda _: not self._is_trial))
        set_visible(self.review, not self._is_trial or bool(self.review.runs))
        self._draw_outlook()

    def _ranked(self, ranks: Sequence[int]) -> str:
        return views.ranking(self._outcome, ranks, explained=self._explained)

    def _explain(self, rank: int | str) -> None:
        total = len(self._outcome.candidates)
        self._explained = min(int(rank), max(total - 1, 0))
        self.ranking.fill(range(total), keep_page=True)
        self.breakdown.show(views.breakdown(self.promotion, self._outcome, self._explained) if total else "")

    def _draw_outlook(self) -> None:
        file, host = self.promotion.file, self._outcome.host
        after = file.after(self.review.approved)
        title = pieces.heading("Review", f"The bar is {file.path.name} after the approved changes.")
        trial = pieces.notice("The demo’s recalls do not belong in your memory file. Choose your own above.", "warn")
        self.outlook.show(title, trial if self._is_trial else gauges(host.usage(after), host.title))
        self.diff.show(file_diff(file.text, after, file.path.name, context=1) if after != file.text else "")

    def _reviewed(self, event: Event) -> None:
        if event != "decision":
            keep_records(self.promotion)
        elif not changes_the_plan(self.review, self.promotion.past.rejected):
            self._draw_outlook()
            return
        self._score(self.promotion.recall)

    def _report(self, text: bool) -> Report:
        return report(self.promotion.file.path, recalls=self.promotion.recall, settings=self.settings, text=text)

    def _save(self) -> None:
        self.say(save_settings(promote=self.settings.promote.values()), "good")
