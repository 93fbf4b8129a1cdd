"""Each conversation as the sequence of things that were done in it, without the looking around."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dreamkit.language.words import word_set
from dreamkit.transcripts import shell
from dreamkit.transcripts.records import EDIT, SHELL, Call, Conversation, Message
from dreamkit.transcripts.shell import Step

_HOUSEKEEPING_TOOLS = word_set(
    """read ls list glob grep find view view_image notebookread codesearch lsp todowrite todoread update_plan task
    agent actor skill slashcommand question askuserquestion exitplanmode enterplanmode bashoutput killshell killbash
    write_stdin wait memory history toolsearch websearch webfetch web_search exec spawn_agent wait_agent close_agent
    taskcreate taskupdate tasklist taskget taskoutput taskstop read_file list_dir grep_files invalid"""
)
_REPAIR_STEPS = 2
_FILE_TOOL_ENDINGS = ("read_file", "read_text_file", "list_directory", "write_file", "edit_file", "search_files")


class Act(NamedTuple):
    step: Step
    time: float
    request: Message | None
    """The last thing that the person had typed."""
    edited: tuple[str, ...]
    """Files edited since the act before."""
    is_tool: bool = False


class Trace(NamedTuple):
    conversation: Conversation
    acts: list[Act]


def traces(conversations: Sequence[Conversation]) -> list[Trace]:
    found = [Trace(conversation, acts) for conversation in conversations for acts in _acts(conversation).values()]
    with_verbs = {name for trace in found for name in _programs_with_verbs(trace)}
    return [Trace(trace.conversation, list(_distinct(trace.acts, with_verbs))) for trace in found]


def _acts(conversation: Conversation) -> dict[str, list[Act]]:
    """By actor, since subagents work side by side."""
    acts: dict[str, list[Act]] = defaultdict(list)
    request: Message | None = None
    edited: list[str] = []
    failed: dict[str, int] = {}
    for event in conversation.events:
        if isinstance(event, Message):
            request = event if event.speaker == "person" else request
        elif event.kind == EDIT:
            edited.append(event.path.removeprefix(f"{conversation.directory}/"))
        elif event.failed:
            failed = dict.fromkeys((s.name for s in _steps(event, conversation.directory)), len(acts[event.actor]))
        else:
            for step in _steps(event, conversation.directory):
                if step.name in failed and len(acts[event.actor]) - failed[step.name] <= _REPAIR_STEPS:
                    # What it took to get a command working again is a gotcha, not a routine.
                    del acts[event.actor][failed[step.name] :]
                    failed = {}
                acts[event.actor].append(Act(step, event.time, request, tuple(edited), event.kind != SHELL))
                edited = []
    return acts


def _steps(call: Call, directory: str) -> list[Step]:
    if call.kind == SHELL:
        return [step for step in shell.steps(call.command, directory) if step.role != "look"]
    if call.path or call.tool.lower() in _HOUSEKEEPING_TOOLS or call.tool.endswith(_FILE_TOOL_ENDINGS):
        return []
    given = sorted((call.arguments or {}).items())
    return [Step(call.tool, (call.tool, *(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in given)), "work")]


def _programs_with_verbs(trace: Trace) -> set[str]:
    """An unfamiliar program has subcommands if one conversation gives it two different first words."""
    first: dict[str, str] = {}
    steps = (act.step for act in trace.acts if act.step.verb)
    return {step.name for step in steps if first.setdefault(step.name, step.verb) != step.verb}


def _distinct(acts: list[Act], with_verbs: set[str]) -> Iterator[Act]:
    """A command that was run again at once counts once."""
    previous = None
    for act in acts:
        step = act.step
        if step.words != previous:
            is_verb = step.verb and step.name in with_verbs
            yield act._replace(step=step._replace(name=f"{step.name} {step.verb}")) if is_verb else act
        previous = step.words
