"""HTML rendered in Python whose buttons and keys call back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

import anywidget
import traitlets
from markupsafe import Markup

from dreamkit.widgets.base import Panel


class Surface(anywidget.AnyWidget):
    """Each `pieces.action(label, act, value)` on it calls `handlers[act](value)`, guarded by the panel.

    A button marked `data-submit` also passes the text of its row's `<textarea>`. Elements marked `data-row` are
    walked with j and k, and a key presses the button that names it: the current row's, else the surface's own.
    """

    _esm = Path(__file__).with_name("surface.js").read_text(encoding="utf-8")
    html = traitlets.Unicode().tag(sync=True)

    def __init__(self, panel: Panel, handlers: Mapping[str, Callable[..., object]]) -> None:
        super().__init__()
        self.act = panel.guard(lambda act, *values: handlers[act](*values))
        """Does what a click on the button does."""
        self.on_msg(lambda _, message, __: self.act(*message["act"]))

    def show(self, *parts: str) -> None:
        self.html = str(Markup().join(parts))
