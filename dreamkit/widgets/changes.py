"""What changed since a snapshot, and the review that restores it."""

from collections.abc import Callable

from dreamkit.runs import snapshots
from dreamkit.runs.comparison import Comparison, compare
from dreamkit.stores.base import Store
from dreamkit.stores.snapshots import Snapshots
from dreamkit.views import history, pieces
from dreamkit.views.wording import count
from dreamkit.widgets.base import Html, Panel, dropdown, row, set_visible
from dreamkit.widgets.review import Review
from dreamkit.widgets.surface import Surface
from dreamkit.widgets.table import Paged

_RESTORE, _EVERY = "What can be restored", "Every change"


class Changes(Panel):
    def __init__(self, on_write: Callable[[], object]) -> None:
        super().__init__()
        self._on_write = on_write
        self.comparison: Comparison | None = None
        self.menu = dropdown([], "The snapshot to compare with")
        self.menu.layout.max_width = "420px"
        self.watch(self.menu, self._picked)
        self._listing = False
        self.again_button = self.button("Compare again", self.refresh)
        self.take_button = self.button("Take a snapshot", self._take)
        self.summary = Html()
        self.tabs, self._tab = Surface(self, {"tab": self._switch}), _RESTORE
        self.review = Review(on_change=self._reviewed)
        self.table = Paged(self, history.difference_table, size=10)
        self._toolbar = row(
            Html("Since"), self.menu, Html(" ", grow=True), self.again_button, self.take_button, toolbar=True
        )

    def fill(self, store: Store) -> None:
        """Compares before it takes the routine snapshot, which is tomorrow's baseline and not today's."""
        self._store, self.comparison = store, None
        if Snapshots(store.address).listed():
            self.comparison = compare(store)
        snapshots.take_routinely(store, cause="history")
        self._draw()

    def refresh(self) -> None:
        self._compare_again()
        if self.comparison:
            self.review.resume()

    def _compare_again(self) -> None:
        self._compare(self.comparison.snapshot.id if self.comparison else None)

    def _compare(self, id: str | None) -> None:
        self.busy("Comparing")
        kept = [snapshot.id for snapshot in Snapshots(self._store.address).listed()]
        self.comparison = compare(self._store, id if id in kept else None) if kept else None
        self._draw()

    def _picked(self) -> None:
        if not self._listing:
            self._compare(self.menu.value)

    def _take(self) -> None:
        self.busy("Taking a snapshot")
        taken = snapshots.take(self._store)
        self.refresh()
        self.say(f"Took a snapshot of {count(taken.size, 'memory')}, secrets included. Only you can read it.", "good")

    def _reviewed(self, event: str) -> None:
        if event != "decision":
            self._compare_again()
            self._on_write()

    def _draw(self) -> None:
        listed = Snapshots(self._store.address).listed()
        self._listing = True
        self.menu.options = [(history.snapshot_label(snapshot), snapshot.id) for snapshot in listed]
        wanted = self.comparison and self.comparison.snapshot.id
        self.menu.index = next((n for n, found in enumerate(listed) if found.id == wanted), 0) if listed else None
        self._listing = False
        if self.comparison is None:
            title = "The first snapshot has just been taken" if listed else "There is no snapshot yet"
            self.summary.show(pieces.empty(title, "After the next dream, by any tool, its changes appear here."))
            self.arrange(self._toolbar, self.status, self.summary)
            return
        plan, differences = self.comparison.plan(), self.comparison.differences
        self.summary.show(history.summary(self.comparison))
        self.review.swap(plan)
        self.table.fill(differences)
        self._switch(self._tab)
        self.arrange(self._toolbar, self.status, self.summary, self.tabs, self.review, self.table)

    def _switch(self, tab: str) -> None:
        self._tab = tab
        self.tabs.show(pieces.tabs({title: title for title in (_RESTORE, _EVERY)}, tab))
        can_restore, has_changes = bool(len(self.review.plan) or self.review.runs), bool(self.table.items)
        is_restoring = can_restore and (tab == _RESTORE or not has_changes)
        set_visible(self.tabs, can_restore and has_changes)
        set_visible(self.review, is_restoring)
        set_visible(self.table, has_changes and not is_restoring)
