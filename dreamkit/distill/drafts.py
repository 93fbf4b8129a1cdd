"""The text of a new skill, command or subagent. Mined words go in as single, inert lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import yaml

from dreamkit.distill.assets import FileForm
from dreamkit.distill.routines import is_everyday
from dreamkit.distill.workflows import DraftStep, Workflow
from dreamkit.home import digest
from dreamkit.language import secrets
from dreamkit.language.words import HAN, content_words, word_set
from dreamkit.stores.markdown.escaping import one_line
from dreamkit.transcripts.records import day

_NOT_IN_NAMES = word_set(
    """please pls can could let's lets ok okay now again new next time go ahead need want all do out then thanks usual
    run npm pnpm yarn make git sh py js python uv mcp redacted same first hey each every any through over like get
    帮忙 麻烦 一下 一份 一遍 这个 这些 所有 然后 看看 谢谢 今天 现在 根据 这次 不要"""
)
_MAX_DESCRIPTION = 300


class Draft(NamedTuple):
    workflow: Workflow
    name: str
    form: FileForm
    agent: str
    description: str
    scheduled: bool = False
    unverified: Sequence[str] = ()

    def text(self) -> str:
        head = yaml.safe_dump(self._front_matter(), allow_unicode=True, sort_keys=False, width=10_000)
        title = f"# {self.name.replace('-', ' ').capitalize()}"
        return "\n\n".join([f"---\n{head}---", *([title] if self.workflow.steps else []), *self._body()]) + "\n"

    def _front_matter(self) -> dict[str, object]:
        # Some loaders cut front matter at any three dashes, and some refuse angle brackets in a description.
        words = re.sub(r"-{3,}", "-", _inert(self.description)).translate(str.maketrans("<>", "[]", "`"))
        described: dict[str, object] = {"description": words[:_MAX_DESCRIPTION].strip()}
        if self.form == "command":
            return described
        if self.form == "subagent":
            return {"name": self.name, **described} if self.agent == "claude" else {**described, "mode": "subagent"}
        seen = f"{self.workflow.conversations} conversations, last on {day(self.workflow.quotes[-1].time)}"
        return {"name": self.name, **described, "metadata": {"generator": "dreamkit", "evidence": seen}}

    def _body(self) -> Iterator[str]:
        workflow, takes_arguments = self.workflow, self.form == "command"
        if workflow.request:
            only = takes_arguments and len(workflow.parameters) == 1
            yield _prose(workflow, "$ARGUMENTS" if only else None)
        if workflow.parameters and not (workflow.request and only):
            yield "## Inputs"
            yield (
                "Take these from the request"
                + (" ($ARGUMENTS)" if takes_arguments else "")
                + ". Ask for any that is missing."
            )
            yield _inputs(workflow)
        if workflow.steps:
            yield "## Steps"
            yield "\n".join(numbered(workflow.steps))
            yield "Stop and report if a step fails. The work is done when the last step succeeds."
        if self.form == "subagent":
            yield "Change no files. Report each finding with its file and line."
        if self.scheduled:
            yield "This needs no input, so a scheduler or a hook can start it."
        yield from caveats(workflow, self.unverified)


def extension(workflow: Workflow, lacking: Sequence[DraftStep], unverified: Sequence[str]) -> str:
    """A section for the end of an existing file, with the steps that it lacks."""
    order = ", ".join(_code(step.name) for step in workflow.steps)
    used = "".join(step.text for step in lacking)
    parts = [
        "## Further steps",
        f"In practice the order is {order}.",
        "\n".join(numbered(lacking)),
        _inputs(workflow, used),
    ]
    return "\n\n".join([*filter(None, parts), *caveats(workflow, unverified)]) + "\n"


def numbered(steps: Sequence[DraftStep]) -> Iterator[str]:
    numbers = count(1)
    for step in steps:
        if step.edits:
            yield f"{next(numbers)}. Update {', '.join(map(_code, step.edits))}."
        yield f"{next(numbers)}. {'Call the tool' if step.is_tool else 'Run'} {_code(step.text)}"


def caveats(workflow: Workflow, unverified: Sequence[str]) -> Iterator[str]:
    if workflow.needs_secret:
        yield f"{secrets.REDACTED} stands for a credential. Take it from the environment, and never write it here."
    if unverified:
        yield f"[unverified] Not found in the repository: {', '.join(map(_code, unverified))}."


def description(workflow: Workflow) -> str:
    if not workflow.steps:
        return re.split(r"(?<=[.!?])\s|(?<=[。！？])", workflow.request)[0].rstrip("?")
    names = list(dict.fromkeys(step.name for step in workflow.steps))
    does = f"Runs {', '.join(names[:-1])} and {names[-1]}, in that order."
    asked = min(reversed(_on_topic(workflow)), key=len, default="")
    return f'{does} Use for requests such as "{asked}".' if 0 < len(asked) <= 120 else does


def base_name(workflow: Workflow) -> str:
    """Words that the requests share, or else the steps' own."""
    shared = _shared_words(workflow)
    names = [step.name for step in workflow.steps]
    telling = [name.rpartition("__")[2].lower() for name in names if not is_everyday(name)] or names
    ends = re.findall(r"[a-z][a-z\d]+", " ".join([*telling[:1], *telling[-1:]]))
    steps = [word for word in ends if word not in _NOT_IN_NAMES]
    words = [word for word in shared if re.fullmatch(r"[a-z]{2,15}", word)][:3]
    words = words or list(dict.fromkeys(steps))[:5] or _in_pinyin(shared) or ["request", digest(*shared)[:6]]
    return "-".join(word[:15] for word in words)


def _in_pinyin(words: Sequence[str]) -> list[str]:
    """The first Chinese words in plain letters, which every agent takes in a name."""
    if not (chinese := [word for word in words if len(word) > 1 and HAN.match(word)][:4]):
        return []
    from pypinyin import lazy_pinyin

    spelled = ("".join(lazy_pinyin(word)) for word in chinese)
    return [word for word in spelled if word.isascii()]


def _shared_words(workflow: Workflow) -> list[str]:
    counts = Counter(word for text in workflow.asked for word in dict.fromkeys(content_words(text)))
    values = set(
        content_words(" ".join(v for examples in workflow.parameters.values() for v in examples if " " not in v))
    )
    often = (word for word, times in counts.items() if times > 1 and 2 * times > len(workflow.asked))
    return [word for word in often if word not in _NOT_IN_NAMES and word not in values]


def _on_topic(workflow: Workflow) -> list[str]:
    shared = set(_shared_words(workflow) or content_words(" ".join(step.name for step in workflow.steps)))
    return [text for text in workflow.asked if shared.intersection(content_words(text)) and "\n" not in text]


def _inputs(workflow: Workflow, used: str | None = None) -> str:
    listed = ((name, values) for name, values in workflow.parameters.items() if used is None or f"<{name}>" in used)
    return "\n".join(f"- `<{name}>`, such as {' or '.join(_code(v[:80]) for v in values)}" for name, values in listed)


def _inert(text: str) -> str:
    """One line in which no agent finds a command to run (!`…`) or an argument ($1)."""
    line = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", secrets.redact(text)).split())
    return re.sub(r"\$(\d+|ARGUMENTS|@)", r"${\1}", line.replace("!`", "! `").replace("`!", "` !"))


def _code(text: str) -> str:
    line = _inert(text)
    ticks = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    padded = len(ticks) > 1 or line.endswith("!") or line.startswith("!")
    return f"{ticks} {line} {ticks}" if padded else f"`{line}`"


def _prose(workflow: Workflow, arguments: str | None) -> str:
    # In prose, an agent would attach the file that follows an `@`.
    line = re.sub(r"(?<![\w`])@(?=[\w~./])", "@ ", _inert(workflow.request))
    for name in workflow.parameters:
        line = line.replace(f"<{name}>", arguments or f" `<{name}>`")
    return one_line(line)
