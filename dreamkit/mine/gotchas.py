"""Errors that came back in separate conversations, with what made the command work again."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dreamkit.language import secrets
from dreamkit.mine.sayings import Saying
from dreamkit.transcripts import shell
from dreamkit.transcripts.evidence import Quote, thread_count
from dreamkit.transcripts.records import EDIT, SHELL, Call, Conversation, Event, Message
from dreamkit.transcripts.shell import Step
from dreamkit.transcripts.wording.prose import COLOURS, split_sentences

_LOOK_AHEAD = 24
_COMPARED = 30
_SPAN = 140
_NO_NEWS = re.compile(
    r"(?i)^(?:error: )?(?:exit code|command (?:exited|failed)|process exited|traceback|make(?:\[\d\])?: \*|[=_>-]{2}"
    r"|exiting|aborting)"
)
_LOCATION = re.compile(r"^(?:E  +)?(?:[\w./-]+\.[a-z]\w*(?::\d+){1,2}: )?")
_VARYING = re.compile(r"(?<![\w.@~-])[\w.@~-]*+/[\w./@-]+|0x[\da-f]+|[\da-f]{7,}|\d+")
_NAMED_ERROR = re.compile(r"\b\w+(?:Error|Exception)\b:|\bE[A-Z]{4,}\b(?<!ERROR)(?<!ELIFECYCLE)")
_ERROR_WORDS = re.compile(
    r"(?i)error|fatal|cannot|can't|could not|unable|not found|no such|denied|refused|missing|invalid"
    r"|already|in use|timed out|locked|exceeded|not set|unsupported|mismatch"
    r"|out of|too many|expired|panic|错误|失败|无法|找不到"
)
_PART_OF_THE_WORK = re.compile(
    r"(?i)assert|expected|\bfailed\b|\bFAIL\b|syntax|\bTS\d{4}\b|\blint|TypeError|NameError|found \d+ error"
)
# Editing source code until it works is the work itself.
_CONFIGURATION = re.compile(
    r"(?i)(?:\.(?:ya?ml|toml|json|ini|cfg|conf|properties|xml|gradle|kts|lock|txt|mod|sh|tf)|file)$"
    r"|conf(?:ig|test)|settings|setup|(?:^|/)\.[^/]+$"
)
_NOT_THE_COMMAND = re.compile(r"(?i)user (?:doesn't want|rejected)|interrupted|aborted|tool_use_error")
_EXPLAINS = re.compile(
    r"(?i)\b(?:the fix (?:is|was)|fixed (?:it |this )?by|workaround|(?:solved|resolved) (?:it )?by)\b|解决办法|解决方法"
)


class _Failure(NamedTuple):
    step: Step
    error: str
    conversation: Conversation
    position: int


class _Remedy(NamedTuple):
    key: str
    """Equal for two uses of one remedy."""
    how: str
    """`run`, `instead`, `edit` or `said`."""
    text: str


def gotchas(conversations: Sequence[Conversation], least: int) -> Iterator[list[Saying]]:
    """For each recurring error with a fix, one saying from every conversation that met it."""
    recurring: dict[str, dict[str, list[_Failure]]] = defaultdict(lambda: defaultdict(list))
    for conversation in conversations:
        for failure in _failures(conversation):
            recurring[_VARYING.sub("#", failure.error.lower())][conversation.thread].append(failure)
    for threads in recurring.values():
        failures = [own[-1] for own in threads.values()][-_COMPARED:]
        if len(threads) >= least and (text := _entry(failures)):
            yield [Saying(text, "gotcha", "weak", _quote(failure)) for failure in failures]


def _failures(conversation: Conversation) -> Iterator[_Failure]:
    for position, call in enumerate(conversation.events):
        if isinstance(call, Call) and call.failed and call.kind == SHELL and (error := _error_line(call.error)):
            work = [
                step for step in shell.steps(call.command, conversation.directory) if step.role in ("work", "inspect")
            ]
            if work and not _NOT_THE_COMMAND.search(error):
                yield _Failure(work[-1], error.replace(f"{conversation.directory}/", ""), conversation, position)


def _error_line(output: str) -> str:
    lines = [line for raw in COLOURS.sub("", output).splitlines() if (line := raw.strip()) and not _NO_NEWS.match(line)]
    named = (line for line in reversed(lines) if _NAMED_ERROR.search(line))
    found = (
        next(named, None) or next(filter(_ERROR_WORDS.search, lines), None) or (lines[-1] if 0 < len(lines) < 4 else "")
    )
    return _LOCATION.sub("", found)


def _quote(failure: _Failure) -> Quote:
    time = failure.conversation.events[failure.position].time
    return Quote.of(f"$ {failure.step.text}\n{failure.error}", time, failure.conversation)


def _entry(failures: list[_Failure]) -> str | None:
    """Whatever was done may have been chance, so a remedy must recur, or be all that was done."""
    attempts = [(failure, remedies) for failure in failures if (remedies := _remedies(failure))]
    uses: dict[str, list[Quote]] = defaultdict(list)
    for failure, remedies in attempts:
        for remedy in remedies:
            uses[remedy.key].append(_quote(failure))
    ordinary = bool(_PART_OF_THE_WORK.search(failures[-1].error) and not _is_environment(failures[-1].error))
    alike = len({tuple(re.findall(r"/[a-z][\w.-]*", failure.error)[-1:]) for failure in failures}) == 1
    for failure, remedies in reversed(attempts):
        agreed = [remedy for remedy in remedies if 2 <= thread_count(uses[remedy.key]) >= len(attempts) / 2]
        if (
            len(attempts) == 1
            and alike
            and not ordinary
            and len(remedies) <= 2
            and all(r.how != "edit" for r in remedies)
        ):
            agreed = remedies
        if agreed := [r for r in agreed if r.how in ("run", "instead")] or ([] if ordinary else agreed):
            advice = ", then ".join(map(_advice, agreed[:3]))
            return f"If {_code(failure.step.text)} fails with {_code(failure.error)}, {advice}."
    return None


def _is_environment(error: str) -> bool:
    return bool(re.search(r"(?i)connect|permission|denied|not found|no such|missing|memory|lock", error))


def _remedies(failure: _Failure) -> list[_Remedy]:
    """What happened between the failure and the same command's next success; nothing if that never came."""
    directory = failure.conversation.directory
    done: dict[str, _Remedy] = {}
    for event in failure.conversation.events[failure.position + 1 : failure.position + _LOOK_AHEAD]:
        done |= {remedy.key: remedy for remedy in _other_remedies(event, directory)}
        if not isinstance(event, Call) or event.kind != SHELL or event.failed is not False:
            continue
        for step in shell.steps(event.command, directory):
            if _is_retry(step, failure.step):
                added = [word for word in step.words if word not in failure.step.words]
                changed = [word for word in added if re.match(r"-|\w+=|cd$", word) or word == step.words[0]]
                instead = [_Remedy(re.sub(r"\d+", "", " ".join(changed)), "instead", step.text)] if changed else []
                return [*done.values(), *instead]
            if step.role in ("work", "chore"):
                key = re.sub(r"\d+| -\w+", "", step.name)
                done[key] = _Remedy(key, "run", step.text)
    return [remedy for remedy in done.values() if remedy.how == "said"]


def _is_retry(step: Step, failed: Step) -> bool:
    other_program = len(step.words) > 1 and step.words[1:] == failed.words[1:]
    return (step.name == failed.name and step.verb == failed.verb) or other_program


def _other_remedies(event: Event, directory: str) -> Iterator[_Remedy]:
    if isinstance(event, Call) and event.kind == EDIT and _CONFIGURATION.search(event.path):
        path = event.path.removeprefix(f"{directory}/")
        yield _Remedy(path, "edit", path)
    elif isinstance(event, Message) and event.speaker != "injected" and _EXPLAINS.search(event.text):
        own = (s.text for line in secrets.mask(event.text[:2000]).splitlines() for s in split_sentences(line))
        yield from (_Remedy("said", "said", text.rstrip(".。")) for text in own if _EXPLAINS.search(text))


def _advice(remedy: _Remedy) -> str:
    forms = {"run": "run {}", "instead": "run {} instead", "edit": "the fix is in {}"}
    return forms[remedy.how].format(_code(remedy.text)) if remedy.how in forms else f"note: {remedy.text}"


def _code(text: str) -> str:
    line = secrets.redact(text).replace("`", "'")
    return f"`{line[:_SPAN]}…`" if len(line) > _SPAN else f"`{line}`"
