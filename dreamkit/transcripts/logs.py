"""Finding log files and handing each to the reader of its format."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from dreamkit import folders
from dreamkit.errors import DreamkitError
from dreamkit.presence import exists, is_file
from dreamkit.transcripts import claude, codex, mimo, opencode, pi
from dreamkit.transcripts.lines import LogReader, json_lines
from dreamkit.transcripts.records import Conversation

FORMATS: tuple[type[LogReader], ...] = (claude.ClaudeReader, codex.CodexReader, pi.PiReader)
DATABASES = (mimo.MimoReader, opencode.OpencodeReader)
_SUFFIXES = (".jsonl", ".ndjson", ".db", ".sqlite")
_LINES_TO_RECOGNISE = 2000


def found_transcripts() -> dict[str, Path]:
    """Each agent's transcripts that exist in its usual place on this machine."""
    usual = {
        "MiMo Code": folders.mimo() / os.environ.get("MIMOCODE_DB", "mimocode.db"),
        "opencode": folders.data("opencode") / os.environ.get("OPENCODE_DB", "opencode.db"),
        "Claude Code": folders.claude() / "projects",
        "Codex": folders.codex() / "sessions",
        "Pi": folders.pi() / "sessions",
    }
    return {agent: path for agent, path in usual.items() if path.exists()}


def log_files(source: Path) -> list[Path]:
    if not exists(source):
        raise DreamkitError(f"{source} does not exist. Check the path.")
    if not source.is_dir():
        return [source]
    files = (Path(folder, name) for folder, _, names in os.walk(source) for name in names)
    return sorted(file for file in files if file.suffix.lower() in _SUFFIXES and is_file(file))


def headers(file: Path) -> list[Conversation] | None:
    """A file's conversations as far as their first lines tell, or None if it is no agent's log."""
    if _is_database(file):
        with opencode.connected(file) as database:
            kind = next((kind for kind in DATABASES if kind.recognises(database)), None)
            return kind(file, database).sessions() if kind else None
    reader = None
    for reader in _fed(file, Counter()):
        if reader.current.directory:
            break
    return reader.conversations if reader else None


def conversations(
    file: Path, wanted: Callable[[Conversation], bool], passed: Counter[str], advance: Callable[[int], object]
) -> Iterator[Conversation]:
    """The wanted conversations of a file that `headers` recognised, with their events."""
    if _is_database(file):
        with opencode.connected(file) as database:
            reader = next(kind for kind in DATABASES if kind.recognises(database))(file, database)
            sessions = list(filter(wanted, reader.sessions()))
            for session in reader.fill(sessions, passed):
                advance(file.stat().st_size // len(sessions))
                yield session
    else:
        for log in set(_fed(file, passed, advance)):
            yield from filter(wanted, log.conversations)


def _is_database(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            return stream.read(16) == b"SQLite format 3\0"
    except OSError as error:
        raise DreamkitError(f"Cannot read {file}: {error.strerror}. Check its permissions.") from None


def _fed(file: Path, passed: Counter[str], advance: Callable[[int], object] = int) -> Iterator[LogReader]:
    """The file's reader, after each line that it is given."""
    lines = json_lines(file, passed, advance)
    opening = []
    for line in islice(lines, _LINES_TO_RECOGNISE):
        opening.append(line)
        if kind := next((kind for kind in FORMATS if kind.recognises(line)), None):
            reader = kind(file)
            for line in chain(opening, lines):
                reader.feed(line, passed)
                yield reader
            return
