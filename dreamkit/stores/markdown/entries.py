"""What a memory file holds: entries under headings."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

from dreamkit.stores.markdown import markers
from dreamkit.stores.pieces import Pieces

LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)]) ")
_PINNED_LINE = re.compile(r"^[ \t>|]*(?:[-*+] |\d+[.)] )?[*_]{0,2}\[PINNED\]", re.IGNORECASE | re.MULTILINE)
_DAY = re.compile(r"(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)")
SEPARATOR = " › "


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    title: str
    start: int
    end: int
    is_title: bool = False
    """The file's own name, which says nothing about any one entry."""


@dataclass(slots=True)
class Entry:
    """One bullet with its children, paragraph, table row, fence, quote or Hermes entry."""

    text: str
    form: str
    start: int
    """The pieces that it spans, from 0 and end excluded, with any marker line."""
    end: int
    source: list[str]
    line_start: int
    """Its lines as an editor counts them, the last included."""
    line_end: int
    headings: tuple[Heading, ...] = ()
    labels: tuple[str, ...] = ()
    """Bold lines and lead-ins such as `Staging:` that act as headings."""
    owner: str = markers.PERSON
    opens_list: bool = False
    marker_lines: int = 0
    prefix: str = ""
    suffix: str = ""
    table_head: tuple[str, ...] = ()

    @property
    def section(self) -> str:
        return SEPARATOR.join([*(heading.title for heading in self.headings), *self.labels])

    @property
    def context(self) -> str:
        generated = any(markers.is_generated(heading.title) for heading in self.headings)
        titles = [
            heading.title
            for heading in self.headings
            if not (
                heading.is_title or markers.is_generated(heading.title) or (generated and heading.title == "Global")
            )
        ]
        return SEPARATOR.join([*titles, *self.labels, *self.table_head[:1]])

    @property
    def pinned(self) -> bool:
        """A pinned child protects its whole bullet."""
        return bool(_PINNED_LINE.search(self.text))

    @property
    def written(self) -> datetime | None:
        """The date in the nearest heading that has one. A title's counts only as its first word, as in a diary."""
        titles = (h.title for h in reversed(self.headings) if not h.is_title or _DAY.match(h.title))
        return next(filter(None, map(day_in, titles)), None)


@dataclass
class Document:
    pieces: Pieces
    hermes: bool = False
    entries: list[Entry] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    body_start: int = 0
    """The first line after any front matter."""
    open_fence: str = ""
    """What closes a fence or comment that runs to the end of the file."""


def day_in(text: str) -> datetime | None:
    match = _DAY.search(text)
    try:
        return datetime(int(match[1]), int(match[2]), int(match[3]), tzinfo=UTC) if match else None
    except ValueError:
        return None
