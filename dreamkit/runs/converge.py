"""Bringing the stores to what a run's journal asks for. Apply, undo and crash recovery are all this one routine."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.progress import progress
from dreamkit.runs.journal import Entry
from dreamkit.stores.base import store_key
from dreamkit.stores.rowwise import RowWriter, chunks
from dreamkit.stores.writing import Part, Writer

# Each batch rewrites the run's state, so their number is bounded.
_MOST_BATCHES = 50


def converge(run: Entry, writers: Mapping[str, Writer], before_closing: Callable[[], None]) -> None:
    """Afterwards exactly the proposals in `run.active` are in effect, apart from what others have edited."""
    unfinished = run.state
    try:
        _Convergence(run, writers).carry_out()
        before_closing()
        run.state = "applied" if run.active else "undone"
        run.notes = list(dict.fromkeys(run.notes))
        run.save()
    except Exception as error:  # each store raises its own kinds
        run.state = unfinished
        cause = secrets.mask(str(error) or type(error).__name__).rstrip(".")
        remedy = f"Nothing is lost: run `dreamkit finish {run.id}` or `dreamkit undo {run.id}`."
        raise DreamkitError(f"Run {run.id} stopped: {cause}. {remedy}") from error


@dataclass
class _Place:
    part: Part
    writer: Writer
    kept: dict[int, str] = field(default_factory=dict)
    """Steps that cannot or must not be taken back, each with a note."""

    def pending(self, active: Collection[str]) -> tuple[set[int], set[int]]:
        """The steps still to make, and those still to take back."""
        due = {index for index, step in enumerate(self.part.steps) if step.is_due(active)}
        return due - self.part.landed, self.part.landed - due - self.kept.keys()

    def proposals(self, steps: Iterable[int]) -> set[str]:
        return {proposal for index in steps for proposal in self.part.steps[index].proposals}

    def steps(self, proposals: Iterable[str]) -> set[int]:
        return {index for proposal in proposals for index in self._by_proposal.get(proposal, ())}

    def batches(self, steps: set[int]) -> Iterable[set[int]]:
        size = max(self.writer.batch, len(steps) // _MOST_BATCHES) if isinstance(self.writer, RowWriter) else None
        return map(set, chunks(sorted(steps), size))

    def refusal(self, index: int) -> str:
        what = self.part.address["location"] if self.writer.atomic else f"memory {self.part.steps[index].key}"
        return self._declined(index) or f"{what} changed while the run was under way"

    def note(self, index: int, why: str = "") -> str:
        key = self.part.steps[index].key
        what = f"Memory {key}" if key else "Text that this run added"
        why = why or self._declined(index) or "it was edited or removed since"
        return f"{what} in {self.part.address['location']} is left as it is: {why}."

    def _declined(self, index: int) -> str | None:
        return self.writer.declined.get(self.part.steps[index].key) if isinstance(self.writer, RowWriter) else None

    @cached_property
    def _by_proposal(self) -> dict[str, list[int]]:
        steps = defaultdict(list)
        for index, step in enumerate(self.part.steps):
            for proposal in step.proposals:
                steps[proposal].append(index)
        return steps


class _Convergence:
    def __init__(self, run: Entry, writers: Mapping[str, Writer]) -> None:
        self.run, self.active = run, set(run.active)
        self.places = [_Place(part, writers[store_key(part.address)]) for part in run.parts]

    def carry_out(self) -> None:
        for place in self.places:
            if place.part.writing is not None:
                place.part.landed, place.part.writing = place.writer.settle(place.part), None
        in_one_write = len(self.places) == 1 and self.places[0].writer.atomic
        with progress("Applying" if self.run.state == "applying" else "Undoing", self._remaining()) as advance:
            while self._remaining():
                self._check({p for place in self.places for p in place.proposals(place.pending(self.active)[0])})
                # Words are added first and read back; only then is anything taken away.
                if in_one_write or self._write(advance, losses=False):
                    self._write(advance, losses=True)
        self.run.notes += [place.kept[index] for place in self.places for index in sorted(place.kept)]

    def _remaining(self) -> int:
        return sum(len(steps) for place in self.places for steps in place.pending(self.active))

    def _write(self, advance: Callable[[int], object], *, losses: bool) -> bool:
        """False if a proposal had to be refused on the way, which changes what is pending."""
        for place in self.places:
            forward, backward = place.pending(self.active)
            if not losses:
                forward = {index for index in forward if not place.part.steps[index].removes}
                backward = {index for index in backward if place.part.steps[index].removes}
            for batch in place.batches(forward | backward):
                # A slow store gives the agent time to change a survivor, so each batch looks at its own again.
                if losses and not self._check(place.proposals(forward & batch), only_landed=True):
                    return False
                if not self._write_batch(place, forward & batch, backward & batch):
                    return False
                advance(len(batch))
        return True

    def _write_batch(self, place: _Place, forward: set[int], backward: set[int]) -> bool:
        part = place.part
        part.writing = part.landed ^ (forward | backward)
        self.run.save()
        left = place.writer.write(part, forward, backward)
        part.landed, part.writing = part.writing ^ left, None
        self._keep(place, left & backward)
        return not self._refuse(place, left & forward, self.active)

    def _check(self, proposals: set[str], *, only_landed: bool = False) -> bool:
        """Refuses those of the proposals whose memories have changed; what they wrote is then taken back."""
        refused = False
        for place in self.places:
            steps = place.steps(proposals & self.active)
            if steps := steps & place.part.landed if only_landed else steps:
                refused |= self._refuse(place, place.writer.disturbed(place.part, steps), proposals & self.active)
        return not refused

    def _refuse(self, place: _Place, steps: set[int], among: set[str]) -> bool:
        reasons = {p: place.refusal(index) for index in sorted(steps) for p in place.proposals([index]) & among}
        if reasons:
            dependants = dict.fromkeys(self.run.with_dependants(reasons), "it depends on a proposal that was refused")
            self.run.refused |= dependants | reasons
            self.active -= dependants.keys()
            self.run.active = [proposal for proposal in self.run.active if proposal in self.active]
        return bool(reasons)

    def _keep(self, place: _Place, steps: set[int]) -> None:
        """Where a removed memory cannot come back, the survivor or the archive must go on holding its words."""
        place.kept |= {index: place.note(index) for index in steps}
        lost = place.proposals(n for n in steps if place.part.steps[n].removes and place.part.steps[n].key)
        for other in self.places:
            for index in other.steps(lost) & other.part.landed:
                step = other.part.steps[index]
                if not step.removes and step.changes:
                    other.kept.setdefault(index, other.note(index, "it holds the words of one that cannot come back"))
