"""Where a file's size goes, and what lies past the point at which its agent stops reading."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

import pandas as pd

from dreamkit.budget.hosts import Host, line_sizes
from dreamkit.budget.memory_file import MemoryFile
from dreamkit.language import secrets
from dreamkit.stores.markdown import markers
from dreamkit.stores.markdown.entries import Entry

LAYOUT = "headings and layout"


def unread_lines(text: str, host: Host) -> range:
    """The lines, counted from 1, that the host does not load whole."""
    spans = []
    for limit in host.limits:
        ends = list(accumulate(line_sizes(text, limit.unit, host.name)))
        if limit.cut and ends and ends[-1] > limit.cut:
            head, tail = (int(share * limit.cut) for share in limit.kept)
            last = bisect_left(ends, ends[-1] - tail) + 1 if tail else len(ends)
            spans.append(range(bisect_right(ends, head) + 1, last + 1))
    return min(spans, key=lambda span: span.start, default=range(0))


def entry_sizes(file: MemoryFile, host: Host) -> pd.DataFrame:
    """One row an entry: its size in the host's unit, and whether the agent reads all of it."""
    ends = [0, *accumulate(line_sizes(file.text, host.unit, host.name))]
    unread = unread_lines(file.text, host)
    frame = file.memories[["id", "text", "owner", "date", "line_start", "line_end"]].copy()
    frame["section"] = [_section(entry) for entry in file.entries]
    frame["size"] = pd.Series([ends[e.line_end] - ends[e.line_start - 1] for e in file.entries], dtype=int)
    frame["seen"] = (frame["line_end"] < unread.start) | (frame["line_start"] >= unread.stop)
    return frame.astype({"seen": bool})


def size_by(entries: pd.DataFrame, column: str, total: int) -> dict[str, int]:
    """Largest first, adding up to `total`."""
    sums = entries.groupby(column)["size"].sum().sort_values(ascending=False, kind="stable")
    rest = total - int(sums.sum())
    return {str(name): int(size) for name, size in sums.items()} | ({LAYOUT: rest} if rest else {})


def _section(entry: Entry) -> str:
    top = next((heading.title for heading in entry.headings if not heading.is_title), "(no heading)")
    is_generated = any(markers.is_generated(heading.title) for heading in entry.headings)
    return "Promoted sections" if is_generated else secrets.mask(top)
