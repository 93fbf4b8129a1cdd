"""The History notebook."""

import pandas as pd
from markupsafe import Markup

from dreamkit.clock import moment
from dreamkit.runs.comparison import Comparison
from dreamkit.runs.past import run_frame
from dreamkit.runs.snapshots import NoSnapshotsError, watched
from dreamkit.runs.unattended.counting import store_facts
from dreamkit.runs.unattended.gates import Facts, verdicts
from dreamkit.stores import opening
from dreamkit.views import history, pieces
from dreamkit.widgets.base import Html, row, set_visible
from dreamkit.widgets.changes import Changes
from dreamkit.widgets.runs import RunList
from dreamkit.widgets.sources import Source, SourceView


class HistoryView(SourceView):
    """What changed in the chosen store, what dreamkit did to it, and when it next will."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.source = source
        self.run_list = RunList(on_write=self._undone)
        self.changes = Changes(on_write=self.run_list.refresh)
        self.gates, self._unwatched = Html(), Html()
        titles = ("What did last night’s dream do?", "Runs", "Unattended")
        first, second, third = (Html(Markup("<h2>{}</h2>").format(title)) for title in titles)
        header = row(self.caption, self.again_button)
        self.arrange(header, first, self._unwatched, self.changes, second, self.run_list, third, self.gates)

    @property
    def comparison(self) -> Comparison | None:
        """The changes since the chosen snapshot, once there is one."""
        return None if self._unwatched.value else self.changes.comparison

    @property
    def runs(self) -> pd.DataFrame:
        """The listed runs, newest first."""
        return run_frame(self.run_list.runs)

    def load(self) -> None:
        try:
            store = watched(self.source.value)
            self._unwatched.show()
            self.changes.fill(store)
        except NoSnapshotsError as error:
            store = opening.open(self.source.value)
            self._unwatched.show(pieces.notice(str(error)))
        set_visible(self.changes, not self._unwatched.value)
        self.run_list.fill(store)
        self.describe(self.source.named(store.name, "store"))
        now, given, address = moment(), self.source.value, store.address
        target = given if isinstance(given, str) else address.get("pi") or address.get("config") or address["location"]
        # A file that is gone has no memories to count, yet its history is wanted most of all.
        facts = Facts(0) if self.comparison and not self.comparison.loaded else store_facts(store, now)
        self.gates.show(*map(history.gates, verdicts(target, now, facts)))

    def _undone(self) -> None:
        if not self._unwatched.value:
            self.changes.refresh()
