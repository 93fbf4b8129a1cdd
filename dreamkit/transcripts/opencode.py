"""opencode 1.x: one SQLite database of sessions, messages and their parts."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from dreamkit.database import foreign_database
from dreamkit.errors import DreamkitError
from dreamkit.transcripts.lines import Line, json_object
from dreamkit.transcripts.records import MAIN, Call, Conversation, Event, Message, seconds, text_of
from dreamkit.transcripts.speech import user_message

DAMAGED, UNKNOWN = "damaged rows", "parts of unknown types"
_DREAM_AGENTS = ("dream", "distill")
_KNOWN_PARTS = (
    *("text", "tool", "reasoning", "file", "patch", "snapshot", "agent", "subtask", "retry", "checkpoint"),
    *("compaction", "step-start", "step-finish"),
)


@contextmanager
def connected(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with foreign_database(file) as database:
            database.row_factory = sqlite3.Row
            yield database
    except (sqlite3.Error, IndexError) as error:
        raise DreamkitError(f"Cannot read {file}: {error}. Name an intact MiMo Code or opencode database.") from None


class OpencodeReader:
    agent = "opencode"
    actor_column = f"'{MAIN}'"

    def __init__(self, file: Path, database: sqlite3.Connection) -> None:
        self.file, self.database = file, database

    @staticmethod
    def recognises(database: sqlite3.Connection) -> bool:
        return all(columns(database, table) for table in ("session", "message", "part"))

    def sessions(self) -> list[Conversation]:
        """Every session, without its events."""
        if columns(self.database, "session_v2") and self.database.execute("SELECT 1 FROM session_v2").fetchone():
            raise DreamkitError(f"{self.file} is in opencode 2's format, which is not read. Name a 1.x database.")
        return [self._session(dict(row)) for row in self.database.execute("SELECT * FROM session")]

    def _session(self, row: Line) -> Conversation:
        conversation = Conversation(str(row["id"]), self.agent, self.file, str(row.get("directory") or ""))
        conversation.started = seconds(row.get("time_created")) or 0.0
        conversation.title, conversation.parent = str(row.get("title") or ""), row.get("parent_id") or None
        conversation.project_id = str(row.get("project_id") or "")
        return conversation

    def fill(self, conversations: list[Conversation], passed: Counter[str]) -> Iterator[Conversation]:
        """Each conversation with its events."""
        query = f"""
            SELECT m.id, m.time_created, {self.actor_column}, m.data, p.data
            FROM message AS m JOIN part AS p ON p.message_id = m.id
            WHERE m.session_id = ? ORDER BY m.time_created, m.id, p.id"""
        for conversation in conversations:
            rows = self.database.execute(query, (conversation.id,))
            for (_, stamp, actor, data), parts in groupby(rows, key=lambda row: row[:4]):
                actor = "subagent" if conversation.parent else actor or MAIN
                try:
                    found = _events(seconds(stamp) or 0.0, actor, json_object(data), _parsed(parts, passed))
                    conversation.events += found
                except AttributeError, KeyError, TypeError:
                    passed[DAMAGED] += 1
            yield conversation


def columns(database: sqlite3.Connection, table: str) -> list[str]:
    return [row[0] for row in database.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def _parsed(rows: Iterator[sqlite3.Row], passed: Counter[str]) -> list[Line]:
    parts = []
    for row in rows:
        if (part := json_object(row[4])) is None:
            passed[DAMAGED] += 1
        elif part.get("type") in _KNOWN_PARTS:
            parts.append(part)
        else:
            passed[UNKNOWN] += 1
    return parts


def _events(time: float, actor: str, message: Line | None, parts: list[Line]) -> list[Event]:
    if message is None:
        raise TypeError("the message is not a JSON object")
    if message.get("agent") in _DREAM_AGENTS:
        return []
    if message["role"] != "user":
        return [_reply(time, actor, message, part) for part in parts if part["type"] in ("text", "tool")]
    texts = [part for part in parts if part["type"] == "text"]
    added = [part for part in texts if part.get("synthetic") or part.get("ignored")]
    events: list[Event] = [Message(time, "injected", text_of(part), actor) for part in added]
    if text := text_of([part for part in texts if part not in added]):
        events.append(user_message(time, text, human=actor == MAIN and not message.get("provenance"), actor=actor))
    return events


def _reply(time: float, actor: str, message: Line, part: Line) -> Event:
    if part["type"] == "text":
        return Message(time, "injected" if message.get("summary") else "agent", text_of(part), actor)
    state = part["state"]
    call = Call.of(time, part["tool"], state.get("input"), actor)
    if state.get("status") in ("completed", "error"):
        # A command that exits non-zero is still "completed".
        failed = state["status"] == "error" or bool((state.get("metadata") or {}).get("exit"))
        call.finish(failed, text_of(state.get("error") or state.get("output")))
    return call
