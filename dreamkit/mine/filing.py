"""Where a candidate goes in a memory file, what it clashes with there, and whether it fits."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dreamkit.budget.hosts import HOSTS, Host
from dreamkit.budget.memory_file import MemoryFile
from dreamkit.mine.candidates import Candidate
from dreamkit.mine.stance import covers, stance
from dreamkit.plan import Addition, Cited, Proposal, proposal_id
from dreamkit.settings import Settings
from dreamkit.stores.markdown import parse
from dreamkit.transcripts.evidence import evidence
from dreamkit.transcripts.records import day

HEADINGS = {
    "rule": "Rules",
    "decision": "Architecture decisions",
    "knowledge": "Discovered durable knowledge",
    "pattern": "Patterns",
    "gotcha": "Gotchas",
}
_OTHER_TITLES = {
    "rule": r"rules|conventions|guidelines|preferences|规则|规范|约定|偏好",
    "decision": r"decisions|决策|决定",
    "knowledge": r"knowledge|facts|learnings|知识",
    "pattern": r"patterns|habits|模式|习惯",
    "gotcha": r"gotchas|pitfalls|known issues|troubleshooting|坑|注意事项",
}


class Shelf:
    """A memory file with its host's layout and budget."""

    def __init__(self, path: Path, settings: Settings, *, is_global: bool = False) -> None:
        self.file, self.is_global = MemoryFile(path), is_global
        self.own_layout = settings.transcripts.layout == "auto"
        self.host: Host = self.file.host(settings.budget)
        if not settings.budget.limit and (
            not self.own_layout or (self.host.name, settings.budget.host) == ("custom", "auto")
        ):
            self.host = HOSTS["mimo"] if self.host.name != "hermes" else self.host
        self._headings = parse(self.file.text, path).headings

    def addition(self, kind: str) -> Addition:
        return Addition(str(self.file.path), "entry", self._heading(kind), limits=self.host.sizes, host=self.host.name)

    def _heading(self, kind: str) -> str | None:
        """Hermes has no headings, and a Claude Code index is one list unless its owner has divided it."""
        sections = [heading for heading in self._headings if not heading.is_title]
        if self.host.name == "hermes" or (self.host.name == "claude-code" and self.file.entries and not sections):
            return None
        titles = [heading.title for heading in sections if self.own_layout]
        fitting = (title for title in titles if re.fullmatch(rf"(?i)(?:\w+ ?)?(?:{_OTHER_TITLES[kind]})[:：]?", title))
        return f"## {HEADINGS[kind] if HEADINGS[kind] in titles else next(fitting, HEADINGS[kind])}"

    def proposal(self, candidate: Candidate) -> Proposal:
        new = _cited(candidate)
        group = "Preferences for all projects" if self.is_global else HEADINGS[candidate.kind]
        return Proposal(
            id=proposal_id("promote", candidate.kind, (), candidate.words, str(self.is_global)),
            kind="promote",
            reason=candidate.kind,
            memories=(new,),
            why=candidate.why
            + (" It was said of all projects, so it goes to the global file." if self.is_global else ""),
            text=new.text,
            score=candidate.score,
            additions=(self.addition(candidate.kind),),
            details=_details(candidate, group),
        )

    def conflict(self, candidate: Candidate, old: Cited) -> Proposal:
        plain = self.proposal(candidate)
        new = plain.memories[0]
        return replace(
            plain,
            id=proposal_id("conflict", "contradiction", [old], candidate.words),
            kind="conflict",
            reason="contradiction",
            memories=(old, new),
            keep=new.id,
            why=f"What was said on {new.date} supersedes this entry; the transcript outranks the file.",
            details=_details(candidate, "Superseded entries"),
        )

    def fitting(self, proposals: Sequence[Proposal]) -> int:
        """How many of the proposals, from the first on, the budget has room for."""
        counts = range(1, min(len(proposals), 2000) + 1)
        return bisect_left(counts, True, key=lambda count: not self.host.fits(self.file.after(proposals[:count])))


def clearings(candidate: Candidate, holder: Proposal | Cited) -> Iterator[Proposal]:
    """Removes each scratchpad note whose every word the new or existing entry has."""
    notes = (s for s in candidate.sayings if s.note and Path(s.note.file or "").name == "notes.md")
    for saying in notes:
        if saying.note and covers(stance(holder.text or ""), stance(saying.text)):
            yield Proposal(
                id=proposal_id("prune", "absorbed", [saying.note], saying.quote.conversation),
                kind="prune",
                reason="absorbed",
                memories=(saying.note, holder) if isinstance(holder, Cited) else (saying.note,),
                keep=holder.id if isinstance(holder, Cited) else None,
                requires=() if isinstance(holder, Cited) else (holder.id,),
                why=f"The memory file {'says' if isinstance(holder, Cited) else 'will say'} all that this note says.",
                details={"group": "Absorbed notes"},
            )


def _cited(candidate: Candidate) -> Cited:
    id = proposal_id("promote", "candidate", (), candidate.words)
    return Cited(id, candidate.entry, date=day(candidate.time), category=candidate.kind)


def _details(candidate: Candidate, group: str) -> dict[str, object]:
    details: dict[str, object] = {"group": group, "evidence": evidence(candidate.quotes)}
    if candidate.missing:
        details["warning"] = f"Not found in the repository: {', '.join(candidate.missing)}."
    return details
