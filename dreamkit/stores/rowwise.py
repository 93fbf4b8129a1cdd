"""Writing to a store whose memories are records with ids."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from dreamkit.plan import Address
from dreamkit.stores.memories import Row
from dreamkit.stores.writing import Edit, Insertion, Part, Step, Writer

Record = dict[str, Any]
"""Everything needed to put a memory back exactly, as JSON."""


class Move(NamedTuple):
    id: str
    old: Record | None
    new: Record | None


class RowWriter(Writer):
    """Every write first checks that the record is as expected, so repeating one is harmless."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.fetched: dict[str, Record] = {}

    @abstractmethod
    def get(self, ids: Collection[str]) -> dict[str, Record]:
        """Those of the records that exist, read afresh."""

    @abstractmethod
    def move(self, moves: Sequence[Move]) -> None:
        """Write each new record, or delete by id where there is none."""

    @abstractmethod
    def row(self, id: str, record: Record) -> Row: ...

    @abstractmethod
    def revised(self, edit: Edit) -> Record:
        """The fetched record after an edit that keeps it."""

    def removed(self, record: Record) -> Record | None:
        """What is left of a removed memory: nothing, unless a delete could not be taken back exactly."""
        return None

    def same(self, first: Record | None, second: Record | None) -> bool:
        return first == second

    def current(self, ids: Collection[str]) -> dict[str, Row]:
        self.fetched = self.get(ids)
        return {id: self.row(id, record) for id, record in self.fetched.items()}

    def stage(self, changes: Sequence[Edit | Insertion]) -> Part:
        steps = []
        for edit in changes:
            assert isinstance(edit, Edit)
            before = self.fetched[edit.id]
            after = self.removed(before) if edit.remove else self.revised(edit)
            steps.append(Step([edit.proposal], edit.id, before, after, removes=edit.remove))
        return Part(self.address, steps)

    def settle(self, part: Part) -> set[int]:
        unsure = part.landed ^ (part.writing or set())
        now = self._records(part, unsure)
        # A record that is neither version was edited after the write or instead of it; either way it is not ours.
        ours = {index for index in unsure if self.same(now.get(part.steps[index].key), part.steps[index].after)}
        return (part.landed - unsure) | ours

    def disturbed(self, part: Part, steps: set[int]) -> set[int]:
        now = self._records(part, steps)
        changed = {part.steps[i].key: part.steps[i].after for i in part.landed if _changes(part.steps[i])}
        expected = {index: changed.get(part.steps[index].key, part.steps[index].before) for index in steps}
        return {index for index in steps if not self.same(now.get(part.steps[index].key), expected[index])}

    def write(self, part: Part, forward: set[int], backward: set[int]) -> set[int]:
        steps = {index: part.steps[index] for index in sorted(forward | backward) if _changes(part.steps[index])}
        now = self._records(part, set(steps))
        moves, left = [], set()
        for index, step in steps.items():
            old, new = (step.before, step.after) if index in forward else (step.after, step.before)
            if self.same(now.get(step.key), old):
                moves.append(Move(step.key, old, new))
            elif not self.same(now.get(step.key), new):
                left.add(index)
        if moves:
            self.move(moves)
        return left

    def _records(self, part: Part, steps: set[int]) -> dict[str, Record]:
        return self.get({part.steps[index].key for index in steps}) if steps else {}


def _changes(step: Step) -> bool:
    return bool(step.before != step.after)
