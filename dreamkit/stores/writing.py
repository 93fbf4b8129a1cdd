"""The primitive writes that every store offers to apply and undo."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from dreamkit.plan import Addition, Address

if TYPE_CHECKING:
    from dreamkit.language.erasing import Eraser
    from dreamkit.stores.memories import Row


@dataclass(frozen=True, slots=True)
class Edit:
    """What a proposal does to one memory. With nothing set, it only insists that the memory stays as it is."""

    proposal: str
    id: str
    remove: bool = False
    text: str | None = None
    pin: bool | None = None
    absorb: tuple[str, ...] = ()
    """Memories whose metadata, latest date and expiry this one takes over."""
    redact: bool = False
    """Secrets go from its other fields too, and the old vector may stay if no embedder is known."""


@dataclass(frozen=True, slots=True)
class Insertion:
    """Text that a proposal adds to a file: new words, or entries moved from elsewhere."""

    proposal: str
    addition: Addition
    text: str = ""
    moved: tuple[Any, ...] = ()


@dataclass(frozen=True, slots=True)
class Restoration:
    """A memory that a proposal puts back from a snapshot, over its present version if it has one."""

    proposal: str
    id: str
    record: dict[str, Any]
    """As the store's `records` gave it. For Markdown, the file's `text` and the entry's `line`, or None for all."""
    order: tuple[str, ...] = ()
    """The snapshot's ids, for a store that keeps an order."""


Write = Edit | Insertion | Restoration


@dataclass(slots=True)
class Step:
    """One journalled write: a whole record in a database, or a run of pieces in a file."""

    proposals: list[str]
    key: str
    """The memory's id; empty for an addition or a heading."""
    before: Any
    after: Any
    removes: bool = False
    at: int = 0
    was: str | None = None
    """The memory's masked text before, for display."""
    now: str | None = None
    secrets: list[str] = field(default_factory=list)
    """The secrets that the step takes out of the store, for clearing their other copies."""

    @property
    def changes(self) -> bool:
        """False for a step that only insists that a memory stays as it is."""
        return bool(self.before != self.after)

    def is_due(self, applied: Collection[str]) -> bool:
        """A shared heading comes with the first entry under it and goes with the last."""
        return (all if self.removes else any)(proposal in applied for proposal in self.proposals)


@dataclass(slots=True)
class Part:
    """A run's steps in one store or file."""

    address: Address
    steps: list[Step]
    context: dict[str, Any] = field(default_factory=dict)
    """What the writer needs besides the steps, such as the file's text before the run."""
    landed: set[int] = field(default_factory=set)
    """The steps known to be in effect."""
    writing: set[int] | None = None
    """What `landed` becomes if the write in progress succeeds."""


class Writer(ABC):
    """A store held open for a run. Sets of integers are positions in `part.steps`."""

    atomic = False
    """Whether one call of `write` happens wholly or not at all."""
    can_rewrite = True
    """As on the store, which may have been reopened without the embedder that the plan was made with."""

    @abstractmethod
    def current(self, ids: Collection[str]) -> dict[str, Row]:
        """Those of the memories that exist now."""

    def objection(self, change: Write) -> str | None:
        """Why this change cannot be made here, if it cannot."""
        return None

    @abstractmethod
    def stage(self, changes: Sequence[Write]) -> Part:
        """The steps that would make these changes to memories fetched by `current`. Writes nothing."""

    @abstractmethod
    def settle(self, part: Part) -> set[int]:
        """After an interrupted write, the steps that are really in effect."""

    @abstractmethod
    def disturbed(self, part: Part, steps: set[int]) -> set[int]:
        """Those of the steps whose memories are not as the run expects them."""

    def check_undo(self, part: Part, steps: set[int]) -> None:
        """Raises if these steps could not be taken back, before the journal commits to it. Writes nothing."""
        return

    @abstractmethod
    def write(self, part: Part, forward: set[int], backward: set[int]) -> set[int]:
        """Make some steps and take others back. Returns those left alone because someone has edited there."""

    def erase(self, eraser: Eraser, ids: Collection[str]) -> list[str]:
        """Clear redacted secrets from the store's history and free space; returns the places where copies remain."""
        return []
