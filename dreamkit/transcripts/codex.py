"""Codex CLI: `rollout-*.jsonl`."""

import re
import shlex
from pathlib import Path
from typing import Any

from dreamkit.transcripts.lines import Line, LogReader, json_object
from dreamkit.transcripts.records import MAIN, Call, Message, text_of
from dreamkit.transcripts.speech import typed_text, user_message

_BOOKKEEPING = ("turn_context", "compacted", "world_state", "inter_agent_communication_metadata")
_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)", re.MULTILINE)
_SCRIPTED_COMMAND = re.compile(r"""\b(?:cmd|command)"?\s*:\s*("(?:[^"\\\n]|\\.){0,4000}")""")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update) File: (.+)", re.MULTILINE)


class CodexReader(LogReader):
    agent = "codex"

    def __init__(self, file: Path) -> None:
        super().__init__(file)
        self.unechoed: tuple[str, str] | None = None
        """The last thing typed and the kind of line that held it, until the other kind repeats it."""

    @staticmethod
    def recognises(line: Line) -> bool:
        return line.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in line

    @property
    def actor(self) -> str:
        return "subagent" if self.current.parent else MAIN

    def take(self, line: Line) -> bool:
        match line["type"]:
            case "response_item":
                self._item(line["payload"])
            case "event_msg":
                self._event(line["payload"])
            case "session_meta":
                self._header(line["payload"])
            case other:
                return other in _BOOKKEEPING
        return True

    def _header(self, meta: Line) -> None:
        conversation = self.current
        if conversation.directory:
            # A fork replays its parent's header after its own.
            conversation.origin = conversation.origin or str(meta["id"])
            return
        conversation.id, conversation.directory = str(meta["id"]), str(meta.get("cwd") or "")
        conversation.origin = str(meta.get("forked_from_id") or "") or None
        if "subagent" in f"{meta.get('source')} {meta.get('thread_source')}".lower():
            conversation.parent = _parent_thread(meta) or conversation.id

    def _event(self, event: Line) -> None:
        item = event["item"] if event["type"] == "item_completed" else event
        if item["type"] in ("user_message", "UserMessage"):
            self._user("event", text_of(item.get("message") or item.get("content")))
        elif item["type"] in ("exec_command_end", "CommandExecution") and item.get("exit_code") is not None:
            output = str(item.get("aggregated_output") or item.get("stderr") or "")
            self.finish(item.get("call_id") or item.get("id"), item["exit_code"] != 0, output)

    def _item(self, item: Line) -> None:
        kind = item["type"]
        if kind == "message":
            self._message(item["role"], item["content"])
        elif kind in ("function_call", "custom_tool_call", "local_shell_call"):
            for call in self._calls(item):
                self.begin(item.get("call_id"), call)
        elif kind.endswith("_output"):
            self.finish(item.get("call_id"), *_outcome(item.get("output")))

    def _message(self, role: str, content: Any) -> None:
        if role == "user":
            blocks = [text_of(block) for block in content] if isinstance(content, list) else [text_of(content)]
            self._user("item", "\n".join(filter(typed_text, blocks)) or "\n".join(blocks))
        elif text := text_of(content):
            speaker: Any = "agent" if role == "assistant" else "injected"
            self.current.events.append(Message(self.time, speaker, text, self.actor))

    def _user(self, line_kind: str, text: str) -> None:
        message = user_message(self.time, text, human=not self.current.parent, actor=self.actor)
        if self.unechoed and self.unechoed[0] == message.text and self.unechoed[1] != line_kind:
            self.unechoed = None
        elif text:
            self.current.events.append(message)
            if typed_text(text):
                self.unechoed = (message.text, line_kind)

    def _calls(self, item: Line) -> list[Call]:
        tool = item.get("name") or "local_shell"
        given = item.get("arguments") or item.get("input") or item.get("action") or {}
        if isinstance(given, str):
            if patched := _PATCHED_FILE.findall(given):
                return [Call.of(self.time, "apply_patch", {"path": path}, self.actor) for path in patched]
            if tool == "exec" and (scripted := _SCRIPTED_COMMAND.findall(given)):
                inputs = (json_object(f'{{"cmd": {literal}}}') for literal in scripted)
                return [Call.of(self.time, "exec_command", found, self.actor) for found in inputs]
            given = json_object(given) or {"command": given}
        if isinstance(argv := given.get("command"), list):
            wrapped = len(argv) == 3 and argv[1] in ("-lc", "-c", "-Command")
            given = {"command": argv[2] if wrapped else shlex.join(argv)}
        return [Call.of(self.time, tool, given, self.actor)]


def _parent_thread(meta: Any) -> str | None:
    for key in ("source", "subagent", "thread_spawn", ""):
        if not isinstance(meta, dict):
            return None
        if parent := meta.get("parent_thread_id"):
            return str(parent)
        meta = meta.get(key)
    return None


def _outcome(output: Any) -> tuple[bool, str]:
    """Older releases wrap a command's output in JSON, and newer ones put the exit code above it."""
    text = text_of(output)
    wrapped = output if isinstance(output, dict) else json_object(text) if text.startswith("{") else None
    if wrapped and "output" in wrapped:
        return bool((wrapped.get("metadata") or wrapped).get("exit_code")), text_of(wrapped["output"])
    code = _EXIT.search(text, 0, 500)
    return bool(code and code[1] != "0"), text.partition("Output:\n")[2] or text
