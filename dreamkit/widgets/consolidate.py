"""The Consolidate notebook."""

from dreamkit.consolidate.refine import refine
from dreamkit.language.llm import Llm
from dreamkit.plan import Plan
from dreamkit.views.report import report
from dreamkit.widgets.audited import AuditedView
from dreamkit.widgets.base import set_visible
from dreamkit.widgets.export import Export
from dreamkit.widgets.review import Review
from dreamkit.widgets.sources import Source


class ConsolidateView(AuditedView):
    """The chosen store's proposals, to review, apply and undo."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.review = Review()
        self.llm_button = self.button("Ask the LLM for drafts and second opinions", self._refine)
        self.export = Export(lambda text: report(self.audit.store, settings=self.settings, text=text))
        self.arrange(*self.header(self.llm_button), self.review, self.export)

    @property
    def approved(self) -> Plan:
        """What Apply would do now."""
        return self.review.approved

    def load(self) -> None:
        self.export.say()
        self.run_audit()
        self.review.swap(self.audit.plan(self.settings))
        self.review.resume()
        set_visible(self.llm_button, bool(self.settings.llm.base_url))

    def _refine(self) -> None:
        if llm := Llm.from_settings(self.settings.llm):
            states = self.review.ballot.states
            waiting = self.review.plan.where(lambda proposal: states[proposal.id] not in ("applied", "refused"))
            self.review.swap(refine(waiting, llm, self.audit, self.settings))
            self.say(
                llm.problem or "The LLM has answered. Nothing that it wrote is safe.", "warn" if llm.problem else "good"
            )
