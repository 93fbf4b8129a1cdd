"""Makes a conflict of each timeline: its values in order, the words that differ, and the one to suggest."""

from itertools import combinations

from dreamkit.consolidate.evidence import Evidence
from dreamkit.consolidate.grouping import Group
from dreamkit.consolidate.statements import Memory, Statements, age_order
from dreamkit.language.terms import Reading, read
from dreamkit.plan import Proposal, proposal_id

_SHOWN_WORDS = 6
_ROLES = {"", "user", "assistant"}


class Arbiter:
    """Builds each timeline's proposal once, however often the settings change."""

    def __init__(self, statements: Statements, evidence: Evidence) -> None:
        self.statements = statements
        self._scores = evidence.above(evidence.conflict, 0.02)
        self._built: dict[Group, list[Proposal]] = {}

    def score(self, group: Group) -> float:
        return max(self._scores.get(pair, 0.0) for pair in combinations(group, 2))

    def proposals(self, group: Group) -> list[Proposal]:
        if group not in self._built:
            members = [(m, read(self.statements.texts[n])) for n in group for m in self.statements.memories(n)]
            members.sort(key=lambda member: age_order(member[0]))
            can_settle = sum(memory.pinned for memory, _ in members) < 2
            # "Lives in Oslo" from one speaker and "Lives in Rome" from another are two facts.
            can_settle &= len({memory.actor for memory, _ in members} - _ROLES) < 2
            self._built[group] = [_conflict(members, self.score(group))] if can_settle else []
        return self._built[group]


def _conflict(members: list[tuple[Memory, Reading]], score: float) -> Proposal:
    memories, readings = [memory for memory, _ in members], [reading for _, reading in members]
    shared = frozenset.intersection(*(reading.keys for reading in readings))
    own = [[term.text for term in reading.terms if term.key not in shared] for reading in readings]
    timeline = [
        {"id": m.cited.id, "date": m.cited.date, "words": words} for m, words in zip(memories, own, strict=True)
    ]
    topic = [term.text for term in readings[-1].content.values() if term.key in shared]
    keeper = next((memory for memory in memories if memory.pinned), memories[-1])
    cited = tuple(memory.cited for memory in memories)
    return Proposal(
        proposal_id("conflict", "contradiction", cited),
        "conflict",
        "contradiction",
        cited,
        f"These disagree{_contrast(own)}; {_advice(keeper, memories)}.",
        keep=keeper.cited.id,
        score=score,
        details={"group": "Conflicts", "topic": _phrase(topic or own[-1]), "timeline": timeline},
    )


def _phrase(words: list[str]) -> str:
    return " ".join(words[:_SHOWN_WORDS]) + "…" * (len(words) > _SHOWN_WORDS)


def _contrast(own: list[list[str]]) -> str:
    """The values in turn, where each is short enough to quote."""
    if not all(0 < len(words) <= 3 for words in own):
        return ""
    values = [_phrase(words) for at, words in enumerate(own) if not at or words != own[at - 1]]
    return f" ({' → '.join(values)})"


def _advice(keeper: Memory, memories: list[Memory]) -> str:
    if keeper.pinned:
        return "the pinned one stays unless you unpin it"
    if any(memory.cited.date is None for memory in memories):
        return "which is newer is unknown"
    if keeper.time == memories[-2].time:
        return f"both date from {keeper.cited.date}"
    return f"the {'newer' if len(memories) == 2 else 'newest'}, from {keeper.cited.date}, is suggested"
