"""Each conversation as the sequence of things that were done in it, without the looking around."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby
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
_TAKES_VALUES = re.compile(r"^git | (?:install|add|test|build|up)$")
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
    found = [Trace(own, _distinct(acts)) for own in conversations for acts in _acts(own).values()]
    # Further along a command, a word is more often a value, so it takes more to make it part of the name.
    for least in (1, 2, 2):
        found = _with_subcommands(found, least)
    return found


def _acts(conversation: Conversation) -> dict[str, list[Act]]:
    """By actor, since subagents work side by side."""
    acts: dict[str, list[Act]] = defaultdict(list)
    request: Message | None = None
    edited: list[str] = []
    failed: dict[tuple[str, str], int] = {}
    for event in conversation.events:
        if isinstance(event, Message):
            request = event if event.speaker == "person" else request
        elif event.kind == EDIT:
            edited.append(event.path.removeprefix(f"{conversation.directory}/"))
        elif event.failed:
            failed = {(s.name, s.verb): len(acts[event.actor]) for s in _steps(event, conversation.directory)}
        else:
            for step in _steps(event, conversation.directory):
                since = failed.get((step.name, step.verb))
                if since is not None and len(acts[event.actor]) - since <= _REPAIR_STEPS:
                    # What it took to get a command working again is a gotcha, not a routine.
                    del acts[event.actor][since:]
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


def _with_subcommands(found: list[Trace], least: int) -> list[Trace]:
    """A word is a subcommand if it recurs, and `least` conversations also give its program another one."""
    given: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for trace in found:
        for step in (act.step for act in trace.acts if act.step.verb or least > 1):
            if word := _possible_subcommand(step):
                given[step.name][trace.conversation.thread].add(word)
    verbs = {
        name: {word for word, threads in Counter(chain(*own.values())).items() if threads > 1}
        for name, own in given.items()
        if sum(len(words) > 1 for words in own.values()) >= least
    }

    def named(act: Act) -> Act:
        step = act.step
        is_verb = step.name in verbs and step.next_word in verbs[step.name]
        return act._replace(step=step._replace(name=f"{step.name} {step.next_word}")) if is_verb else act

    return [Trace(trace.conversation, list(map(named, trace.acts))) for trace in found] if verbs else found


@lru_cache(maxsize=1 << 14)
def _possible_subcommand(step: Step) -> str:
    return "" if _TAKES_VALUES.search(step.name) else step.next_word


def _distinct(acts: list[Act]) -> list[Act]:
    """A command that was run again at once counts once."""
    return [next(same) for _, same in groupby(acts, key=lambda act: act.step.words)]
