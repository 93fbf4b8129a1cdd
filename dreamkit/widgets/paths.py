"""Paths as a person types them into a notebook."""

import os
from pathlib import Path

from dreamkit.stores.mem0.pi import platform_name

START = "DREAMKIT_START"
"""Names the folder in which `dreamkit lab` was run. A kernel's own folder is that of its notebook."""


def unquoted(text: str) -> str:
    """File managers put quotes round a path that they copy."""
    return text.strip().strip("\"'")


def typed_path(text: str) -> str:
    """The full path. A relative one starts where `dreamkit lab` did, unless it exists only beside the notebook."""
    path = Path(unquoted(text)).expanduser()
    started = _start() / path
    return str(path.absolute() if path.exists() and not started.exists() else started)


def typed_source(text: str) -> str:
    """Like `typed_path`, but URLs and the Platform's names stay, and Pi's project is that of the starting folder."""
    text = unquoted(text)
    if text in ("pi", "pi:project") and platform_name(text):
        return f"pi:project={_start()}"
    return text if "://" in text or platform_name(text) else typed_path(text)


def _start() -> Path:
    return Path(os.environ.get(START, "")).absolute()
