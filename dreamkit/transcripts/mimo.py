"""MiMo Code: opencode's database, with subagents inside sessions, its own dream runs and imported sessions."""

import sqlite3
from collections import Counter
from collections.abc import Iterator

from dreamkit.transcripts import opencode
from dreamkit.transcripts.records import Conversation, Event, Message

_OWN_RUNS = ("Auto Dream", "Auto Distill")


class MimoReader(opencode.OpencodeReader):
    agent = "mimo"
    actor_column = "m.agent_id"

    @staticmethod
    def recognises(database: sqlite3.Connection) -> bool:
        return "agent_id" in opencode.columns(database, "message")

    def sessions(self) -> list[Conversation]:
        origins = {}
        if opencode.columns(self.database, "external_import"):
            origins = dict(map(tuple, self.database.execute("SELECT session_id, source_key FROM external_import")))
        sessions = super().sessions()
        own = {s.id for s in sessions if s.title in _OWN_RUNS or s.title.startswith("checkpoint-writer:")}
        for session in sessions:
            session.origin = origins.get(session.id)
        return [session for session in sessions if own.isdisjoint((session.id, session.parent))]

    def fill(self, conversations: list[Conversation], passed: Counter[str]) -> Iterator[Conversation]:
        for conversation in super().fill(conversations, passed):
            if conversation.origin:
                conversation.events = list(_expansions_marked(conversation.events))
            yield conversation


def _expansions_marked(events: list[Event]) -> Iterator[Event]:
    """The importer drops Claude Code's mark on the expanded template that directly follows a slash command."""
    commanded = -1.0
    for event in events:
        if isinstance(event, Message) and event.speaker == "person":
            yield event._replace(speaker="injected") if event.time <= commanded + 2 else event
            commanded = event.time if event.text.startswith("/") else -1.0
        else:
            commanded = -1.0
            yield event
