"""The Tune notebook."""

from __future__ import annotations

from dataclasses import fields, replace

import pandas as pd

from dreamkit.consolidate import tuning
from dreamkit.plan import Plan
from dreamkit.runs import decisions
from dreamkit.settings import Settings
from dreamkit.settings.consolidate import ConsolidateSettings
from dreamkit.views import pieces, tune
from dreamkit.views.wording import title_of
from dreamkit.widgets.audited import AuditedView
from dreamkit.widgets.base import Html, dropdown, row, set_visible
from dreamkit.widgets.controls import SettingsForm, save_settings
from dreamkit.widgets.sources import Source
from dreamkit.widgets.surface import Surface
from dreamkit.widgets.table import Paged

_PRESETS = ("default", *ConsolidateSettings.PRESETS)
_IDLE = {
    "models": ("keyword_overlap", "min_words"),
    "pi": ("merge_threshold", "junk_threshold", "echo_threshold", "max_rewrites"),
}
"""The sliders that have no effect under each set of rules."""


class TuneView(AuditedView):
    """Sliders that plan again from the audit's stored scores.

    Attributes
    ----------
    plan
        The plan at the sliders' present values.
    """

    plan: Plan

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        sliders = list(dict.fromkeys([*tuning.THRESHOLDS, *_IDLE["pi"], *_IDLE["models"]]))
        others = [spec.name for spec in fields(ConsolidateSettings) if spec.name not in (*sliders, "boot_files")]
        self.form = SettingsForm(self, ConsolidateSettings(), self._moved, sliders, folded=others)
        self._section = self.form.section
        self.threshold = dropdown([(title_of(name), name) for name in tuning.THRESHOLDS], "Threshold to chart")
        self.watch(self.threshold, self._draw_threshold)
        self.summary, self.charts, self.nearest, self.counts = Html(grow=True), Html(), Html(), Html()
        self.suggestion = Surface(self, {"use": lambda value: self._use(float(value))})
        self.presets = Surface(self, {"preset": lambda name: self._set(self.form.section.with_preset(name))})
        self.entered = Paged(self, lambda page: tune.moves("Entered", "now, but not as saved", page), size=3)
        self.left = Paged(self, lambda page: tune.moves("Left", "as saved, but not now", page), size=3)
        self.reset_button = self.button("Back to saved", lambda: self._set(self.settings.consolidate))
        self.save_button = self.button("Save settings", self._save, primary=True)
        self.arrange(
            *self.header(),
            row(self.summary, self.reset_button, self.save_button, toolbar=True),
            self.form,
            row(Html(pieces.muted("Charts for")), self.threshold, self.suggestion),
            self.charts,
            self.nearest,
            self.entered,
            self.left,
            self.counts,
            self.presets,
        )

    @property
    def tuned(self) -> Settings:
        """The saved settings with the sliders' values."""
        return replace(self.settings, consolidate=self.form.section)

    def load(self) -> None:
        self.run_audit()
        self._labels: dict[str, bool] = {}
        self._curves: dict[str, pd.DataFrame] = {}
        self._saved_plan = self.audit.plan(self.settings)
        self._preset_plans = {f"Preset {name}": self.audit.plan(self.settings.with_preset(name)) for name in _PRESETS}
        self.presets.show(
            pieces.bar(*(pieces.action(f"Start from preset {name}", "preset", name) for name in _PRESETS))
        )
        self._set(self.settings.consolidate)

    def _set(self, section: ConsolidateSettings) -> None:
        self.form.show(section)
        self._replan()
        self._draw_threshold()

    def _use(self, value: float) -> None:
        self._set(self.form.section.change({self.threshold.value: value}))

    def _moved(self) -> None:
        before, after = self._section.values(), self.form.section.values()
        moved = next((name for name in tuning.THRESHOLDS if before[name] != after[name]), self.threshold.value)
        self._replan()
        if moved == self.threshold.value:
            self._draw_threshold()
        self.threshold.value = moved

    def _replan(self) -> None:
        self.say()
        self.form.hide(_IDLE[self.form.section.rules])
        saved = self.form.section == self.settings.consolidate
        self.save_button.disabled = self.reset_button.disabled = saved
        self._section, self.plan = self.form.section, self.audit.plan(self.tuned)
        entered, left = tuning.moved(self._saved_plan, self.plan)
        self.summary.show(tune.summary(len(self.plan), len(self.plan.safe()), len(entered), len(left), saved=saved))
        self.counts.show(
            tune.comparison(tuning.counts({"Now": self.plan, "Saved": self._saved_plan, **self._preset_plans}))
        )
        for pages, plan in ((self.entered, entered), (self.left, left)):
            pages.fill(plan.proposals)
            set_visible(pages, len(plan) > 0)

    def _draw_threshold(self) -> None:
        name = self.threshold.value
        cut = getattr(self.form.section, name)
        curve = self._curve(name)
        spread = tune.distribution(tuning.values(self.audit, name), cut, "Scores and the cut")
        self.charts.show(pieces.columns(spread, tune.agreement(curve, cut)))
        self.nearest.show(tune.nearest_cases(tuning.nearest(self.audit, name, cut, count=8)))
        self.suggestion.show(tune.suggestion(self._settable(name, tuning.suggest(curve)), cut))

    def _curve(self, name: str) -> pd.DataFrame:
        """A curve takes several plans and does not depend on the cut, so it is kept until a decision changes."""
        if (labels := decisions.labels(self.audit.store.address)) != self._labels:
            self._labels, self._curves = labels, {}
        if name not in self._curves:
            self._curves[name] = tuning.curve(self.audit, name, labels)
        return self._curves[name]

    def _settable(self, name: str, value: float | None) -> float | None:
        slider = self.form.controls[name]
        return None if value is None else type(slider.value)(min(max(value, slider.min), slider.max))

    def _save(self) -> None:
        message = save_settings(consolidate={name: getattr(self.form.section, name) for name in self.form.controls})
        self.settings, self._saved_plan = self.tuned, self.plan
        self._replan()
        self.say(message, "good")
