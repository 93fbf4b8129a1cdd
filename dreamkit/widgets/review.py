"""The one review: approve proposals of any kind, apply them, and undo."""

from collections.abc import Callable
from typing import Literal

import ipywidgets as ipw

from dreamkit.errors import DreamkitError
from dreamkit.plan import Plan
from dreamkit.runs.apply import apply
from dreamkit.runs.ballot import Ballot, State
from dreamkit.runs.preview import preview
from dreamkit.runs.purge import purge
from dreamkit.runs.run import Run
from dreamkit.stores.base import store_key
from dreamkit.views import pieces
from dreamkit.views.diffs import file_diff
from dreamkit.views.review import tally
from dreamkit.views.runs import notes, outcome, purge_offer, purged
from dreamkit.views.wording import count
from dreamkit.widgets.base import Html, Panel, row, set_visible
from dreamkit.widgets.proposals import ProposalList
from dreamkit.widgets.surface import Surface, SweepingButton

Event = Literal["decision", "apply", "undo"]


class Review(Panel):
    """A plan with its diffs and buttons. Only Apply, Undo and Purge write to the store.

    Attributes
    ----------
    runs
        The runs applied here and not undone, oldest first.
    """

    def __init__(
        self, plan: Plan | None = None, *, on_change: Callable[[Event], object] | None = None, remember: bool = True
    ) -> None:
        super().__init__()
        self._on_change, self._remember = on_change, remember
        self.runs: list[Run] = []
        self._last: tuple[Run, str] | None = None
        self._done: Event | None = None
        self._store: str | None = None
        self._previewing = False
        self.tally, self.files = Html(grow=True), Html()
        self.apply_button = SweepingButton(self, self._apply)
        self.undo_button = self.button("Undo", self._undo)
        self.preview_button = self.button("Show file changes", self._toggle_preview)
        self.result = Surface(self, {"purge": self._purge, "continue": lambda _: self.resume()})
        self.reminder = Surface(self, {"purge": self._purge})
        self.list = ProposalList(self, self._decided)
        toolbar = row(self.tally, self.preview_button, self.apply_button, self.undo_button, toolbar=True)
        head = ipw.VBox([toolbar, self.status, self.result], _dom_classes=["dk-sticky"])
        self.parts = (head, self.reminder, self.files, self.list.filters, self.list)
        if plan is not None:
            self.swap(plan)

    @property
    def plan(self) -> Plan:
        return self.ballot.plan

    @property
    def approved(self) -> Plan:
        """What Apply would do now, with the sides chosen and the texts edited."""
        return self.ballot.approved()

    def swap(self, plan: Plan) -> None:
        """Review another plan. Decisions, filters and Undo carry over while the source is the same."""
        is_other_store = self._store != store_key(plan.source)
        is_other_plan = is_other_store or self.plan.proposals != plan.proposals
        if is_other_store:
            self._store, self.runs, self._done, self._last = store_key(plan.source), [], None, None
            self.list.page, self._previewing = 0, False
        self.ballot = Ballot(plan, remember=self._remember)
        self.list.refusals = {}
        self.list.fill(self.ballot)
        self._has_files = any(p.additions or any(memory.file for memory in p.memories) for p in plan)
        self._draw()
        self.arrange(*self.parts)
        self.apply_button.edition += is_other_plan

    def _apply(self) -> None:
        # After a run nothing is applied until the person acts again, since the second click of a double click
        # could otherwise apply the safe proposals of a plan that `on_change` has swapped in.
        if self._done == "apply" or not len(approved := self._still_approved()):
            return
        self.busy("Applying")
        run = apply(approved)
        self.runs += [run] if run.active else []
        outcomes: dict[str, State] = dict.fromkeys(run.refused, "refused")
        outcomes.update(dict.fromkeys(run.active, "applied"))
        self.list.refusals.update({id: why for id, why in run.refused.items() if id not in run.active})
        self._settle("apply", run, {**self.ballot.outcomes, **outcomes})

    def _still_approved(self) -> Plan:
        shown = self.approved
        self.ballot.refresh()
        if self.approved.proposals != shown.proposals:
            self.list.refresh()
            self._draw()
            self.apply_button.edition += 1
            raise DreamkitError("Decisions were changed in another notebook. Check the new count, then apply again.")
        return shown

    def _undo(self) -> None:
        if self._done == "undo" or not self.runs:
            return
        self.busy("Undoing")
        run = self.runs[-1].undo()
        self.runs.pop()
        self._settle("undo", run, {id: state for id, state in self.ballot.outcomes.items() if id not in run.undone})

    def _settle(self, event: Event, run: Run, outcomes: dict[str, State]) -> None:
        self._done, self._last, self._previewing = event, (run, outcome(run)), False
        self.ballot.settle(outcomes)
        self.list.refresh()
        self._changed(event)

    def _purge(self, run_id: str) -> None:
        run = next(run for run in self.runs if run.id == run_id)
        self.busy("Purging")
        copies = purge(run)
        self._last = run, outcome(run)
        self._draw()
        self.say(*purged(copies))

    def _results(self, more_to_apply: bool) -> list[str]:
        """The latest outcome, and every run here whose journal still holds a secret."""
        latest, shown = self._last or (None, "")
        parts = [shown]
        for run in self.runs:
            if run.holds_secrets:
                parts += ["" if run is latest else notes(run), purge_offer(run)]
        if self._done == "apply" and more_to_apply:
            parts.append(pieces.bar(pieces.action("Continue", "continue"), pieces.muted("More is approved.")))
        elif self._done == "undo" and self.runs:
            parts.append(
                pieces.bar(pieces.action("Continue", "continue"), pieces.muted("An earlier run can be undone."))
            )
        return parts

    def resume(self) -> None:
        """Put the latest outcome away and allow Apply and Undo again."""
        self._done = self._last = None
        self._draw()

    def _decided(self) -> None:
        self._done = self._last = None
        self._changed("decision")

    def _changed(self, event: Event) -> None:
        self._draw()
        if self._on_change:
            self._on_change(event)

    def _toggle_preview(self) -> None:
        self._previewing = not self._previewing
        self._draw()

    def _draw(self) -> None:
        approved = self.approved
        self.tally.show(tally(self.ballot, approved))
        label = f"Apply {count(len(approved), 'change')}" if len(approved) else "Apply"
        self.apply_button.offer(label, disabled=self._done == "apply" or not len(approved))
        self.undo_button.disabled = self._done == "undo" or not self.runs
        self.preview_button.description = f"{'Hide' if self._previewing else 'Show'} file changes"
        set_visible(self.preview_button, self._has_files)
        # Once the person carries on, what remains of a result scrolls away instead of covering the list.
        for surface, is_due in ((self.result, self._last is not None), (self.reminder, self._last is None)):
            surface.show(*(self._results(bool(len(approved))) if is_due else ()))
            set_visible(surface, bool(surface.html))
        self.files.show(*(_file_changes(approved) if self._previewing and self._has_files else ()))


def _file_changes(plan: Plan) -> list[str]:
    diffs: list[str] = [file_diff(before, after, path) for path, (before, after) in preview(plan).items()]
    return diffs or [pieces.empty("No file would change", "Approve a proposal to see its effect here.")]


def review(plan: Plan, *, on_change: Callable[[Event], object] | None = None) -> Review:
    """A widget in which to approve, apply and undo the plan's proposals.

    Decisions are kept for the plan's store, and `approved` on the result is the plan that Apply would run.

    Parameters
    ----------
    on_change
        Called with `"decision"`, `"apply"` or `"undo"` after each.
    """
    return Review(plan, on_change=on_change)
