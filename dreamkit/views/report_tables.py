"""A report's tables, with or without memory text, and as CSV that a spreadsheet will not run."""

import csv
import json
from typing import Any

import pandas as pd

from dreamkit.language.categories import NAMES
from dreamkit.runs.findings import Findings
from dreamkit.spreadsheet import inert

# Named one by one, so that a column added later is left out of a shared report until someone has judged it.
_WORDLESS = {
    "memories": (
        *("scope", "category", "date", "created_at", "updated_at", "last_used_at", "expires_at", "pinned"),
        *("status", "secrets", "locked", "section", "line_start", "line_end", "owner", "form"),
    ),
    "proposals": ("kind", "reason", "memories", "score", "safe"),
    "candidates": ("score", "blocked_by", "hits", "queries"),
    "budget": ("line_start", "line_end", "owner", "size", "seen"),
}


def shown_memories(findings: Findings, *, text: bool) -> pd.DataFrame:
    """The memories with short paths, or with numbers in place of every name that a person or agent chose."""
    memories = findings.memories.copy()
    in_file = memories["file"].notna()
    names = {file: findings.relative(file) for file in memories.loc[in_file, "file"].unique()}
    memories["file"] = memories["file"].replace(names)
    memories["scope"] = memories["scope"].where(~in_file, memories["file"])
    if not text:
        memories["scope"] = _numbered(memories["scope"], "File" if in_file.any() else "Scope")
        memories["section"] = _numbered(memories["section"], "Section")
        is_standard = memories["category"].isin(NAMES)
        memories["category"] = memories["category"].where(is_standard, _numbered(memories["category"], "Category"))
    return memories


def tables(findings: Findings, *, text: bool) -> dict[str, pd.DataFrame]:
    plan = findings.plan
    proposals = plan.frame()
    proposals.insert(3, "memories", [len(proposal.memories) for proposal in plan])
    found = {"memories": shown_memories(findings, text=text).drop(columns="revision"), "proposals": proposals}
    if findings.promotion:
        found["candidates"] = findings.promotion.candidates()
    if findings.budget:
        found["budget"] = findings.budget.entries()
    return found if text else {name: frame[list(_WORDLESS[name])] for name, frame in found.items()}


def to_csv(frame: pd.DataFrame) -> str:
    """Every text is quoted, for locales that split at semicolons, and the byte order mark tells Excel of UTF-8."""
    cells = frame.astype(object).where(frame.notna(), None).map(_cell).rename(columns=lambda name: inert(str(name)))
    return "\ufeff" + cells.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n")


def _cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str) if value else None
    if isinstance(value, pd.Timestamp):
        return value.isoformat()
    return inert(value) if isinstance(value, str) else value


def _numbered(values: pd.Series, noun: str) -> pd.Series:
    """The commonest is number 1."""
    order = values[values != ""].value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    return values.map(
        {"": "", **{value: f"{noun} {n:0{len(str(len(order)))}}" for n, value in enumerate(order, 1)}}
    ).astype("str")
