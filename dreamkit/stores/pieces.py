"""A text file as a sequence of pieces (lines, entries or rows), so that a change leaves all other bytes alone."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace

from rapidfuzz.distance import Indel

from dreamkit.stores.writing import Step


@dataclass(frozen=True)
class Pieces:
    """The text is `head`, then each item followed by its gap, then `tail`."""

    head: str
    items: list[str]
    gaps: list[str]
    separator: str
    """The gap beside a new item."""
    tail: str = ""
    terminated: bool = True
    """Gaps end their item, as line breaks do, rather than stand between two, as commas do."""
    layout: Hashable = None
    """Equal for two texts if an item of one can stand in the other."""

    def key(self, item: str) -> Hashable:
        """Equal for items that say the same."""
        return item

    def identity(self, item: str) -> Hashable:
        """Equal for two versions of one item, or None where that cannot be told."""
        return None

    def text(self) -> str:
        return self.head + "".join(item + gap for item, gap in zip(self.items, self.gaps, strict=True)) + self.tail

    def spliced(self, steps: Iterable[Step]) -> Pieces:
        return self.traced(dict(enumerate(steps)))[0]

    def traced(self, steps: Mapping[int, Step]) -> tuple[Pieces, dict[int, int]]:
        """The pieces after some steps, and where in them each step begins."""
        items: list[str] = []
        gaps: list[str] = []
        starts: dict[int, int] = {}
        done, head = 0, self.head
        for index, step in sorted(steps.items(), key=lambda pair: (pair[1].at, bool(pair[1].before), pair[0])):
            items += self.items[done : step.at]
            gaps += self.gaps[done : step.at]
            done = max(done, step.at + len(step.before))
            starts[index] = len(items)
            items += step.after
            own = self.gaps[step.at : step.at + len(step.before)]
            gaps += ([self.separator] * len(step.after) + own)[-len(step.after) :] if step.after else []
            if self.terminated and not step.after and (remarks := "".join(_remark(gap) for gap in own)):
                head, gaps[-1:] = (head, [gaps[-1] + remarks]) if gaps else (head + remarks, [])
        items += self.items[done:]
        gaps += self.gaps[done:]
        gaps[:-1] = [gap or self.separator for gap in gaps[:-1]]
        if gaps and not self.terminated:
            gaps[-1] = ""
        return replace(self, head=head, items=items, gaps=gaps), starts


def _remark(gap: str) -> str:
    """A footer or comment that stands after a row is no part of that row."""
    return gap.lstrip("\r\n") if gap.strip() else ""


def reversals(expected: Pieces, current: Pieces, steps: Mapping[int, Step]) -> tuple[list[Step], set[int]]:
    """Steps on `current` that take back `steps`, although others have edited since the file was `expected`.

    Each step's `at` is its place in `expected`. Also returns the steps whose own text was edited, which stay.
    """
    numbers: dict[Hashable, int] = {}

    def numbered(items: Iterable[str]) -> list[int]:
        return [numbers.setdefault(current.key(item), len(numbers)) for item in items]

    old, new = numbered(expected.items), numbered(current.items)
    place = _aligned(old, new)
    matched = set(place.values())
    # Items that others added or moved: among them may be our text in a new place, or what we removed, put back.
    loose: dict[int, list[int]] = {}
    for position, number in enumerate(new):
        if position not in matched:
            loose.setdefault(number, []).append(position)
    added = Counter(new) - Counter(old)
    present = set(map(current.identity, current.items)) - {None}
    undoing: list[Step] = []
    kept: set[int] = set()
    for index, step in sorted(steps.items(), key=lambda pair: (pair[1].at, not pair[1].removes, pair[0])):
        if not step.changes:
            continue
        if step.after:
            found = _find(old, new, place, loose, step)
            if found is not None:
                undoing.append(Step(step.proposals, step.key, step.after, step.before, at=found))
            elif any(item.strip() for item in step.after):
                kept.add(index)
            elif step.before:
                undoing.append(Step(step.proposals, step.key, [], step.before, at=_gap(place, step.at)))
            continue
        words = Counter(numbered(item for item in step.before if item.strip()))
        if words and not words - added:
            added -= words
        elif any(current.identity(item) in present for item in step.before):
            kept.add(index)
        else:
            undoing.append(Step(step.proposals, step.key, [], step.before, at=_gap(place, step.at)))
    return undoing, kept


def _aligned(old: list[int], new: list[int]) -> dict[int, int]:
    blocks = (block for block in Indel.opcodes(old, new) if block.tag == "equal")
    return {b.src_start + i: b.dest_start + i for b in blocks for i in range(b.src_end - b.src_start)}


def _find(old: list[int], new: list[int], place: dict[int, int], loose: dict[int, list[int]], step: Step) -> int | None:
    """Where the step's text now stands, unedited."""
    wanted = old[step.at : step.at + len(step.after)]
    # Blank lines align with any other blank line, so the first words anchor the search.
    offset = next((i for i, item in enumerate(step.after) if item.strip()), 0)
    anchors = [place[step.at + offset]] if step.at + offset in place else loose.get(wanted[offset], [])
    for anchor in anchors:
        if anchor >= offset and new[anchor - offset : anchor - offset + len(wanted)] == wanted:
            if anchor in loose.get(wanted[offset], []):
                loose[wanted[offset]].remove(anchor)
            return anchor - offset
    return None


def _gap(place: dict[int, int], at: int) -> int:
    """Just before the item that followed; failing that, after the nearest earlier item that is still there."""
    if at in place and at - 1 not in place:
        return place[at]
    return next((place[earlier] + 1 for earlier in range(at - 1, -1, -1) if earlier in place), 0)
