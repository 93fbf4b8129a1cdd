"""The list in a review: filters, groups, pages, and the decisions made on them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dreamkit.home import digest
from dreamkit.plan import Proposal
from dreamkit.runs.ballot import Ballot
from dreamkit.runs.decisions import Verdict
from dreamkit.views import pieces, review
from dreamkit.views.plan import card, group_title, grouped
from dreamkit.views.rendering import render
from dreamkit.views.wording import count
from dreamkit.widgets.base import Panel, dropdown, row, set_visible, text_box
from dreamkit.widgets.surface import Surface
from dreamkit.widgets.table import clamped

PAGE_SIZES = (10, 25, 100)
_STATES = [("Any decision", ""), ("To decide", "open")] + [
    (state.capitalize(), state) for state in ("approved", "rejected", "skipped", "applied", "refused")
]
_SAFETY = [("Safe or not", (True, False)), ("Safe", (True,)), ("Your call", (False,))]
_SCORES = [("Any score", 0), *((f"{least:.2f} and up", least) for least in (0.6, 0.7, 0.8, 0.9, 0.95, 0.99))]
_ORDERS: dict[str, Callable[[Proposal], Any] | None] = {
    "By group": None,
    "Lowest score first": lambda proposal: proposal.score,
    "Highest score first": lambda proposal: -proposal.score,
    "Random sample": lambda proposal: digest(proposal.id),
}


class ProposalList(Surface):
    """Shows a ballot a page at a time, and calls `on_decision` after changing it."""

    def __init__(self, panel: Panel, on_decision: Callable[[], object]) -> None:
        super().__init__(panel, self._handlers(), sweeping=("approve_all", "reject_all", "reset_all"))
        self._panel, self._on_decision = panel, on_decision
        self.search = text_box("Search texts, reasons and scopes", each_key=True)
        self.state = dropdown(_STATES, "Decision")
        self.safety = dropdown(_SAFETY, "Safety")
        self.score = dropdown(_SCORES, "Least score")
        self.order = dropdown(list(_ORDERS), "Order")
        self.size = dropdown([(f"{size} a page", size) for size in PAGE_SIZES], "Page size")
        controls = (self.search, self.state, self.safety, self.score, self.order, self.size)
        self.filters = row(*(panel.watch(control, lambda: self.select(self.group)) for control in controls))
        self.group, self.page = "", 0
        self.refusals: dict[str, str] = {}
        self._editing: str | None = None
        self._expanded: set[str] = set()

    def _handlers(self) -> dict[str, Callable[..., object]]:
        deciding: dict[str, Callable[..., object]] = {
            "approve": lambda id: self.ballot.decide(id, "approved"),
            "reject": lambda id: self.ballot.decide(id, "rejected"),
            "skip": lambda id: self.ballot.decide(id, "skipped"),
            "choose": lambda ids: self.ballot.choose(*ids.split(" ", 1)),
            "save": lambda id, text: self.ballot.edit(id, text),
            "approve_page": lambda ids: self._decide_all(ids.split(), "approved"),
            "reject_page": lambda ids: self._decide_all(ids.split(), "rejected"),
            "approve_all": lambda _: self._decide_all([p.id for p in self.matching], "approved"),
            "reject_all": lambda _: self._decide_all([p.id for p in self.matching], "rejected"),
            "reset_all": lambda _: self.ballot.reset(p.id for p in self.matching),
            "take_back": lambda _: self.ballot.take_back(),
        }
        return {
            **{act: partial(self._decided, handler) for act, handler in deciding.items()},
            "page": lambda page: self.turn_to(int(page)),
            "group": self.select,
            "edit": self._edit,
            "cancel": lambda _: self._edit(None),
            "expand": self._expand,
        }

    def fill(self, ballot: Ballot) -> None:
        self.ballot = ballot
        self._groups = grouped(ballot.plan)
        self._haystacks: dict[str, str] = {}
        set_visible(self.filters, len(ballot.plan) > PAGE_SIZES[0] or self._filtered)
        self.group = self.group if self.group in self._groups else ""
        self.refresh()
        self.edition += 1

    def select(self, group: str) -> None:
        self.group, self.page = group if group in self._groups else "", 0
        self.refresh()
        self.edition += 1

    def refresh(self) -> None:
        """Filter again, after a decision or a change of filter."""
        states, state, safe = self.ballot.states, self.state.value, self.safety.value
        words = self.search.value.casefold().split()
        found = self._groups[self.group] if self.group else [p for group in self._groups.values() for p in group]
        found = [p for p in found if state in ("", states[p.id]) and p.safe in safe]
        if least := self.score.value:
            # As the cards show it.
            found = [p for p in found if round(p.score, 2) >= least]
        if words:
            found = [p for p in found if all(word in self._haystack(p) for word in words)]
        key = _ORDERS[self.order.value]
        self.matching = sorted(found, key=key) if key else found
        self._progress = review.groups(self._groups, states)
        self.turn_to(self.page)

    def turn_to(self, page: int) -> None:
        total, size = len(self.matching), self.size.value
        self.page = clamped(page, size, total)
        shown = self.matching[self.page * size : (self.page + 1) * size]
        html = render(
            "review.html",
            groups=self._progress,
            group=self.group,
            grouped=len(self._groups) > 1 and not _ORDERS[self.order.value],
            filtered=self._filtered,
            cards=[(group_title(proposal), self._card(proposal)) for proposal in shown],
            ids=" ".join(proposal.id for proposal in shown),
            total=total,
            approvable=any(proposal.kind != "conflict" for proposal in self.matching),
            pager=pieces.pager(self.page, size, total),
            keys=review.keys(shown, paged=total > size, grouped=len(self._groups) > 1),
            can_take_back=self.ballot.can_take_back,
        )
        self.show(html)

    @property
    def _filtered(self) -> bool:
        return bool(self.search.value.strip() or self.state.value or self.safety.index or self.score.value)

    def _haystack(self, proposal: Proposal) -> str:
        if proposal.id not in self._haystacks:
            cited = (part for m in proposal.memories for part in (m.id, m.text, m.scope, m.category, m.place))
            own = (proposal.id, proposal.kind, proposal.reason, proposal.why, proposal.text or "")
            self._haystacks[proposal.id] = "\n".join([*own, *cited]).casefold()
        return self._haystacks[proposal.id]

    def _card(self, proposal: Proposal) -> str:
        shown, whole = self.ballot.shown(proposal), proposal.id in self._expanded
        text = shown.text or (shown.survivor.text if shown.survivor else "")
        note = self.refusals.get(proposal.id) or review.note(self.ballot, proposal)
        draft = text if self._editing == proposal.id else None
        standing = review.Standing(self.ballot.states[proposal.id], note, draft, whole, self.ballot.can_edit(proposal))
        return card(shown, whole=whole, review=standing)

    def _decided(self, handler: Callable[..., object], *values: str) -> None:
        self._panel.say()
        handler(*values)
        if values[0] == self._editing:
            self._editing = None
        self.refresh()
        self._on_decision()

    def _decide_all(self, ids: list[str], verdict: Verdict) -> None:
        decided = set(self.ballot.decide_all(ids, verdict))
        if left := [
            id for id in ids if id not in decided and self.ballot.states[id] in ("open", "skipped", "rejected")
        ]:
            why = "conflicts need a side each, and what you rejected stays rejected"
            self._panel.say(f"Approved {count(len(decided), 'proposal')} and passed over {len(left):,}: {why}.")

    def _edit(self, id: str | None) -> None:
        self._editing = id
        self.turn_to(self.page)

    def _expand(self, id: str) -> None:
        self._expanded.add(id)
        self.turn_to(self.page)
