"""Routines and retyped requests in one shape, ready to be judged and drafted."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from dreamkit.distill.parameters import Parameters
from dreamkit.distill.requests import Request, find_requests, tokens, without_greeting
from dreamkit.distill.routines import Routine, find_routines
from dreamkit.distill.traces import Act, traces
from dreamkit.language import secrets
from dreamkit.language.words import content_words
from dreamkit.settings.transcripts import TranscriptSettings
from dreamkit.transcripts import shell
from dreamkit.transcripts.evidence import Quote, in_focus, thread_count
from dreamkit.transcripts.records import Conversation

MAX_WORKFLOWS = 50
_COMPARED_RUNS = 20
_COMMON_FILES = re.compile(r"(?i)changelog|version|release|package\.json|pyproject\.toml|cargo\.toml")


@dataclass(frozen=True)
class DraftStep:
    name: str
    text: str
    """With `<parameters>`, and without secrets."""
    is_tool: bool = False
    edits: tuple[str, ...] = ()
    """Files that were edited before this step in every run."""


@dataclass(frozen=True)
class Workflow:
    quotes: list[Quote]
    agreement: float
    steps: tuple[DraftStep, ...] = ()
    request: str = ""
    """The retyped words, with `<parameters>`."""
    asked: tuple[str, ...] = ()
    """What the person typed before each run, without secrets."""
    parameters: dict[str, list[str]] = field(default_factory=dict)
    needs_secret: bool = False

    @property
    def conversations(self) -> int:
        return thread_count(self.quotes)

    @property
    def confidence(self) -> float:
        """Grows with each further conversation and with how closely the runs agree. It is not a probability."""
        return round((1 - 0.5**self.conversations) * (0.6 + 0.4 * self.agreement), 2)

    @property
    def summary(self) -> str:
        return " → ".join(step.name for step in self.steps) or self.request


def find_workflows(
    conversations: Sequence[Conversation], settings: TranscriptSettings, focus: str = ""
) -> list[Workflow]:
    """The most often repeated first. A request that always led to one routine is part of that routine."""
    routines = find_routines(traces(conversations), conversations=settings.conversations, gap=settings.gap)
    answered = {(acts[0].request.time, acts[0].request.text) for r in routines for _, acts in r.runs if acts[0].request}
    requests = [
        request
        for request in find_requests(conversations, settings.conversations)
        if 2 * sum((quote.time, quote.text) in answered for quote in request.quotes) <= len(request.quotes)
    ]
    found: list[tuple[list[Quote], Routine | Request]] = [(_quotes(routine), routine) for routine in routines]
    found += [(request.quotes, request) for request in requests]
    found = [(quotes, item) for quotes, item in found if not focus or in_focus(focus, (q.text for q in quotes[-5:]))]
    found.sort(key=lambda pair: (-thread_count(pair[0]), -pair[0][-1].time))
    return [
        _from_routine(item, quotes) if isinstance(item, Routine) else _from_request(item)
        for quotes, item in found[:MAX_WORKFLOWS]
    ]


def _quotes(routine: Routine) -> list[Quote]:
    quotes = []
    for trace, acts in routine.runs:
        asked = acts[0].request.text if acts[0].request else ""
        lead = f"“{asked}” " if 0 < len(asked) <= 150 else ""
        quotes.append(Quote.of(lead + " → ".join(act.step.text for act in acts), acts[0].time, trace.conversation))
    return quotes


def _from_routine(routine: Routine, quotes: list[Quote]) -> Workflow:
    runs = [acts for _, acts in routine.runs[-_COMPARED_RUNS:]]
    parameters = Parameters()
    columns = [[_words(act) for act in acts] for acts in zip(*runs, strict=True)]
    # A first pass names the parameters, so that a value met later is also recognised inside an earlier step.
    for versions in sorted(columns, key=lambda versions: len(" ".join(versions[-1]))):
        parameters.template(versions)
    steps = tuple(
        DraftStep(secrets.redact(acts[-1].step.name), parameters.template(versions), acts[-1].is_tool, _edits(acts, at))
        for at, (acts, versions) in enumerate(zip(zip(*runs, strict=True), columns, strict=True))
    )
    asked = tuple(secrets.redact(acts[0].request.text)[:300] for acts in runs if acts[0].request)
    return Workflow(quotes, routine.agreement, steps, "", asked, parameters.examples, parameters.secrets)


def _words(act: Act) -> list[str]:
    """Secrets go before the runs are compared, so that none becomes a parameter's example."""
    redacted = secrets.redact(act.step.text)
    return list(act.step.words) if redacted == act.step.text else shell.words(redacted)


def _edits(acts: Sequence[Act], position: int) -> tuple[str, ...]:
    """What was edited before the first step was usually the task itself, unless it is release paperwork."""
    counts = Counter(path for act in acts for path in dict.fromkeys(act.edited) if path)
    always = (path for path, count in counts.items() if count == len(acts))
    return tuple(secrets.redact(path) for path in always if position or _COMMON_FILES.search(path))


def _is_value(text: str) -> bool:
    """Punctuation and small words differ because the request was reworded."""
    return bool(content_words(text) or re.search(r"\d", text))


def _from_request(request: Request) -> Workflow:
    typed = [without_greeting(secrets.redact(quote.text)) for quote in request.quotes[-_COMPARED_RUNS:]]
    parameters = Parameters()
    text = parameters.template([tokens(words) for words in typed], joiner="")
    reworded = len(parameters.names) > 2 or not all(_is_value(v) for values in parameters.names for v in values)
    if reworded:
        parameters = Parameters()
        text = parameters.template([tokens(max(reversed(typed), key=typed.count))], joiner="")
    return Workflow(request.quotes, request.likeness, (), text, tuple(typed), parameters.examples, parameters.secrets)
