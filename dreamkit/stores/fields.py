"""Reading and revising a memory held as named fields: a mem0 payload, an export's row or a DataFrame's."""

from __future__ import annotations

import ast
import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any

import orjson

from dreamkit.errors import DreamkitError
from dreamkit.home import digest
from dreamkit.language import secrets
from dreamkit.stores.dates import day_comes_first, is_numeric, read_date
from dreamkit.stores.memories import PIN_PREFIX, SCOPE_IDS, Row, map_texts, mask_field
from dreamkit.stores.writing import Edit

Fields = dict[str, Any]

# Names are compared without case or punctuation; the earlier name wins.
_ROLES = {
    "id": ("id", "memoryid", "uuid"),
    "text": ("memory", "data", "text", "content", "memorytext", "fact", "note"),
    "user_id": ("userid", "user"),
    "agent_id": ("agentid", "agent"),
    "app_id": ("appid", "app"),
    "run_id": ("runid", "sessionid"),
    "project": ("project", "projectid"),
    "category": ("categories", "category", "type"),
    "created_at": ("createdat", "created", "date"),
    "updated_at": ("updatedat", "updated", "modified"),
    "last_used_at": ("lastusedat", "lastaccessedat", "lastaccessed", "lastused", "lastrecalledat"),
    "expires_at": ("expirationdate", "expiresat", "expires"),
    "pinned": ("pinned",),
    "actor": ("actorid", "attributedto", "actor", "role"),
    "state": ("lifecyclestate", "state"),
    "replaced_by": ("replacedby",),
    "locked": ("immutable",),
    "retired": ("dreamkitretired",),
    "metadata": ("metadata",),
    "hash": ("hash",),
}
_DERIVED = re.compile(r"|score|textlemmatized|structuredattributes|synthesized|embedding|vector|index|unnamed\d+")
_DATES = ("created_at", "updated_at", "last_used_at", "expires_at")
_HIDDEN_STATES = {
    **dict.fromkeys(("merged", "superseded"), "superseded"),
    **dict.fromkeys(("archived", "deleted", "paused", "retired"), "retired"),
}
_TEXT_ONLY_AT_TOP = ("id", "text", "metadata", "hash")


class Schema:
    """Which of some field names play which part, and which are the user's own."""

    def __init__(self, names: Sequence[str], text_name: str | None = None) -> None:
        plain = {re.sub(r"[\W_]", "", name.lower()): name for name in reversed(names)}
        self.roles = {
            role: found for role, aliases in _ROLES.items() if (found := [*filter(None, map(plain.get, aliases))])
        }
        if text_name:
            self.roles["text"] = [text_name]
        if "text" in self.roles:
            del self.roles["text"][1:]
        # A second name for a role still tells memories apart, so it also counts as the user's.
        taken = {found[0] for found in self.roles.values()} | {n for p, n in plain.items() if _DERIVED.fullmatch(p)}
        self.own = [name for name in names if name not in taken]

    def name(self, role: str) -> str | None:
        return self.roles[role][0] if role in self.roles else None


@lru_cache(maxsize=4096)
def schema(names: tuple[str, ...], text_name: str | None = None) -> Schema:
    return Schema(names, text_name)


class Reader:
    """Turns fields into rows.

    Parameters
    ----------
    table
        All the source's rows, which together show the order of day and month.
    payloads
        The fields are mem0 payloads: the text is `data`, any new field may be added, and a bad date is unknown.
    """

    def __init__(self, table: Sequence[Fields] = (), *, payloads: bool = False) -> None:
        self.payloads = payloads
        self._table = table

    @cached_property
    def day_first(self) -> bool | None:
        names = ((fields, self.schema(fields).roles) for fields in self._table)
        return day_comes_first(fields[n] for fields, roles in names for role in _DATES for n in roles.get(role, ()))

    def schema(self, fields: Fields) -> Schema:
        return schema(tuple(fields), "data" if self.payloads else None)

    def row(self, id: str, fields: Fields) -> Row:
        values, own = self._values(fields)
        text = values.get("text", "")
        if isinstance(text, dict | list):
            raise DreamkitError("its text is not a string. Export one memory a row.")
        row = Row(id, str(text), revision(fields), metadata=own)
        for role, value in values.items():
            if role in _DATES:
                setattr(row, role, self._date(value))
            elif role in SCOPE_IDS or role == "actor":
                setattr(row, role, label(value))
        if row.expires_at and row.expires_at.time() == datetime.min.time() and row.expires_at.year < 9999:
            row.expires_at += timedelta(days=1)  # mem0 shows a memory through its expiration date
        if "category" in values and (categories := _categories(values["category"])):
            row.category = categories[0]
            if len(categories) > 1:
                own["categories"] = categories
        row.pinned = _is_true(values.get("pinned")) or bool(PIN_PREFIX.match(row.text))
        row.locked = _is_true(values.get("locked"))
        if state := values.get("state"):
            row.status = _HIDDEN_STATES.get(str(state).lower(), "live")
            if row.status == "live" and str(state).lower() != "active":
                own["state"] = state
        row.status = "retired" if values.get("retired") else "superseded" if values.get("replaced_by") else row.status
        return row

    def revised(self, fields: Fields, edit: Edit, absorbed: Sequence[Fields]) -> Fields:
        """The fields after an edit, in the same shape."""
        new = dict(fields)
        names = self.schema(fields)
        text_name = names.name("text") or "data"
        if absorbed:
            self._absorb(new, absorbed)
        if edit.redact:
            new = {name: value if name == names.name("id") else _redacted(name, value) for name, value in new.items()}
        if edit.text is not None:
            new[text_name] = edit.text
            if not (absorbed or edit.redact) and (name := self._field_for("updated_at", new)):
                new[name] = datetime.now(UTC).isoformat()
        if edit.pin is not None:
            self._pin(new, text_name, edit.pin)
        if new.get(text_name) != fields.get(text_name) and (name := names.name("hash")):
            new[name] = hashlib.md5(new[text_name].encode(), usedforsecurity=False).hexdigest()
        return new

    def _values(self, fields: Fields) -> tuple[Fields, Fields]:
        """The value of each role, from the top level or else from the metadata, and the user's own fields."""
        values, own = _by_role(fields, self.schema(fields))
        nested = unpacked(values.pop("metadata", None))
        if isinstance(nested, dict):
            names = schema(tuple(nested))
            inner, inner_own = _by_role(nested, names)
            for role, value in inner.items():
                if role == "pinned" and _is_true(value):
                    values[role] = value
                elif (
                    role in _TEXT_ONLY_AT_TOP
                    or (role in _DATES and not self._is_date(value))
                    or values.setdefault(role, value) != value
                ):
                    inner_own[names.roles[role][0]] = value
            own.update(inner_own)
        elif nested is not None:
            own["metadata"] = nested
        return values, own

    def _date(self, value: Any) -> datetime | None:
        try:
            return self._read_date(value)
        except DreamkitError:
            if self.payloads:
                return None
            raise

    def _read_date(self, value: Any) -> datetime | None:
        return read_date(value, self.day_first if is_numeric(value) else None)

    def _is_date(self, value: Any) -> bool:
        try:
            self._read_date(value)
        except DreamkitError:
            return False
        return True

    def _field_for(self, role: str, fields: Fields) -> str | None:
        return self.schema(fields).name(role) or (role if self.payloads else None)

    def _absorb(self, new: Fields, absorbed: Sequence[Fields]) -> None:
        group = [self._values(fields)[0] for fields in (new, *absorbed)]
        for other in absorbed:
            names = self.schema(other)
            for name in (*names.own, *names.roles.get("category", ()), *names.roles.get("metadata", ())):
                if (merged := _united(unpacked(new.get(name)), unpacked(other[name]))) != unpacked(new.get(name)):
                    new[name] = merged if merged != unpacked(other[name]) else other[name]
        self._take_latest(new, group, ("updated_at", "created_at"))
        self._take_latest(new, group, ("last_used_at",))
        if "expires_at" in group[0]:
            if all(self._date(values.get("expires_at")) for values in group):
                self._take_latest(new, group, ("expires_at",))
            else:
                self._set(new, ("expires_at",), None)

    def _take_latest(self, new: Fields, group: Sequence[Fields], roles: tuple[str, ...]) -> None:
        dated = [
            (when, -n, v[role]) for n, v in enumerate(group) for role in roles if (when := self._date(v.get(role)))
        ]
        if dated and (latest := max(dated, key=lambda found: found[:2]))[1]:
            self._set(new, roles, latest[2])

    def _set(self, new: Fields, roles: tuple[str, ...], value: Any) -> None:
        """Sets the first of the roles that the row has a field for, at the top or in its metadata."""
        names = self.schema(new)
        holder = names.name("metadata")
        nested: Any = unpacked(new[holder]) if holder else None
        for role in roles:
            inner = schema(tuple(nested)).name(role) if isinstance(nested, dict) else None
            if holder and inner:
                new[holder] = {**nested, inner: value}
            if name := names.name(role) or (None if inner else self._field_for(role, new)):
                new[name] = value
            if name or inner:
                return
        new[roles[0]] = value

    def _pin(self, new: Fields, text_name: str, pin: bool) -> None:
        names = self.schema(new)
        holder = names.name("metadata")
        if not pin:
            new[text_name] = unpinned(new[text_name])
            if _is_true(self._values(new)[0].get("pinned")):
                self._set(new, ("pinned",), False)
        elif self._field_for("pinned", new):
            self._set(new, ("pinned",), True)
        elif holder and isinstance(nested := unpacked(new[holder]) or {}, dict):
            new[holder] = {**nested, "pinned": True}
        else:
            new[text_name] = f"[PINNED] {new[text_name]}"


def read_table(table: Sequence[Fields], source: str) -> tuple[Reader, list[Row]]:
    """Rows for an export or a DataFrame, in order. Rows without an id are named after their content."""
    reader = Reader(table)
    rows: list[Row] = []
    copies: dict[str, list[Row]] = {}
    for number, fields in enumerate(table, 1):
        names = reader.schema(fields)
        try:
            if "text" not in names.roles:
                found = secrets.mask(", ".join(fields))[:200] or "none"
                raise DreamkitError(f"it has no memory, text or content field (found: {found}). Rename the right one.")
            id = own_id(fields)
            row = reader.row(id or "", fields)
            same = copies.setdefault(id or row.revision, [])
            if id and same and same[0].revision != row.revision:
                raise DreamkitError(f"its id {id} is also that of a different memory. Give each its own id.")
        except DreamkitError as error:
            raise DreamkitError(f"Cannot read memory {number} of {source}: {error}") from None
        same.append(row)
        row.id = (id or row.revision) + (f"~{len(same)}" if len(same) > 1 else "")
        rows.append(row)
    for same in copies.values():
        for row in same if len(same) > 1 else ():
            # Removing one copy renames the next, which a repeated apply must notice.
            row.revision = digest(row.revision, str(len(same)))
    return reader, rows


def own_id(fields: Fields) -> str | None:
    name = schema(tuple(fields)).name("id")
    return label(fields[name]) if name and not _is_blank(fields[name]) else None


def revision(fields: Mapping[str, Any]) -> str:
    try:
        data = orjson.dumps(fields, default=str, option=orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS)
    except orjson.JSONEncodeError:  # huge integers, lone surrogates, deep nesting
        data = json.dumps(fields, default=str).encode()
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def label(value: Any) -> str:
    """An id as text; a column with gaps turns 7 into 7.0."""
    if isinstance(value, dict) and "name" in value:
        value = value["name"]
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def unpinned(text: str) -> str:
    while match := PIN_PREFIX.match(text):
        text = text[match.end() :]
    return text


def unpacked(value: Any) -> Any:
    """A spreadsheet cell that holds JSON, or the Python notation that pandas writes, as data."""
    if not (isinstance(value, str) and value[:1] in ("{", "[")):
        return None if _is_blank(value) else value
    for read in (json.loads, ast.literal_eval):
        try:
            return read(value)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return value


def _by_role(fields: Fields, names: Schema) -> tuple[Fields, Fields]:
    values = {}
    for role, found in names.roles.items():
        for name in found:
            if not _is_blank(value := fields.get(name)):
                values[role] = value
                break
    return values, {name: fields[name] for name in names.own if not _is_blank(fields[name])}


def _is_blank(value: Any) -> bool:
    return value is None or value == ""


def _is_true(value: Any) -> bool:
    return value is not None and str(value).strip().lower() in ("true", "1", "1.0", "yes", "y", "x", "t", "on")


def _categories(value: Any) -> list[str]:
    value = unpacked(value)
    names = (label(item) for item in (value if isinstance(value, list) else [value]) if item)
    return [plain for name in names if (plain := unicodedata.normalize("NFKC", name).lower().strip(" ."))]


def _united(own: Any, other: Any) -> Any:
    """The survivor's value, filled out with what only the other has."""
    if isinstance(own, dict) and isinstance(other, dict):
        return {**own, **{name: _united(own.get(name), value) for name, value in _transferable(other).items()}}
    if isinstance(own, list) and isinstance(other, list):
        return own + [item for item in other if item not in own]
    return own if own is not None else _transferable(other) if isinstance(other, dict) else other


def _transferable(metadata: Fields) -> Fields:
    """A copy's expiry would cut short a survivor that has none."""
    expiry = schema(tuple(metadata)).roles.get("expires_at", ())
    return {name: value for name, value in metadata.items() if name not in expiry}


def _redacted(name: str, value: Any) -> Any:
    def redact(key: str, text: str) -> str:
        return text if (masked := mask_field(key, text)) == text else secrets.redact(masked)

    data = unpacked(value)
    return value if (cleared := map_texts(data, redact, name)) == data else cleared
