"""HTML rendered in Python whose buttons and keys call back."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

import anywidget
import traitlets
from markupsafe import Markup

from dreamkit.errors import DreamkitError
from dreamkit.views.wording import printable
from dreamkit.widgets.base import Panel


class Surface(anywidget.AnyWidget):
    """Each `pieces.action(label, act, value)` on it calls `handlers[act](value)`, guarded by the panel.

    A button marked `data-submit` also passes the text of its row's `<textarea>`. Elements marked `data-row` are
    walked with j and k, and a key presses the button that names it: the current row's, else the surface's own.

    A click waits in line while the kernel is busy, and what it was aimed at may be gone when its turn comes. The acts
    named in `sweeping` are therefore refused if `edition` has been raised since the click.
    """

    _esm = Path(__file__).with_name("surface.js").read_text(encoding="utf-8")
    html = traitlets.Unicode().tag(sync=True)
    edition = traitlets.Int().tag(sync=True)

    def __init__(
        self, panel: Panel, handlers: Mapping[str, Callable[..., object]], *, sweeping: Collection[str] = ()
    ) -> None:
        super().__init__()
        self._acts, self._sweeping = handlers, sweeping
        self.act = panel.guard(lambda act, *values: handlers[act](*values))
        """Does what a click on the button does."""
        self.on_msg(panel.guard(lambda _, message, __: self._clicked(message["edition"], *message["act"])))

    def show(self, *parts: str) -> None:
        self.html = printable(Markup().join(parts))

    def _clicked(self, edition: int, act: str, *values: str) -> None:
        if act in self._sweeping and edition != self.edition:
            raise DreamkitError("The proposals changed as you clicked, so that click did nothing. Check them first.")
        self._acts[act](*values)


class SweepingButton(Surface):
    """A primary button that acts only on the `edition` that was on screen, which an `ipywidgets.Button` cannot tell."""

    def __init__(self, panel: Panel, handler: Callable[[], object]) -> None:
        super().__init__(panel, {"click": lambda _: handler()}, sweeping=["click"])
        self.disabled = True

    def offer(self, label: str, *, disabled: bool) -> None:
        self.disabled = disabled
        button = Markup('<button class="jupyter-button mod-primary" data-act="click" data-value=""{}>{}</button>')
        self.show(button.format(" disabled" * disabled, label))

    def click(self) -> None:
        self.act("click", "")

    def _clicked(self, edition: int, act: str, *values: str) -> None:
        if not self.disabled:
            super()._clicked(edition, act, *values)
