"""Telling what a person typed from what an agent put in the user's mouth."""

import re
from collections.abc import Iterable, Iterator

from dreamkit.transcripts.records import MAIN, Event, Message

_WRAPPER = re.compile(
    r"<(system[-_]reminder|ide_\w+|local-command-\w+|bash-(?:input|stdout|stderr)|task-notification|command-message"
    r"|user-prompt-submit-hook|teammate-message|environment_context|user_instructions|INSTRUCTIONS|skill|turn_aborted"
    r"|user_shell_command|user_action|subagent_notification|hook_prompt|pasted_content|file(?= name=))(?: [^<>\n]*)?>"
)
_TYPED_INSIDE = re.compile(r"</?(?:user-memory-input|command-args|command-name)>")
_COMMAND = re.compile(r"<command-name>\s*/?([^<\s]*)")
_MACHINE_OPENINGS = (
    *("[Request interrupted", "Stop hook feedback:", "Caveat: The messages below", "# AGENTS.md"),
    *("This session is being continued from", "Base directory for this skill:", "Another language model started"),
    "The conversation history before this point was compacted",
)
_CODEX_REQUEST = "## My request for Codex:"
_DREAM = re.compile(r"/(?:dream|distill|mem0-dream)(?:\s|$)|#+ (?:Dream|Distill)\b")


def typed_text(text: str) -> str:
    """`text` without the wrappers that agents add around it; empty if none of it was typed."""
    if text.lstrip().startswith(_MACHINE_OPENINGS):
        return ""
    text = text.rpartition(_CODEX_REQUEST)[2]
    if "<" not in text:
        return text.strip()
    text = "".join(_outside_wrappers(text))
    if command := _COMMAND.search(text):
        return f"/{command[1]} {text.partition('<command-args>')[2].partition('</command-args>')[0]}".strip()
    text = _TYPED_INSIDE.sub("", text).strip()
    return "" if text.startswith(_MACHINE_OPENINGS) else text


def _outside_wrappers(text: str) -> Iterator[str]:
    position = 0
    while opening := _WRAPPER.search(text, position):
        yield text[position : opening.start()]
        closing = text.find(f"</{opening[1]}>", opening.end())
        if closing < 0:
            return
        position = closing + len(opening[1]) + 3
    yield text[position:]


def user_message(time: float, text: str, *, human: bool, actor: str = MAIN, copy_key: str = "") -> Message:
    """A message in the user's role, which is a person's only if the log and the text both allow it."""
    typed = typed_text(text) if human else ""
    return Message(time, "person" if typed else "injected", typed or text, actor, copy_key)


def without_dreams(events: Iterable[Event]) -> Iterator[Event]:
    """Leaves out each turn that a dream or distill command began, so that no run learns from an earlier one."""
    dreaming = False
    for event in events:
        if isinstance(event, Message) and event.speaker == "person":
            dreaming = bool(_DREAM.match(event.text))
        if not dreaming:
            yield event
