"""Finds the view of a result that displays itself.

A class from `dreamkit.<area>` is drawn by a function in `dreamkit.views.<area>`, marked `@view.register`.
"""

from functools import singledispatch
from importlib import import_module

from markupsafe import Markup

from dreamkit.views.rendering import framed

_ELSEWHERE = {"dreamkit.runs.comparison": "history"}


@singledispatch
def view(result: object) -> Markup:
    raise TypeError(f"No view is registered for {type(result).__name__}.")


def to_html(result: object) -> str:
    if view.dispatch(type(result)) is view.dispatch(object):
        module = type(result).__module__
        import_module(f"dreamkit.views.{_ELSEWHERE.get(module, module.split('.')[1])}")
    return str(framed(view(result)))
