"""The notebooks' views. They hold no rules: they show plans and pass on what a person decides."""

from importlib import import_module
from typing import Any

# Each loads on first use, so that one notebook does not pay for the others.
_HOMES = {
    "choose_memory_file": "budget",
    "choose_recalls": "promote",
    "BudgetView": "budget",
    "PromoteView": "promote",
    "DiaryView": "dreams",
    "choose_store": "sources",
    "AuditView": "audit",
    "ConsolidateView": "consolidate",
    "TuneView": "tune",
    "HistoryView": "history",
    "choose_transcripts": "transcripts",
    "choose_project_memory": "transcripts",
    "TranscriptsView": "transcripts",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dreamkit.widgets' has no attribute {name!r}")
    return getattr(import_module(f"dreamkit.widgets.{_HOMES[name]}"), name)
