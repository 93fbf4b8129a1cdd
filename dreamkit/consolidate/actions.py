"""Changes that a person asks for by hand. Each is a plan like any other, to review, apply and undo."""

from collections.abc import Sequence

from dreamkit.errors import DreamkitError
from dreamkit.plan import Cited, Kind, Plan, Proposal, proposal_id
from dreamkit.stores.base import Store
from dreamkit.stores.memories import cite, to_frame


def pin(store: Store, *ids: str) -> Plan:
    """Protect memories from every change."""
    return _plan(store, ids, "rewrite", "pin", "You asked to pin this memory, so that nothing changes or removes it.")


def unpin(store: Store, *ids: str) -> Plan:
    return _plan(store, ids, "rewrite", "unpin", "You asked to unpin this memory.")


def forget(store: Store, *ids: str) -> Plan:
    return _plan(store, ids, "prune", "forget", "You asked to forget this memory.")


def edit(store: Store, id: str, text: str) -> Plan:
    """Give a memory new words. A mask left in `text` keeps the secret behind it."""
    if not store.can_rewrite:
        raise DreamkitError("New text needs the store's embedder. Open the store by its config or its `Memory`.")
    plan = _plan(store, [id], "rewrite", "edit", "You asked to change this memory's words.", text)
    return plan.edit(plan.proposals[0].id, text)


def _plan(store: Store, ids: Sequence[str], kind: Kind, reason: str, why: str, *more: str) -> Plan:
    rows = {row.id: row for row in store.rows()}
    for id in ids:
        if id not in rows:
            raise DreamkitError(f"{store.name} has no memory {id}. Load the store again and copy an id from it.")
        if rows[id].pinned and reason in ("forget", "edit"):
            raise DreamkitError(f"Memory {id} is pinned. Unpin it first.")

    def proposal(memory: Cited) -> Proposal:
        keep = memory.id if kind == "rewrite" else None
        return Proposal(proposal_id(kind, reason, [memory], *more), kind, reason, (memory,), why, keep)

    memories = cite(to_frame([rows[id] for id in dict.fromkeys(ids)]))
    return Plan(tuple(map(proposal, memories)), store.address, len(rows), store=store)
