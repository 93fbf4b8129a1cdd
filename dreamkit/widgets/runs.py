"""Past runs, with their changes and the buttons that undo, finish or purge them."""

from collections.abc import Callable, Sequence

from dreamkit.runs.journal import Change
from dreamkit.runs.past import concerns
from dreamkit.runs.purge import purge
from dreamkit.runs.run import Run, list_runs, load_run
from dreamkit.stores.base import Store
from dreamkit.views import history
from dreamkit.views.runs import purged
from dreamkit.widgets.base import Html, Panel, dropdown, row
from dreamkit.widgets.surface import Surface
from dreamkit.widgets.table import Paged


class RunList(Panel):
    """Each button reads its run afresh, so a second click, or another notebook's, finds nothing left to do."""

    def __init__(self, on_write: Callable[[], object]) -> None:
        super().__init__()
        self._on_write = on_write
        self._store: Store | None = None
        self.runs: list[Run] = []
        self.opened: Run | None = None
        self.which = self.watch(dropdown([("This store", False), ("All stores", True)], "Whose runs"), self.refresh)
        self.table = Paged(self, self._draw_runs, {"open": self._open}, size=6, empty="No run has been applied yet")
        self.details = Surface(self, {"undo": self._undo, "finish": self._finish, "purge": self._purge})
        self.changes = Paged(self, self._draw_changes, {"undo_one": self._undo_one}, size=10)
        self._caption = Html(grow=True)
        self.arrange(row(self._caption, self.which), self.table, self.status, self.details, self.changes)

    def fill(self, store: Store) -> None:
        self._store = store
        self.refresh()

    def refresh(self) -> None:
        """Keeps the open run open; otherwise opens one that was interrupted, or else the latest."""
        every = list_runs()
        self.runs = [run for run in every if self.which.value or (self._store and concerns(run, self._store))]
        self._caption.show(history.run_count(len(self.runs), len(every)))
        same = [run for run in self.runs if self.opened and run.id == self.opened.id]
        self._show(next(iter([*same, *(run for run in self.runs if run.interrupted), *self.runs]), None))

    def _open(self, id: str) -> None:
        self.say()
        self._show(load_run(id))

    def _show(self, run: Run | None) -> None:
        is_same = bool(run and self.opened and run.id == self.opened.id)
        self.opened, changes = run, history.worth_listing(run) if run else []
        self.table.fill(self.runs, keep_page=True)
        self.details.show(history.run_details(run) if run else "")
        self.changes.fill(changes, keep_page=is_same)

    def _draw_runs(self, runs: Sequence[Run]) -> str:
        return history.run_table(runs, self.opened)

    def _draw_changes(self, changes: Sequence[Change]) -> str:
        return history.change_table(self.opened, changes) if self.opened else ""

    def _undo(self, id: str) -> None:
        if (run := self._loaded(id)).state != "undone":
            self._write("Undoing", run.undo)

    def _undo_one(self, ids: str) -> None:
        id, proposal = ids.split(" ", 1)
        if proposal in (run := self._loaded(id)).active:
            self._write("Undoing", lambda: run.undo(proposal))

    def _finish(self, id: str) -> None:
        self._write("Finishing", self._loaded(id).finish)

    def _purge(self, id: str) -> None:
        if (run := self._loaded(id)).holds_secrets:
            self.busy("Purging")
            copies = purge(run)
            self.refresh()
            self.say(*purged(copies))

    def _loaded(self, id: str) -> Run:
        run = load_run(id)
        run.store = self._store
        return run

    def _write(self, label: str, action: Callable[[], object]) -> None:
        self.busy(label)
        try:
            action()
        finally:
            self.refresh()
        self._on_write()
