"""The Budget notebook."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from dreamkit import demo
from dreamkit.budget.memory_file import INDEX
from dreamkit.plan import Plan
from dreamkit.runs.promoting import measure_budget
from dreamkit.settings import Settings
from dreamkit.stores.markdown import SUFFIXES
from dreamkit.views import budget as views
from dreamkit.views import pieces
from dreamkit.views.report import report
from dreamkit.views.wording import count
from dreamkit.widgets.base import Html, row, set_visible
from dreamkit.widgets.controls import SettingsForm, save_settings
from dreamkit.widgets.export import Export
from dreamkit.widgets.review import Event, Review
from dreamkit.widgets.sources import STORE, Source, SourceKind, SourceView


def _memory_file(path: Path) -> Path | None:
    if path.is_dir():
        return path / INDEX if (path / INDEX).is_file() else None
    return path if path.suffix.lower() in SUFFIXES else None


MEMORY_FILE = SourceKind(
    "Memory file",
    "Give the path of a MEMORY.md, or of the folder that holds it",
    demo=lambda: demo.workspace() / INDEX,
    within=_memory_file,
    found=lambda: filter(None, (_memory_file(Path(found)) for found in STORE.found())),
)


def choose_memory_file(source: Any = None) -> Source:
    """A chooser of the memory file."""
    return Source(MEMORY_FILE, source)


def changes_the_plan(review: Review, planned_without: Collection[str]) -> bool:
    """Whether a reclaim or a conflict was rejected, or let back in, since planning; others then take its place."""
    contested = (proposal.id for proposal in review.plan if proposal.kind != "promote")
    return any((review.ballot.states[id] == "rejected") != (id in planned_without) for id in contested)


class BudgetView(SourceView):
    """A file against its agent's limits, and the review of what would make room."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.source = source
        self._saved = Settings.load()
        self.form = SettingsForm(self, self._saved.budget, self._draw)
        self.overview, self.outlook = Html(), Html()
        self.review = Review(on_change=self._reviewed)
        self.export = Export(lambda text: report(self.budget.file.path, settings=self.settings, text=text))
        self.save_button = self.button("Save settings", self._save)
        header = row(self.caption, self.save_button, self.again_button)
        self.arrange(header, self.form, self.overview, self.outlook, self.review, self.export)

    @property
    def settings(self) -> Settings:
        return replace(self._saved, budget=self.form.section)

    @property
    def entries(self) -> pd.DataFrame:
        """One row an entry, with its size and whether the agent sees it."""
        return self.budget.entries(self.settings)

    @property
    def plan(self) -> Plan:
        return self.review.plan

    def load(self) -> None:
        self.export.say()
        self._saved = Settings.load()
        self._measure()
        self.review.resume()

    def _save(self) -> None:
        self.say(save_settings(budget=self.form.section.values()), "good")

    def _measure(self) -> None:
        self.budget = measure_budget(self.source.value, settings=self._saved)
        file = self.budget.file
        self.describe(self.source.named(file.path, file.path.name), count(len(file.entries), "entry"))
        self._draw()

    def _draw(self) -> None:
        self.overview.show(views.overview(self.budget, self.settings))
        self.review.swap(self.budget.plan(self.settings))
        self._draw_outlook()
        set_visible(self.review, bool(len(self.plan) or self.review.runs))

    def _draw_outlook(self) -> None:
        title = pieces.heading("Make room", "Generated entries move to an archive; your own text only if you say so.")
        if not self.budget.is_over(self.settings):
            self.outlook.show(title, pieces.notice("The file fits, so nothing needs to move.", "good"))
            return
        after = self.budget.host(self.settings).usage(self.budget.file.after(self.review.approved))
        notes = (pieces.notice(note, "warn") for note in self.plan.extras["notes"])
        self.outlook.show(title, *notes, views.gauges(after, "After the approved changes"))

    def _reviewed(self, event: Event) -> None:
        if event == "decision" and not changes_the_plan(self.review, self.budget.rejected):
            self._draw_outlook()
        else:
            self._measure()
