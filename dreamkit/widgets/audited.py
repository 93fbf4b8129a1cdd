"""What the Audit, Consolidate and Tune views share."""

import ipywidgets as ipw

from dreamkit import demo
from dreamkit.consolidate.audit import Audit, audit
from dreamkit.plan import Plan
from dreamkit.runs.snapshots import take_routinely
from dreamkit.settings import Settings
from dreamkit.stores import opening
from dreamkit.views.consolidate import early_findings
from dreamkit.views.wording import count
from dreamkit.widgets.base import row
from dreamkit.widgets.boot_files import BootFiles
from dreamkit.widgets.sources import Source, SourceView


class AuditedView(SourceView):
    """A view of the chosen store's audit, made with the saved settings."""

    audit: Audit
    settings: Settings

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.source = source
        self._opened: object = None
        self.boot_files = BootFiles(self.reload)
        self.remedies = (self.boot_files,)
        self.again_button.description = "Audit again"

    def header(self, *buttons: ipw.Button) -> tuple[ipw.Widget, ...]:
        return row(self.caption, *buttons, self.boot_files.toggle_button, self.again_button), self.boot_files

    def run_audit(self) -> None:
        saved = Settings.load()
        self.boot_files.fill(saved.consolidate.boot_files)
        self.settings = demo.with_boot_files(saved) if self.source.is_demo else saved
        # A DataFrame is copied when opened, so opening it again would lose what has been applied to it.
        if isinstance(self.source.value, str) or self.source.value is not self._opened:
            self._store, self._opened = opening.open(self.source.value), self.source.value
        store = self._store
        self.audit = audit(store, settings=self.settings, early=self._show_early)
        self.interim.show()
        take_routinely(store, self.settings)
        memories = self.audit.memories
        facts = f"{count(len(memories), 'memory')} in {count(memories['scope'].nunique(), 'scope')}"
        limit = "" if store.can_rewrite else "no new text can be written: open the store by its config for that"
        self.describe(self.source.named(store.name, "store"), facts, limit)

    def _show_early(self, plan: Plan) -> None:
        self.interim.show(early_findings(plan))
        self.busy("Comparing memories")
