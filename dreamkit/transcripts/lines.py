"""What the JSON Lines formats share: streaming a log that may be half written."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import orjson

from dreamkit.errors import DreamkitError
from dreamkit.transcripts.records import Call, Conversation, seconds

MAX_LINE_BYTES = 64 << 20
DAMAGED, UNKNOWN = "damaged or half-written lines", "lines of unknown types"
Line = dict[str, Any]


def json_lines(file: Path, passed: Counter[str], advance: Callable[[int], object] = int) -> Iterator[Line]:
    """Each line that holds a JSON object; the others are counted in `passed`."""
    try:
        with file.open("rb", buffering=1 << 16) as stream:
            unreported = 0
            while raw := stream.readline(MAX_LINE_BYTES):
                if len(raw) == MAX_LINE_BYTES:
                    raise DreamkitError(f"{file} has a line over the limit of 64 MiB. Move the file aside.")
                if (unreported := unreported + len(raw)) > 1 << 22:
                    advance(unreported)
                    unreported = 0
                if (line := json_object(raw.removeprefix(b"\xef\xbb\xbf"))) is not None:
                    yield line
                elif raw.strip():
                    passed[DAMAGED] += 1
            advance(unreported)
    except OSError as error:
        raise DreamkitError(f"Cannot read {file}: {error.strerror}. Check its permissions.") from None


def json_object(text: str | bytes) -> Line | None:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
    return value if isinstance(value, dict) else None


class LogReader(ABC):
    """Builds one file's conversations a line at a time. Subclass it for a new agent and add it to `FORMATS`."""

    agent: ClassVar[str]

    def __init__(self, file: Path) -> None:
        self.current = Conversation(file.stem, self.agent, file)
        self.conversations = [self.current]
        self.time = 0.0
        self.waiting: dict[str, Call] = {}

    @staticmethod
    @abstractmethod
    def recognises(line: Line) -> bool:
        """Whether only this agent writes such a line."""

    @abstractmethod
    def take(self, line: Line) -> bool:
        """Add what the line says to `current`, and return whether its type is known."""

    def feed(self, line: Line, passed: Counter[str]) -> None:
        self.time = seconds(line.get("timestamp")) or self.time
        try:
            if not self.take(line):
                passed[UNKNOWN] += 1
        except AttributeError, KeyError, TypeError:
            passed[DAMAGED] += 1
        self.current.started = self.current.started or self.time

    def begin(self, call_id: Any, call: Call) -> None:
        self.current.events.append(call)
        self.waiting[call_id] = call

    def finish(self, call_id: Any, failed: bool, output: str) -> None:
        if call := self.waiting.pop(call_id, None):
            call.finish(failed, output)
