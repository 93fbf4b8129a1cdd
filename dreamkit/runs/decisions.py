"""What a person decided about proposals, kept for each store across restarts."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Literal, NamedTuple

from dreamkit.database import versioned_database
from dreamkit.home import digest, home, state_file
from dreamkit.plan import Address, Plan, Proposal
from dreamkit.presence import exists
from dreamkit.stores.base import store_key

FORMAT = 1
Verdict = Literal["approved", "rejected", "skipped"]


class Decision(NamedTuple):
    verdict: Verdict
    offer: str
    """Fingerprint of what the proposal would have done when it was decided."""
    claims: tuple[str, ...] = ()
    """Fingerprints of the memories that it concerned."""
    keep: str | None = None
    """The side chosen in a conflict."""
    text: str | None = None
    """The person's own wording, which holds no secret."""

    @classmethod
    def of(cls, proposal: Proposal, verdict: Verdict, *, keep: str | None = None, text: str | None = None) -> Decision:
        return cls(verdict, offer(proposal), claims(proposal), keep, text)

    def holds_for(self, proposal: Proposal) -> bool:
        """A refusal lasts; an approval lapses once the proposal would do something else."""
        return self.verdict != "approved" or self.offer == offer(proposal)


def offer(proposal: Proposal) -> str:
    keep = None if proposal.kind == "conflict" else proposal.keep
    places = [(added.path, added.placement) for added in proposal.additions]
    return digest(repr((keep, proposal.text, proposal.safe, places, proposal.details.get("warning"))))


def claims(proposal: Proposal) -> tuple[str, ...]:
    return tuple(digest(proposal.kind, memory.id, memory.text) for memory in proposal.memories)


def load(source: Address) -> dict[str, Decision]:
    """The store's decisions by proposal id."""
    if not exists(home().joinpath(*_place(source))):
        return {}
    with _database(source) as database:
        rows = database.execute("SELECT proposal, verdict, offer, claims, keep, text FROM decisions").fetchall()
    return {id: Decision(verdict, offered, tuple(held.split()), *rest) for id, verdict, offered, held, *rest in rows}


def save(source: Address, changes: Mapping[str, Decision | None]) -> None:
    """Record these decisions, all or none; None forgets one."""
    made = [(id, d.verdict, d.offer, " ".join(d.claims), d.keep, d.text) for id, d in changes.items() if d]
    with _database(source) as database:
        database.executemany("DELETE FROM decisions WHERE proposal = ?", [(id,) for id in changes])
        database.executemany("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?)", made)


def labels(source: Address) -> dict[str, bool]:
    """Whether each proposal that was approved or rejected was approved."""
    return {id: made.verdict == "approved" for id, made in load(source).items() if made.verdict != "skipped"}


def opposed(proposals: Iterable[Proposal], decisions: Mapping[str, Decision]) -> set[str]:
    """Ids of the proposals that must not be applied as they stand without asking.

    Those that a person rejected, skipped or reworded, and those that would do much the same under another id, as
    when a third copy joins a pair whose merge was rejected.
    """
    against = {id: made for id, made in decisions.items() if made.verdict != "approved" or made.text is not None}
    if not against:
        return set()
    rejections: dict[str, list[str]] = {}
    for id, made in against.items():
        for claim in made.claims if made.verdict == "rejected" else ():
            rejections.setdefault(claim, []).append(id)

    def repeats_a_rejection(proposal: Proposal) -> bool:
        if not (proposal.safe or proposal.kind == "merge"):
            return False
        shared = [id for claim in claims(proposal) for id in rejections.get(claim, ())]
        return len(set(shared)) < len(shared) if proposal.kind == "merge" else bool(shared)

    return {p.id for p in proposals if p.id in against or (rejections and repeats_a_rejection(p))}


def without_rejected(plan: Plan) -> Plan:
    """The plan less what a person has opposed, and less what depends on that."""
    return self_contained(plan, {p.id for p in plan} - opposed(plan, load(plan.source)), {p.id for p in plan})


def self_contained(plan: Plan, wanted: set[str], outstanding: set[str]) -> Plan:
    """The `wanted` proposals, less those that require an `outstanding` one that is not among them."""
    wanted = set(wanted)
    dependants = [proposal for proposal in plan if proposal.requires]
    while unmet := {
        p.id for p in dependants if p.id in wanted and any(id in outstanding and id not in wanted for id in p.requires)
    }:
        wanted -= unmet
    return plan.where(lambda proposal: proposal.id in wanted)


def with_requirements_met(plan: Plan, applied: set[str]) -> Plan:
    """The plan without its need for the proposals that an earlier run has applied."""

    def freed(proposal: Proposal) -> Proposal:
        left = tuple(id for id in proposal.requires if id not in applied)
        return proposal if left == proposal.requires else replace(proposal, requires=left)

    return replace(plan, proposals=tuple(map(freed, plan)))


def _place(source: Address) -> tuple[str, str]:
    return "decisions", f"{store_key(source)}.sqlite"


def _database(source: Address) -> AbstractContextManager[sqlite3.Connection]:
    columns = "proposal TEXT PRIMARY KEY, verdict TEXT, offer TEXT, claims TEXT, keep TEXT, text TEXT"
    schema = f"CREATE TABLE IF NOT EXISTS decisions ({columns}) WITHOUT ROWID"
    remedy = "Restore it, or delete it to start again."
    return versioned_database(state_file(*_place(source)), schema, FORMAT, holds="decisions", remedy=remedy)
