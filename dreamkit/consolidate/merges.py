"""Makes a merge of each group: which memory survives, with what text, and whether that is safe."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from dreamkit.consolidate.candidates import CROWD
from dreamkit.consolidate.drafts import draft
from dreamkit.consolidate.evidence import COVERED, Evidence
from dreamkit.consolidate.grouping import Group
from dreamkit.consolidate.pairs import details
from dreamkit.consolidate.statements import Memory, Statements, age_order
from dreamkit.language.literals import RELATIVE_DATE
from dreamkit.language.words import content_words
from dreamkit.plan import Proposal, proposal_id

_TITLES = {"copies": "Copies", "covers": "Duplicates", "overlap": "Overlapping memories"}
FEW_COPIES = 3
"""More copies than this are merged first, and what else they are part of waits for the next audit."""
_PLAINLY = 0.9
_SPANS = {"this year": len("2000"), "this month": len("2000-01")}
"""How much of two dates must agree for these words to mean the same on both."""
_STANDS_ALONE = 3
"""Content words from which an entry means the same under any heading."""


class Member(NamedTuple):
    number: int
    memory: Memory


class Merger:
    """Builds each group's proposal once, however often the settings change."""

    def __init__(self, statements: Statements, evidence: Evidence, can_rewrite: bool) -> None:
        self.statements, self.evidence, self.can_rewrite = statements, evidence, can_rewrite
        self._built: dict[Group, list[Proposal]] = {}
        self._scores = evidence.above(evidence.merge, 0.02)
        likely = [pair for pair, chance in evidence.covers.items() if chance >= COVERED]
        self._covering = evidence.proven | details.kept(statements.texts, statements.keys, likely)

    def proposals(self, group: Group) -> list[Proposal]:
        if group not in self._built:
            self._built[group] = self._build(group)
        return self._built[group]

    def _build(self, group: Group) -> list[Proposal]:
        """Where half of a group can go safely, that part is one merge, and the rest joins it in the next audit."""
        members = [Member(number, memory) for number in group for memory in self.statements.memories(number)]
        if len(members) < 2:
            return []
        keeper = self._keeper(group, members)
        others = [member for member in members if member is not keeper]
        doubts = {member.memory.cited.id: self._doubt(keeper, member) for member in others}
        safe = [member for member in others if not doubts[member.memory.cited.id]]
        if 2 * len(safe) >= len(others):
            chosen = safe
        elif len(group) > 1 and (copied := self._mostly_copies(members)) is not None:
            return [*self.proposals((copied,)), *self._among(tuple(number for number in group if number != copied))]
        elif self._can_draft(keeper, others):
            chosen = others
        else:
            chosen = [member for member in others if self._covers(keeper.number, member.number)]
        used = {keeper.number, *(member.number for member in chosen)}
        left = self._among(tuple(number for number in group if number not in used))
        doubt = next(filter(None, (doubts[member.memory.cited.id] for member in chosen)), "")
        return [self._proposal(keeper, chosen, group, doubt), *left] if chosen else left

    def _mostly_copies(self, members: list[Member]) -> int | None:
        """The statement, if any, whose copies are so many that a looser wording must not hold up their merge."""
        ((number, count),) = Counter(member.number for member in members).most_common(1)
        return number if count > FEW_COPIES and 2 * count > len(members) else None

    def _among(self, left: Group) -> list[Proposal]:
        """What a group's merge leaves out is merged by itself, if it plainly belongs together."""
        if 1 < len(left) <= CROWD and all(self._scores.get(pair, 0) >= _PLAINLY for pair in combinations(left, 2)):
            return self.proposals(left)
        return [proposal for number in left for proposal in self.proposals((number,))]

    def _keeper(self, group: Group, members: list[Member]) -> Member:
        """Pinned before all; then whichever leaves the least out, is a person's own, is fullest, and is newest."""
        standing = {number: self._standing(number, group) for number in group}

        def rank(member: Member) -> tuple[object, ...]:
            memory, (covered, proven) = member.memory, standing[member.number]
            is_kept_for = (memory.by_hand, bool(memory.context), proven, bool(memory.cited.category))
            return memory.pinned, covered, *is_kept_for, len(self.statements.texts[member.number]), age_order(memory)

        return max(members, key=rank)

    def _standing(self, number: int, group: Group) -> tuple[int, int]:
        others = group if len(group) <= CROWD else self.evidence.partners(number).intersection(group)
        proven = sum((number, other) in self.evidence.proven for other in others)
        return sum(self._covers(number, other) for other in others), proven

    def _covers(self, keeper: int, other: int) -> bool:
        return keeper == other or (keeper, other) in self._covering

    def _can_draft(self, keeper: Member, others: list[Member]) -> bool:
        memory = keeper.memory
        is_one_line = not any("\n" in member.memory.cited.text for member in (keeper, *others))
        is_free = self.can_rewrite and not memory.locked and not memory.pinned and len(others) <= 4 * CROWD
        return is_free and (memory.form == "text" or (memory.form in ("bullet", "paragraph") and is_one_line))

    def _doubt(self, keeper: Member, member: Member) -> str:
        """Why removing `member` might lose something, or nothing if it cannot."""
        if keeper.number != member.number and (keeper.number, member.number) not in self.evidence.proven:
            return "The wording differs, so check that nothing is lost."
        return next((doubt for differs, doubt in _DOUBTS if differs(keeper.memory, member.memory)), "")

    def _score(self, numbers: list[int], group: set[int]) -> float:
        """That of the least firmly attached statement."""
        if len(numbers) == 1:
            return 1.0
        if len(group) == 2:
            return self._scores.get((min(group), max(group)), 0.0)
        partners = self.evidence.partners
        return min(max(self._scores.get((min(a, b), max(a, b)), 0.0) for b in partners(a) & group) for a in numbers)

    def _proposal(self, keeper: Member, others: list[Member], group: Group, doubt: str) -> Proposal:
        numbers = list(dict.fromkeys(member.number for member in (keeper, *others)))
        adding = [number for number in numbers if not self._covers(keeper.number, number)]
        text = draft([self.statements.texts[number] for number in (keeper.number, *adding)]) if adding else None
        relation = "overlap" if adding else "covers" if len(numbers) > 1 else "copies"
        cited = tuple(memory.cited for memory in sorted((m.memory for m in (keeper, *others)), key=age_order))
        return Proposal(
            proposal_id("merge", "duplicate", cited),
            "merge",
            "duplicate",
            cited,
            f"{_why(relation, cited)} {'' if adding else doubt}".strip(),
            keep=keeper.memory.cited.id,
            text=text,
            score=self._score(numbers, set(group)),
            safe=not doubt,
            details={"group": _TITLES[relation], "relation": relation},
        )


def _why(relation: str, memories: Sequence[object]) -> str:
    if relation == "copies":
        return f"The same text is stored {len(memories):,} times."
    if relation == "overlap":
        return "Each adds a detail to the same fact, so the new text joins their words."
    return f"The one that is kept says what the other{' does' if len(memories) == 2 else 's do'}."


def _is_dated_apart(keeper: Memory, other: Memory) -> bool:
    """ "Tomorrow" is another day in each, and the survivor takes the later date."""
    moved = (other, keeper) if other.time > keeper.time else (other,)
    words = (found.lower() for memory in moved for found in RELATIVE_DATE.findall(memory.cited.text))
    first, second = keeper.cited.date or "", other.cited.date or ""
    return any(first[: _SPANS.get(word)] != second[: _SPANS.get(word)] for word in words)


def _is_placed_apart(keeper: Memory, other: Memory) -> bool:
    if keeper.context == other.context:
        return False
    return bool(other.context) or len(content_words(other.cited.text.rpartition(": ")[2])) < _STANDS_ALONE


_DOUBTS: tuple[tuple[Callable[[Memory, Memory], bool], str], ...] = (
    (lambda _, other: other.by_hand, "A person wrote the entry that would go."),
    (lambda keeper, other: keeper.actor != other.actor, "They come from different speakers."),
    (lambda keeper, other: keeper.metadata != other.metadata, "Their metadata differs."),
    (lambda keeper, other: other.cited.category not in ("", keeper.cited.category), "Their categories differ."),
    (_is_dated_apart, "They count time from the day they were written, which differs."),
    (_is_placed_apart, "They stand under different headings."),
)
