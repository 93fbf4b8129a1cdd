"""Turning edits and insertions into steps on a memory file's lines."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from dreamkit.stores.markdown import markers
from dreamkit.stores.markdown.entries import LIST_ITEM, Document, Entry, Heading
from dreamkit.stores.markdown.escaping import one_line, plain_line
from dreamkit.stores.markdown.parsing import split
from dreamkit.stores.memories import PIN_PREFIX, unpinned
from dreamkit.stores.writing import Edit, Insertion, Step


def objection(entry: Entry, edit: Edit) -> str | None:
    is_prose = entry.form in ("bullet", "paragraph")
    if edit.pin is not None and not is_prose:
        return f"only a bullet or a paragraph can be pinned, and this is a {entry.form}"
    if edit.pin is False and not PIN_PREFIX.match(entry.text):
        return "its pin is not at the start of the entry; remove [PINNED] in an editor"
    if edit.text is None or edit.redact or is_prose:
        return None
    old, new = entry.text.split("\n"), edit.text.splitlines()
    fenced = entry.text.lstrip().startswith(("```", "~~~"))
    fits = {
        "row": len(new) == 1 and edit.text.count("|") == entry.text.count("|"),
        "quote": all(line.startswith(">") for line in new),
        "code": fenced and [line for line in new if line.lstrip()[:3] == old[0].lstrip()[:3]] == [old[0], old[-1]],
    }[entry.form] and (entry.form != "code" or (new[0], new[-1]) == (old[0], old[-1]))
    return None if fits else f"the new text would not keep the shape of this {entry.form}"


def edit_step(document: Document, entry: Entry, edit: Edit) -> Step:
    if edit.remove:
        before, after = _removal(document, entry)
    else:
        text = entry.text if edit.text is None else edit.text
        if edit.pin is not None:
            text = f"[PINNED] {text}" if edit.pin else unpinned(text)
        trusted = edit.redact or edit.pin is not None or entry.form not in ("bullet", "paragraph")
        before, after = (entry.source, _rewritten(document, entry, text, trusted)) if text != entry.text else ([], [])
    return Step([edit.proposal], edit.id, before, after, removes=edit.remove, at=entry.start)


def _removal(document: Document, entry: Entry) -> tuple[list[str], list[str]]:
    if document.hermes:
        return entry.source, []
    lines = document.pieces.items
    previous = lines[entry.start - 1].strip() if entry.start else ""
    following = lines[entry.end : entry.end + 1]
    if not previous and following and not following[0].strip():
        return entry.source + following, []
    # Without a blank line in its place, the neighbours would run together.
    # So would a list that now begins at "2.", which unlike "1." cannot interrupt a paragraph.
    is_block = entry.form not in ("bullet", "row") or (entry.opens_list and entry.prefix.strip()[0].isdigit())
    separates = previous and following and following[0].strip() and is_block
    return entry.source, [""] if separates else []


def _rewritten(document: Document, entry: Entry, text: str, trusted: bool) -> list[str]:
    old = entry.text.split("\n")
    new = split(text, hermes=False).items
    if not trusted:
        new = [
            line if line in old[bool(n) :] else _plain(line, nested=n > 0 and entry.form == "bullet")
            for n, line in enumerate(new)
            if line.strip() or entry.form == "bullet" or document.hermes
        ]
    restamp = trusted and entry.owner == "dreamkit"
    new[-1] += markers.own_marker("\n".join(new)) if restamp else entry.suffix
    if document.hermes:
        return [document.pieces.separator.split("§")[0].join(new)]
    spelt = dict(zip(old[1:], entry.source[entry.marker_lines + 1 :], strict=False))
    rest = [spelt.get(line, " " * len(entry.prefix) + line if line.strip() else line) for line in new[1:]]
    return [*entry.source[: entry.marker_lines], entry.prefix + new[0], *rest]


def _plain(line: str, *, nested: bool) -> str:
    bullet = LIST_ITEM.match(line) if nested else None
    return bullet[0] + plain_line(line[bullet.end() :]) if bullet else plain_line(line)


def emptied_headings(document: Document, steps: Sequence[Step]) -> Iterator[Step]:
    """A generator's heading and quote line go with the last entry under them, unless other text needs them."""
    lines = document.pieces.items
    removers = {step.at + n: step.proposals[0] for step in steps if step.removes for n in range(len(step.before))}
    inserted = sorted(step.at for step in steps if step.after and not step.before)
    for position, heading in enumerate(document.headings):
        if not markers.is_generated(heading.title):
            continue
        end = section_end(document, position)
        proposals = list(dict.fromkeys(removers[n] for n in range(heading.start, end) if n in removers))
        if not proposals or bisect_left(inserted, end) > bisect_left(inserted, heading.end):
            continue
        left = [n for n in range(heading.end, end) if n not in removers]
        if all(_is_scaffolding(lines[n]) for n in left):
            doomed = [*range(heading.start, heading.end), *left]
            if end == len(lines) and heading.start and not lines[heading.start - 1].strip():
                doomed += [heading.start - 1] if heading.start - 1 not in removers else []
        else:
            # Left in place, the quote would claim a person's later list for dsh.
            own = [entry for entry in document.entries if entry.owner == "dsh" and heading.start < entry.start < end]
            gone = own and all(entry.start in removers for entry in own)
            doomed = [n for n in left if gone and markers.DSH_QUOTE.match(lines[n])][:1]
        yield from (Step(proposals, "", [lines[n]], [], removes=True, at=n) for n in doomed)


def _is_scaffolding(line: str) -> bool:
    return not line.strip() or bool(markers.DSH_QUOTE.match(line) or re.match(r"### (Global\s*$|Project: )", line))


def section_end(document: Document, position: int, *, own_text_only: bool = False) -> int:
    level = document.headings[position].level
    later = (document.headings[n] for n in range(position + 1, len(document.headings)))
    return next((h.start for h in later if own_text_only or h.level <= level), len(document.pieces.items))


def entry_words(insertion: Insertion) -> str:
    words = one_line(insertion.text)
    return words + markers.own_marker(words) if insertion.addition.placement == "marked" else words


def insertion_steps(document: Document, insertions: Sequence[Insertion]) -> list[Step]:
    if document.hermes:
        last = len(document.pieces.items)
        return [Step([new.proposal], "", [], [words], at=last) for new in insertions for words in _hermes_texts(new)]
    groups: dict[tuple[str | None, str, str], list[Insertion]] = {}
    for new in insertions:
        kind: str = "entry" if new.addition.placement == "marked" else new.addition.placement
        groups.setdefault((new.addition.heading, new.addition.intro, kind), []).append(new)
    inside: list[Step] = []
    end = _End(document)
    for (heading, intro, kind), group in groups.items():
        at = _existing_place(document, heading, intro) if kind == "entry" else None
        if at is not None:
            inside += _entry_steps(document, group, at)
        else:
            end.add_section(group, heading, intro)
    return inside + end.steps


def _hermes_texts(insertion: Insertion) -> list[str]:
    return [entry.text + entry.suffix for entry in insertion.moved] or [entry_words(insertion)]


def _existing_place(document: Document, heading: str | None, intro: str) -> int | None:
    """After the last words directly under the heading, or of the whole file if none is named."""
    lines = document.pieces.items
    spans = [(0, len(lines))] if heading is None else []
    for position, found in enumerate(document.headings):
        if heading and _same_heading(found, heading):
            spans.append((found.start, section_end(document, position, own_text_only=True)))
    for start, end in reversed(spans):
        if intro.strip() in "\n".join(lines[start:end]) and not (document.open_fence and end == len(lines)):
            while end > start + 1 and lines[end - 1].strip() in ("", "---"):
                end -= 1
            return end
    return None


def _same_heading(found: Heading, line: str) -> bool:
    return found.title.casefold().rstrip(":： ") == line.lstrip("# ").casefold().rstrip(":： ")


def _entry_steps(document: Document, group: list[Insertion], at: int) -> list[Step]:
    last = next((entry for entry in document.entries if entry.end == at and entry.form == "bullet"), None)
    bullet = last.prefix if last and not last.prefix.strip()[0].isdigit() else "- "
    steps = [Step([new.proposal], "", [], [bullet + entry_words(new)], at=at) for new in group]
    everyone = [new.proposal for new in group]
    lines = document.pieces.items
    if last is None and at and lines[at - 1].strip():
        steps.insert(0, Step(everyone, "", [], [""], at=at))
    if at < len(lines) and lines[at].strip():
        steps.append(Step(everyone, "", [], [""], at=at))
    return steps


class _End:
    """Collects what is added after the file's last line."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.steps: list[Step] = []
        self.last = document.pieces.items[-1] if document.pieces.items else ""

    def add(self, proposals: list[str], lines: list[str], *, apart: bool = False) -> None:
        if apart and self.last.strip():
            lines = ["", *lines]
        if self.document.open_fence and not self.steps:
            lines = [self.document.open_fence, *lines]
        if lines:
            self.steps.append(Step(proposals, "", [], lines, at=len(self.document.pieces.items)))
            self.last = lines[-1]

    def add_section(self, group: list[Insertion], heading: str | None, intro: str) -> None:
        opening = [line for block in (heading, intro.strip()) if block for line in (*block.splitlines(), "")]
        self.add([new.proposal for new in group], opening, apart=True)
        moved: dict[tuple[str, tuple[str, ...]], list[tuple[str, Entry]]] = {}
        for new in group:
            for entry in new.moved:
                moved.setdefault((entry.section, entry.table_head), []).append((new.proposal, entry))
            if new.addition.placement in ("file", "appended"):
                self.add([new.proposal], split(new.text, hermes=False).items, apart=True)
            elif not new.moved:
                self.add([new.proposal], ["- " + entry_words(new)])
        for (section, table_head), entries in moved.items():
            title = [f"{'###' if heading else '##'} {section}", ""] if section else []
            self.add([proposal for proposal, _ in entries], [*title, *table_head], apart=True)
            previous = entries[0][1].form
            for proposal, entry in entries:
                lines = [line for piece in entry.source for line in piece.splitlines() or [""]]
                self.add([proposal], lines, apart=entry.form != previous or entry.form not in ("bullet", "row"))
                previous = entry.form
