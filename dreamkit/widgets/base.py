"""What every view stands on: the stylesheet, a status line, a progress bar, and handlers that cannot fail unseen."""

import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import Any

import ipywidgets as ipw
from markupsafe import Markup

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.progress import watching
from dreamkit.views import pieces
from dreamkit.views.rendering import CLASSES, render, stylesheet
from dreamkit.views.wording import printable

PROGRESS_SECONDS = 0.1
_TURN_SECONDS = 0.02
"""Locks are not fair: without a pause, a waiting handler might never get its turn."""
# JupyterLab runs handlers on a thread of their own, while a cell may still be loading the same view.
_ONE_AT_A_TIME = threading.RLock()


class Html(ipw.HTML):
    """Shows `Markup` as HTML and any other text as text."""

    def __init__(self, *parts: str, grow: bool = False) -> None:
        super().__init__(layout={"flex": "1 1 240px"} if grow else {})
        self.show(*parts)

    def show(self, *parts: str) -> None:
        """Replace the content; with nothing, take no room."""
        self.value = printable(pieces.stack(*parts) if len(parts) > 1 else Markup().join(parts))


class Panel(ipw.VBox):
    """A view. Subclasses call `arrange`, placing `self.status` where messages and progress belong."""

    def __init__(self) -> None:
        super().__init__(_dom_classes=CLASSES)
        self.status = Html()
        self.error: Exception | None = None
        """What the last handler raised, if anything."""
        self._style = ipw.HTML(str(stylesheet()), _dom_classes=["dk-stylesheet"])
        self._progress = ""
        self._progress_at = 0.0

    def __repr__(self) -> str:
        # The inherited one lists every child, and would save memory text in the notebook.
        return f"<{type(self).__name__}: run this cell in JupyterLab to see it>"

    def arrange(self, *parts: ipw.Widget) -> None:
        self.children = (self._style, *parts)

    def say(self, text: str = "", tone: pieces.Tone = "info") -> None:
        self._progress = ""
        self.status.show(pieces.notice(text, tone) if text else "")

    def busy(self, label: str, done: int = 0, total: int = 0) -> None:
        """Show work under way, until the handler ends or says something else."""
        if label != self._progress or time.monotonic() > self._progress_at + PROGRESS_SECONDS:
            self._progress, self._progress_at = label, time.monotonic()
            self.status.show(render("progress.html", label=label, done=done, total=total))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Show the block's progress and any error in the status line; Jupyter would hide a handler's error."""
        with _ONE_AT_A_TIME, watching(self.busy):
            if self.error:
                self.error = None
                self.say()
            try:
                yield
            except Exception as error:
                self.error, self._progress = error, ""
                self.status.show(_failure(error))
            finally:
                if self._progress:
                    self.say()

    def guard[**P](self, handler: Callable[P, object]) -> Callable[P, None]:
        def guarded(*arguments: P.args, **options: P.kwargs) -> None:
            with self.guarded():
                handler(*arguments, **options)

        return guarded

    def button(self, label: str, handler: Callable[[], object], *, primary: bool = False) -> ipw.Button:
        """A double click calls `handler` twice, even if it disables the button."""
        button = ipw.Button(description=label, button_style="primary" if primary else "")
        button.on_click(self.guard(lambda _: handler()))
        return button

    def watch(self, control: ipw.Widget, handler: Callable[[], object]) -> Any:
        """Call `handler` when the control's value changes, and give the control back."""
        control.observe(self.guard(lambda _: handler()), "value")
        return control


def between_handlers(steps: Iterable[Callable[[], object]]) -> threading.Thread | None:
    """Do optional work a step at a time: the first now, and any others on the thread returned, giving way to clicks."""
    first, *rest = [*steps] or [tuple]
    first()

    def work() -> None:
        # What fails here fails again, in sight, when a handler needs it.
        with watching(lambda *_: None), suppress(Exception):
            for step in takewhile(lambda _: threading.main_thread().is_alive(), rest):
                time.sleep(_TURN_SECONDS)
                with _ONE_AT_A_TIME:
                    step()

    if not rest:
        return None
    thread = threading.Thread(target=work, name="dreamkit")
    thread.start()
    return thread


def _failure(error: Exception) -> Markup:
    if isinstance(error, DreamkitError):
        return pieces.notice(secrets.mask(str(error)), "bad")
    trace = pieces.listing(secrets.mask("".join(traceback.format_exception(error))))
    summary = secrets.mask(f"{type(error).__name__}: {error}")
    return pieces.notice(summary + pieces.folded("Details", trace), "bad", title="Unexpected error.")


def dispose(widget: ipw.Widget) -> None:
    """Close a widget with all that is in it. Until then ipywidgets keeps it alive, in the kernel and the browser."""
    parts = (*getattr(widget, "children", ()), *getattr(widget, "parts", ()))
    for part in (*parts, getattr(widget, "layout", None), getattr(widget, "style", None)):
        if part is not None:
            dispose(part)
    widget.close()


def label(text: str) -> Html:
    return Html(pieces.bold(text))


def row(*parts: ipw.Widget, toolbar: bool = False) -> ipw.HBox:
    """Controls side by side, as a framed band if `toolbar`."""
    return ipw.HBox(parts, _dom_classes=["dk-toolbar"] if toolbar else [])


def text_box(placeholder: str, *, each_key: bool = False) -> ipw.Text:
    """Unless `each_key`, the text is sent once, on leaving the box: keys sent singly can be overtaken by a click."""
    return ipw.Text(placeholder=placeholder, continuous_update=each_key, layout={"flex": "1 1 180px", "width": "auto"})


def lines_box(placeholder: str, rows: int) -> ipw.Textarea:
    return ipw.Textarea(placeholder=placeholder, rows=rows, continuous_update=False, layout={"flex": "1 1 300px"})


def dropdown(options: Sequence[Any], name: str) -> ipw.Dropdown:
    """The name is for screen readers alone: the stylesheet hides it."""
    return ipw.Dropdown(options=options, description=name, layout={"width": "auto", "max_width": "260px"})


def set_visible(widget: ipw.Widget, visible: bool) -> None:
    widget.layout.display = None if visible else "none"
