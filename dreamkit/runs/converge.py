"""Bringing the stores to what a run's journal asks for. Apply, undo and crash recovery are all this one routine."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.progress import progress
from dreamkit.runs.journal import Entry
from dreamkit.stores.base import store_key
from dreamkit.stores.writing import Part, Step, Writer

_BATCH = 2000


def converge(run: Entry, writers: Mapping[str, Writer], before_closing: Callable[[], None]) -> None:
    """Afterwards exactly the proposals in `run.active` are in effect, apart from what others have edited."""
    try:
        _Convergence(run, writers).carry_out()
        before_closing()
        run.state = "applied" if run.active else "undone"
        run.save()
    except Exception as error:  # each store raises its own kinds
        cause = secrets.mask(str(error) or type(error).__name__).rstrip(".")
        remedy = f"Nothing is lost: run `dreamkit finish {run.id}` or `dreamkit undo {run.id}`."
        raise DreamkitError(f"Run {run.id} stopped: {cause}. {remedy}") from error


class _Convergence:
    def __init__(self, run: Entry, writers: Mapping[str, Writer]) -> None:
        self.run = run
        self.places = [(part, writers[store_key(part.address)]) for part in run.parts]
        self.kept: dict[int, set[int]] = {id(part): set() for part in run.parts}

    def carry_out(self) -> None:
        for part, writer in self.places:
            if part.writing is not None:
                part.landed, part.writing = writer.settle(part), None
        in_one_write = len(self.places) == 1 and self.places[0][1].atomic
        total = sum(len(due) for part, _ in self.places for due in self._pending(part))
        with progress("Applying" if self.run.state == "applying" else "Undoing", total) as advance:
            while any(due for part, _ in self.places for due in self._pending(part)):
                self._drop_disturbed()
                # Words are added first and read back; only then is anything taken away.
                if in_one_write or (self._write(advance, losses=False) and not self._drop_disturbed()):
                    self._write(advance, losses=True)
        self.run.notes += [
            _kept_note(part, part.steps[n]) for part, _ in self.places for n in sorted(self.kept[id(part)])
        ]
        self.run.notes = list(dict.fromkeys(self.run.notes))

    def _pending(self, part: Part) -> tuple[set[int], set[int]]:
        active = set(self.run.active)
        due = {index for index, step in enumerate(part.steps) if step.is_due(active)}
        return due - part.landed, part.landed - due - self.kept[id(part)]

    def _drop_disturbed(self) -> bool:
        """An unfinished proposal is refused, and what it wrote taken back, if any of its memories has changed."""
        unfinished = {p for part, _ in self.places for n in self._pending(part)[0] for p in part.steps[n].proposals}
        dropped = False
        for part, writer in self.places:
            own = {index for index, step in enumerate(part.steps) if unfinished.intersection(step.proposals)}
            disturbed = writer.disturbed(part, own) if own else set()
            self._refuse(part, disturbed, among=unfinished)
            dropped = dropped or bool(disturbed)
        return dropped

    def _refuse(self, part: Part, steps: set[int], among: set[str]) -> None:
        for step in (part.steps[index] for index in steps):
            what = f"memory {step.key}" if step.key and not part.context else part.address["location"]
            for proposal in among.intersection(step.proposals):
                self.run.refused.setdefault(proposal, f"{what} changed while the run was under way")
        self.run.active = [proposal for proposal in self.run.active if proposal not in self.run.refused]

    def _write(self, advance: Callable[[int], object], *, losses: bool) -> bool:
        """False if a proposal had to be refused on the way, which changes what is pending."""
        for part, writer in self.places:
            forward, backward = self._pending(part)
            if not losses:
                forward = {index for index in forward if not part.steps[index].removes}
                backward = {index for index in backward if part.steps[index].removes}
            for batch in _batches(forward | backward, whole=writer.atomic):
                part.writing = part.landed ^ batch
                self.run.save()
                left = writer.write(part, forward & batch, backward & batch)
                part.landed, part.writing = part.landed ^ (batch - left), None
                self.kept[id(part)] |= left & backward
                advance(len(batch))
                if left & forward:
                    self._refuse(part, left & forward, among=set(self.run.active))
                    return False
        return True


def _batches(steps: set[int], *, whole: bool) -> Iterator[set[int]]:
    ordered = iter(sorted(steps))
    while batch := set(islice(ordered, None if whole else _BATCH)):
        yield batch


def _kept_note(part: Part, step: Step) -> str:
    what = f"Memory {step.key}" if step.key else "Text that this run added"
    return f"{what} in {part.address['location']} was edited or removed since, and is left as it is."
