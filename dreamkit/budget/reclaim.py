"""Making room by moving generated entries to an archive file."""

from bisect import bisect_left
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

from dreamkit.budget.hosts import Host
from dreamkit.budget.memory_file import MemoryFile
from dreamkit.consolidate import relations
from dreamkit.language import junk
from dreamkit.plan import Addition, Proposal, proposal_id

_GROUPS = {"junk": "Generated junk", "duplicate": "Generated repeats", "oldest": "Oldest generated entries"}


class _Turn(NamedTuple):
    at: int
    reason: str
    why: str


class Reclaimer:
    """Takes junk first, then repeats, then the oldest. Text that no marker claims is never among them.

    Parameters
    ----------
    rejected
        Ids of proposals that a person turned down; their entries stay.
    """

    def __init__(self, file: MemoryFile, night: date, rejected: Collection[str] = ()) -> None:
        self.file, self.night, self.rejected = file, night, rejected
        self._made: dict[tuple[Host, bool], list[Proposal]] = {}
        self._tried: dict[Hashable, bool] = {}

    def needed(self, host: Host, alongside: Sequence[Proposal] = (), *, least: int = 0) -> list[Proposal] | None:
        """The fewest reclaims, in turn, after which the file fits with those proposals; None if none would do.

        `least` is how many are known to be taken anyway.
        """
        if not least and self._fits(host, alongside):
            return []
        if not least and not self.can_fit(host, alongside):
            return None
        queue = _apart(self.every(host, in_turn=True), alongside)

        def is_enough(count: int) -> bool:
            return self._fits(host, [*queue[:count], *alongside])

        # The answer is usually just past `least`, and a trial with few removals is cheap.
        low, high = least, least + 1
        while high < len(queue) and not is_enough(high):
            low, high = high + 1, 2 * high - least
        count = bisect_left(range(len(queue) + 1), True, low, min(high, len(queue) + 1), key=is_enough)
        return queue[:count] if is_enough(count) else None

    def can_fit(self, host: Host, proposals: Sequence[Proposal]) -> bool:
        return self._fits(host, proposals) or self._fits(host, [*_apart(self.every(host), proposals), *proposals])

    def every(self, host: Host, *, in_turn: bool = False) -> list[Proposal]:
        """All that could be reclaimed. Only putting them in turn needs the models."""
        return [proposal for proposal in self._all(host, in_turn) if proposal.id not in self.rejected]

    def declined(self, host: Host) -> list[Proposal]:
        """The rejected reclaims, which a review still lists so that a person can change their mind."""
        turns = self._all(host, in_turn=True) if self.rejected else []
        return [replace(proposal, safe=False) for proposal in turns if proposal.id in self.rejected]

    def _all(self, host: Host, in_turn: bool) -> list[Proposal]:
        if (host, in_turn) not in self._made:
            turns = self._turns if in_turn else [_Turn(at, "oldest", "") for at in self.file.generated]
            archive = Addition(str(self.file.archive_path(host)), "moved", f"## Reclaimed by dreamkit ({self.night})")
            self._made[host, in_turn] = [self._proposal(turn, archive) for turn in turns]
        return self._made[host, in_turn]

    def _fits(self, host: Host, proposals: Sequence[Proposal]) -> bool:
        # Sliders ask about the same few promotions again and again.
        key = host, tuple((p.id, p.text, p.additions) for p in proposals)
        if key not in self._tried:
            self._tried[key] = host.fits(self.file.after(proposals))
        return self._tried[key]

    @cached_property
    def _turns(self) -> list[_Turn]:
        cited = self.file.cited
        # An undated entry is taken for old, and the file's order breaks ties.
        oldest = sorted(self.file.generated, key=lambda at: cited[at].date or "")
        found = dict(zip(oldest, junk.classify([cited[at].text for at in oldest]), strict=True))
        repeats = self._repeats()
        turns = [_Turn(at, "junk", f"It looks like junk. {verdict.why}") for at, verdict in found.items() if verdict]
        rest = [at for at in oldest if not found[at]]
        turns += [_Turn(at, "duplicate", f"Line {repeats[at]} says the same.") for at in rest if at in repeats]
        return turns + [
            _Turn(at, "oldest", "It is the oldest generated entry left.") for at in rest if at not in repeats
        ]

    def _repeats(self) -> dict[int, int]:
        """For each generated entry that another says too, the line of that other: a person's, or else the fullest."""
        generated = set(self.file.generated)
        repeats: dict[int, int] = {}
        for group in relations.groups([memory.text for memory in self.file.cited]):
            stays = next((at for at in group if at not in generated), group[0])
            repeats |= {at: self.file.entries[stays].line_start for at in group if at != stays and at in generated}
        return repeats

    def _proposal(self, turn: _Turn, archive: Addition) -> Proposal:
        memory = self.file.cited[turn.at]
        return Proposal(
            id=proposal_id("reclaim", "archive", [memory]),
            kind="reclaim",
            reason=turn.reason,
            memories=(memory,),
            why=f"Moves to the archive to make room. {turn.why}",
            safe=True,
            additions=(archive,),
            details={"group": _GROUPS[turn.reason]},
        )


def _apart(reclaims: list[Proposal], others: Sequence[Proposal]) -> list[Proposal]:
    taken = {memory.id for proposal in others for memory in proposal.memories if memory.revision}
    return [reclaim for reclaim in reclaims if reclaim.memory_ids[0] not in taken]
