"""Reading transcripts: one project's conversations, each counted once, as records and as DataFrames."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.progress import progress
from dreamkit.transcripts import logs
from dreamkit.transcripts.copies import count_once
from dreamkit.transcripts.projects import Project, named_project, project_of, projects_in
from dreamkit.transcripts.records import Conversation, Event, Message, clipped
from dreamkit.transcripts.speech import without_dreams

if TYPE_CHECKING:
    import pandas as pd

OTHER_PROJECTS, OTHER_FILES = "conversations of other projects", "files that are no agent's log"
_BRIEF_CHARACTERS = 600


@dataclass(frozen=True, repr=False)
class Transcripts:
    """Conversations from oldest to newest. The DataFrames mask secrets; the records do not."""

    source: Path
    project: Project | None
    """None when every project was asked for."""
    conversations: list[Conversation]
    passed_over: dict[str, int]
    other_projects: tuple[Path, ...] = ()

    def __repr__(self) -> str:
        return f"<Transcripts: {self.threads} conversations of {self.root or 'all projects'}>"

    @property
    def root(self) -> Path | None:
        return self.project.root if self.project else None

    @property
    def threads(self) -> int:
        """How many separate conversations there are."""
        return len({conversation.thread for conversation in self.conversations})

    @property
    def main_agent(self) -> str | None:
        return next((agent for agent, _ in Counter(c.agent for c in self.conversations).most_common(1)), None)

    def between(self, since: float, until: float) -> Transcripts:
        """What happened from one moment to another, in seconds since the epoch."""
        cut = (replace(c, events=[e for e in c.events if since <= e.time <= until]) for c in self.conversations)
        return replace(self, conversations=[conversation for conversation in cut if conversation.events])

    def messages(self) -> pd.DataFrame:
        """One row a message. `speaker` is `person` only for what somebody typed, else `agent` or `injected`."""
        rows = [
            (*_place(conversation, event), event.speaker, secrets.mask(event.text))
            for conversation in self.conversations
            for event in conversation.events
            if isinstance(event, Message)
        ]
        return _frame(rows, {"speaker": "str", "text": "str"})

    def calls(self) -> pd.DataFrame:
        """One row a tool call. `failed` is missing where the log holds no result."""
        rows = [
            (*_place(conversation, c), c.tool, c.kind, *map(secrets.mask, (c.command, c.path, c.error)), c.failed)
            for conversation in self.conversations
            for c in conversation.calls()
        ]
        return _frame(rows, {**dict.fromkeys(("tool", "kind", "command", "path", "error"), "str"), "failed": "boolean"})


def survey(source: str | Path) -> list[Conversation]:
    """Each conversation's id, directory, start and parent, from first lines only and without its events."""
    return [conversation for found in _headers(Path(source).expanduser()).values() for conversation in found or ()]


def read_transcripts(
    source: str | Path, *, project: str | Path | None = None, into: Path | None = None, brief: bool = False
) -> Transcripts:
    """Read a MiMo Code or opencode database, a Claude Code, Codex or Pi log, or a folder of them.

    Parameters
    ----------
    project
        Keep only this project's conversations.
    into
        Keep only those of the project that this file or folder belongs to. With neither, all are kept.
    brief
        Shorten what no person typed, to save memory.
    """
    source = Path(source).expanduser().absolute()
    headers = _headers(source)
    every = [conversation for found in headers.values() for conversation in found or ()]
    chosen = named_project(project) if project else project_of(into, every) if into else None
    wanted = chosen.holds if chosen and any(c.directory for c in every) else lambda conversation: True
    others = [conversation for conversation in every if conversation.directory and not wanted(conversation)]
    passed = Counter({OTHER_PROJECTS: len(others), OTHER_FILES: sum(found is None for found in headers.values())})
    files = [file for file, found in headers.items() if any(map(wanted, found or ()))]
    if project and chosen and every and not files and not chosen.root.is_dir():
        known = ", ".join(map(str, projects_in(every)[:3]))
        raise DreamkitError(f"The project {project} does not exist and no transcript names it. They name {known}.")
    with progress("Reading transcripts", sum(file.stat().st_size for file in files)) as advance:
        read = [_tidied(found, brief) for file in files for found in logs.conversations(file, wanted, passed, advance)]
    conversations = count_once([conversation for conversation in read if conversation.events], passed)
    return Transcripts(source, chosen, conversations, dict(+passed), tuple(projects_in(others)))


def read_for(source: str | Path | Transcripts, into: Path, project: str | Path | None, everything: bool) -> Transcripts:
    """What a planner needs of the transcripts that belong with `into`."""
    if isinstance(source, Transcripts):
        return source
    if project and everything:
        raise DreamkitError("One project and all projects were both asked for. Leave one of the two out.")
    return read_transcripts(source, project=project, into=None if everything else into, brief=True)


def _headers(source: Path) -> dict[Path, list[Conversation] | None]:
    headers = {file: logs.headers(file) for file in logs.log_files(source)}
    if all(found is None for found in headers.values()):
        raise DreamkitError(
            f"{source} holds no transcripts. Name a MiMo Code or opencode database, a Claude Code, Codex or Pi log "
            "(JSON Lines in UTF-8), or a folder of them."
        )
    return headers


def _tidied(conversation: Conversation, brief: bool) -> Conversation:
    events = without_dreams(conversation.events)
    conversation.events = list(map(_shortened, events) if brief else events)
    return conversation


def _shortened(event: Event) -> Event:
    if isinstance(event, Message) and event.speaker != "person" and len(event.text) > _BRIEF_CHARACTERS:
        return event._replace(text=clipped(event.text, _BRIEF_CHARACTERS))
    return event


def _place(conversation: Conversation, event: Event) -> tuple[str, str, str, str, str, int]:
    where = (conversation.id, conversation.thread, conversation.agent, conversation.directory)
    return *where, event.actor, round(event.time * 1e6)


def _frame(rows: list[Any], types: dict[str, str]) -> pd.DataFrame:
    import pandas as pd

    place = dict.fromkeys(("conversation", "thread", "agent", "directory", "actor"), "str")
    columns = {**place, "time": "int64", **types}
    frame = pd.DataFrame(rows, columns=list(columns)).astype(columns)
    return frame.assign(time=pd.to_datetime(frame["time"], unit="us", utc=True))
