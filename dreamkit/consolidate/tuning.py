"""What a threshold does: the scores that it cuts, the cases near the cut, and how it agrees with a person's labels."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dreamkit.consolidate.audit import Audit
from dreamkit.consolidate.evidence import Evidence
from dreamkit.language.words import content_words
from dreamkit.plan import Plan, Proposal
from dreamkit.settings.section import known

_LEAST_SCORE = 0.02
_LEAST_LABELS = 6
_LOWEST_ECHO = 0.3
_CURVE = ("threshold", "precision", "recall", "f1", "approved", "rejected")
_Cases = tuple[np.ndarray, np.ndarray]
"""Scores, each with the rows of its memories."""


@dataclass(frozen=True)
class Threshold:
    """A setting that cuts a stored score."""

    rules: tuple[str, ...]
    """Those under which it has an effect."""
    case: str
    measure: str
    cases: Callable[[Audit], _Cases]
    makes: Callable[[Proposal], bool]
    probes: Sequence[float] = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
    """Cuts whose plans, between them, hold the proposals that any cut makes."""
    proposes: np.ufunc = np.greater_equal
    """Of a score and the cut."""
    strictest: Callable[[Proposal], float] = lambda proposal: proposal.score
    """The strictest cut that makes the proposal."""

    @property
    def is_whole(self) -> bool:
        return isinstance(self.probes[0], int)

    @property
    def is_ceiling(self) -> bool:
        """Whether cases are proposed below it."""
        return self.proposes is np.less


def _pairs(audit: Audit, pairs: Evidence, scores: np.ndarray) -> _Cases:
    shown = scores >= _LEAST_SCORE
    return scores[shown], audit.statements.first_rows[np.column_stack([pairs.first[shown], pairs.second[shown]])]


def _singles(audit: Audit, scores: np.ndarray, least: float = 0) -> _Cases:
    rows = np.flatnonzero(audit.ages.may_go & (scores >= least))
    return scores[rows], rows[:, None]


def _is_echo(proposal: Proposal) -> bool:
    """An echo is junk too, and differs in quoting its boot file."""
    return proposal.reason == "junk" and "evidence" in proposal.details


def _echoes(audit: Audit) -> list[Proposal]:
    lowest = audit.settings.consolidate.change({"echo_threshold": _LOWEST_ECHO})
    return list(filter(_is_echo, audit.checks.proposals(lowest)))


def _echo_cases(audit: Audit) -> _Cases:
    found = {memory.id: echo.score for echo in _echoes(audit) for memory in echo.memories}
    return _singles(audit, np.array([found.get(id, np.nan) for id in audit.statements.ids], float))


def _lengths(audit: Audit) -> _Cases:
    return _singles(audit, np.array([len(content_words(text)) for text in audit.memories["text"].tolist()], float))


_MODELS, _PI = ("models",), ("pi",)
THRESHOLDS = {
    "merge_threshold": Threshold(
        _MODELS,
        "pair",
        "Score",
        lambda audit: _pairs(audit, audit.evidence, audit.evidence.merge),
        lambda proposal: proposal.reason == "duplicate",
    ),
    "keyword_overlap": Threshold(
        _PI,
        "pair",
        "Overlap",
        lambda audit: _pairs(audit, audit.pi.evidence, audit.pi.evidence.merge),
        lambda proposal: proposal.reason == "duplicate",
        probes=(0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
        proposes=np.greater,
        strictest=lambda proposal: proposal.score - 0.001,
    ),
    "conflict_threshold": Threshold(
        _MODELS + _PI,
        "pair",
        "Score",
        lambda audit: _pairs(audit, audit.evidence, audit.evidence.conflict),
        lambda proposal: proposal.reason == "contradiction",
    ),
    "junk_threshold": Threshold(
        _MODELS,
        "memory",
        "Score",
        lambda audit: _singles(audit, audit.checks.frame["junk_score"].to_numpy(float), _LEAST_SCORE),
        lambda proposal: proposal.reason in ("junk", "vague") and not _is_echo(proposal),
        probes=(0.05,),
    ),
    "echo_threshold": Threshold(_MODELS, "memory", "Score", _echo_cases, _is_echo, probes=(_LOWEST_ECHO,)),
    "min_words": Threshold(
        _PI,
        "memory",
        "Words",
        _lengths,
        lambda proposal: proposal.reason == "vague",
        probes=(20,),
        proposes=np.less,
        strictest=lambda proposal: len(content_words(proposal.memories[0].text)) + 1,
    ),
    "stale_days": Threshold(
        _MODELS + _PI,
        "memory",
        "Idle days",
        lambda audit: _singles(audit, audit.ages.idle),
        lambda proposal: proposal.reason == "stale",
        probes=(1,),
        proposes=np.greater,
        strictest=lambda proposal: proposal.details["idle_days"] - 1,
    ),
}


def values(audit: Audit, name: str) -> np.ndarray:
    """The scores, days or numbers of words that the setting cuts, without the scores next to zero."""
    return _named(name).cases(audit)[0]


def nearest(audit: Audit, name: str, cut: float, count: int = 10) -> pd.DataFrame:
    """The cases nearest the cut, from both sides where there are some, highest first.

    The `texts` of an echo are the memory and the passage that it repeats.
    """
    threshold = _named(name)
    found, rows = threshold.cases(audit)
    proposed = threshold.proposes(found, cut)
    order = np.argsort(np.abs(found - cut), kind="stable")
    turn = np.where(proposed[order], np.cumsum(proposed[order]), np.cumsum(~proposed[order]))
    chosen = order[np.argsort(turn, kind="stable")[:count]]
    chosen = chosen[np.argsort(-found[chosen], kind="stable")]
    members = [[audit.statements.cited[row] for row in case] for case in rows[chosen].tolist()]
    ids, texts = ([[getattr(memory, part) for memory in case] for case in members] for part in ("id", "text"))
    if threshold.makes is _is_echo:
        quotes = {id: echo.details["evidence"][0]["quote"] for echo in _echoes(audit) for id in echo.memory_ids}
        texts = [[memory.text, quotes[memory.id]] for (memory,) in members]
    return pd.DataFrame({"score": found[chosen], "memory_ids": ids, "texts": texts, "proposed": proposed[chosen]})


def moved(before: Plan, after: Plan) -> tuple[Plan, Plan]:
    """The proposals that entered, and those that left."""
    earlier, later = ({proposal.id for proposal in plan} for plan in (before, after))
    return after.where(lambda p: p.id not in earlier), before.where(lambda p: p.id not in later)


def counts(plans: Mapping[str, Plan]) -> pd.DataFrame:
    """Proposals by reason, a column for each plan."""
    tallies = {title: pd.Series(Counter(p.reason for p in plan), dtype=int) for title, plan in plans.items()}
    return pd.DataFrame(tallies).fillna(0).astype(int).rename_axis("reason")


def curve(audit: Audit, name: str, labels: Mapping[str, bool]) -> pd.DataFrame:
    """Precision and recall at each threshold, loosest first, among the proposals approved (True) or rejected.

    `approved` and `rejected` count those that the threshold would propose.
    """
    judged, sign = _labelled_scores(audit, name, labels), -1 if _named(name).is_ceiling else 1
    found, approved = sign * np.array(list(judged.values()), float), np.array([labels[id] for id in judged], bool)
    thresholds = np.unique(found)
    good, bad = (
        len(side) - np.searchsorted(side, thresholds) for side in (np.sort(found[approved]), np.sort(found[~approved]))
    )
    precision, recall = good / np.maximum(1, good + bad), good / max(1, approved.sum())
    f1 = 2 * good / np.maximum(1, good + bad + approved.sum())
    return pd.DataFrame(dict(zip(_CURVE, (sign * thresholds, precision, recall, f1, good, bad), strict=True)))


def suggest(points: pd.DataFrame, *, digits: int = 4) -> float | None:
    """The cut with the best F1, halfway to the next looser one. None until there are both kinds of label."""
    if points.empty:
        return None
    approved, rejected = points["approved"].iloc[0], points["rejected"].iloc[0]
    if not (approved and rejected) or approved + rejected < _LEAST_LABELS:
        return None
    best = len(points) - 1 - int(points["f1"].to_numpy()[::-1].argmax())
    looser, cut = (float(points["threshold"].iloc[at]) for at in (max(0, best - 1), best))
    # With a slider's two decimals where they fall between the two.
    halfways = (round((looser + cut) / 2, places) for places in range(min(2, digits), digits + 1))
    return next((value for value in halfways if min(looser, cut) < value < max(looser, cut)), round(cut, digits))


def _named(name: str) -> Threshold:
    return THRESHOLDS[known(name, THRESHOLDS, "threshold")]


def _labelled_scores(audit: Audit, name: str, labels: Mapping[str, bool]) -> dict[str, float]:
    """Labels name proposals, and groups change with the threshold, so they are looked for in several plans."""
    found: dict[str, float] = {}
    threshold, saved = _named(name), audit.settings
    if saved.consolidate.rules not in threshold.rules:
        saved = saved.change(consolidate={"rules": threshold.rules[0]})
    for settings in (saved, *(saved.change(consolidate={name: cut}) for cut in threshold.probes)) if labels else ():
        wanted = (p for p in audit.plan(settings) if p.id in labels and threshold.makes(p))
        found |= {proposal.id: threshold.strictest(proposal) for proposal in wanted}
        if len(found) == len(labels):
            break
    return found
