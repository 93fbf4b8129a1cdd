"""Audit, consolidate and undo changes to AI agents' long-term memory."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

# Names load on first use, so that `import dreamkit` does not pay for pandas or the models.
_HOMES = {
    "DreamkitError": "dreamkit.errors",
    "Plan": "dreamkit.plan",
    "Settings": "dreamkit.settings",
    "open": "dreamkit.stores.opening",
    "audit": "dreamkit.consolidate.audit",
    "apply": "dreamkit.runs.apply",
    "undo": "dreamkit.runs.undo",
    "review": "dreamkit.widgets.review",
    "score_recalls": "dreamkit.runs.promoting",
    "measure_budget": "dreamkit.runs.promoting",
    "mine_transcripts": "dreamkit.mine.mining",
    "find_routines": "dreamkit.distill.distilling",
    "compare": "dreamkit.runs.comparison",
    "report": "dreamkit.views.report",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'dreamkit' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
