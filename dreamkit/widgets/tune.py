"""The Tune notebook."""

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
from dreamkit.widgets.base import Html, row, set_visible
from dreamkit.widgets.controls import SettingsForm, save_settings
from dreamkit.widgets.sources import Source
from dreamkit.widgets.surface import Surface
from dreamkit.widgets.table import Paged

_PRESETS = ("default", *ConsolidateSettings.PRESETS)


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
        sliders = list(tuning.THRESHOLDS)
        others = [spec.name for spec in fields(ConsolidateSettings) if spec.name not in (*sliders, "boot_files")]
        self.form = SettingsForm(self, ConsolidateSettings(), self._moved, sliders, folded=others)
        self.form.add_class("dk-close")
        self._section = self.form.section
        self.threshold = sliders[0]
        """The setting that is charted."""
        self.tabs = Surface(self, {"tab": self._chart})
        self.summary, self.charts, self.nearest, self.counts = Html(grow=True), Html(), Html(), Html()
        self.suggestion = Surface(self, {"use": lambda value: self._use(float(value))})
        self.presets = Surface(self, {"preset": lambda name: self._set(self.form.section.with_preset(name))})
        self.entered = Paged(self, lambda page: tune.moves("Entered", "now, but not as saved", page), size=3)
        self.left = Paged(self, lambda page: tune.moves("Left", "as saved, but not now", page), size=3)
        self.reset_button = self.button("Back to saved", lambda: self._set(self.settings.consolidate))
        self.save_button = self.button("Save settings", self._save, primary=True)
        self.arrange(
            *self.header(),
            row(self.summary, self.reset_button, self.save_button, toolbar=True).add_class("dk-sticky"),
            self.form,
            self.tabs,
            self.charts,
            self.suggestion,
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
        self._set(self.form.section.change({self.threshold: value}))

    def _moved(self) -> None:
        before, after = self._section.values(), self.form.section.values()
        self.threshold = next((name for name in tuning.THRESHOLDS if before[name] != after[name]), self.threshold)
        self._replan()
        self._draw_threshold()

    def _chart(self, name: str) -> None:
        self.threshold = name
        self._draw_threshold()

    @property
    def _in_use(self) -> list[str]:
        return [name for name, threshold in tuning.THRESHOLDS.items() if self.form.section.rules in threshold.rules]

    def _replan(self) -> None:
        self.say()
        self.form.hide(tuning.THRESHOLDS.keys() - self._in_use)
        saved = self.form.section == self.settings.consolidate
        self.save_button.disabled = self.reset_button.disabled = saved
        self._section, self.plan = self.form.section, self.audit.plan(self.tuned)
        entered, left = tuning.moved(self._saved_plan, self.plan)
        self.summary.show(tune.summary(self.plan, entered, left, saved=saved))
        self.counts.show(
            tune.comparison(tuning.counts({"Now": self.plan, "Saved": self._saved_plan, **self._preset_plans}))
        )
        self.entered.fill(entered.proposals)
        self.left.fill(left.proposals)

    def _draw_threshold(self) -> None:
        name = self.threshold = self.threshold if self.threshold in self._in_use else self._in_use[0]
        self.tabs.show(pieces.tabs({used: title_of(used) for used in self._in_use}, name))
        threshold, cut, curve = tuning.THRESHOLDS[name], getattr(self.form.section, name), self._curve(name)
        if name == "echo_threshold" and not self.settings.consolidate.boot_files:
            self.charts.show(
                pieces.empty("No boot file is named", "Name those that your agent loads under Boot files.")
            )
        else:
            spread = tune.distribution(tuning.values(self.audit, name), cut, "Scores and the cut", threshold)
            self.charts.show(pieces.columns(spread, tune.agreement(curve, cut, threshold)))
        self.nearest.show(tune.nearest_cases(tuning.nearest(self.audit, name, cut, count=8), threshold))
        suggested = tuning.suggest(curve, digits=0 if threshold.is_whole else 4)
        self.suggestion.show(tune.suggestion(self._settable(name, suggested), cut))
        set_visible(self.suggestion, suggested is not None)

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
        self.say(f"{message} In one that is already open, press Audit again.", "good")
