"""Choosing what a notebook looks at, and views that follow the choice."""

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as ipw
import pandas as pd
from IPython.core.getipython import get_ipython
from IPython.display import display

from dreamkit import demo
from dreamkit.clock import moment
from dreamkit.errors import DreamkitError
from dreamkit.files import write_text
from dreamkit.home import home, state_folder
from dreamkit.language import secrets
from dreamkit.stores.discovery import found_stores
from dreamkit.stores.mem0 import pi
from dreamkit.views import pieces
from dreamkit.views.wording import short_path
from dreamkit.widgets.base import Html, Panel, dispose, dropdown, row, text_box
from dreamkit.widgets.paths import typed_source, unquoted

FORMAT = 1
CHOICES = "chosen.json"
_DEMO, _OTHER = "demo", "other"
_MADE: dict[str, dict[SourceView, str]] = {}
"""By cell: the views made in it, each with the request that ran the cell."""


class SourceKind(NamedTuple):
    """One input of a notebook."""

    label: str
    """Such as `Memory store`. Notebooks whose kinds share a label share the choice."""
    hint: str
    demo: Callable[[], Path]
    within: Callable[[Path], Path | None]
    """The source of this kind that an existing path is or holds, if any."""
    found: Callable[[], Iterable[str | Path]] = tuple
    """Those in the agents' usual folders."""


class Source(Panel):
    """A chooser. `value` is a path as text, or the object given, such as a live `Memory`.

    It starts at `value`, else at what was last chosen for it in this JupyterLab, else at what it can use of the chosen
    store or of `$DREAMKIT_SOURCE`, else at the demo.
    """

    def __init__(self, kind: SourceKind, value: Any = None) -> None:
        super().__init__()
        self.kind = kind
        self._followers: list[Callable[[], object]] = []
        self._found = [str(found) for found in kind.found()]
        listed = [(found.replace(str(Path.home()), "~", 1), found) for found in self._found]
        self.menu = dropdown([("Demo (a scratch copy)", _DEMO), *listed, ("Another path…", _OTHER)], kind.label)
        self.path = text_box(kind.hint)
        self.open_button = self.button("Open", self._open)
        found = pieces.muted(f"{len(listed):,} found on this machine") if listed else ""
        title = Html(pieces.bold(kind.label) + " " + found)
        self.arrange(row(title, self.menu, self.path, self.open_button, toolbar=True), self.status)
        self.value: Any = None
        self._set(self._first() if value is None else value)
        self.watch(self.menu, self._picked)
        self.watch(self.path, self._typed)

    def __repr__(self) -> str:
        """All that a run without a browser shows of its source."""
        return f"<{self.kind.label}: {'the demo' if self.is_demo else self._shown or type(self.value).__name__}>"

    def named(self, location: str | Path, demo_part: str) -> str:
        """What a caption calls it."""
        return f"The demo’s {demo_part}" if self.is_demo else short_path(location)

    def follow(self, callback: Callable[[], object]) -> None:
        self._followers.append(callback)

    def unfollow(self, callback: Callable[[], object]) -> None:
        self._followers.remove(callback)

    def choose(self, path: str | Path) -> None:
        """Open `path` in the views that follow this chooser, and in notebooks run from now on."""
        if not unquoted(str(path)):
            raise DreamkitError(f"The path is empty. {self.kind.hint}.")
        source = typed_source(str(path))
        if Path(source).is_dir():
            source = str(self.kind.within(Path(source)) or source)
        self._change(source, remembered=source)

    def leave_demo_for(self, path: Path) -> None:
        """If this is at the demo, move to what it can use of `path`, without telling the followers."""
        if self.is_demo and path.exists() and (source := self.kind.within(path)):
            self.say()
            self._set(source)

    def _first(self) -> str | Path:
        choices = _choices()
        if chosen := choices.get(self.kind.label):
            return self.kind.demo() if chosen == _DEMO else chosen
        store = choices.get(STORE.label, "")
        if given := (
            store if Path(store).is_absolute() and Path(store).exists() else os.environ.get("DREAMKIT_SOURCE")
        ):
            path = Path(given).expanduser()
            # A mistyped path must give its error, not the demo.
            if source := (self.kind.within(path) if path.exists() or pi.platform_name(given) else given):
                return source
            self.say(f"Showing the demo: {short_path(given)} is not what this input needs. {self.kind.hint}.", "warn")
        return self.kind.demo()

    def _set(self, value: Any) -> None:
        self.value = str(value) if isinstance(value, Path) else value
        is_path = isinstance(self.value, str)
        self.is_demo = is_path and Path(self.value).is_relative_to(home()) and self.value == str(self.kind.demo())
        self._shown = secrets.mask(self.value) if is_path and not self.is_demo else ""
        self._listed = _DEMO if self.is_demo else self._shown if self._shown in self._found else _OTHER
        self.path.value, self.menu.value = self._shown, self._listed
        self.path.placeholder = self.kind.hint if is_path else f"The {type(value).__name__} given in this cell"

    def _change(self, value: str | Path, *, remembered: str) -> None:
        self.say()
        self._set(value)
        if secrets.mask(remembered) == remembered:
            saved = {"format": FORMAT, "server": _server(), "choices": {**_choices(), self.kind.label: remembered}}
            write_text(state_folder() / CHOICES, json.dumps(saved))
        for callback in self._followers:
            callback()

    def _picked(self) -> None:
        if self.menu.value == self._listed:
            return
        if self.menu.value == _DEMO:
            self._change(self.kind.demo(), remembered=_DEMO)
        elif self.menu.value == _OTHER:
            self._listed = _OTHER
            self.path.focus()
        else:
            self.choose(self.menu.value)

    def _typed(self) -> None:
        if self.path.value.strip():
            self._open()

    def _open(self) -> None:
        """Leaving the box to press Open has already opened what was typed."""
        if not self._shown or self.path.value != self._shown:
            self.choose(self.path.value)


def _server() -> str:
    """Kernels of one JupyterLab share this; the next `dreamkit lab` starts afresh."""
    return f"{os.environ.get('JPY_PARENT_PID', os.getpid())} {os.environ.get('DREAMKIT_SOURCE', '')}"


def _choices() -> dict[str, str]:
    try:
        saved = json.loads((home() / CHOICES).read_bytes())
        return dict(saved["choices"]) if (saved["format"], saved["server"]) == (FORMAT, _server()) else {}
    except OSError, ValueError, KeyError, TypeError:
        return {}


class SourceView(Panel):
    """A view of some sources. Subclasses call `arrange` (without the status line) and write `load`."""

    def __init__(self, *sources: Source) -> None:
        super().__init__()
        self.interim = Html()
        """Shown in place of the view while it loads."""
        self.caption = Html(grow=True)
        """Says what was read, and when."""
        self.again_button = self.button("Read again", self.reload)
        self.remedies: tuple[ipw.Widget, ...] = ()
        """Shown in place of the view if it fails to load."""
        self.dependants: list[ipw.Widget] = []
        """Views in other cells that cannot outlive this one."""
        self.parts: tuple[ipw.Widget, ...] = ()
        self._sources, self._retry = sources, row(self.button("Try again", self.reload))
        _succeed_earlier_views(self)
        for source in sources:
            source.follow(self.reload)
        super().arrange(self.status)

    def arrange(self, *parts: ipw.Widget) -> None:
        self.parts = parts

    def load(self) -> None:
        """Read the sources' values and fill the view."""
        raise NotImplementedError

    def reload(self) -> None:
        """Load afresh. Until that succeeds the view is hidden, so that nobody acts on the previous source."""
        with self.guarded():
            super().arrange(self.status, self.interim)
            self.busy("Reading")
            try:
                self.load()
            except Exception, KeyboardInterrupt:
                super().arrange(self.status, self._retry, *self.remedies)
                raise
            finally:
                self.interim.show()
            super().arrange(self.status, *self.parts)

    def describe(self, name: str, *facts: str) -> None:
        """Fill the caption of what has just been read."""
        read = " · ".join(filter(None, [*facts, f"read at {moment().astimezone():%H:%M}"]))
        self.caption.show(pieces.bar(pieces.bold(name), pieces.muted(read)))

    def show(self) -> None:
        """Display the view, then load it. A failure stops Run All, as it must where nobody sees the widget."""
        # The DataFrames in the cells below hold memory text, in which "$5 and $10" is no formula.
        pd.set_option("display.html.use_mathjax", False)
        display(self)
        self.reload()
        if self.error:
            self.status.show(pieces.empty("Nothing to show", "Choose another source above."))
            raise self.error

    def retire(self) -> None:
        """Stop following the choosers, and close the view for good."""
        with self.guarded():
            for source in self._sources:
                source.unfollow(self.reload)
            for widget in (*self.dependants, *self.remedies, self._retry, self.interim, self):
                dispose(widget)


def _succeed_earlier_views(view: SourceView) -> None:
    """Running a cell again clears its output, but the old view would keep its audit and repeat it at each choice."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    if cell := request.get("metadata", {}).get("cellId"):
        run, made = request["header"]["msg_id"], _MADE.setdefault(cell, {})
        for earlier in [earlier for earlier, its_run in made.items() if its_run != run]:
            del made[earlier]
            earlier.retire()
        made[view] = run


def _found_stores() -> list[str]:
    # Pi's config alone would mean the project of the notebook's folder, which has no memories.
    return ["pi:global" if pi.config_file(found.path) else str(found.path) for found in found_stores()]


STORE = SourceKind(
    "Memory store",
    "Give the path of a mem0 folder or config, an export or a MEMORY.md, or type pi or platform",
    demo=lambda: demo.workspace() / "mem0.json",
    within=lambda path: path,
    found=_found_stores,
)


def choose_store(source: Any = None) -> Source:
    """A chooser of the memory store. `source` may be anything that `dreamkit.open` takes."""
    return Source(STORE, source)
