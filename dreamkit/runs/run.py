"""A run: one application of a plan, which can be finished or taken back."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from dreamkit.errors import DreamkitError
from dreamkit.runs import journal, leftovers
from dreamkit.runs.converge import converge
from dreamkit.runs.holding import holding
from dreamkit.stores.base import Store, store_key
from dreamkit.stores.writing import Writer


@dataclass(repr=False)
class Run(journal.Entry):
    store: Store | None = None
    """The open store, if at hand; otherwise it is reopened from the journal."""

    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.state}, {len(self.active)} in effect, {len(self.refused)} refused>"

    @property
    def counts(self) -> Counter[str]:
        """Proposals in effect, by kind."""
        return Counter(proposal.kind for proposal in self.applied)

    def undo(self, *proposal_ids: str) -> Self:
        """Take back the whole run, or only the named proposals. Edits that others made since are kept."""
        if unknown := set(proposal_ids) - {proposal.id for proposal in self.proposals}:
            raise DreamkitError(f"Run {self.id} has no proposal {min(unknown)}. See `dreamkit runs {self.id}`.")
        if self.state != "empty":
            with self._held() as writers:
                leaving = self.with_dependants(proposal_ids or self.active)
                self._check_undo(writers, set(self.active) - leaving)
                self.undone += [id for id in self.active if id in leaving]
                self.active = [id for id in self.active if id not in leaving]
                self.state, self.notes = "undoing", []
                self.holds_secrets = self.holds_secrets and bool(self.active)
                self.save()
                self.carry_out(writers)
        return self

    def finish(self) -> Self:
        """Complete an apply or undo that was interrupted."""
        self.resume()
        return self

    def resume(self) -> bool:
        """Whether there was anything to complete; the run may only have been under way in another process."""
        if not self.interrupted:
            return False
        with self._held() as writers:
            if unfinished := self.interrupted:
                self.carry_out(writers)
        return unfinished

    def carry_out(self, writers: Mapping[str, Writer]) -> None:
        converge(self, writers, before_closing=lambda: leftovers.clear(self, writers))

    def _check_undo(self, writers: Mapping[str, Writer], staying: set[str]) -> None:
        """An undo that was begun and cannot end would stand in the way of every later run."""
        for part in self.parts:
            if part.writing is None and (steps := {n for n in part.landed if not part.steps[n].is_due(staying)}):
                writers[store_key(part.address)].check_undo(part, steps)

    @contextmanager
    def _held(self) -> Iterator[dict[str, Writer]]:
        with holding(self.addresses, self.store) as writers:
            self.reload()
            yield writers


def list_runs(store_key: str | None = None) -> list[Run]:
    """Every run, newest first, or those of one store."""
    return [Run(**state) for state in journal.states(store_key)]


def load_run(id: str) -> Run:
    """The run with this id, or with the only id that begins or ends so."""
    matches = [known for known in journal.run_ids() if known.startswith(id) or known.endswith(id)]
    if len(matches) != 1:
        raise DreamkitError(f"{'Several runs match' if matches else 'There is no run'} {id}. See `dreamkit runs`.")
    return Run(**journal.read_state(matches[0]))
