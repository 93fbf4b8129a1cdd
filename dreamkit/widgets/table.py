"""A long list, a page at a time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dreamkit.views import pieces
from dreamkit.widgets.base import Panel, set_visible
from dreamkit.widgets.surface import Surface


class Paged(Surface):
    """Draws only the items on the current page.

    Parameters
    ----------
    draw
        Gives the HTML for a slice of the items, usually a `pieces.table`. The items may be a DataFrame.
    handlers
        For the `pieces.action` buttons in that HTML.
    empty
        What to say when there are no items; by default the list then takes no room.
    """

    def __init__(
        self,
        panel: Panel,
        draw: Callable[[Any], str],
        handlers: Mapping[str, Callable[..., object]] | None = None,
        *,
        size: int = 15,
        empty: str = "",
    ) -> None:
        super().__init__(panel, {"page": lambda page: self.turn_to(int(page)), **(handlers or {})})
        self._draw, self._size, self._empty = draw, size, empty
        self.items: Sequence[Any] = ()
        self.page = 0

    def fill(self, items: Any, *, keep_page: bool = False) -> None:
        self.items = items
        self.turn_to(self.page if keep_page else 0)

    def turn_to(self, page: int) -> None:
        total = len(self.items)
        self.page = clamped(page, self._size, total)
        shown = self.items[self.page * self._size : (self.page + 1) * self._size]
        self.show(self._draw(shown) if total else pieces.empty(self._empty), pieces.pager(self.page, self._size, total))
        set_visible(self, bool(total or self._empty))


def clamped(page: int, size: int, total: int) -> int:
    """The nearest page that exists."""
    return max(min(page, (total - 1) // size), 0)
