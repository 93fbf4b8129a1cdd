"""Cutting a memory file into entries."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from dreamkit.language import secrets
from dreamkit.stores.markdown import markers
from dreamkit.stores.markdown.entries import Document, Entry, Heading
from dreamkit.stores.pieces import Pieces

_LINE_BREAK = re.compile(r"(\r\n|\n|\r)")
_HERMES_BREAK = re.compile(r"(\r?\n§[ \t]*\r?\n)")
_BULLET = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])(?:[ \t]{1,4}|$)")
_FRONT_MATTER_LINE = re.compile(r"""\s|$|- |#|["']?[\w .-]+["']?:(\s|$)""")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*]+\1[:：]?")
_ITALIC_LINE = re.compile(r"([_*])[^_*\s].*\1\s*")
_PLACEHOLDER = re.compile(r"(?:[-*] )?[_*]?\(none(?: yet)?\)[_*]?\s*", re.IGNORECASE)
_MIMO_HEADING = re.compile(r"(?:project|global) memory|session (?:checkpoint|notes)|§\d.*", re.IGNORECASE)
_LABEL_CHARACTERS = 80


def _is_hermes(text: str, path: Path | None) -> bool:
    """By its delimiter outside a fence, or by its folder for a file of one entry."""
    if "§" in text and any(map(_HERMES_BREAK.search, text.split("```")[::2])):
        return True
    at_home = path is not None and path.parent.name == "memories" and ".hermes" in path.parts
    return at_home and not re.search(r"^#+ ", text, re.MULTILINE)


def split(text: str, hermes: bool) -> Pieces:
    body = text.removeprefix("\ufeff")
    mark = text[: len(text) - len(body)]
    newline = found[0] if (found := _LINE_BREAK.search(body)) else "\n"
    if hermes:
        core = body.rstrip()
        parts = [*_HERMES_BREAK.split(core), ""] if core else []
        return Pieces(mark, parts[::2], parts[1::2], f"{newline}§{newline}", body[len(core) :], terminated=False)
    parts = _LINE_BREAK.split(body)
    parts = [*parts, ""] if parts[-1] else parts[:-1]
    return Pieces(mark, parts[::2], parts[1::2], newline)


def parse(text: str, path: Path | None = None, *, hermes: bool | None = None) -> Document:
    hermes = _is_hermes(text, path) if hermes is None else hermes
    document = Document(split(text, hermes), hermes)
    document.entries = list(_hermes_entries(document.pieces)) if hermes else _Walk(document).entries()
    for entry in document.entries:
        if own := markers.OWN_MARKER.search(entry.text):
            entry.text, entry.suffix = entry.text[: own.start()], own[0]
            entry.owner = "dreamkit" if own[1] == markers.fingerprint(entry.text) else markers.PERSON
        elif not entry.suffix:
            entry.text, entry.suffix = entry.text.rstrip(" \t"), entry.text[len(entry.text.rstrip(" \t")) :]
    return document


def _hermes_entries(pieces: Pieces) -> Iterator[Entry]:
    line = 1
    for position, (item, gap) in enumerate(zip(pieces.items, pieces.gaps, strict=True)):
        if text := item.strip().replace("\r\n", "\n"):
            yield Entry(text, "paragraph", position, position + 1, [item], line, line + item.count("\n"))
        line += (item + gap).count("\n")


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join", "reference"])


class _Walk:
    """Reads the top-level blocks in order, keeping track of what stands above each."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.source = document.pieces.items
        # Pasted text brings no-break spaces, after which `#` and `-` would mean nothing.
        self.lines = [line.replace("\xa0", " ") for line in self.source]
        self.found: list[Entry] = []
        self.above: tuple[Heading, ...] = ()
        self.bold: tuple[str, ...] = ()
        self.lead_in: tuple[str, ...] = ()
        self.after_dsh_quote = False

    def entries(self) -> list[Entry]:
        skipped = self.document.body_start = self._front_matter_lines()
        tokens = _parser().parse("\n" * skipped + "".join(f"{line}\n" for line in self.lines[skipped:]))
        starts = [index for index, token in enumerate(tokens) if token.level == 0 and token.nesting >= 0]
        self.titled = sum(tokens[index].tag == "h1" for index in starts) == 1
        for index, following in zip(starts, [*starts[1:], len(tokens)], strict=False):
            self._block(tokens[index:following], tokens[following].type if following < len(tokens) else "")
        return self.found

    def _front_matter_lines(self) -> int:
        """A file may also open with a rule, so the lines between the dashes must look like YAML."""
        if not self.lines or self.lines[0].rstrip() != "---":
            return 0
        end = next((n for n, line in enumerate(self.lines[1:200], 1) if line.rstrip() in ("---", "...")), 0)
        inside = self.lines[1:end]
        keyed = any(re.match(r"[\w-]+:", line) for line in inside[:1])
        return end + 1 if keyed and all(map(_FRONT_MATTER_LINE.match, inside)) else 0

    def _block(self, tokens: list[Token], next_type: str) -> None:
        token, lead_in, is_dsh_list = tokens[0], self.lead_in, self.after_dsh_quote
        start, end = self._span(token)
        self.after_dsh_quote = False
        match token.type:
            case "heading_open":
                self._heading(token, tokens[1].content, start, end)
            case "paragraph_open":
                self._paragraph(start, end, leads=next_type.startswith(("bullet", "ordered", "table", "fence")))
            case "bullet_list_open" | "ordered_list_open":
                for item in (inner for inner in tokens if inner.type == "list_item_open" and inner.level == 1):
                    is_dshs = is_dsh_list and token.type == "bullet_list_open"
                    self._bullet(*self._span(item), first=item is tokens[1], dsh=is_dshs)
            case "table_open":
                for line in range(start + 2, end):
                    self._add("row", line, line + 1).table_head = tuple(self.lines[start : start + 2])
            case "blockquote_open":
                self._quote(start, end)
            case "hr":
                self.bold = ()
            case _:
                self._verbatim(token, start, end)
        if self.lead_in is lead_in and not token.content.lstrip().startswith("<!--"):
            self.lead_in = ()

    def _span(self, token: Token) -> tuple[int, int]:
        start, end = token.map or (0, 0)
        end = min(end, len(self.lines))
        while end > start + 1 and not self.lines[end - 1].strip():
            end -= 1
        return start, end

    def _add(self, form: str, start: int, end: int) -> Entry:
        source = self.source[start:end]
        entry = Entry("\n".join(source), form, start, end, source, start + 1, end, self.above, self.bold + self.lead_in)
        self.found.append(entry)
        return entry

    def _heading(self, token: Token, title: str, start: int, end: int) -> None:
        # Agents put `---` straight under a paragraph as a rule, which CommonMark would read as a heading.
        if token.markup == "-" and (end - start > 2 or len(title) > _LABEL_CHARACTERS or title.endswith((".", "。"))):
            self._paragraph(start, end - 1, leads=False)
            self.bold = ()
            return
        level = int(token.tag[1])
        heading = Heading(level, title, start, end, is_title=level == 1 and self.titled and not self.document.headings)
        self.document.headings.append(heading)
        self.above = (*(outer for outer in self.above if outer.level < level), heading)
        self.bold = ()

    def _paragraph(self, start: int, end: int, *, leads: bool) -> None:
        is_mimo = any(_MIMO_HEADING.fullmatch(heading.title) for heading in self.above)
        while start < end and (
            _PLACEHOLDER.fullmatch(self.lines[start]) or (is_mimo and _ITALIC_LINE.fullmatch(self.lines[start]))
        ):
            start += 1
        if start == end:
            return
        first, last = self.lines[start].strip(), self.lines[end - 1].strip()
        is_bold = bool(_BOLD_LINE.fullmatch(first)) and not first.rstrip("*_").endswith((".", "。", "!"))
        has_colon = last.rstrip("*_").endswith((":", "："))
        is_lead_in = leads and (has_colon or (end - start == 1 and _is_short(last)))
        if is_bold and len(first) <= _LABEL_CHARACTERS * 2:
            self.bold = (first.strip("*_:： "),)
        is_label = (
            end - start == 1 and _is_short(first) and (is_bold or (leads and has_colon)) and not secrets.find(first)
        )
        if not is_label:
            self._add("paragraph", start, end)
        if is_lead_in and not (is_bold and end - start == 1):
            self.lead_in = (last.strip("*_:： "),)

    def _bullet(self, start: int, end: int, *, first: bool, dsh: bool) -> None:
        bullet = _BULLET.match(self.lines[start])
        if not bullet or (end - start == 1 and _PLACEHOLDER.fullmatch(self.lines[start])):
            return
        entry = self._add("bullet", start, end)
        entry.prefix, entry.opens_list = bullet[0], first
        indent = " " * len(entry.prefix)
        entry.text = "\n".join([entry.source[0][bullet.end() :], *(s.removeprefix(indent) for s in entry.source[1:])])
        marked = start > 0 and markers.OPENCLAW_MARKER.match(self.lines[start - 1])
        if marked and (len(self.found) == 1 or self.found[-2].end < start):
            entry.start, entry.marker_lines, entry.source = start - 1, 1, self.source[start - 1 : end]
            entry.line_start -= 1
            if suffix := markers.OPENCLAW_SUFFIX.search(entry.text):
                entry.text, entry.suffix = entry.text[: suffix.start()], suffix[0]
        # Generators write one line, so further lines were added by a person.
        if end - start == 1 and (entry.marker_lines or dsh):
            entry.owner = "openclaw" if entry.marker_lines else "dsh"
        if not entry.text.strip():
            self.found.pop()

    def _quote(self, start: int, end: int) -> None:
        heading = self.above[-1] if self.above else None
        opens_section = heading and not any(line.strip() for line in self.lines[heading.end : start])
        if heading and markers.DSH_HEADING in heading.title and opens_section and end - start == 1:
            self.after_dsh_quote = bool(markers.DSH_QUOTE.match(self.lines[start]))
        if not self.after_dsh_quote:
            self._add("quote", start, end)

    def _verbatim(self, token: Token, start: int, end: int) -> None:
        content = token.content.strip()
        is_comment = token.type == "html_block" and content.startswith("<!--")
        closing = self.lines[end - 1].strip()
        if token.type == "fence" and (end - start == 1 or not closing.startswith(token.markup) or closing.strip("`~")):
            self.document.open_fence = token.markup
        elif is_comment and "-->" not in content:
            self.document.open_fence = "-->"
        if not (is_comment and content.endswith("-->")) or secrets.find(content):
            self._add("code", start, end)


def _is_short(line: str) -> bool:
    """Short enough for a label, and neither a sentence nor a `key: value` fact."""
    words = line.strip("*_:： ")
    is_bare = line.rstrip("*_").endswith((":", "：")) or line.endswith(("**", "__")) or len(words.split()) <= 3
    return len(line) <= _LABEL_CHARACTERS and is_bare and not re.search(r"[.。!]$|[:：].", words)
