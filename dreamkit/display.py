"""Lets results display themselves in a notebook while knowing nothing of how they are drawn."""

from importlib import import_module


class Displayed:
    def _repr_html_(self) -> str:
        return str(import_module("dreamkit.views.display").to_html(self))
