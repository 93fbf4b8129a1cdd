"""Sliders and switches made from the fields of a settings section."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import Field, fields
from typing import Any

import ipywidgets as ipw

from dreamkit.settings import Settings
from dreamkit.settings.section import Section
from dreamkit.views import pieces
from dreamkit.views.wording import title_of
from dreamkit.widgets.base import Html, Panel, label, set_visible


class SettingsForm[S: Section](ipw.VBox):
    """One control for each of `names` (by default every field), calling `on_change()` once a person lets go of it.

    The controls for `folded` are put away under "More settings".
    """

    def __init__(
        self,
        panel: Panel,
        section: S,
        on_change: Callable[[], object],
        names: Sequence[str] = (),
        *,
        folded: Sequence[str] = (),
    ) -> None:
        specs = {spec.name: spec for spec in fields(section)}
        self.controls = {name: _control(specs[name]) for name in (*(names or specs), *folded)}

        self._cells = {name: _labelled(specs[name], control) for name, control in self.controls.items()}

        def grid(shown: Iterable[str]) -> ipw.Box:
            return ipw.Box([self._cells[name] for name in shown], _dom_classes=["dk-form"])

        more = [ipw.Accordion([grid(folded)], titles=["More settings"])] if folded else []
        super().__init__([grid(names or specs), *more])
        self._on_change = on_change
        self.section = section
        """The section as the controls now have it."""
        self.show(section)
        for name, control in self.controls.items():
            control.observe(panel.guard(lambda change, name=name: self._changed(name, change.new)), "value")

    def show(self, section: S) -> None:
        """Move the controls to these values, without calling `on_change`."""
        self._quiet = True
        self.section = section
        for name, control in self.controls.items():
            control.value = getattr(section, name)
        self._quiet = False

    def hide(self, names: Collection[str]) -> None:
        """Hide these controls and show the others."""
        for name, cell in self._cells.items():
            set_visible(cell, name not in names)

    def _changed(self, name: str, value: Any) -> None:
        if self._quiet:
            return
        self.section = self.section.change({name: round(value, 6) if isinstance(value, float) else value})
        self._on_change()


def save_settings(**sections: dict[str, Any]) -> str:
    """Save these values and say where. The file is read afresh, so that what others have saved since is kept."""
    return f"Saved to {Settings.load().change(**sections).save()}, which every notebook and command reads."


def _control(spec: Field[Any]) -> ipw.Widget:
    low, high, choices = (spec.metadata.get(key) for key in ("low", "high", "choices"))
    shared = {"layout": {"width": "100%"}}
    if isinstance(spec.default, bool):
        return ipw.Checkbox(description="On", indent=False, **shared)
    if choices:
        return ipw.Dropdown(options=choices, description=title_of(spec.name), **shared)
    if isinstance(spec.default, str):
        return ipw.Text(continuous_update=False, **shared)
    if low is None or high is None:
        return (ipw.IntText if isinstance(spec.default, int) else ipw.FloatText)(**shared)
    if isinstance(spec.default, int):
        return ipw.IntSlider(min=low, max=high, continuous_update=False, **shared)
    step = 10 ** math.floor(math.log10((high - low) / 30))
    return ipw.FloatSlider(min=low, max=high, step=step, continuous_update=False, **shared)


def _labelled(spec: Field[Any], control: ipw.Widget) -> ipw.VBox:
    return ipw.VBox([label(title_of(spec.name)), control, Html(pieces.muted(spec.metadata["help"]))])
