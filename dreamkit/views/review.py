"""What a review says about its progress."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from dreamkit.plan import Plan, Proposal
from dreamkit.runs.ballot import Ballot, State
from dreamkit.views import pieces
from dreamkit.views.plan import effect, group_title, moves
from dreamkit.views.wording import count, shorten

MANY_REMOVALS = 10


class Standing(NamedTuple):
    """How one proposal stands in a review."""

    state: State
    note: str = ""
    draft: str | None = None
    """The text being edited."""
    whole: bool = False
    editable: bool = False


class Group(NamedTuple):
    title: str
    size: int
    progress: str


def groups(members: Mapping[str, Sequence[Proposal]], states: Mapping[str, State]) -> list[Group]:
    tallies = {title: Counter(states[proposal.id] for proposal in group) for title, group in members.items()}
    tallies = {"": sum(tallies.values(), Counter()), **tallies}
    return [Group(title, tally.total(), _progress(tally)) for title, tally in tallies.items()]


def _progress(tally: Counter[State]) -> str:
    order: tuple[State, ...] = ("open", "approved", "rejected", "skipped", "applied", "refused")
    parts = (f"{tally[state]:,} {'to decide' if state == 'open' else state}" for state in order if tally[state])
    return " · ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)


def keys(shown: Sequence[Proposal], *, paged: bool, grouped: bool) -> list[tuple[str, str]]:
    """The keys that do something on this page, and what."""
    conflicts = sum(proposal.kind == "conflict" for proposal in shown)
    others = len(shown) - conflicts
    every = (
        ("j k", "move", shown),
        ("y", "suggested", conflicts),
        ("1 2", "side", conflicts),
        ("a", "approve", others),
        ("r", "reject" if others else "keep both", shown),
        ("s", "skip", shown),
        ("e", "edit", any(proposal.kind != "conflict" and (proposal.keep or proposal.text) for proposal in shown)),
        ("A R", "page", paged and others),
        ("n p", "turn", paged),
        ("g", "group", grouped),
    )
    return [(pressed, does) for pressed, does, is_due in every if is_due]


def note(ballot: Ballot, proposal: Proposal) -> str:
    """What the reviewer should know beyond the proposal itself."""
    state = ballot.states[proposal.id]
    if ballot.repeats_a_rejection(proposal):
        return "You rejected or reworded a similar proposal, so this one is never approved in bulk."
    unmet = [ballot.plan[id] for id in proposal.requires if ballot.states.get(id) not in (None, "approved", "applied")]
    if not unmet or state not in ("open", "approved"):
        return ""
    first = f"“{shorten(unmet[0].why, 90)}” under {group_title(unmet[0])}"
    return f"This waits for {count(len(unmet), 'other proposal')} to be approved, starting with {first}."


def tally(ballot: Ballot, approved: Plan) -> Markup:
    """The running count of what Apply will do."""
    states = Counter(ballot.states.values())
    waiting = states["approved"] - len(approved)
    parts = [
        f"{len(approved):,} of {count(len(ballot.plan), 'proposal')} approved" if len(ballot.plan) else "",
        f"{states['open']:,} to decide" if states["open"] else "",
        f"{states['applied']:,} applied" if states["applied"] else "",
        f"{waiting:,} waiting for another proposal" if waiting else "",
    ]
    lead = f"Apply will {effect(approved) or 'change nothing'}." if len(approved) else "Nothing to apply."
    return pieces.bar(pieces.bold(lead), _caution(approved)) + pieces.muted(" · ".join(filter(None, parts)))


def _caution(approved: Plan) -> str:
    """One bulk approval can cover most of a store, which a bare count does not convey."""
    removed = sum(len(proposal.removed) for proposal in approved if not moves(proposal))
    if not approved.loaded or removed < max(MANY_REMOVALS, approved.loaded / 4):
        return ""
    return pieces.badge(f"{removed / approved.loaded:.0%} of the store", "warn")
