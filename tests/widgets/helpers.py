"""Reading widgets without a browser."""

import html
import re

from ipywidgets.widgets.widget import _instances


def open_widgets():
    return dict(_instances)


def click_on_its_way(surface, act):
    """A click made now, which reaches the kernel when the result is called."""
    message = {"act": [act, ""], "edition": surface.edition}
    return lambda: surface._handle_custom_msg(message, [])


def markup(widget):
    """The HTML of everything that the widget shows."""
    if widget.layout.display == "none" or "dk-stylesheet" in widget._dom_classes:
        return ""
    label = "" if hasattr(widget, "options") else getattr(widget, "description", "")
    own = getattr(widget, "html", None) or label or getattr(widget, "value", "")
    return " ".join([own if isinstance(own, str) else "", *map(markup, getattr(widget, "children", ()))])


def shown(widget):
    """The same as plain text."""
    inline = re.sub(r"</?(del|ins|mark)>", "", markup(widget))
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", inline)).split())
