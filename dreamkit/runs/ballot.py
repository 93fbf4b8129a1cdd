"""A plan under review: where each proposal stands, and what Apply would do."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.plan import Plan, Proposal
from dreamkit.runs import decisions
from dreamkit.runs.decisions import Decision, Verdict

State = Literal["open", "approved", "rejected", "skipped", "applied", "refused"]


class Ballot:
    """Safe proposals start approved, and all others open, unless a person has already decided.

    Parameters
    ----------
    remember
        Read and keep decisions in the store's own record.
    outcomes
        Proposals that a run has applied or refused, which can no longer be decided.
    """

    def __init__(self, plan: Plan, *, remember: bool = True, outcomes: Mapping[str, State] | None = None) -> None:
        self.plan = plan
        self.outcomes = dict(outcomes or {})
        self._remember = remember
        self._made: dict[str, Decision] = {}
        self._previous: list[dict[str, Decision | None]] = []
        self.refresh()

    def refresh(self) -> None:
        """Take in what has been decided elsewhere, such as in another notebook."""
        if self._remember:
            self._made = decisions.load(self.plan.source)
        self._count()

    def _count(self) -> None:
        self._opposed = decisions.opposed(self.plan, self._made)
        self.states: dict[str, State] = {proposal.id: self._state(proposal) for proposal in self.plan}

    def _state(self, proposal: Proposal) -> State:
        if proposal.id in self.outcomes:
            return self.outcomes[proposal.id]
        if made := self._decision(proposal):
            return made.verdict
        return "approved" if proposal.safe and proposal.id not in self._opposed else "open"

    def _decision(self, proposal: Proposal) -> Decision | None:
        made = self._made.get(proposal.id)
        return made if made and made.holds_for(proposal) else None

    def shown(self, proposal: Proposal) -> Proposal:
        """The proposal with the person's choice of side and wording."""
        made = self._made.get(proposal.id)
        if made is None or not (made.keep or made.text) or made.offer != decisions.offer(proposal):
            return proposal
        chosen = proposal.choose(made.keep) if made.keep else proposal
        return chosen.edit(made.text) if made.text else chosen

    def repeats_a_rejection(self, proposal: Proposal) -> bool:
        """Whether it is undecided, but would do much the same as one that was rejected."""
        return self.states[proposal.id] == "open" and proposal.id in self._opposed

    def can_edit(self, proposal: Proposal) -> bool:
        if proposal.kind in ("conflict", "restore"):
            return False
        if proposal.additions:
            return proposal.text is not None
        return proposal.keep is not None and (self.plan.store is None or self.plan.store.can_rewrite)

    def approved(self) -> Plan:
        """What Apply would do. A proposal waits until all that it requires is approved or applied."""
        wanted = {id for id, state in self.states.items() if state == "approved"}
        applied = {id for id, state in self.outcomes.items() if state == "applied"}
        ready = decisions.self_contained(self.plan, wanted, set(self.states) - applied)
        proposals = (self.shown(proposal) if proposal.id in self._made else proposal for proposal in ready)
        return decisions.with_requirements_met(replace(ready, proposals=tuple(proposals)), applied)

    def decide(self, id: str, verdict: Verdict) -> None:
        """Decide one proposal. A conflict is approved only through `choose`."""
        if verdict == "approved" and self.plan[id].kind == "conflict":
            raise DreamkitError("A conflict needs a side. Choose the memory to keep.")
        self._decide([self.plan[id]], verdict)

    def decide_all(self, ids: Iterable[str], verdict: Verdict) -> list[str]:
        """Decide many at once, and give the ids decided. Approval passes over conflicts and rejections."""
        proposals = [self.plan[id] for id in ids if id not in self.outcomes]
        if verdict == "approved":
            proposals = [proposal for proposal in proposals if self._approvable(proposal)]
        self._decide(proposals, verdict)
        return [proposal.id for proposal in proposals]

    def choose(self, id: str, keep: str) -> None:
        proposal = self.plan[id]
        self._approve_as(proposal, keep=proposal.choose(keep).keep)

    def edit(self, id: str, text: str) -> None:
        """Approve a proposal in the person's own words."""
        proposal = self.plan[id]
        text = proposal.edit(text.strip()).text or ""
        if secrets.mask(text) != text:
            raise DreamkitError("The new text holds what looks like a secret. Leave it out and save again.")
        if not self.can_edit(proposal):
            raise DreamkitError("This proposal cannot take other words. Approve or reject it as it stands.")
        unchanged = text == (proposal.text or (proposal.survivor.text if proposal.survivor else "")).strip()
        self._approve_as(proposal, text=None if unchanged else text)

    def reset(self, ids: Iterable[str]) -> None:
        """Forget what was decided about these."""
        self._record({id: None for id in ids if id in self._made})

    @property
    def can_take_back(self) -> bool:
        return bool(self._previous)

    def take_back(self) -> None:
        """Revert the latest decision, however many proposals it covered."""
        if self._previous:
            self._store(self._previous[-1])
            self._previous.pop()

    def settle(self, outcomes: Mapping[str, State]) -> None:
        """Replace the record of what runs have done."""
        self.outcomes = dict(outcomes)
        self._previous.clear()
        self.refresh()

    def _approvable(self, proposal: Proposal) -> bool:
        allowed = self.states[proposal.id] in ("open", "approved", "skipped")
        return allowed and proposal.kind != "conflict" and not self.repeats_a_rejection(proposal)

    def _decide(self, proposals: list[Proposal], verdict: Verdict) -> None:
        changes = self._requirements(proposals) if verdict == "approved" else {}
        changes.update({p.id: Decision.of(p, verdict, text=self._wording(p)) for p in proposals})
        self._record(changes)

    def _approve_as(self, proposal: Proposal, *, keep: str | None = None, text: str | None = None) -> None:
        own = Decision.of(proposal, "approved", keep=keep, text=text)
        self._record({**self._requirements([proposal]), proposal.id: own})

    def _wording(self, proposal: Proposal) -> str | None:
        shown = self.shown(proposal)
        return shown.text if shown.text != proposal.text else None

    def _requirements(self, proposals: list[Proposal]) -> dict[str, Decision | None]:
        """Approving a proposal approves the safe ones that it needs; any other must be seen and approved itself."""
        needed = (self.plan[id] for p in proposals for id in p.requires if self.states.get(id) in ("open", "skipped"))
        return {p.id: Decision.of(p, "approved") for p in needed if self.shown(p).safe and self._approvable(p)}

    def _record(self, changes: Mapping[str, Decision | None]) -> None:
        if changes := {id: made for id, made in changes.items() if id not in self.outcomes}:
            before = {id: self._made.get(id) for id in changes}
            self._store(changes)
            self._previous.append(before)

    def _store(self, changes: Mapping[str, Decision | None]) -> None:
        if self._remember:
            decisions.save(self.plan.source, changes)
        for id, made in changes.items():
            if made:
                self._made[id] = made
            else:
                self._made.pop(id, None)
        self._count()
