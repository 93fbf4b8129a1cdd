"""Turning candidates and checked entries into proposals, within the budget."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from dreamkit.language import secrets
from dreamkit.mine.candidates import Candidate
from dreamkit.mine.existing import UNVERIFIED, Checked
from dreamkit.mine.filing import Shelf, clearings
from dreamkit.mine.known import Standing, standings
from dreamkit.mine.stance import stance
from dreamkit.plan import Cited, Proposal
from dreamkit.stores.markdown.entries import day_in
from dreamkit.stores.memories import PIN_PREFIX
from dreamkit.transcripts.records import day

MAX_CANDIDATES = 300
"""More than a 200-line file can take."""


class Planner:
    """Sets `skipped` on each candidate that gets no proposal."""

    def __init__(self, shelf: Shelf, global_shelf: Shelf | None, elsewhere: Sequence[Cited], now: datetime) -> None:
        self.shelf, self.global_shelf, self.now = shelf, global_shelf, now
        self.written = [*shelf.file.cited, *(global_shelf.file.cited if global_shelf else ()), *elsewhere]
        self.proposed: dict[Candidate, Proposal] = {}
        self._others: list[Proposal] = []
        self._taken: set[str] = set()

    def proposals(self, found: Sequence[Candidate], checked: Sequence[Checked]) -> list[Proposal]:
        live = sorted((candidate for candidate in found if not candidate.skipped), key=Candidate.rank)
        for candidate in live[MAX_CANDIDATES:]:
            candidate.skipped = self._full(self.shelf)
        live = live[:MAX_CANDIDATES]
        waiting: dict[Shelf, list[Candidate]] = defaultdict(list)
        for candidate, standing in zip(live, standings(live, self.written), strict=True):
            shelf = self.global_shelf if self.global_shelf and _is_general(candidate) else self.shelf
            if self._is_new(candidate, standing, shelf):
                waiting[shelf].append(candidate)
        for shelf, own in waiting.items():
            self._add(shelf, own)
        return [*self.proposed.values(), *self._repairs(checked), *self._others]

    def _is_new(self, candidate: Candidate, standing: Standing, shelf: Shelf) -> bool:
        """If not, the candidate is skipped or becomes a conflict."""
        overruled = [old for old in standing.overrules if old.file == str(shelf.file.path)]
        if _is_only_a_secret(candidate):
            candidate.skipped = "It is a secret, which does not belong in a memory file."
        elif standing.said_by:
            candidate.skipped = f"{_name(standing.said_by)} says it already."
            self._others += clearings(candidate, standing.said_by) if standing.said_by in shelf.file.cited else ()
        elif newer := next((old for old in overruled if self._written_on(old) > day(candidate.time)), None):
            candidate.skipped = f"{_name(newer)} is newer and says otherwise."
        elif pinned := next((old for old in overruled if PIN_PREFIX.match(old.text)), None):
            candidate.skipped = f"{_name(pinned)} says otherwise and is pinned. Unpin it to replace it."
        elif free := [old for old in overruled if old.id not in self._taken]:
            conflict = shelf.conflict(candidate, free[0])
            self.proposed[candidate] = replace(conflict, memories=(*free, conflict.memories[-1]))
            self._taken.update(old.id for old in free)
        return not candidate.skipped and candidate not in self.proposed

    def _written_on(self, entry: Cited) -> str:
        """A date in the future is a deadline, not the day of writing."""
        named = day_in(entry.text)
        return named.date().isoformat() if named and named <= self.now else entry.date or ""

    def _add(self, shelf: Shelf, waiting: list[Candidate]) -> None:
        proposals = [shelf.proposal(candidate) for candidate in waiting]
        room = shelf.fitting(proposals)
        for candidate, proposal in zip(waiting[:room], proposals, strict=False):
            self.proposed[candidate] = proposal
            self._others += clearings(candidate, proposal)
        for candidate in waiting[room:]:
            candidate.skipped = self._full(shelf)

    def _full(self, shelf: Shelf) -> str:
        return f"{shelf.file.path.name} has no room for it. Make some with `dreamkit budget`."

    def after(self) -> str:
        """The file once the new entries are in."""
        return self.shelf.file.after(proposal for proposal in self.proposed.values() if proposal.kind == "promote")

    def _repairs(self, checked: Sequence[Checked]) -> list[Proposal]:
        """Prunes, and as many tags as the budget still has room for."""
        repairs, fits, text = [], self.shelf.host.fits, self.after().rstrip("\r\n")
        for proposal in (entry.proposal() for entry in checked if entry.entry.id not in self._taken):
            if proposal and proposal.kind == "rewrite":
                if fits(f"{text}\n") and not fits(f"{text} {UNVERIFIED}\n"):
                    continue
                text += f" {UNVERIFIED}"
            repairs += [proposal] if proposal else []
        return repairs


def _is_general(candidate: Candidate) -> bool:
    return any(saying.everywhere for saying in candidate.sayings)


def _is_only_a_secret(candidate: Candidate) -> bool:
    text = candidate.lead.text
    if not secrets.MASK.search(text):
        return False
    return candidate.kind == "knowledge" or len(stance(secrets.MASK.sub("", text)).words) < 4


def _name(entry: Cited) -> str:
    return f"Line {entry.place.rpartition(' ')[2]} of {Path(entry.file or '').name}"
