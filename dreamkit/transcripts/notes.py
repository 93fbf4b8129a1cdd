"""The memory files that lie beside transcripts: MiMo's session notes, and each agent's project and global files."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from dreamkit import folders
from dreamkit.plan import Cited
from dreamkit.stores.markdown import MarkdownStore
from dreamkit.stores.memories import cite, to_frame
from dreamkit.transcripts.reading import Transcripts
from dreamkit.transcripts.records import Conversation, seconds

_INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "MEMORY.md")
_SECTIONS = {"checkpoint": {"7": "knowledge", "8": "gotcha", "10": "decision"}, "progress": {"5": "knowledge"}}
_TURN = re.compile(r"\[turn \d+ · ([^\]]+)\]")


class Note(NamedTuple):
    entry: Cited
    kind: str
    """`knowledge`, `gotcha` or `decision` by its section; `note` in the scratchpad, which alone may be cleared."""
    conversation: Conversation
    time: float


def memory_tree(transcripts: Transcripts, into: Path | None = None) -> Path | None:
    """MiMo's `memory` folder: the one that holds `into`, or the one beside its database."""
    holding = [above.parent for above in (into.parents[:2] if into else ()) if above.name in ("projects", "global")]
    beside = [c.file.parent / "memory" for c in transcripts.conversations if c.agent == "mimo"][:1]
    return next((tree for tree in (*holding, *beside) if tree.name == "memory" and tree.is_dir()), None)


def session_notes(tree: Path | None, conversations: Sequence[Conversation]) -> list[Note]:
    """What the conversations' checkpoints, task progress and notes say that could outlast them."""
    if tree is None or not (tree / "sessions").is_dir():
        return []
    sessions = {folder.name: folder for folder in (tree / "sessions").iterdir()}
    owners = {
        str(file): conversation
        for conversation in conversations
        if conversation.id in sessions
        for pattern in ("checkpoint*.md", "notes.md", "tasks/*/progress.md")
        for file in sorted(sessions[conversation.id].resolve().glob(pattern))
        if not file.is_symlink() and file.resolve() == file
    }
    notes = (_note(entry, owners[entry.file or ""]) for entry in entries(map(Path, owners)))
    return [note for note in notes if note]


def _note(entry: Cited, conversation: Conversation) -> Note | None:
    name, ended = Path(entry.file or "").stem.partition("-")[0], conversation.events[-1].time
    if name == "notes":
        turn = _TURN.search(entry.place)
        return Note(entry, "note", conversation, (seconds(turn[1]) if turn else None) or ended)
    section = re.search(r"§(\d+)", entry.place)
    kind = _SECTIONS.get(name, {}).get(section[1]) if section else None
    return Note(entry, kind, conversation, ended) if kind else None


def entries(files: Iterable[Path]) -> list[Cited]:
    """The entries of those files that exist, masked."""
    rows = [
        row
        for file in dict.fromkeys(f.resolve() for f in files)
        if file.is_file()
        for row in MarkdownStore(file).rows()
    ]
    return cite(to_frame(rows)) if rows else []


def memory_files(transcripts: Transcripts) -> list[Path]:
    """The files that the project's agents load anyway."""
    root = transcripts.project.root if transcripts.project else None
    files = [root / name for name in _INSTRUCTION_FILES] if root and root.is_absolute() else []
    own = {c.file.parent / "memory" for c in transcripts.conversations if c.agent == "claude"}
    if tree := memory_tree(transcripts):
        own |= {tree / "projects" / Path(c.project_id).name for c in transcripts.conversations if c.project_id}
    return files + [file for folder in sorted(own) for file in sorted(folder.glob("*.md"))]


def global_file(transcripts: Transcripts, into: Path) -> Path | None:
    """The file that the transcripts' agent reads in every project, if that agent has a folder here."""
    usual = {
        "mimo": folders.mimo() / "memory" / "global" / "MEMORY.md",
        "opencode": folders.config("opencode") / "AGENTS.md",
        "claude": folders.claude() / "CLAUDE.md",
        "codex": folders.codex() / "AGENTS.md",
        "pi": folders.pi() / "AGENTS.md",
    }.get(transcripts.main_agent or "")
    if tree := memory_tree(transcripts, into):
        return tree / "global" / "MEMORY.md"
    return usual if usual and usual.parent.is_dir() else None
