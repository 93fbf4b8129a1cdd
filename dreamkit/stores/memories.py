"""The one DataFrame that every store gives."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

import pandas as pd

from dreamkit.clock import moment
from dreamkit.errors import DreamkitError
from dreamkit.home import digest
from dreamkit.language import secrets
from dreamkit.plan import Cited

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


def to_frame(rows: Sequence[Row], *, reveal: bool = False, now: datetime | str | None = None) -> pd.DataFrame:
    """Adds `scope` (equal only for memories that may be compared), `date` (the last write) and `secrets` (kinds)."""
    check_count(len(rows))
    if huge := next((row for row in rows if len(row.text) > MAX_TEXT_CHARACTERS), None):
        raise DreamkitError(f"Memory {huge.id} is over the limit of {MAX_TEXT_CHARACTERS:,} characters. Split it.")
    columns: dict[str, list[Any]] = {name: list(map(attrgetter(name), rows)) for name in _TYPES}
    scopes = list(map(cache(_scope), *(columns[name] for name in ("file", *SCOPE_IDS))))
    masker = _Masker()
    kinds = [masker.kinds([row.text, row.metadata] if row.metadata else row.text) for row in rows]
    if not reveal:
        for name in ("text", "section", "context", "category"):
            columns[name] = [text and masker["", text] for text in columns[name]]
        columns["metadata"] = [masker.masked(value) if value else {} for value in columns["metadata"]]
        for name in (*SCOPE_IDS, "actor"):
            columns[name] = [value and masked_name(value) for value in columns[name]]
    frame = pd.DataFrame({name: _series(values, _TYPES[name]) for name, values in columns.items()})
    frame["scope"] = pd.Series(scopes, dtype="str")
    frame["date"] = frame["updated_at"].fillna(frame["created_at"])
    frame["secrets"] = pd.Series(kinds, dtype=object)
    frame.loc[(frame["status"] == "live") & (frame["expires_at"] <= moment(now)), "status"] = "expired"
    return frame[list(COLUMNS)]


def _series(values: list[Any], dtype: Any) -> pd.Series[Any]:
    """Most stores leave most columns empty, and those need no conversion value by value."""
    is_empty = bool(values) and values[0] is None and values.count(None) == len(values)
    return pd.Series(None if is_empty else values, index=range(len(values)), dtype=dtype)


def check_count(count: int) -> None:
    if count > MAX_MEMORIES:
        raise DreamkitError(f"The store is over the limit of {MAX_MEMORIES:,} memories. Export it user by user.")


def cite(memories: pd.DataFrame) -> list[Cited]:
    """The frame's rows in the form that proposals hold."""

    def column(name: str) -> list[Any]:
        values: list[Any] = memories[name].astype(object).where(memories[name].notna(), None).tolist()
        return values

    days = memories["date"].dt.tz_localize(None).to_numpy().astype("datetime64[D]").astype(str).tolist()
    places = [
        "" if line is None else f"{section}, line {line}".removeprefix(", ")
        for section, line in zip(column("section"), column("line_start"), strict=True)
    ]
    names = ("id", "text", "revision", "scope", "category", "file")
    return [
        Cited(id, text, revision, None if day == "NaT" else day, scope, category or "", file, place)
        for id, text, revision, scope, category, file, day, place in zip(*map(column, names), days, places, strict=True)
    ]


def _scope(file: str | None, *values: str | None) -> str:
    if file:
        return file
    ids = zip((name.removesuffix("_id") for name in SCOPE_IDS), values, strict=True)
    # Doubled commas keep user "a, agent b" apart from user "a" with agent "b".
    return ", ".join(f"{name} {masked_name(id).replace(',', ',,')}" for name, id in ids if id) or "unscoped"


@lru_cache(maxsize=1 << 12)
def masked_name(name: str) -> str:
    """Some programs know a user by their API key. A fingerprint keeps two such users apart."""
    masked = secrets.mask(name)
    return name if masked == name else f"{masked} {digest(name)}"


def labelled_texts(value: Any, key: str = "") -> Iterable[tuple[str, str]]:
    """Every string inside some JSON, with the key that it stands under."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from labelled_texts(item, str(name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from labelled_texts(item, key)


def mask_field(key: str, text: str) -> str:
    """Masks a field's value, which its name alone may show to be a secret: `{"password": "…"}`."""
    prefix = f"{key}: " if key else ""
    masked = secrets.mask(prefix + text)
    return masked.removeprefix(prefix) if masked.startswith(prefix) else secrets.mask(text)


def map_texts(value: Any, change: Any, key: str = "") -> Any:
    """Some JSON with `change(key, text)` in place of every string."""
    if isinstance(value, str):
        return change(key, value)
    if isinstance(value, dict):
        return {name: map_texts(item, change, str(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change, key) for item in value]
    return value


class _Masker(dict[tuple[str, str], str]):
    """Scans each distinct text once."""

    def __missing__(self, labelled: tuple[str, str]) -> str:
        self[labelled] = mask_field(*labelled)
        return self[labelled]

    def masked(self, value: Any) -> Any:
        return map_texts(value, lambda key, text: self[key, text])

    def kinds(self, value: Any) -> tuple[str, ...]:
        if isinstance(value, str) and self["", value] == value:
            return ()
        hidden = [masked for key, text in labelled_texts(value) if (masked := self[key, text]) != text]
        labels = (label for text in hidden for label in secrets.MASK.findall(text))
        return tuple(dict.fromkeys(label[len("[hidden ") : -1].split(" #")[0] for label in labels))
