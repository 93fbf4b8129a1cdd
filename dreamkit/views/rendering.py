"""The one template environment. Every `str` is escaped; only `Markup` is taken as HTML."""

from functools import cache
from importlib import import_module
from importlib.resources import files

import jinja2
from markupsafe import Markup

from dreamkit.views import wording

CLASSES = ("dk", "tex2jax_ignore", "mathjax_ignore")
"""The stylesheet's root, and what keeps MathJax from typesetting `$5 and $10`."""


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("dreamkit.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # The pieces are themselves rendered here, so they cannot be imported at the top.
    environment.globals.update(kit=import_module("dreamkit.views.pieces"), count=wording.count)
    environment.filters.update(
        day=wording.day, shorten=wording.shorten, short_path=wording.short_path, number="{:,}".format
    )
    return environment


def render(template: str, /, **context: object) -> Markup:
    """Fill a file of `views/templates`."""
    return Markup(_environment().get_template(template).render(context))


@cache
def stylesheet() -> Markup:
    css = files("dreamkit.views").joinpath("style.css").read_text(encoding="utf-8")
    return Markup("<style>{}</style>").format(Markup(css))


def framed(body: str) -> Markup:
    """`body` with the stylesheet, as the output of a cell."""
    frame = Markup('{}<div class="{} dk-stack">{}</div>')
    return Markup(wording.printable(frame.format(stylesheet(), " ".join(CLASSES), body)))


def page(title: str, body: str) -> Markup:
    """`body` as a printable document that runs no script and fetches nothing."""
    return render("page.html", title=title, body=body, stylesheet=stylesheet())
