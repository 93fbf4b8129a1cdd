"""What the Audit, Consolidate and Tune views share."""

from __future__ import annotations

from markupsafe import Markup

from dreamkit.consolidate.audit import Audit, audit
from dreamkit.plan import Plan
from dreamkit.runs.snapshots import take_routinely
from dreamkit.settings import Settings
from dreamkit.stores import opening
from dreamkit.views import pieces
from dreamkit.views.consolidate import early_findings
from dreamkit.views.wording import count, short_path
from dreamkit.widgets.base import Html
from dreamkit.widgets.sources import Source, SourceView


class AuditedView(SourceView):
    """A view of the chosen store's audit, made with the saved settings."""

    audit: Audit
    settings: Settings

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.source = source
        self._opened: object = None
        self.caption = Html(grow=True)
        self.again_button = self.button("Audit again", self.reload)

    def run_audit(self) -> None:
        self.settings = Settings.load()
        # A DataFrame is copied when opened, so opening it again would lose what has been applied to it.
        if isinstance(self.source.value, str) or self.source.value is not self._opened:
            self._store, self._opened = opening.open(self.source.value), self.source.value
        store = self._store
        self.audit = audit(store, settings=self.settings, early=self._show_early)
        self.interim.show()
        take_routinely(store, self.settings)
        memories = self.audit.memories
        facts = f"{count(len(memories), 'memory')} in {count(memories['scope'].nunique(), 'scope')}"
        when = f"read at {self.audit.now.astimezone():%H:%M}"
        limit = "" if store.can_rewrite else " · no new text can be written: open the store by its config for that"
        name = Markup("<b>{}</b>").format("The demo store" if self.source.is_demo else short_path(store.name))
        self.caption.show(pieces.bar(name, pieces.muted(f"{facts} · {when}{limit}")))

    def _show_early(self, plan: Plan) -> None:
        self.interim.show(early_findings(plan))
        self.busy("Comparing memories")
