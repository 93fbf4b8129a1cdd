"""The table of memories, from which one can be pinned, edited or forgotten."""

from collections.abc import Callable
from functools import partial

import ipywidgets as ipw
import pandas as pd

from dreamkit.consolidate import actions
from dreamkit.plan import Plan
from dreamkit.stores.base import Store
from dreamkit.views import pieces
from dreamkit.views.plan import group_title
from dreamkit.views.rendering import render
from dreamkit.views.wording import UNKNOWN, short_path, shorten
from dreamkit.widgets.base import Html, Panel, dispose, dropdown, row, set_visible, text_box
from dreamkit.widgets.review import Event, Review
from dreamkit.widgets.table import Paged

MAX_OPTIONS = 200
"""Rarer scopes and categories are reached through the search."""
_KINDS: dict[str, Callable[[pd.DataFrame], pd.Series] | None] = {
    "All memories": None,
    "With a finding": lambda rows: rows["finding"] != "",
    "With a secret": lambda rows: rows["secrets"].map(bool),
    "Pinned": lambda rows: rows["pinned"],
    "Hidden": lambda rows: rows["status"] != "live",
}
_ORDERS = {"Newest first": ("date", False), "Oldest first": ("date", True), "Longest first": ("length", False)}


class MemoryTable(Panel):
    """Calls `on_write` after a change has been applied or undone."""

    def __init__(self, on_write: Callable[[], object]) -> None:
        super().__init__()
        self._on_write = on_write
        self._editing: str | None = None
        self._store: Store | None = None
        self._filling = False
        self.review: Review | None = None
        """The change that awaits confirmation, or was last confirmed."""
        self.search = text_box("Search texts, ids and scopes", each_key=True)
        self.kind, self.order = dropdown(list(_KINDS), "Kind"), dropdown(list(_ORDERS), "Order")
        self.category, self.scope = dropdown([], "Category"), dropdown([], "Scope")
        controls = (self.search, self.kind, self.category, self.scope, self.order)
        changes: dict[str, Callable[..., Plan]] = {
            "pin": actions.pin,
            "unpin": actions.unpin,
            "forget": actions.forget,
            "save": actions.edit,
        }
        handlers: dict[str, Callable[..., object]] = {act: partial(self._ask, make) for act, make in changes.items()}
        handlers.update(edit=self._edit, cancel=lambda _: self._edit(None))
        self.rows = Paged(self, self._draw, handlers, size=10, empty="No memory matches")
        self._title, self._question, self._slot = Html(), Html(grow=True), ipw.VBox()
        self.close_button = self.button("Close", self._dismiss)
        # Below the table, so that it cannot slide under the second click of a double click.
        self._confirmation = ipw.VBox([row(self._question, self.close_button), self._slot], _dom_classes=["dk-dialog"])
        filters = row(*(self.watch(control, self._filter) for control in controls))
        self.arrange(self._title, filters, self.rows, self.status, self._confirmation)

    @property
    def matching(self) -> pd.DataFrame:
        """The memories that pass the search and the filters, on every page."""
        return self._memories.loc[pd.DataFrame(self.rows.items).index]

    def fill(self, store: Store, memories: pd.DataFrame, plan: Plan) -> None:
        same_store = self._store is not None and self._store.key == store.key
        if not same_store:
            self._dismiss()
        self._store, self._memories, self._listing = store, memories, _listing(memories, plan)
        self._filling = True
        _offer(self.category, "Any category", self._listing["category"])
        _offer(self.scope, "Any scope", self._listing["scope"])
        self._filling = False
        self._filter(keep_page=same_store)

    def _filter(self, *, keep_page: bool = False) -> None:
        if self._filling:
            return
        rows = self._listing
        for word in self.search.value.casefold().split():
            rows = rows[rows["haystack"].str.contains(word, regex=False)]
        for column, wanted in (("category", self.category.value), ("scope", self.scope.value)):
            rows = rows[rows[column] == wanted] if wanted else rows
        if (test := _KINDS[self.kind.value]) and len(rows):
            rows = rows[test(rows)]
        column, ascending = _ORDERS[self.order.value]
        self.rows.fill(rows.sort_values(column, ascending=ascending, kind="stable"), keep_page=keep_page)
        total = f"{len(self._listing):,}"
        self._title.show(
            pieces.heading(
                "Memories", f"{total} in all" if len(rows) == len(self._listing) else f"{len(rows):,} of {total}"
            )
        )

    def _draw(self, rows: pd.DataFrame) -> str:
        can_rewrite = self._store is not None and self._store.can_rewrite
        options = {"can_rewrite": can_rewrite, "categorised": self._memories["category"].notna().any()}
        return render("memories.html", memories=rows.itertuples(), editing=self._editing, **options)

    def _edit(self, id: str | None) -> None:
        self._editing = id
        self.rows.turn_to(self.rows.page)

    def _ask(self, make: Callable[..., Plan], *values: str) -> None:
        plan = make(self._store, *values)
        self._edit(None)
        self._dismiss()
        self.review = Review(plan, on_change=self._changed, remember=False)
        self.review.list.act("approve_all", "")
        verb = plan.proposals[0].reason.capitalize()
        self._question.show(pieces.heading(f"{verb} this memory?", "Only Apply changes it, and Undo takes that back."))
        self._slot.children = (self.review,)
        set_visible(self._confirmation, True)
        self.close_button.focus()

    def _changed(self, event: Event) -> None:
        if event != "decision":
            self._on_write()

    def _dismiss(self) -> None:
        review, self.review, self._slot.children = self.review, None, ()
        if review is not None:
            dispose(review)
        set_visible(self._confirmation, False)


def _listing(memories: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    findings = {id: group_title(p) for p in plan if p.reason != "secret" for id in p.memory_ids}
    category, section = memories["category"].fillna(UNKNOWN), memories["section"].fillna("")
    places = zip(memories["scope"].tolist(), section.tolist(), strict=True)
    haystack = memories["text"] + "\n" + memories["id"] + "\n" + memories["scope"] + "\n" + category + "\n" + section
    return memories.assign(
        category=category,
        finding=[findings.get(id, "") for id in memories["id"].tolist()],
        where=[heading.rsplit(" › ", 1)[-1] or scope for scope, heading in places],
        length=memories["text"].str.len(),
        haystack=haystack.str.casefold(),
    )


def _offer(menu: ipw.Dropdown, everything: str, values: pd.Series) -> None:
    sizes, chosen = values.value_counts().head(MAX_OPTIONS), menu.value
    menu.options = [(everything, ""), *((shorten(short_path(str(name)), 36), name) for name in sizes.index)]
    menu.value = chosen if chosen in sizes.index else ""
    set_visible(menu, len(sizes) > 1)
