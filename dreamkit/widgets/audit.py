"""The Audit notebook."""

import pandas as pd

from dreamkit.runs.ballot import Ballot
from dreamkit.views.consolidate import health
from dreamkit.views.report import report
from dreamkit.widgets.audited import AuditedView
from dreamkit.widgets.base import Html, set_visible
from dreamkit.widgets.export import Export
from dreamkit.widgets.memories import MemoryTable
from dreamkit.widgets.sources import Source


class AuditView(AuditedView):
    """The chosen store's health, and its memories."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.health = Html()
        self.table = MemoryTable(on_write=self.guard(self.load))
        self.export = Export(lambda text: report(self.audit, settings=self.settings, text=text))
        self.arrange(*self.header(), self.health, self.table, self.export)

    @property
    def memories(self) -> pd.DataFrame:
        """Every memory, with secrets masked."""
        return self.audit.memories

    def load(self) -> None:
        self.export.say()
        self.run_audit()
        ballot = Ballot(self.audit.plan(self.settings))
        plan = ballot.plan.where(lambda proposal: ballot.states[proposal.id] != "rejected")
        self.health.show(health(self.audit, plan))
        self.table.fill(self.audit.store, self.memories, plan)
        set_visible(self.table, len(self.memories) > 0 or self.table.review is not None)
