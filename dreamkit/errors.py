"""Failures that a user can put right. Each message names the cause and the remedy."""


class DreamkitError(Exception):
    """Shown as one message, without a traceback, by the command line, the widgets and IPython."""

    def _render_traceback_(self) -> list[str]:
        return [f"dreamkit: {self}"]


class StoreBusyError(DreamkitError):
    """Another process holds the store; the same call will work later."""
