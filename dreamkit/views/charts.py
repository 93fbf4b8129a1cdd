"""Matplotlib figures as inline SVG that follows the theme.

Text stays text, so the browser's fonts draw Chinese. The colours named here become CSS variables.
"""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from dreamkit.home import digest
from dreamkit.views import pieces
from dreamkit.views.wording import UNKNOWN, shorten, width

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, MUTED, LINE, PAPER = "#1f2430", "#626b7a", "#dcdfe6", "#fffffe"
BLUE, GREEN, AMBER, RED, PURPLE, TEAL, GREY = (
    "#3563d4",
    "#1c7c4a",
    "#a86400",
    "#c23636",
    "#7d4fc9",
    "#0f8190",
    "#aab1bd",
)
SERIES = (BLUE, AMBER, TEAL, PURPLE, GREEN, RED)
HATCHES = ("", "////", "....", "\\\\\\\\", "xxxx", "||||")
"""One for each of `SERIES`, to tell them apart without colour. Draw with `edgecolor=PAPER`."""

_VARIABLES = {
    **{INK: "ink", MUTED: "muted", LINE: "line", PAPER: "paper", GREY: "grey"},
    **{BLUE: "blue", GREEN: "green", AMBER: "amber", RED: "red", PURPLE: "purple", TEAL: "teal"},
}
_STYLE: dict[str, Any] = {
    **{"svg.fonttype": "none", "svg.hashsalt": "dreamkit", "text.parse_math": False, "font.size": 12},
    **{"text.color": INK, "axes.labelcolor": MUTED, "xtick.color": MUTED, "ytick.color": MUTED},
    **{"axes.edgecolor": GREY, "grid.color": LINE, "axes.axisbelow": True, "ytick.major.size": 0},
    **{"axes.spines.top": False, "axes.spines.right": False, "axes.spines.left": False},
    **{"figure.facecolor": "none", "axes.facecolor": "none", "legend.frameon": False, "lines.linewidth": 2},
    # Fixed positions spare matplotlib from measuring every label.
    **{"axes.titley": 1.0, "axes.titlelocation": "left", "hatch.linewidth": 0.8},
    "axes.prop_cycle": f"cycler(color={list(SERIES)})",
}


def chart(
    draw: Callable[[Axes], object],
    title: str,
    *,
    note: str = "",
    size: tuple[int, int] = (460, 220),
    margins: tuple[int, int, int, int] = (10, 14, 42, 46),
) -> Markup:
    """A titled chart; the same drawing gives the same bytes.

    Parameters
    ----------
    draw
        Draws on the axes, in this module's colours.
    note
        How to read the chart, in a line.
    size, margins
        In pixels: width and height; top, right, bottom and left.
    """
    from matplotlib import style
    from matplotlib.figure import Figure

    (wide, high), (top, right, bottom, left) = size, margins
    output = io.StringIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=(wide / 72, high / 72))
        draw(figure.add_axes((left / wide, bottom / high, 1 - (left + right) / wide, 1 - (top + bottom) / high)))
        figure.savefig(output, format="svg", metadata={"Date": None})
    frame = Markup(
        '<figure class="dk-chart">{}<svg role="img" aria-label="{}" viewBox="0 0 {} {}" width="{}">{}</svg></figure>'
    )
    return frame.format(pieces.heading(title, note), title, wide, high, wide, _inlined(output.getvalue()))


def _inlined(document: str) -> Markup:
    """The drawing without its page-wide style, and with ids that no other chart on the page has."""
    drawing = document[document.index('<g id="figure_1">') : document.rindex("</svg>")]
    prefix = f"dk{digest(drawing)}"

    def themed(tag: re.Match[str]) -> str:
        text = re.sub(r'^<g id="[^"]*"', "<g", " ".join(tag[0].split()))
        text = re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}", text)
        return re.sub(
            r"#[0-9a-f]{6}\b", lambda m: f"var(--dk-{_VARIABLES[m[0]]})" if m[0] in _VARIABLES else m[0], text
        )

    return Markup(re.sub(r"<[^>]+>", themed, drawing))


def bars(
    values: Mapping[str, float], title: str, *, note: str = "", wide: int = 460, limit: int = 12, label: str = "{:,}"
) -> Markup:
    """Labelled horizontal bars in the order given. Those past `limit` are summed; `unknown` is hatched."""
    rows = list(values.items())
    if not rows:
        return pieces.stack(pieces.heading(title, note), pieces.empty("Nothing to chart"))
    if len(rows) > limit:
        rows[limit - 1 :] = [(f"{len(rows) - limit + 1:,} others", sum(value for _, value in rows[limit - 1 :]))]
    names = [shorten(name, wide // 12) for name, _ in rows]

    def draw(axes: Axes) -> None:
        axes.set_axis_off()
        axes.set(xlim=(0, max(value for _, value in rows) or 1), ylim=(len(rows) - 0.5, -0.5))
        drawn = axes.barh(range(len(rows)), [value for _, value in rows], height=0.62, color=BLUE)
        for at, (name, (_, value), bar) in enumerate(zip(names, rows, drawn, strict=True)):
            if name == UNKNOWN:
                bar.set(facecolor=GREY, edgecolor=PAPER, hatch=HATCHES[1], linewidth=0)
            beside(axes, name, (0, at), -8)
            beside(axes, label.format(value), (value, at), 6, MUTED)

    left = 18 + int(6.1 * max(map(width, names)))
    return chart(draw, title, note=note, size=(wide, 23 * len(rows) + 4), margins=(2, 52, 2, left))


def beside(axes: Axes, text: str, point: tuple[float, float], offset: float, colour: str = INK) -> None:
    """Write `text` so many pixels to the right of a point, or to its left if `offset` is negative."""
    from matplotlib.transforms import offset_copy

    shifted = offset_copy(axes.transData, axes.get_figure(root=True), x=offset, units="points")
    axes.text(*point, text, transform=shifted, ha="right" if offset < 0 else "left", va="center", color=colour)


def mark_cut(axes: Axes, at: float, text: str) -> None:
    """A dashed upright line with its label above the axes, which needs a top margin of 22."""
    axes.axvline(at, color=INK, linewidth=1.2, linestyle=(0, (4, 3)), clip_on=False)
    axes.text(at, 1.03, text, transform=axes.get_xaxis_transform(), ha="center", va="bottom")
