"""What every reader produces, whichever agent wrote the log."""

import string
import sys
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dreamkit.clock import moment
from dreamkit.errors import DreamkitError

Speaker = Literal["person", "agent", "injected"]
"""`injected` is anything in the user's role that nobody typed: reminders, summaries, prompts for subagents."""

MAIN = "main"
SHELL, EDIT = "shell", "edit"
MAX_COMMAND = 4000
_WORD_CHARACTERS = string.ascii_letters + string.digits + string.punctuation
_ERROR_END = 1500
_TOOL_NAMES = {
    SHELL: "bash shell exec_command local_shell shell_command container.exec powershell",
    EDIT: "edit write multiedit notebookedit patch apply_patch",
}
_TOOL_KINDS = {name: kind for kind, names in _TOOL_NAMES.items() for name in names.split()}


class Message(NamedTuple):
    time: float
    """Seconds since the epoch."""
    speaker: Speaker
    text: str
    actor: str = MAIN
    copy_key: str = ""
    """What a fork's copy of this message keeps, in formats where that is not its time."""


@dataclass(slots=True)
class Call:
    time: float
    tool: str
    actor: str = MAIN
    command: str = ""
    path: str = ""
    arguments: dict[str, str] | None = None
    """Short arguments of a tool that takes neither a command nor a path."""
    failed: bool | None = None
    """None if the log holds no result."""
    error: str = ""

    @classmethod
    def of(cls, time: float, tool: str, given: Any, actor: str = MAIN) -> Call:
        """A call with the parts of its input that say what was done. File contents are left behind."""
        call = cls(time, sys.intern(str(tool)), actor)
        if not isinstance(given, dict):
            return call
        if call.kind == SHELL:
            call.command = clipped(str(given.get("command") or given.get("cmd") or ""), MAX_COMMAND)
        elif path := given.get("file_path") or given.get("filePath") or given.get("path"):
            call.path = str(path)
        else:
            texts = ((name, str(value)) for name, value in given.items() if isinstance(value, str | int | float))
            call.arguments = {name: text for name, text in texts if len(text) <= 200}
        return call

    @property
    def kind(self) -> str:
        """`shell`, `edit` or `other`, whatever the agent calls the tool."""
        return _TOOL_KINDS.get(self.tool.lower(), "other")

    def finish(self, failed: bool, output: str) -> None:
        """Record the result. Of a long failure, the whole lines at both ends are kept."""
        self.failed = failed
        if failed and len(output) > 2 * _ERROR_END:
            head, tail = output[:_ERROR_END].rpartition("\n")[0], output[-_ERROR_END:].partition("\n")[2]
            output = f"{head}\n{tail}"
        self.error = output if failed else ""


Event = Message | Call


@dataclass(slots=True, eq=False)
class Conversation:
    id: str
    agent: str
    """`mimo`, `opencode`, `claude`, `codex` or `pi`."""
    file: Path
    directory: str = ""
    started: float = 0.0
    title: str = ""
    project_id: str = ""
    parent: str | None = None
    """The conversation that started this one for a subagent."""
    origin: str | None = None
    """The conversation that this one is a fork or an import of."""
    thread: str = ""
    """Shared with its forks, imports and subagents: only different threads count as repetition."""
    events: list[Event] = field(default_factory=list)

    def typed(self) -> list[Message]:
        """What a person typed."""
        return [event for event in self.events if isinstance(event, Message) and event.speaker == "person"]

    def calls(self) -> list[Call]:
        return [event for event in self.events if isinstance(event, Call)]


def seconds(stamp: Any) -> float | None:
    """An ISO time or Unix milliseconds as seconds since the epoch, or None if it is neither."""
    if isinstance(stamp, int | float):
        found = stamp / 1000
    else:
        try:
            found = moment(stamp).timestamp() if isinstance(stamp, str) else 0
        except DreamkitError:
            return None
    return found if 0 < found < 1e11 else None


def clipped(text: str, most: int) -> str:
    """At most so many characters, never ending inside a word: half a secret would no longer be recognised."""
    return text if len(text) <= most else text[:most].rstrip(_WORD_CHARACTERS)


def day(time: float) -> str:
    """By the user's own calendar, from which their "tomorrow" counts."""
    return date.fromtimestamp(time).isoformat()


def text_of(content: Any) -> str:
    """The text in a message's content, which is a string, one block or a list of blocks."""
    if isinstance(content, dict):
        content = content.get("text")
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    return content if isinstance(content, str) else ""
