"""Putting an earlier version's entries back: the same lines, under the same headings, beside the same neighbours."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from dreamkit.language import secrets
from dreamkit.stores.markdown import markers
from dreamkit.stores.markdown.entries import LIST_ITEM, Document, Entry, Heading
from dreamkit.stores.writing import Step


@dataclass(eq=False)
class _Block:
    """An entry, a heading, or one line of anything else, such as a label or a table's head."""

    key: tuple[object, ...]
    """Equal for the same block in two versions of a file."""
    start: int
    end: int
    above: tuple[_Block, ...]
    """The headings over it."""
    entry: Entry | None = None
    heading: Heading | None = None


class Restorer:
    """Entries are named by their first line in the old version."""

    def __init__(self, old: Document, new: Document) -> None:
        self.old, self.new = old, new
        self.blocks = list(_blocks(old))
        self.present = {block.key: block for block in _blocks(new)}
        self.by_line = {block.entry.line_start: block for block in self.blocks if block.entry}
        self.places = self._places()

    def objection(self, line: int) -> str | None:
        if line not in self.by_line:
            return "the snapshot no longer has this entry"
        block = self.by_line[line]
        if block.key in self.present:
            return "the file has this entry already"
        if self.new.open_fence and self.places[block] == len(self.new.pieces.items):
            return "the file ends inside an unclosed fence or comment"
        return None

    def steps(self, wanted: Mapping[int, tuple[str, str]]) -> list[Step]:
        """`wanted` gives each line's proposal and memory id."""
        needs: dict[_Block, list[str]] = {}
        ids, scaffolding = {}, self._scaffolding()
        for line, (proposal, id) in wanted.items():
            block = self.by_line[line]
            ids[block] = id
            for needed in dict.fromkeys([*block.above, *scaffolding[block], block]):
                if needed.key not in self.present:
                    needs.setdefault(needed, []).append(proposal)
        # At one place, what belongs to the section that ends there comes before any new heading.
        ordered = sorted(needs, key=lambda block: (self.places[block], -self._depth(block), block.start))
        groups = groupby(ordered, self.places.__getitem__)
        return [step for at, group in groups for step in self._inserted(at, list(group), needs, ids)]

    def _depth(self, block: _Block) -> int:
        """The level of the outermost heading that has to come back with the block; 7 if none has."""
        missing = (b.heading for b in (*block.above, block) if b.heading and b.key not in self.present)
        return next((heading.level for heading in missing), 7)

    def _scaffolding(self) -> dict[_Block, list[_Block]]:
        """Each entry's labels, table head or generator's quote, and whatever else stood directly above it."""
        found: dict[_Block, list[_Block]] = {}
        latest: dict[str, _Block] = {}
        adjacent: list[_Block] = []
        for block in self.blocks:
            if entry := block.entry:
                wanted = (*entry.labels, *entry.table_head, entry.owner if entry.owner == "dsh" else "")
                found[block] = [latest[name] for name in wanted if name and name in latest] + adjacent
                adjacent = []
            elif block.heading:
                latest, adjacent = {}, []
            else:
                line = self.old.pieces.items[block.start]
                names = (line, line.strip().strip("*_:： "), "dsh" if markers.DSH_QUOTE.match(line) else "")
                latest.update(dict.fromkeys(names, block))
                adjacent.append(block)
        return found

    def _places(self) -> dict[_Block, int]:
        """Where in the new version each missing block belongs: just after the last words that come before it."""
        places: dict[_Block, int] = {}
        anchor: _Block | None = None
        for block in self.blocks:
            orphaned = next((above for above in block.above if above.key not in self.present), None)
            if block.key in self.present and not orphaned:
                anchor = self.present[block.key]
            elif orphaned:
                places[block] = places[orphaned]
            elif block.heading:
                places[block] = self._section_end(anchor, block.heading.level)
            else:
                places[block] = self._after(anchor, block)
        return places

    def _section_end(self, anchor: _Block | None, level: int) -> int:
        lines, start = self.new.pieces.items, anchor.end if anchor else 0
        later = (h.start for h in self.new.headings if h.start >= start and h.level <= level)
        end = next(later, len(lines))
        while end > start and not lines[end - 1].strip():
            end -= 1
        return end

    def _after(self, anchor: _Block | None, block: _Block) -> int:
        lines = self.new.pieces.items
        at = anchor.end if anchor else self.new.body_start
        # Anything but a row would cut in two a table that has grown since.
        while not self.new.hermes and 0 < at < len(lines) and not (block.entry and block.entry.form == "row"):
            if not (lines[at - 1].startswith("|") and lines[at].startswith("|")):
                break
            at += 1
        return at

    def _inserted(
        self, at: int, group: list[_Block], needs: Mapping[_Block, list[str]], ids: Mapping[_Block, str]
    ) -> Iterator[Step]:
        old, new = self.old.pieces.items, self.new.pieces.items
        if self.new.hermes:
            yield from (Step(needs[b], ids.get(b, ""), [], old[b.start : b.end], at=at) for b in group)
            return
        following = next((n for n in range(at, len(new)) if new[n].strip()), len(new))
        previous, spare = new[at - 1] if at else None, following - at
        last_gap = self._gap(new[following], group[-1].end - 1, 1) if following < len(new) else 0
        for block in group:
            gap = 0 if previous is None else self._gap(previous, block.start, -1)
            used = min(gap, spare if block is group[0] else max(spare - last_gap, 0))
            at, spare = at + used, spare - used
            lines = [""] * (gap - used) + old[block.start : block.end]
            if self.old.open_fence and block is self.blocks[-1] and following < len(new):
                lines.append(self.old.open_fence)
            yield Step(needs[block], ids.get(block, ""), [], lines, at=at)
            previous = lines[-1]
        if (gap := last_gap - spare) > 0:
            yield Step(list(dict.fromkeys(p for block in group for p in needs[block])), "", [], [""] * gap, at=at)

    def _gap(self, neighbour: str, line: int, direction: int) -> int:
        """Blank lines between an old line and its new neighbour: as many as there were, if they met before."""
        old = self.old.pieces.items
        beyond = range(line + direction, len(old) if direction > 0 else -1, direction)
        met = next((n for n in beyond if old[n].strip()), None)
        if met is not None and old[met] == neighbour:
            return abs(met - line) - 1
        pair = (neighbour, old[line])
        return 0 if all(map(LIST_ITEM.match, pair)) or all(text.startswith("|") for text in pair) else 1


def _blocks(document: Document) -> Iterator[_Block]:
    lines = document.pieces.items
    entries = {entry.start: entry for entry in document.entries}
    headings = {heading.start: heading for heading in document.headings}
    seen = Counter[tuple[object, ...]]()
    above: tuple[_Block, ...] = ()
    at = document.body_start
    while at < len(lines):
        entry, heading = entries.get(at), headings.get(at)
        end = entry.end if entry else heading.end if heading else at + 1
        if heading:
            above = tuple(outer for outer in above if outer.heading and outer.heading.level < heading.level)
        if lines[at].strip() or entry:
            # The file's title may be renamed, added or dropped without changing what any entry means.
            path = tuple(outer.key for outer in above if outer.heading and not outer.heading.is_title)
            name = (path, *_words(entry, heading, lines[at]))
            seen[name] += 1
            yield (block := _Block((*name, seen[name]), at, end, above, entry, heading))
            above = (*above, block) if heading and not heading.is_title else above
        at = end


def _words(entry: Entry | None, heading: Heading | None, line: str) -> tuple[object, ...]:
    # A label becomes a paragraph when the list under it goes, so one line of prose is known by its words alone.
    if entry and not (entry.form == "paragraph" and entry.text == line):
        return "entry", entry.labels, entry.table_head[:1], secrets.redact(entry.text)
    if heading:
        return ("title",) if heading.is_title else ("heading", heading.title)
    return "line", secrets.redact(line)
