"""Writing to a store that is one text file."""

from __future__ import annotations

import contextlib
from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rapidfuzz.distance import Indel

from dreamkit.errors import DreamkitError
from dreamkit.files import check_writable, drop_scratch, read_text, write_text
from dreamkit.plan import Address
from dreamkit.presence import exists
from dreamkit.stores.pieces import Pieces, reversals
from dreamkit.stores.writing import Part, Step, Write, Writer

if TYPE_CHECKING:
    from dreamkit.language.erasing import Eraser


class FileWriter(Writer):
    """The journal holds the file as it was, so any mix of applied and undone steps has one exact text."""

    atomic = True

    def __init__(self, address: Address) -> None:
        self.address = address
        self.path = Path(address["location"])
        self.base = self.read()

    @abstractmethod
    def split(self, text: str, part: Part) -> Pieces:
        """Cuts text the way that the part's steps count."""

    @abstractmethod
    def steps(self, changes: Sequence[Write]) -> list[Step]: ...

    def read(self) -> str | None:
        return read_text(self.path) if exists(self.path) else None

    def stage(self, changes: Sequence[Write]) -> Part:
        new_folders = [str(folder) for folder in self.path.parents if not exists(folder)]
        return Part(self.address, self.steps(changes), {"base": self.base, "new_folders": new_folders})

    def rendered(self, part: Part, steps: Collection[int]) -> str | None:
        """The file with exactly these steps in effect; None if it then does not exist."""
        base: str | None = part.context["base"]
        made = [part.steps[index] for index in sorted(steps) if part.steps[index].changes]
        return self.split(base or "", part).spliced(made).text() if made else base

    def settle(self, part: Part) -> set[int]:
        drop_scratch(self.path)
        if (now := self.read()) is None:
            _drop_new_folders(part)
        texts = [(self.rendered(part, steps), steps) for steps in (part.landed, part.writing or set())]
        lines = (now or "").splitlines()
        # Where someone has edited since, the nearer of the two versions is taken.
        return min(texts, key=lambda text: (text[0] != now, Indel.distance((text[0] or "").splitlines(), lines)))[1]

    def disturbed(self, part: Part, steps: set[int]) -> set[int]:
        return set() if self.read() == self.rendered(part, part.landed) else steps

    def check_undo(self, part: Part, steps: set[int]) -> None:
        check_writable(self.path)
        if (now := self.read()) != self.rendered(part, part.landed):
            self._around_edits(part, steps, now)

    def write(self, part: Part, forward: set[int], backward: set[int]) -> set[int]:
        now = self.read()
        left: set[int] = set()
        if now == self.rendered(part, part.landed):
            text = self.rendered(part, (part.landed | forward) - backward)
        else:
            text, left = self._around_edits(part, backward, now)
            left |= forward
        if text != now:
            self._replace(part, now, text)
        return left

    def erase(self, eraser: Eraser, ids: Collection[str]) -> list[str]:
        return [f"{self.path}, line {line}" for line in eraser.lines(self.read() or "")]

    def _around_edits(self, part: Part, backward: set[int], now: str | None) -> tuple[str | None, set[int]]:
        if now is None:
            if not any(part.steps[index].before for index in backward):
                return None, set()
            raise DreamkitError(f"{self.path} is gone, so its changes cannot be undone. Put the file back first.")
        base = self.split(part.context["base"] or "", part)
        expected, starts = base.traced({index: part.steps[index] for index in part.landed})
        current = self.split(now, part)
        if current.layout != expected.layout:
            raise DreamkitError(f"The columns or layout of {self.path} have changed. Put them back to undo this run.")
        # Steps that begin at the same place go back in the order in which the file had them.
        order = sorted(backward, key=lambda index: (part.steps[index].at, index))
        placed = {rank: replace(part.steps[index], at=starts[index]) for rank, index in enumerate(order)}
        undoing, kept = reversals(expected, current, placed)
        return current.spliced(undoing).text(), {order[rank] for rank in kept}

    def _replace(self, part: Part, old: str | None, new: str | None) -> None:
        def check_unchanged() -> None:
            if self.read() != old:
                raise DreamkitError(f"{self.path} was written to just now, so it was left alone. Try again.")

        if new is not None:
            write_text(self.path, new, last_check=check_unchanged)
            return
        check_writable(self.path)
        check_unchanged()
        self.path.unlink()
        _drop_new_folders(part)


def _drop_new_folders(part: Part) -> None:
    for folder in part.context["new_folders"]:
        with contextlib.suppress(OSError):  # something else has been put there
            Path(folder).rmdir()
