"""Recall signals scored against one memory file."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dreamkit.budget.hosts import Host
from dreamkit.budget.memory_file import MemoryFile
from dreamkit.budget.reclaim import Reclaimer
from dreamkit.display import Displayed
from dreamkit.plan import Plan
from dreamkit.promote import diary, scoring
from dreamkit.promote.backtest import Backtest, backtest
from dreamkit.promote.errands import ERRAND, is_errand
from dreamkit.promote.gates import GATES, SIGNAL_GATES, Field, failures
from dreamkit.promote.judging import Judge, flaw
from dreamkit.promote.selection import Past, Selection
from dreamkit.promote.signals import Candidate, Hit, Recall, fingerprint, tally
from dreamkit.settings import Settings

# A log may write local time without its zone, and so run ahead of UTC.
_CLOCK_SLACK = timedelta(days=1)
_SHORTLIST = 50
_BATCH = 200
"""Candidates go to the models so many at a time, until the night's places are taken."""
_COUNTS = ("id", "text", "hits", "recalls", "queries", "first_seen", "last_seen", "source")


@dataclass
class Outcome:
    """What one choice of settings makes of the candidates. Every list is in order of score."""

    settings: Settings
    host: Host
    candidates: list[Candidate]
    scores: list[float]
    parts: pd.DataFrame
    failed: list[tuple[str, ...]]
    """The gates that stop each. Those on meaning are tried only once the numbers have passed."""
    plan: Plan = field(init=False)
    advice: str = ""
    """Why nothing is promoted, if nothing is."""

    @cached_property
    def blocked_by(self) -> list[str | None]:
        return [gates[0] if gates else None for gates in self.failed]

    def records(self) -> list[dict[str, Any]]:
        """The candidates as JSON."""
        names, rows = list(self.parts.columns), self.parts.to_numpy().tolist()
        return [
            {
                "id": candidate.id,
                "text": candidate.text,
                "score": score,
                "parts": dict(zip(names, row, strict=True)),
                "blocked_by": gates[0] if gates else None,
                "failed": list(gates),
                "hits": candidate.hits,
                "queries": candidate.queries,
            }
            for candidate, score, row, gates in zip(self.candidates, self.scores, rows, self.failed, strict=True)
        ]

    def funnel(self) -> dict[str, int]:
        """How many candidates each gate is the first to stop."""
        stopped = Counter(self.blocked_by)
        return {gate: stopped[gate] for gate in GATES if stopped[gate]}


class Promotion(Displayed):
    """Scored once; `plan` and `candidates` then take any settings."""

    def __init__(self, recall: Recall, file: MemoryFile, now: datetime, settings: Settings, past: Past) -> None:
        self.recall, self.file, self.now, self.settings, self.past = recall, file, now, settings, past
        self.judge = Judge(file, past.promoted)
        self.hits = [hit for hit in recall.hits if not hit.at or hit.at - now < _CLOCK_SLACK]
        """The recall's hits up to `now`."""
        self._reclaimer = Reclaimer(file, now.date(), past.rejected)
        self._fields: dict[str, Field] = {}
        self._backtests: dict[str, Backtest | None] = {}

    def __repr__(self) -> str:
        return f"<Promotion: {len(self.field().candidates):,} candidates for {self.file.path.name}>"

    def plan(self, settings: Settings | None = None) -> Plan:
        """Promotions, conflicts with the file, and the reclaims that make room."""
        outcome = self.outcome(settings)
        return replace(outcome.plan, extras={**outcome.plan.extras, "candidates": outcome.records()})

    def candidates(self, settings: Settings | None = None) -> pd.DataFrame:
        """Every candidate, best first, with the parts of its score and the first gate that stops it."""
        outcome = self.outcome(settings)
        frame = pd.DataFrame([[getattr(c, name) for name in _COUNTS] for c in outcome.candidates], columns=_COUNTS)
        frame.insert(2, "score", outcome.scores)
        frame.insert(3, "blocked_by", pd.Series(outcome.blocked_by, dtype=object))
        return frame.join(outcome.parts)

    def backtest(self, settings: Settings | None = None) -> pd.DataFrame | None:
        """For each threshold, how promotions made from the earlier hits served the later queries, if there are any."""
        chosen = (settings or self.settings).promote
        if chosen.rules not in self._backtests:
            self._backtests[chosen.rules] = backtest(self.recall.hits, self.now, chosen.rules)
        test = self._backtests[chosen.rules]
        return test.curve(chosen) if test else None

    def fragments(self) -> list[diary.Fragment]:
        """What the diary is written from: the night's best recalls that are not junk."""
        ranked = diary.ranked(self.field(Settings()).candidates, self.now.date())[:_SHORTLIST]
        self.judge.judge(candidate.text for candidate in ranked)
        return diary.fragments(candidate for candidate in ranked if not self.judge.verdicts[candidate.text].junk)

    def quality(self, candidate: Candidate) -> str:
        """What its words are worth, which the score says nothing about."""
        self.judge.judge([candidate.text])
        verdict = self.judge.verdicts[candidate.text]
        lines = [
            f"{relation} line {self.file.entries[at].line_start}: {self.file.cited[at].text[:200]}"
            for relation, at in (("Said by", verdict.known), ("Contradicts", verdict.contradicts))
            if at is not None
        ]
        faults = [flaw(candidate.text), ERRAND if is_errand(candidate.text) else "", verdict.junk, *lines]
        return " ".join(filter(None, faults)) or "A whole statement, new to the file."

    def field(self, settings: Settings | None = None) -> Field:
        rules = (settings or self.settings).promote.rules
        if rules not in self._fields:
            # dsh looks at one run alone, and at each id by itself.
            hits = self.hits if rules == "dsh" else [*self.hits, *self._earlier_hits()]
            candidates = [*tally(hits, join_copies=rules != "dsh"), *self.recall.counted]
            self._fields[rules] = Field(candidates, self.now, openclaw=rules == "openclaw")
        return self._fields[rules]

    def outcome(self, settings: Settings | None = None) -> Outcome:
        settings = settings or self.settings
        field, host = self.field(settings), self.file.host(settings.budget)
        parts = scoring.parts(field.signals, settings.promote)
        scores = scoring.total(parts)
        order = np.argsort(-scores, kind="stable")
        stops = field.stops(scores, settings.promote)
        failed = failures(stops.iloc[order])
        candidates = [field.candidates[at] for at in order.tolist()]
        parts = parts.iloc[order].reset_index(drop=True)
        outcome = Outcome(settings, host, candidates, scores[order].tolist(), parts, failed)
        selection = self._selected(outcome, field.sound[order].tolist())
        outcome.advice = "" if selection.chosen else self._advice(outcome, selection)
        outcome.plan = self._plan(outcome, selection)
        return outcome

    def _earlier_hits(self) -> list[Hit]:
        if not self.past.hits:
            return []
        latest = {(hit.scope, hit.text): hit for hit in self.hits}
        return [
            hit._replace(query=old.query, score=old.score, at=old.at)
            for hit in latest.values()
            for old in self.past.hits.get(fingerprint(hit.scope, hit.text), ())
            if not old.at or old.at - self.now < _CLOCK_SLACK
        ]

    def _selected(self, outcome: Outcome, sound: list[bool]) -> Selection:
        chosen = outcome.settings.promote
        is_mixed = len({candidate.scope for candidate in outcome.candidates} - {""}) > 1
        places = chosen.per_night - self._promoted_tonight
        selection = Selection(self.judge, self._reclaimer, outcome.host, chosen, self.past, places, is_mixed)
        passed = [rank for rank, gates in enumerate(outcome.failed) if not gates]
        for start in range(0, len(passed), _BATCH):
            if start and (gate := selection.closed()):
                for rank in passed[start:]:
                    outcome.failed[rank] = (gate,)
                break
            batch = passed[start : start + _BATCH]
            self.judge.judge(outcome.candidates[rank].text for rank in batch)
            for rank in batch:
                if gate := selection.consider(outcome.candidates[rank], outcome.scores[rank], sound=sound[rank]):
                    outcome.failed[rank] = (gate,)
        return selection

    @cached_property
    def _promoted_tonight(self) -> int:
        """By the file's own headings, or by the journal where the format has none."""
        night = self.now.date()
        dated = (entry for entry in self.file.entries if entry.owner in ("dreamkit", "dsh") and entry.written)
        in_file = sum(entry.written is not None and entry.written.date() == night for entry in dated)
        return max(in_file, sum(day == night for day in self.past.promoted.values()))

    def _advice(self, outcome: Outcome, selection: Selection) -> str:
        if not outcome.candidates:
            return "Nothing was recalled, so there is nothing to promote."
        if selection.places <= 0:
            return f"Tonight's limit of {selection.settings.per_night} promotions is used up."
        if selection.misfits:
            return "No threshold can help: the file has no room, even with every generated entry reclaimed."
        near = [rank for rank, gates in enumerate(outcome.failed) if gates == ("score",)]
        self.judge.judge(outcome.candidates[rank].text for rank in near[:_SHORTLIST])
        objections = {rank: selection.objection(outcome.candidates[rank]) for rank in near[:_SHORTLIST]}
        if (best := next((rank for rank in near if not objections.get(rank)), None)) is not None:
            return f"The best candidate that only its score holds back scores {outcome.scores[best]:.3f}."
        others = Counter(
            objections.get(rank) or next(gate for gate in gates if gate != "score")
            for rank, gates in enumerate(outcome.failed)
        )
        causes = "; ".join(f"{GATES[gate]}: {count:,}" for gate, count in others.most_common())
        hint = " Only more recalls, or a lower gate, would." if set(others) <= set(SIGNAL_GATES) else ""
        return f"No threshold can help, since other gates stop every candidate ({causes}).{hint}"

    def _plan(self, outcome: Outcome, selection: Selection) -> Plan:
        proposals = selection.proposals()
        host, later = outcome.host, len(self.recall.hits) - len(self.hits)
        after = self.file.after(proposal for proposal in proposals if proposal.safe)
        notes = [*self.recall.notes]
        notes += [f"{later:,} hits dated after {self.now:%Y-%m-%d} were left out."] if later else []
        notes += [outcome.advice] if outcome.advice else []
        if not host.fits(after):
            notes.append(f"{self.file.path.name} is over budget by hand-written text: see `dreamkit budget`.")
        usage = {"budget": host.usage(self.file.text), "budget_after": host.usage(after)}
        extras = {"host": host.name, **usage, "notes": notes}
        return Plan(tuple(proposals), self.file.address, len(outcome.candidates), extras)
