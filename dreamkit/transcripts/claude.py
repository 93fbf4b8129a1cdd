"""Claude Code: `projects/<slug>/<session>.jsonl`."""

from dreamkit.transcripts.lines import Line, LogReader
from dreamkit.transcripts.records import MAIN, Call, Conversation, Message, text_of
from dreamkit.transcripts.speech import user_message

_BOOKKEEPING = frozenset(
    """system progress summary custom-title ai-title agent-name last-prompt mode permission-mode queue-operation
    file-history-snapshot pr-link frame-link started result relocated worktree-state bridge-session""".split()  # noqa: SIM905
)
_MACHINE_FLAGS = ("isMeta", "isSidechain", "isCompactSummary", "isVisibleInTranscriptOnly", "toolUseResult")
_HUMAN_ORIGINS = (None, "human", "cli", "user")


class ClaudeReader(LogReader):
    agent = "claude"

    @staticmethod
    def recognises(line: Line) -> bool:
        kinds = ("user", "assistant", "attachment", "summary", "file-history-snapshot")
        return line.get("type") in kinds and any(
            key in line for key in ("message", "sessionId", "leafUuid", "snapshot")
        )

    def take(self, line: Line) -> bool:
        kind = line["type"]
        if kind not in ("user", "assistant", "attachment"):
            return kind in _BOOKKEEPING
        self._locate(line)
        actor = "subagent" if line.get("isSidechain") or self.current.parent else MAIN
        if kind == "assistant":
            self._reply(line["message"]["content"], actor)
        elif kind == "user":
            self._user(line, line["message"]["content"], actor)
        elif (queued := line["attachment"]).get("type") == "queued_command":
            unprompted = queued.get("commandMode", "prompt") != "prompt"
            self._user({**line, **queued, **({"isMeta": True} if unprompted else {})}, queued["prompt"], actor)
        return True

    def _locate(self, line: Line) -> None:
        """A resumed log may open with lines of the session that it continues."""
        session = str(line.get("sessionId") or self.current.parent or self.current.id)
        if self.current.directory and session == (self.current.parent or self.current.id):
            return
        file = self.current.file
        if self.current.directory:
            continued = self.current.id if line.get("parentUuid") else None
            self.current = Conversation(session, self.agent, file, origin=continued)
            self.conversations.append(self.current)
        apart = "subagents" in file.parts[-4:-1] or (file.name.startswith("agent-") and line.get("isSidechain"))
        self.current.id, self.current.parent = (file.stem, session) if apart else (session, None)
        self.current.directory = str(line.get("cwd") or "")

    def _reply(self, content: str | list[Line], actor: str) -> None:
        if text := text_of(content):
            self.current.events.append(Message(self.time, "agent", text, actor))
        for block in content if isinstance(content, list) else ():
            if block.get("type") == "tool_use":
                self.begin(block.get("id"), Call.of(self.time, block["name"], block.get("input"), actor))

    def _user(self, line: Line, content: str | list[Line], actor: str) -> None:
        blocks = content if isinstance(content, list) else []
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for result in results:
            failed = bool(result.get("is_error"))
            self.finish(result.get("tool_use_id"), failed, text_of(result.get("content")) if failed else "")
        if not results and (text := text_of(content)):
            origin = (line.get("origin") or {}).get("kind")
            human = actor == MAIN and origin in _HUMAN_ORIGINS and not any(map(line.get, _MACHINE_FLAGS))
            key = str(line.get("uuid") or "")
            self.current.events.append(user_message(self.time, text, human=human, actor=actor, copy_key=key))
