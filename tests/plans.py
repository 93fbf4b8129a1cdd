"""Plans made by hand, for testing apply and undo apart from any detector."""

from dreamkit.plan import Plan, Proposal, proposal_id
from dreamkit.stores.memories import cite


def propose(store, kind, texts, *, keep=None, reason="duplicate", **more):
    """A proposal on the memories with these texts; `keep` is a position among them."""
    unused = cite(store.memories())
    members = []
    for text in texts:
        members.append(next(memory for memory in unused if memory.text == text))
        unused.remove(members[-1])
    keep = None if keep is None else members[keep].id
    id = proposal_id(kind, reason, members, more.get("text") or "")
    return Proposal(id, kind, reason, tuple(members), "For a test.", keep, **more)


def merge(store, survivor, *others, **more):
    return propose(store, "merge", [survivor, *others], keep=0, **more)


def prune(store, *texts, **more):
    return propose(store, "prune", texts, reason="junk", **more)


def rewrite(store, old, new, reason="edit"):
    return propose(store, "rewrite", [old], keep=0, reason=reason, text=new)


def add(text, *additions, **more):
    return Proposal(
        proposal_id("promote", "new", [], text),
        "promote",
        "new",
        (),
        "For a test.",
        None,
        text,
        additions=additions,
        **more,
    )


def plan_of(store, *proposals):
    return Plan(proposals, store.address, len(store.rows()), store=store)


def texts(store):
    return store.memories(reveal=True)["text"].tolist()
