"""Writing to a store whose memories are records with ids."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import Any, NamedTuple

from dreamkit.errors import DreamkitError
from dreamkit.plan import Address
from dreamkit.stores.memories import Row
from dreamkit.stores.writing import Edit, Part, Restoration, Step, Write, Writer

Record = dict[str, Any]
"""Everything needed to put a memory back exactly, as JSON."""


class Move(NamedTuple):
    id: str
    old: Record | None
    new: Record | None
    forward: bool
    """False when a step is taken back."""


class RowWriter(Writer):
    """Every write first checks that the record is as expected, so repeating one is harmless."""

    batch = 2000
    """Steps for one journal entry."""
    stride: int | None = None
    """Records that are checked and then written together, if not the whole batch."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.fetched: dict[str, Record] = {}
        self.declined: dict[str, str] = {}
        """Why the store would not let `move` change a memory, by id."""

    @abstractmethod
    def get(self, ids: Collection[str]) -> dict[str, Record]:
        """Those of the records that exist, read afresh."""

    @abstractmethod
    def move(self, moves: Sequence[Move]) -> None:
        """Write each new record, or delete by id where there is none. After a crash it is repeated."""

    def follow(self, part: Part, moves: Sequence[Move]) -> None:
        """Bring in step whatever the store keeps beside the records. After a crash it is repeated."""

    def transaction(self) -> AbstractContextManager[object]:
        """Spans the check of some records and their write."""
        return nullcontext()

    @abstractmethod
    def row(self, id: str, record: Record) -> Row: ...

    @abstractmethod
    def revised(self, edit: Edit) -> Record:
        """The fetched record after an edit that keeps it."""

    def removed(self, record: Record) -> Record | None:
        """What is left of a removed memory: nothing, unless a delete could not be taken back exactly."""
        return None

    def restored(self, restoration: Restoration) -> Record:
        return restoration.record

    def same(self, first: Record | None, second: Record | None) -> bool:
        return first == second

    def is_intact(self, now: Record | None, expected: Record | None) -> bool:
        """Whether a proposal may still rely on the memory."""
        return self.same(now, expected)

    def current(self, ids: Collection[str]) -> dict[str, Row]:
        self.fetched = self.get(ids)
        return {id: self.row(id, record) for id, record in self.fetched.items()}

    def stage(self, changes: Sequence[Write]) -> Part:
        return Part(self.address, [self._step(change) for change in changes])

    def settle(self, part: Part) -> set[int]:
        unsure = part.landed ^ (part.writing or set())
        moves = {index: _move(part.steps[index], index not in part.landed) for index in sorted(unsure)}
        with self.transaction():
            now = self._records(part, unsure)
            # A record that is neither version was edited after the write or instead of it, and counts as not written.
            done = {index: move for index, move in moves.items() if self.same(now.get(move.id), move.new)}
            # The others were written, but perhaps not in every file that holds a piece of them.
            if again := [move for move in done.values() if move.old != move.new]:
                self.move(again)
        if again:
            self.follow(part, again)
        return part.landed ^ set(done)

    def disturbed(self, part: Part, steps: set[int]) -> set[int]:
        now = self._records(part, steps)
        expected = {n: part.steps[n].after if n in part.landed else part.steps[n].before for n in steps}
        return {index for index in steps if not self.is_intact(now.get(part.steps[index].key), expected[index])}

    def write(self, part: Part, forward: set[int], backward: set[int]) -> set[int]:
        moves = {index: _move(part.steps[index], index in forward) for index in sorted(forward | backward)}
        changes = {index: move for index, move in moves.items() if move.old != move.new}
        left = {id for some in chunks(changes.values(), self.stride) for id in self._write(part, some)}
        return {index for index, move in changes.items() if move.id in left}

    def _step(self, change: Write) -> Step:
        if isinstance(change, Restoration):
            return Step([change.proposal], change.id, self.fetched.get(change.id), self.restored(change))
        assert isinstance(change, Edit)
        before = self.fetched[change.id]
        after = self.removed(before) if change.remove else self.revised(change)
        return Step([change.proposal], change.id, before, after, removes=change.remove)

    def _write(self, part: Part, moves: list[Move]) -> set[str]:
        """Returns the ids of the memories left alone."""
        with self.transaction():
            now = self.get([move.id for move in moves])
            if due := [move for move in moves if self.same(now.get(move.id), move.old)]:
                self.move(due)
        edited = {move.id for move in moves if not self.same(now.get(move.id), move.new)} - {move.id for move in due}
        if made := [move for move in due if move.id not in self.declined]:
            self._read_back(made)
            self.follow(part, made)
        return edited | {move.id for move in due if move.id in self.declined}

    def _read_back(self, moves: list[Move]) -> None:
        now = self.get([move.id for move in moves])
        for id, old, new, _ in moves:
            if self.same(now.get(id), old) and not self.same(old, new):
                raise DreamkitError(f"the store accepted the change to memory {id} but did not keep it")

    def _records(self, part: Part, steps: set[int]) -> dict[str, Record]:
        return self.get({part.steps[index].key for index in steps}) if steps else {}


def chunks[T](items: Iterable[T], size: int | None) -> Iterator[list[T]]:
    """Lists of up to `size` items; with None, one list of them all."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def _move(step: Step, forward: bool) -> Move:
    return Move(step.key, step.before, step.after, True) if forward else Move(step.key, step.after, step.before, False)
