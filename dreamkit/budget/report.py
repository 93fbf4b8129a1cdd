"""A memory file measured against its agent's limits."""

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

import pandas as pd

from dreamkit.budget import topics, usage
from dreamkit.budget.hosts import Host, line_sizes
from dreamkit.budget.memory_file import INDEX, MemoryFile
from dreamkit.budget.reclaim import Reclaimer
from dreamkit.display import Displayed
from dreamkit.plan import Plan, Proposal
from dreamkit.settings import Settings

MAX_MOVES = 25


class Budget(Displayed):
    """Each method takes other settings, to try another host or limit without reading the file again."""

    def __init__(self, file: MemoryFile, night: date, settings: Settings, rejected: Collection[str] = ()) -> None:
        self.file, self.settings, self.rejected = file, settings, rejected
        self._reclaimer = Reclaimer(file, night, rejected)

    def __repr__(self) -> str:
        host = self.host()
        used = ", ".join(f"{u['used']:,} of {u['limit']:,} {u['unit']}" for u in host.usage(self.file.text))
        return f"<Budget of {self.file.path.name} ({host.title}): {used}>"

    def host(self, settings: Settings | None = None) -> Host:
        return self.file.host((settings or self.settings).budget)

    def is_over(self, settings: Settings | None = None) -> bool:
        return not self.host(settings).fits(self.file.text)

    def entries(self, settings: Settings | None = None) -> pd.DataFrame:
        """One row an entry, with its `section`, `owner`, `size` and whether it is `seen` by the agent."""
        return usage.entry_sizes(self.file, self.host(settings))

    def size_by(self, column: str, settings: Settings | None = None) -> dict[str, int]:
        """The size by `owner` or by `section`, in the host's unit."""
        return usage.size_by(self.entries(settings), column, self._size(settings))

    def growth(self, settings: Settings | None = None) -> pd.Series:
        """The size on each day that a heading names. Undated text counts from the start."""
        added = self.entries(settings).groupby("date")["size"].sum()
        return added.cumsum() + (self._size(settings) - int(added.sum()))

    def folder(self, settings: Settings | None = None) -> tuple[pd.DataFrame, list[topics.DeadLink]] | None:
        """The topic files and dead links of a Claude Code memory folder; None for any other file."""
        is_index = self.host(settings).name == "claude-code" and self.file.path.name.upper() == INDEX.upper()
        return self._folder if is_index else None

    def plan(self, settings: Settings | None = None) -> Plan:
        """The least that must move for the file to fit. Moves of a person's own text are never safe."""
        host = self.host(settings)
        reclaims = self._reclaimer.needed(host)
        proposals = self._with_moves(host) if reclaims is None else reclaims
        declined = [] if reclaims == [] else self._reclaimer.declined(host)
        unread, entries = usage.unread_lines(self.file.text, host), self.entries(settings)
        extras: dict[str, Any] = {
            "host": host.name,
            "budget": host.usage(self.file.text),
            "cut_line": unread.start if unread else None,
            "unseen": entries.loc[~entries["seen"], ["id", "text", "line_start"]].to_dict("records"),
            "notes": [self._shortfall(host, proposals)] if reclaims is None else [],
        }
        if folder := self.folder(settings):
            extras["orphans"] = folder[0].loc[~folder[0]["linked"], "file"].tolist()
            extras["secrets_in"] = folder[0].loc[folder[0]["secrets"] > 0, "file"].tolist()
            extras["dead_links"] = [link._asdict() for link in folder[1]]
        return Plan((*proposals, *declined), self.file.address, len(self.file.entries), extras)

    @cached_property
    def _folder(self) -> tuple[pd.DataFrame, list[topics.DeadLink]]:
        return topics.audit_folder(self.file)

    def _size(self, settings: Settings | None) -> int:
        return self.host(settings).usage(self.file.text)[-1]["used"]

    def _shortfall(self, host: Host, proposals: list[Proposal]) -> str:
        left = host.usage(self.file.after(self._reclaimer.every(host)))
        over = " and ".join(f"{u['used']:,} of {u['limit']:,} {u['unit']}" for u in left if u["used"] > u["limit"])
        remedy = "Move a section to a linked topic file" if proposals else "Shorten or unpin some of it"
        return f"Hand-written and kept text alone is over budget, at {over}. {remedy}; dreamkit never does so unasked."

    def _with_moves(self, host: Host) -> list[Proposal]:
        """Sections move until reclaiming can do the rest. Alone, that would empty the file and still not fit."""
        moves: list[Proposal] = []
        waiting = self._largest_first(host)
        is_only_section = len(waiting) == 1
        while waiting and len(moves) < MAX_MOVES:
            # The smallest section that is enough, or else the largest.
            short = bisect_left(waiting, True, key=lambda section: not self._suffices(host, moves, section))
            section = waiting.pop(max(short - 1, 0))
            if is_only_section and short:
                kept = bisect_left(
                    range(len(section)), True, key=lambda n: not self._suffices(host, moves, section[n:])
                )
                section = section[kept - 1 :]
            moves.append(self._move(host, moves, section))
            if (reclaims := self._reclaimer.needed(host, moves)) is not None:
                ids = tuple(move.id for move in moves)
                return [*moves, *(replace(reclaim, safe=False, requires=ids) for reclaim in reclaims)]
        return moves

    def _largest_first(self, host: Host) -> list[list[int]]:
        """The sections that are larger than their link, in the unit that the file exceeds."""
        unit = next(used["unit"] for used in host.usage(self.file.text) if used["used"] > used["limit"])
        lines, entries = line_sizes(self.file.text, unit, host.name), self.file.entries
        link = 1 if unit == "lines" else 60
        sized = [
            (sum(sum(lines[entries[at].line_start - 1 : entries[at].line_end]) for at in section), section)
            for section in topics.sections(self.file)
        ]
        return [section for size, section in sorted(sized, reverse=True) if size > link]

    def _suffices(self, host: Host, moves: list[Proposal], section: list[int]) -> bool:
        return host.fits(self.file.after([*moves, self._move(host, moves, section)]))

    def _move(self, host: Host, moves: list[Proposal], section: list[int]) -> Proposal:
        return topics.move(self.file, host, section, {move.additions[0].path for move in moves})
