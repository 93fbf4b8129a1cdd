"""Changing a memory that is held as named fields."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from dreamkit.language import secrets
from dreamkit.stores.cells import is_true, unpacked
from dreamkit.stores.fields import Reader
from dreamkit.stores.masking import map_texts, mask_field
from dreamkit.stores.memories import unpinned
from dreamkit.stores.schema import Fields, schema
from dreamkit.stores.writing import Edit


def revised(reader: Reader, fields: Fields, edit: Edit, absorbed: Sequence[Fields] = ()) -> Fields:
    """The fields after an edit, in the same shape."""
    return _Reviser(reader).revised(fields, edit, absorbed)


class _Reviser:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def revised(self, fields: Fields, edit: Edit, absorbed: Sequence[Fields]) -> Fields:
        new = dict(fields)
        names = self._reader.schema(fields)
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

    def _roles(self, fields: Fields) -> Fields:
        values, _ = self._reader.values([fields])
        return {role: value for role, (value,) in values.items() if value is not None}

    def _field_for(self, role: str, fields: Fields) -> str | None:
        return self._reader.schema(fields).name(role) or (role if self._reader.payloads else None)

    def _absorb(self, new: Fields, absorbed: Sequence[Fields]) -> None:
        group = [self._roles(fields) for fields in (new, *absorbed)]
        for other in absorbed:
            names = self._reader.schema(other)
            for name in (*names.own, *names.roles.get("category", ()), *names.roles.get("metadata", ())):
                if (merged := _united(unpacked(new.get(name)), unpacked(other[name]))) != unpacked(new.get(name)):
                    new[name] = merged if merged != unpacked(other[name]) else other[name]
        self._take_latest(new, group, ("updated_at", "created_at"))
        self._take_latest(new, group, ("last_used_at",))
        if "expires_at" in group[0]:
            if all(self._reader.date(values.get("expires_at")) for values in group):
                self._take_latest(new, group, ("expires_at",))
            else:
                self._set(new, ("expires_at",), None)

    def _take_latest(self, new: Fields, group: Sequence[Fields], roles: tuple[str, ...]) -> None:
        dated = [
            (when, -n, v[role])
            for n, v in enumerate(group)
            for role in roles
            if (when := self._reader.date(v.get(role)))
        ]
        if dated and (latest := max(dated, key=lambda found: found[:2]))[1]:
            self._set(new, roles, latest[2])

    def _set(self, new: Fields, roles: tuple[str, ...], value: Any) -> None:
        """Sets the first of the roles that the row has a field for, at the top or in its metadata."""
        names = self._reader.schema(new)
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
        names = self._reader.schema(new)
        holder = names.name("metadata")
        if not pin:
            new[text_name] = unpinned(new[text_name])
            if is_true(self._roles(new).get("pinned")):
                self._set(new, ("pinned",), False)
        elif self._field_for("pinned", new):
            self._set(new, ("pinned",), True)
        elif holder and isinstance(nested := unpacked(new[holder]) or {}, dict):
            new[holder] = {**nested, "pinned": True}
        else:
            new[text_name] = f"[PINNED] {new[text_name]}"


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
