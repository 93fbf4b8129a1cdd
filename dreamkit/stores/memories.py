"""The one DataFrame that every store gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cache
from itertools import repeat
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from dreamkit.clock import moment
from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.plan import Cited
from dreamkit.stores.masking import hidden_kinds, map_texts, mask_field, masked_name

MAX_MEMORIES = 500_000
MAX_TEXT_CHARACTERS = 1_000_000
SCOPE_IDS = ("user_id", "agent_id", "app_id", "run_id", "project")
PIN_PREFIX = re.compile(r"\s*\[PINNED\]\s*", re.IGNORECASE)


@dataclass(slots=True)
class Row:
    """One memory as its store holds it, unmasked."""

    id: str
    text: str
    revision: str
    user_id: str | None = None
    agent_id: str | None = None
    app_id: str | None = None
    run_id: str | None = None
    project: str | None = None
    category: str | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    last_used_at: datetime | None = None
    expires_at: datetime | None = None
    """The first moment at which the store hides it."""
    pinned: bool = False
    status: str = "live"
    """`live`, `expired`, `superseded` or `retired`. Only live memories are planned on."""
    actor: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    """Fields that the user set, other than those with a column of their own."""
    locked: bool = False
    """The store refuses to update it, though it can be removed."""
    file: str | None = None
    section: str = ""
    """The headings and labels above a file's entry, joined by ` › `."""
    context: str = ""
    """The part of `section` that bears on meaning: without the file's title and generators' headings."""
    line_start: int | None = None
    line_end: int | None = None
    owner: str | None = None
    """In a file: `person`, or the generator whose marker claims it (`dreamkit`, `openclaw`, `dsh`)."""
    form: str = "text"
    """`text` for a store's row; in a file `bullet`, `paragraph`, `row`, `code` or `quote`."""


Columns = dict[str, list[Any]]
"""Many rows as a list for each field of `Row`. A field that is left out has its default; `metadata` never is."""
_DEFAULTS = {each.name: each.default for each in fields(Row)}
_TEXTS = ("id", "text", "revision", *SCOPE_IDS, "category", "status", "actor", "file", "section", "context", "owner")
_TYPES: dict[str, Any] = {
    **dict.fromkeys((*_TEXTS, "form"), "str"),
    **dict.fromkeys(("created_at", "updated_at", "last_used_at", "expires_at"), "datetime64[us, UTC]"),
    **dict.fromkeys(("line_start", "line_end"), "Int64"),
    **{"pinned": bool, "locked": bool, "metadata": object},
}
COLUMNS = (
    *("id", "text", "scope", *SCOPE_IDS, "category", "date", "created_at", "updated_at", "last_used_at"),
    *("expires_at", "pinned", "status", "secrets", "actor", "metadata", "locked"),
    *("file", "section", "context", "line_start", "line_end", "owner", "form", "revision"),
)


def columns_of(rows: Sequence[Row]) -> Columns:
    return {name: list(map(attrgetter(name), rows)) for name in _DEFAULTS}


def rows_of(columns: Columns) -> list[Row]:
    values = (columns[name] if name in columns else repeat(default) for name, default in _DEFAULTS.items())
    return list(map(Row, *values, strict=False))


def to_frame(rows: Sequence[Row] | Columns, *, reveal: bool = False, now: datetime | str | None = None) -> pd.DataFrame:
    """Adds `scope` (equal only for memories that may be compared), `date` (the last write) and `secrets` (kinds)."""
    columns = _in_use(rows if isinstance(rows, dict) else columns_of(rows))
    _check_sizes(columns["id"], columns["text"])
    index, masked = pd.RangeIndex(len(columns["id"])), _masked(columns)
    shown = columns if reveal else columns | masked
    series: dict[str, pd.Series] = {
        name: pd.Series(shown.get(name, _DEFAULTS[name]), index, dtype) for name, dtype in _TYPES.items()
    }
    owners = (columns.get(name) or repeat(None, len(index)) for name in ("file", *SCOPE_IDS))
    series["scope"] = pd.Series(list(map(cache(_scope), *owners, strict=True)), index, "str")
    series["date"] = series["updated_at"].fillna(series["created_at"])
    series["secrets"] = pd.Series(_secret_kinds(columns, masked), index, object)
    if (is_over := series["expires_at"] <= moment(now)).any():
        series["status"] = series["status"].mask(is_over & (series["status"] == "live"), "expired")
    return pd.DataFrame({name: series[name] for name in COLUMNS}, copy=False)


def _in_use(columns: Columns) -> Columns:
    """Most stores leave most columns at their default, and those need no work value by value."""
    return {
        name: values
        for name, values in columns.items()
        if not (values and values[0] is _DEFAULTS[name] and values.count(values[0]) == len(values))
    }


def _check_sizes(ids: list[str], texts: list[str]) -> None:
    check_count(len(ids))
    if (longest := max(texts, key=len, default="")) and len(longest) > MAX_TEXT_CHARACTERS:
        huge = ids[texts.index(longest)]
        raise DreamkitError(f"Memory {huge} is over the limit of {MAX_TEXT_CHARACTERS:,} characters. Split it.")


def _masked(columns: Columns) -> Columns:
    """The columns that may hold a secret. Each distinct value is scanned once."""
    in_text, in_metadata = cache(secrets.mask), cache(mask_field)
    masked = {"metadata": [map_texts(value, in_metadata) if value else {} for value in columns["metadata"]]}
    for names, mask in (({"text", "section", "context", "category"}, in_text), ({*SCOPE_IDS, "actor"}, masked_name)):
        masked |= {name: [value and mask(value) for value in columns[name]] for name in names & columns.keys()}
    return masked


def _secret_kinds(columns: Columns, masked: Columns) -> list[tuple[str, ...]]:
    before, after = (zip(each["text"], each["metadata"], strict=True) for each in (columns, masked))
    return [() if own == shown else hidden_kinds(own, shown) for own, shown in zip(before, after, strict=True)]


def unpinned(text: str) -> str:
    while match := PIN_PREFIX.match(text):
        text = text[match.end() :]
    return text


def check_count(count: int) -> None:
    if count > MAX_MEMORIES:
        raise DreamkitError(f"The store is over the limit of {MAX_MEMORIES:,} memories. Export it user by user.")


def cite(memories: pd.DataFrame) -> list[Cited]:
    """The frame's rows in the form that proposals hold."""
    ids, texts, revisions, scopes = (listed(memories[name]) for name in ("id", "text", "revision", "scope"))
    categories, files = filled(memories["category"], ""), filled(memories["file"], None)
    columns = ids, texts, revisions, _days(memories["date"]), scopes, categories, files, _places(memories)
    return list(map(Cited._make, zip(*columns, strict=True)))


def _days(dates: pd.Series) -> list[str | None]:
    days, which = np.unique(dates.to_numpy("datetime64[us]").astype("datetime64[D]"), return_inverse=True)
    spelt: list[str | None] = np.where(np.isnat(days), np.array(None), days.astype(str))[which].tolist()
    return spelt


def _places(memories: pd.DataFrame) -> list[str]:
    lines = zip(listed(memories["section"]), filled(memories["line_start"], None), strict=True)
    return ["" if line is None else f"{section}, line {line}".removeprefix(", ") for section, line in lines]


def listed(column: pd.Series) -> list[Any]:
    """`tolist` without its search for missing values, which takes ten times as long."""
    values: list[Any] = np.asarray(column).tolist()
    return values


def filled(column: pd.Series, blank: Any) -> list[Any]:
    """The values, with `blank` for each missing one."""
    values: list[Any] = column.to_numpy(object, na_value=blank).tolist()
    return values


def _scope(file: str | None, *values: str | None) -> str:
    if file:
        return file
    ids = zip((name.removesuffix("_id") for name in SCOPE_IDS), values, strict=True)
    # Doubled commas keep user "a, agent b" apart from user "a" with agent "b".
    return ", ".join(f"{name} {masked_name(id).replace(',', ',,')}" for name, id in ids if id) or "unscoped"
