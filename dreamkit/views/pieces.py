"""The parts that every view is made of. Templates reach them as `kit`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from markupsafe import Markup

from dreamkit.views.rendering import render

Tone = Literal["plain", "info", "good", "warn", "bad"]
SIGNS: dict[Tone, str] = {"plain": "", "info": "i", "good": "✓", "warn": "!", "bad": "✕"}
"""Each tone has a sign, so that colour is never the only signal."""


class Tile(NamedTuple):
    value: int | str
    label: str
    note: str = ""
    tone: Tone = "plain"


def sign(tone: Tone) -> Markup:
    return Markup('<span class="dk-sign" aria-hidden="true">{}</span>').format(SIGNS[tone]) if SIGNS[tone] else Markup()


def badge(text: str, tone: Tone = "plain") -> Markup:
    return Markup('<span class="dk-badge dk-{}">{}{}</span>').format(tone, sign(tone), text)


def notice(text: str, tone: Tone = "info", *, title: str = "") -> Markup:
    """One message on a tinted band."""
    lead = bold(title) + " " if title else ""
    role = "alert" if tone == "bad" else "status"
    band = Markup('<div class="dk-notice dk-{}" role="{}">{}<div>{}{}</div></div>')
    return band.format(tone, role, sign(tone), lead, text)


def heading(title: str, note: str = "") -> Markup:
    return Markup('<div class="dk-heading"><h3>{}</h3>{}</div>').format(title, muted(note) if note else "")


def bold(text: str) -> Markup:
    return Markup("<b>{}</b>").format(text)


def muted(text: str) -> Markup:
    return Markup('<span class="dk-muted">{}</span>').format(text)


def verbatim(text: str) -> Markup:
    """Untrusted text with its line breaks and its own direction of writing."""
    return Markup('<span class="dk-text" dir="auto">{}</span>').format(text)


def listing(text: str) -> Markup:
    """Code, or a file's content."""
    return Markup("<pre>{}</pre>").format(text)


def empty(title: str, hint: str = "") -> Markup:
    """What stands where there is nothing to list."""
    return Markup('<div class="dk-empty"><b>{}</b>{}</div>').format(title, muted(hint))


def tiles(*shown: Tile) -> Markup:
    """A row of headline numbers."""
    return render("tiles.html", tiles=shown)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, numeric: Collection[str] = ()) -> Markup:
    """Whole numbers get separators, other numbers two decimals, and None a dash. `numeric` columns align right."""
    cells = [[_cell(value) for value in row] for row in rows]
    return render("table.html", columns=columns, rows=cells, right=[name in numeric for name in columns])


def _cell(value: object) -> object:
    if value is None or value != value:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}" if isinstance(value, float) else value


def meter(share: float, tone: Tone = "info") -> Markup:
    """A small bar for a number from 0 to 1, to stand beside that number."""
    track = Markup('<span class="dk-meter dk-{}" aria-hidden="true"><span style="width:{:.1%}"></span></span>')
    return track.format(tone, min(max(share, 0), 1))


def gauge(label: str, used: int, limit: int, unit: str = "") -> Markup:
    """Use against a limit, with what is free or over in words."""
    tone: Tone = "bad" if used > limit else "warn" if used >= 0.9 * limit else "good"
    return render("gauge.html", label=label, used=used, limit=limit, unit=unit, tone=tone, span=max(used, limit, 1))


def stack(*parts: str) -> Markup:
    """Parts one under another; empty ones are left out."""
    return Markup('<div class="dk-stack">{}</div>').format(Markup().join(parts))


def bar(*parts: str) -> Markup:
    """Small parts on one line."""
    return Markup('<div class="dk-bar">{}</div>').format(Markup().join(parts))


def columns(*parts: str) -> Markup:
    """Parts side by side, wrapping where the page is narrow."""
    return Markup('<div class="dk-columns">{}</div>').format(Markup().join(map(stack, filter(None, parts))))


def folded(summary: str, body: str) -> Markup:
    return Markup('<details class="dk-folded"><summary>{}</summary>{}</details>').format(summary, body)


def action(label: str, act: str, value: object = "", *, key: str = "", pressed: bool | None = None) -> Markup:
    """A button on a `widgets.surface.Surface`, which calls the handler named `act` with `value`.

    `key` may name several keys, with spaces between them.
    """
    shortcut = Markup(' data-key="{0}" title="Key: {0}"').format(key) if key else ""
    state = "" if pressed is None else Markup(' aria-pressed="{}"').format(str(pressed).lower())
    button = Markup('<button type="button" class="dk-action" data-act="{}" data-value="{}"{}{}>{}</button>')
    return button.format(act, value, shortcut, state, label)


def tabs(titles: Mapping[str, str], current: str) -> Markup:
    """Buttons that call a surface's `tab` handler with the name of their title."""
    buttons = (action(title, "tab", name, pressed=name == current) for name, title in titles.items())
    return Markup('<div class="dk-tabs">{}</div>').format(Markup().join(buttons))


def pager(page: int, size: int, total: int) -> Markup:
    """Buttons that call a surface's `page` handler; pages count from 0."""
    return render("pager.html", page=page, size=size, total=total, last=max(total - 1, 0) // size)


def editor(id: str, text: str, label: str) -> Markup:
    """A text box, inside a `data-row`, that calls a surface's `save(id, text)` or `cancel(id)`."""
    return render("editor.html", id=id, text=text, label=label)
