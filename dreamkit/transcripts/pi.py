"""Pi: `sessions/--<path>--/<time>_<id>.jsonl`."""

from pathlib import PureWindowsPath

from dreamkit.transcripts.lines import Line, LogReader
from dreamkit.transcripts.records import Call, Message, seconds, text_of
from dreamkit.transcripts.speech import user_message

_MACHINE_WRITTEN = ("compaction", "branch_summary", "custom_message")
_ROLES = ("user", "assistant", "toolResult", "bashExecution", "custom", "branchSummary", "compactionSummary")
_BOOKKEEPING = ("model_change", "thinking_level_change", "custom", "label", "session_info")


class PiReader(LogReader):
    agent = "pi"

    @staticmethod
    def recognises(line: Line) -> bool:
        return (line.get("type") == "session" and "cwd" in line) or (
            line.get("type") == "message" and "message" in line
        )

    def take(self, line: Line) -> bool:
        kind = line["type"]
        if kind == "message":
            self._message(line["message"])
            return line["message"]["role"] in _ROLES
        if kind == "session":
            self.current.id, self.current.directory = str(line["id"]), str(line.get("cwd") or "")
            if parent := line.get("parentSession") or line.get("branchedFrom"):
                self.current.origin = PureWindowsPath(parent).stem.partition("_")[2] or None
        elif kind in _MACHINE_WRITTEN:
            text = text_of(line.get("summary") or line.get("content"))
            self.current.events.append(Message(self.time, "injected", text))
        else:
            return kind in _BOOKKEEPING
        return True

    def _message(self, message: Line) -> None:
        self.time = self.time or seconds(message.get("timestamp")) or 0.0
        role, content = message["role"], message.get("content")
        if role == "toolResult":
            failed = bool(message.get("isError"))
            self.finish(message.get("toolCallId"), failed, text_of(content) if failed else "")
        elif role == "bashExecution":
            call = Call.of(self.time, "bash", message)
            call.finish(bool(message.get("exitCode")), text_of(message.get("output")))
            self.current.events.append(call)
        elif role == "assistant":
            self._reply(content)
        elif text := text_of(content):
            self.current.events.append(user_message(self.time, text, human=role == "user"))

    def _reply(self, content: str | list[Line] | None) -> None:
        if text := text_of(content):
            self.current.events.append(Message(self.time, "agent", text))
        for block in content if isinstance(content, list) else ():
            if block.get("type") == "toolCall":
                self.begin(block.get("id"), Call.of(self.time, block["name"], block.get("arguments")))
