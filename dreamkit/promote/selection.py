"""Walking the ranking: which candidates are proposed, which gate stops each of the others, and what must make room."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from dreamkit.budget.hosts import Host
from dreamkit.budget.reclaim import Reclaimer
from dreamkit.plan import Addition, Cited, Proposal, proposal_id
from dreamkit.promote import dsh
from dreamkit.promote.errands import ERRAND, is_errand, will_misdate
from dreamkit.promote.gates import DEFAULTS, GATES
from dreamkit.promote.judging import Judge, amends
from dreamkit.promote.signals import Candidate, Hit, statement
from dreamkit.settings.promote import PromoteSettings

_SHOWN_HITS = 5
_MOST_MISFITS = 20
_MOST_CONFLICTS = 10


@dataclass(frozen=True)
class Past:
    """What dreamkit's own records say about one memory file."""

    promoted: Mapping[str, date] = field(default_factory=dict)
    """The text and day of each promotion that was applied and not undone."""
    rejected: Collection[str] = ()
    """Ids of the proposals that a person turned down."""
    decided: Collection[str] = ()
    """Ids of all that a person has ruled on."""
    hits: Mapping[str, list[Hit]] = field(default_factory=dict)
    """Hits of earlier nights, without their text, by `signals.fingerprint`."""
    dream_id: int = 0
    """Tonight's diary entry, if one is written."""


@dataclass
class Selection:
    """Takes the candidates that passed the numeric gates, best first, through `consider`."""

    judge: Judge
    reclaimer: Reclaimer
    host: Host
    settings: PromoteSettings
    past: Past
    places: int
    """How many more may be promoted tonight."""
    is_mixed: bool
    """Whether the recall spans several users or projects."""
    chosen: list[Proposal] = field(default_factory=list)
    conflicts: list[Proposal] = field(default_factory=list)
    declined: list[Proposal] = field(default_factory=list)
    misfits: int = 0

    def consider(self, candidate: Candidate, score: float, *, sound: bool) -> str | None:
        """The gate that stops this candidate, or None if it is chosen."""
        by_default = self.settings.rules == "default"
        objection = self.objection(candidate)
        if objection == "conflict" and by_default:
            # Rejecting a conflict says that both hold, so the candidate goes on to be reviewed by itself.
            if self._raise_conflict(candidate) not in self.past.rejected:
                return objection
        elif objection and (by_default or objection in ("reclaimed", "removed")):
            return objection
        text = dsh.insight(candidate.text) if self.settings.rules == "dsh" else candidate.text
        if self.judge.written_at(text) is not None:
            return "known"
        if gate := self.closed():
            return gate
        likeness, earlier = self.judge.closest(text)
        if likeness >= self.settings.similarity and not (by_default and amends(text, earlier)):
            return "similar"
        proposal = self._proposal(candidate, text, score, self._doubt(candidate, text, objection, sound))
        if proposal.id in self.past.rejected:
            self.declined.append(replace(proposal, safe=False))
            return "rejected"
        return self._admit(proposal)

    def closed(self) -> str | None:
        """The gate that stops all who are still to come, if any. A full file is not tried for thousands of them."""
        return "limit" if len(self.chosen) >= self.places else "budget" if self.misfits >= _MOST_MISFITS else None

    def objection(self, candidate: Candidate) -> str | None:
        """The first of the default's gates on meaning that stops a judged candidate."""
        verdict = self.judge.verdicts[candidate.text]
        if verdict.junk or verdict.known is not None:
            return "junk" if verdict.junk else "known"
        if left := verdict.departure:
            # Only a recall well after it left shows that the agent misses it.
            rested = left.day and candidate.last_seen and (candidate.last_seen.date() - left.day).days
            if (rested or 0) < self.settings.rest_days:
                return left.gate
        if verdict.contradicts is None:
            return None
        return "pinned" if self.judge.file.memories["pinned"].iloc[verdict.contradicts] else "conflict"

    def proposals(self) -> list[Proposal]:
        """Each promotion requires the reclaims that it and those before it need. The safe ones come first."""
        promotions = sorted(self.chosen, key=lambda proposal: not proposal.safe)
        reclaims = {reclaim.id: reclaim for reclaim in self.reclaimer.needed(self.host) or ()}
        safe = [promotion for promotion in promotions if promotion.safe]
        together = [(promotion, promotions[:count]) for count, promotion in enumerate(promotions, 1)]
        together += [(c, [*safe, c.choose(c.memory_ids[1])]) for c in self.conflicts]
        proposals = []
        for proposal, alongside in together:
            least = sum(reclaim.safe for reclaim in reclaims.values())
            needed = self.reclaimer.needed(self.host, alongside, least=least) or []
            reclaims |= {r.id: replace(r, safe=proposal.safe) for r in needed if r.id not in reclaims}
            proposals.append(replace(proposal, requires=tuple(reclaim.id for reclaim in needed)))
        spared = self.reclaimer.declined(self.host) if reclaims or self.misfits else []
        return [*proposals, *reclaims.values(), *self.declined, *spared]

    def _admit(self, proposal: Proposal) -> str | None:
        clashes = {at: self._clash(proposal, other) for at, other in enumerate(self.chosen)}
        if "repeat" in clashes.values():
            return "repeat"
        for at in (at for at, clash in clashes.items() if clash):
            rival = self.chosen[at]
            self.chosen[at] = _doubted(rival, f"Another candidate says otherwise: {proposal.text}")
            proposal = _doubted(proposal, f"Another candidate says otherwise: {rival.text}")
        if "disputed" in clashes.values() and self.settings.rules == "default":
            return "disputed"
        if not self.reclaimer.can_fit(self.host, [*self.chosen, proposal]):
            self.misfits += 1
            return "budget"
        self.chosen.append(proposal)
        return None

    def _clash(self, proposal: Proposal, other: Proposal) -> str:
        text, rival = proposal.text or "", other.text or ""
        is_alike = self.settings.rules == "dsh" and dsh.similarity(text, rival) >= self.settings.similarity
        clash = "repeat" if statement(text) == statement(rival) else self.judge.between(text, rival)
        return "repeat" if is_alike and clash != "disputed" else clash

    def _doubt(self, candidate: Candidate, text: str, objection: str | None, sound: bool) -> str:
        """Why the promotion is not safe, if it is not."""
        likeness, earlier = self.judge.closest(text)
        is_cut, has_left = not dsh.is_whole(text, candidate.text), self.judge.verdicts[candidate.text].departure
        doubts = {
            f"The default rules hold it back: {GATES.get(objection or '')}.": objection,
            ERRAND: is_errand(candidate.text),
            "It counts from the day it was written. Edit it to give the date.": will_misdate(text),
            "It passes only because the gates were changed from their defaults.": not sound,
            f"It is much like an earlier promotion: {earlier}": likeness >= DEFAULTS.similarity,
            "Only part of the text is kept, which may change its meaning.": is_cut,
            "It left the file before, and has been recalled since.": has_left,
            "The source holds several users or projects. Choose a scope to promote unattended.": self.is_mixed,
        }
        return next((doubt for doubt, applies in doubts.items() if applies), "")

    def _proposal(self, candidate: Candidate, text: str, score: float, doubt: str) -> Proposal:
        cited = _cited(candidate)
        proposal = Proposal(
            id=proposal_id("promote", "recalled", [cited._replace(id="")], cited.scope),
            kind="promote",
            reason="recalled",
            memories=(cited,),
            text=text,
            score=score,
            safe=True,
            why=f"{_recalled(candidate)} It scores {score:.2f}; the threshold is {self.settings.threshold:g}.",
            additions=(self._addition(),),
            details={"group": "Promotions", **self._record(candidate, score)},
        )
        return _doubted(proposal, doubt) if doubt else proposal

    def _raise_conflict(self, candidate: Candidate) -> str:
        """Gives the conflict's id. It is listed unless too many, or another about the same entry, are open."""
        verdict = self.judge.verdicts[candidate.text]
        entry, new = self.judge.file.cited[verdict.contradicts or 0], _cited(candidate)
        id = proposal_id("conflict", "contradiction", [entry, new._replace(id="")])
        is_open = [conflict for conflict in self.conflicts if conflict.id not in self.past.decided]
        if len(is_open) >= _MOST_CONFLICTS or any(entry.id in conflict.memory_ids for conflict in is_open):
            return id
        is_older = bool(entry.date and new.date and new.date < entry.date)
        conflict = Proposal(
            id=id,
            kind="conflict",
            reason="contradiction",
            memories=(entry, new),
            keep=entry.id if is_older else new.id,
            text=candidate.text,
            score=verdict.conflict_score,
            why=f"{_recalled(candidate)} It contradicts an entry in {self.judge.file.path.name}.",
            additions=(self._addition(),),
            details={"group": "Recalls that contradict the file", **self._record(candidate, None)},
        )
        self.conflicts.append(conflict)
        return id

    def _addition(self) -> Addition:
        night, path = self.reclaimer.night.isoformat(), str(self.judge.file.path)
        added = Addition(
            path, "marked", f"## Promoted by dreamkit ({night})", limits=self.host.sizes, host=self.host.name
        )
        if self.settings.rules != "dsh" or self.host.name == "hermes":
            return added
        return added._replace(placement="entry", heading=dsh.heading(night), intro=dsh.intro(self.past.dream_id))

    def _record(self, candidate: Candidate, score: float | None) -> dict[str, Any]:
        """What review shows as evidence, and what the ledger keeps once the proposal is applied."""
        is_dsh = self.settings.rules == "dsh" and score is not None
        named = f" Names {', '.join(candidate.entities[:5])}." if candidate.entities else ""
        hits = [
            {
                "quote": hit.query,
                "date": hit.at and hit.at.date().isoformat(),
                "source": f"query, score {hit.score:.2f}",
            }
            for hit in candidate.evidence[:_SHOWN_HITS]
        ]
        return {
            "night": self.reclaimer.night.isoformat(),
            "dream": self.past.dream_id or None,
            "rule": "conflict-decided" if score is None else dsh.rule(candidate),
            "summary": dsh.evidence(candidate, score or 0) if is_dsh else f"{_recalled(candidate)}{named}",
            "evidence": hits,
        }


def _cited(candidate: Candidate) -> Cited:
    return Cited(candidate.id, candidate.text, None, candidate.day or None, candidate.scope, place=candidate.source)


def _recalled(candidate: Candidate) -> str:
    times = "once" if candidate.recalls == 1 else f"{candidate.recalls:,} times"
    return f"Recalled {times} by {candidate.queries:,} distinct {'query' if candidate.queries == 1 else 'queries'}."


def _doubted(proposal: Proposal, warning: str) -> Proposal:
    return replace(proposal, safe=False, details={**proposal.details, "warning": warning})
