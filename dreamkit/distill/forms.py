"""Choosing the smallest form that fits a workflow, given what exists already."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from dreamkit.distill.assets import Asset, Target
from dreamkit.distill.workflows import Workflow
from dreamkit.transcripts.evidence import stems

Form = Literal["command", "skill", "subagent", "automation", "extend", "skip"]
_COMMAND_STEPS = 3
_COVERED = 0.8
_SCHEDULED = re.compile(r"(?i)\b(?:every (?:morning|day|night|week|\w+day)|daily|nightly|weekly)\b|每天|每周|每晚")
_REVIEWS = re.compile(r"(?i)\b(?:review|audit|investigate|triage|scan)\b|审查|审计|排查|评审")
_CHANGES = re.compile(r"(?i)\b(?:fix|update|commit|write|edit|add)\b|修复|修改|提交")


class Verdict(NamedTuple):
    form: Form
    why: str
    asset: Asset | None = None
    """What covers the workflow, wholly or in part."""


def judge(workflow: Workflow, assets: Sequence[Asset], target: Target) -> Verdict:
    share, asset = max(((_coverage(workflow, a), a) for a in assets), key=lambda pair: pair[0], default=(0.0, None))
    if asset and share >= _COVERED:
        return Verdict("skip", f"The {asset.form} {asset.name} covers it already.", asset)
    if asset and share >= 0.5 and len(workflow.steps) > 2:
        if asset.path.resolve().is_relative_to(target.folder.resolve()):
            return Verdict("extend", f"The {asset.form} {asset.name} has some of its steps and lacks the rest.", asset)
        return Verdict("skip", f"{asset.path} has most of it but is outside the target folder.", asset)
    wanted, why = _smallest(workflow)
    if wanted == "automation":
        return Verdict(wanted, why)
    form = target.available(wanted)
    return Verdict(form, why if form == wanted else f"{why} This target takes a {form} instead of a {wanted}.")


def is_covered(workflow: Workflow, assets: Sequence[Asset]) -> bool:
    return any(_coverage(workflow, asset) >= _COVERED for asset in assets)


def _smallest(workflow: Workflow) -> tuple[Literal["command", "skill", "subagent", "automation"], str]:
    if not workflow.steps:
        if _REVIEWS.search(workflow.request) and not _CHANGES.search(workflow.request) and len(workflow.request) > 100:
            return "subagent", "A review with its own brief reads much and reports little, which suits a subagent."
        return "command", "The same request keeps being typed, and a command saves the typing."
    if not workflow.parameters and _is_scheduled(workflow):
        return "automation", "It takes no input and runs on a schedule, so a timer or a hook could start it."
    if len(workflow.steps) <= _COMMAND_STEPS and len(workflow.parameters) <= 1:
        return "command", "A few fixed steps fit in a command."
    return "skill", "It has several steps or inputs, which the agent should find by itself when the task comes up."


def _is_scheduled(workflow: Workflow) -> bool:
    gaps = [(later.time - earlier.time) / 3600 for earlier, later in pairwise(workflow.quotes)]
    regular = len(gaps) >= 4 and min(gaps) > 20 and max(gaps) - min(gaps) < 2
    return regular or 2 * sum(bool(_SCHEDULED.search(text)) for text in workflow.asked) > len(workflow.quotes)


def _coverage(workflow: Workflow, asset: Asset) -> float:
    """The share of the workflow's steps, or of its request's words, that the asset has."""
    if not workflow.steps:
        wanted = stems(re.sub(r"<[\w-]+>", " ", workflow.request))
        # Any long document has most short requests' words somewhere.
        passages = (stems(passage) for passage in asset.text.split("\n\n") if not wanted.isdisjoint(asset.stems))
        near = [asset.stems] if len(asset.stems) < 6 * len(wanted) else passages
        return max((len(wanted & words) / len(wanted) for words in near), default=0.0) if wanted else 0.0
    covered = sum(mentions(asset.text, step.name) for step in workflow.steps)
    # Four steps of five still leave one to add.
    return (
        1.0 if covered == len(workflow.steps) else min(covered / len(workflow.steps), _COVERED - 0.01) * (covered > 1)
    )


def mentions(text: str, step_name: str) -> bool:
    words = r"(?: +\S+){0,2}? +".join(map(re.escape, step_name.split()))
    return bool(re.search(rf"(?<![\w-]){words}(?![\w:-])", text))
