"""Where recall signals come from: one module for each kind of source."""

import os
from dataclasses import replace
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any

import pandas as pd

from dreamkit.errors import DreamkitError
from dreamkit.presence import exists
from dreamkit.promote.signals import Recall
from dreamkit.promote.sources import hindsight, log, openclaw, search
from dreamkit.settings.promote import PromoteSettings


def recall(source: Any, into: Path, night: date, settings: PromoteSettings) -> Recall:
    """Read a recall log or OpenClaw's recall store, or put the settings' queries to a bank, a store or notes."""
    if isinstance(source, Recall):
        return source
    if isinstance(source, pd.DataFrame) and log.has_queries(source.columns):
        return log.read_frame(source, settings.scope)
    # Every search of one night carries the same time, so that repeating it adds no hits.
    at = datetime.combine(night, time.min, UTC)
    if isinstance(source, str) and hindsight.is_bank(source):
        return replace(hindsight.ask(source, _queries(settings), at, settings), is_asked=True)
    if isinstance(source, str | os.PathLike) and str(source) and exists(Path(source).expanduser()):
        source = Path(source).expanduser()
        if source.resolve() == into:
            raise DreamkitError(f"{into.name} cannot be promoted into itself. Name a recall log, a store or notes.")
        if recorded := openclaw.read(source, into.parent, settings.scope) or log.read(source, settings.scope):
            return recorded
    return replace(search.ask(source, into, _queries(settings), at, settings), is_asked=True)


def _queries(settings: PromoteSettings) -> list[str]:
    if queries := list(dict.fromkeys(query.strip() for query in settings.queries if query.strip())):
        return queries
    raise DreamkitError("There are no queries to recall with. Give at least one.")
