"""Topic files: offering to move a section to one, and auditing those beside an index."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from os.path import normpath
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

import pandas as pd
from markdown_it import MarkdownIt

from dreamkit.budget.hosts import Host, measure
from dreamkit.budget.memory_file import MemoryFile
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.language import secrets
from dreamkit.plan import Addition, Proposal, proposal_id
from dreamkit.presence import is_file, may_exist
from dreamkit.stores.markdown import MAX_FILES
from dreamkit.stores.markdown.entries import Heading
from dreamkit.stores.markdown.markers import PERSON
from dreamkit.transcripts.projects import is_project

_PLACES = {"claude-code": "{}.md", "mimo": "memory-{}.md", "openclaw": "memory/{}.md"}
_MENTION = re.compile(r"(?<![\w.-])[\w.-]{1,200}\.md\b|(?<=\[\[)[^\[\]\n]{1,200}(?=\]\])", re.IGNORECASE)


class DeadLink(NamedTuple):
    file: str
    line: int
    target: str


def sections(file: MemoryFile) -> list[list[int]]:
    """Positions of the person's unpinned entries, grouped by the heading directly above them."""
    pinned = file.memories["pinned"].tolist()
    grouped: dict[tuple[Heading, ...], list[int]] = defaultdict(list)
    for at, entry in enumerate(file.entries):
        if entry.owner == PERSON and not pinned[at]:
            grouped[entry.headings].append(at)
    return list(grouped.values())


def move(file: MemoryFile, host: Host, positions: list[int], taken: set[str]) -> Proposal:
    """Moves the entries to a new topic file, which is not among `taken`, and leaves a link in their place."""
    heading = next(reversed(file.entries[positions[0]].headings), None)
    title = secrets.redact(heading.title) if heading and not heading.is_title else "More notes"
    path = next(path for path in _topic_paths(file.path.parent, host, title) if str(path) not in taken)
    link = path.relative_to(file.path.parent).as_posix()
    memories = tuple(file.cited[at] for at in positions)
    above = f"{'#' * heading.level} {secrets.redact(heading.title)}" if heading else None
    words = re.sub(r"[\[\]]", "", title)
    return Proposal(
        id=proposal_id("reclaim", "topic", memories),
        kind="reclaim",
        reason="topic",
        memories=memories,
        text=f"[{words}]({quote(link) if link.isascii() else link})",
        why=f"Moves {len(memories):,} of your own entries to {link} and leaves a link to it.",
        additions=(
            Addition(str(path), "moved", within=str(file.path.parent)),
            Addition(str(file.path), "entry", above),
        ),
        details={"group": "Sections to move", "warning": "The agent will read these only when it follows the link."},
    )


def _topic_paths(folder: Path, host: Host, title: str) -> Iterator[Path]:
    # A name that opens with a date would be taken for a daily note.
    slug = "-".join(re.findall(r"\w+", title.lower()))[:40].strip("0123456789-") or "notes"
    place = _PLACES.get(host.name, "topics/{}.md")
    paths = (folder / place.format(slug if number == 1 else f"{slug}-{number}") for number in count(1))
    there = {path.name.lower() for path in (folder / place).parent.glob("*")}
    return (path for path in paths if path.name.lower() not in there)


def audit_folder(index: MemoryFile) -> tuple[pd.DataFrame, list[DeadLink]]:
    """The topic files with their size, secrets and whether the index leads to them; and the links to nowhere."""
    folder = index.path.parent
    # In a project's root, the Markdown further down is documentation and dependencies.
    pattern = "*.md" if folder.name != "memory" and is_project(folder) else "**/*.md"
    paths = [path for path in folder.glob(pattern) if is_file(path) and not path.name.endswith(".archive.md")]
    if len(paths) > MAX_FILES:
        raise DreamkitError(f"{folder} is over the limit of {MAX_FILES:,} files. Name a memory folder.")
    texts = {index.path: index.text} | {path: read_text(path) for path in sorted(paths) if path.resolve() != index.path}
    links = {path: list(_links(path, text)) for path, text in texts.items()}
    dead = [
        DeadLink(_name(path, folder), line, secrets.mask(written))
        for path, found in links.items()
        for line, written, target in found
        if not may_exist(target)
    ]
    reached = _reached(index.path, texts, {path: {link[2] for link in found} for path, found in links.items()})
    rows = [
        (_name(path, folder), measure(text, "lines"), measure(text, "bytes"), path in reached, len(secrets.find(text)))
        for path, text in texts.items()
        if path != index.path
    ]
    return pd.DataFrame(rows, columns=["file", "lines", "bytes", "linked", "secrets"]).astype({"linked": bool}), dead


def _name(path: Path, folder: Path) -> str:
    return secrets.mask(path.relative_to(folder).as_posix())


def _links(path: Path, text: str) -> Iterator[tuple[int, str, Path]]:
    """Line, spelling and place of each link to a local Markdown file."""
    for block in MarkdownIt("commonmark").enable("table").parse(text.removeprefix("\ufeff")):
        line = block.map[0] + 1 if block.map else 0
        for token in block.children or ():
            line += token.type in ("softbreak", "hardbreak")
            href = str(token.attrs.get("href", "")) if token.type == "link_open" else ""
            url = urlsplit(href)
            target = unquote(url.path).replace("\\", "/").replace("\0", "")
            if not (url.scheme or url.netloc) and target.lower().endswith(".md"):
                place = Path.home() / target[2:] if target.startswith("~/") else path.parent / target
                yield line, unquote(href), Path(normpath(place))


def _reached(index: Path, texts: dict[Path, str], links: dict[Path, set[Path]]) -> set[Path]:
    """An agent also follows a bare file name, so a mention counts as a link."""
    named: dict[str, list[Path]] = defaultdict(list)
    for path in texts:
        named[path.stem.lower()].append(path)
    reached, waiting = {index}, [index]
    while waiting:
        path = waiting.pop()
        mentioned = (named.get(name.lower().removesuffix(".md"), ()) for name in _MENTION.findall(texts[path]))
        new = links[path].union(*mentioned).intersection(texts) - reached
        reached |= new
        waiting += new
    return reached
