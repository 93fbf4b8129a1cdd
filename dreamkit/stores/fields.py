"""Reading memories held as named fields, a column at a time."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, time, timedelta
from functools import cached_property
from typing import Any

import orjson

from dreamkit.errors import DreamkitError
from dreamkit.home import digest
from dreamkit.language import secrets
from dreamkit.stores.cells import categories, is_blank, is_true, label, unpacked
from dreamkit.stores.dates import day_comes_first, is_numeric, read_date
from dreamkit.stores.memories import PIN_PREFIX, SCOPE_IDS, Columns, Row, rows_of
from dreamkit.stores.schema import ROLES, Fields, Schema, schema

_DATES = ("created_at", "updated_at", "last_used_at", "expires_at")
_STATUS = ("state", "retired", "replaced_by")
_HIDDEN_STATES = {
    **dict.fromkeys(("merged", "superseded"), "superseded"),
    **dict.fromkeys(("archived", "deleted", "paused", "retired"), "retired"),
}
_TEXT_ONLY_AT_TOP = ("id", "text", "metadata", "hash")
_SORTED = orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS


class _RecordError(DreamkitError):
    def __init__(self, position: int, why: str) -> None:
        super().__init__(why)
        self.position = position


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
        self._table, self._text_name = table, "data" if payloads else None

    @cached_property
    def day_first(self) -> bool | None:
        names = ((fields, self.schema(fields).roles) for fields in self._table)
        return day_comes_first(fields[n] for fields, roles in names for role in _DATES for n in roles.get(role, ()))

    def schema(self, fields: Fields) -> Schema:
        return schema(tuple(fields), self._text_name)

    def row(self, id: str, fields: Fields) -> Row:
        return self.rows({id: fields})[0]

    def rows(self, records: Mapping[str, Fields]) -> list[Row]:
        return rows_of(self.columns(list(records.values())) | {"id": list(records)})

    def columns(self, table: Sequence[Fields]) -> Columns:
        """The records as the fields of `Row`. `id` is None where a record has none."""
        values, own = self.values(table)
        blank = [None] * len(table)
        texts = _each(_text, values.get("text", blank))
        columns: Columns = {"id": blank, "text": texts, "revision": list(map(revision, table)), "metadata": own}
        for role in values.keys() & {"id", "actor", *SCOPE_IDS}:
            columns[role] = [value if value is None or type(value) is str else label(value) for value in values[role]]
        columns |= {role: _each(self.date, values[role]) for role in _DATES if role in values}
        if "expires_at" in values:
            columns["expires_at"] = list(map(_first_hidden, columns["expires_at"]))
        if "category" in values:
            columns["category"] = list(map(_category, values["category"], own, strict=True))
        if values.keys() & _STATUS:
            columns["status"] = list(map(_status, *(values.get(role, blank) for role in _STATUS), own, strict=True))
        columns["pinned"] = ["[" in text and bool(PIN_PREFIX.match(text)) for text in texts]
        if "pinned" in values:
            columns["pinned"] = [a or is_true(b) for a, b in zip(columns["pinned"], values["pinned"], strict=True)]
        if "locked" in values:
            columns["locked"] = list(map(is_true, values["locked"]))
        return columns

    def values(self, table: Sequence[Fields]) -> tuple[Columns, list[Fields]]:
        """Each role's values, from the top level or else from the metadata, and each record's fields of the user's."""
        values, own = _by_role(table, self._text_name)
        holders, nested = [], []
        for at, value in enumerate(values.pop("metadata", ())):
            if isinstance(found := value if value is None else unpacked(value), dict):
                holders.append(at)
                nested.append(found)
            elif found is not None:
                own[at]["metadata"] = found
        inner, inner_own = _by_role(nested)
        for role in (role for role in ROLES if role in inner):
            column = values.setdefault(role, [None] * len(table))
            for at, value, fields, left in zip(holders, inner[role], nested, inner_own, strict=True):
                if value is not None and self._plays(role, value, column[at]):
                    column[at] = value
                elif value is not None:
                    left[schema(tuple(fields)).roles[role][0]] = value
        for at, left in zip(holders, inner_own, strict=True):
            own[at].update(left)
        return values, own

    def date(self, value: Any) -> datetime | None:
        try:
            return None if value is None else self._read_date(value)
        except DreamkitError:
            if self.payloads:
                return None
            raise

    def _plays(self, role: str, inner: Any, outer: Any) -> bool:
        """Whether a value in the metadata has the role that its name suggests, or is just the user's."""
        if role in _TEXT_ONLY_AT_TOP or (role in _DATES and not self._is_date(inner)):
            return False
        return outer is None or outer == inner or (role == "pinned" and is_true(inner))

    def _read_date(self, value: Any) -> datetime | None:
        return read_date(value, self.day_first if is_numeric(value) else None)

    def _is_date(self, value: Any) -> bool:
        try:
            self._read_date(value)
        except DreamkitError:
            return False
        return True


def read_table(table: Sequence[Fields], source: str) -> tuple[Reader, Columns]:
    """An export's or a DataFrame's memories, in order. Those without an id are named after their content."""
    reader = Reader(table)
    try:
        _check_for_text(table)
        columns = reader.columns(table)
        _name(columns)
    except _RecordError as error:
        raise DreamkitError(f"Cannot read memory {error.position + 1} of {source}: {error}") from None
    return reader, columns


def own_id(fields: Fields) -> str | None:
    name = schema(tuple(fields)).name("id")
    return label(fields[name]) if name and not is_blank(fields[name]) else None


def revision(fields: Mapping[str, Any]) -> str:
    try:
        data = orjson.dumps(fields, default=str, option=_SORTED)
    except orjson.JSONEncodeError:  # huge integers, lone surrogates, deep nesting
        data = json.dumps(fields, default=str).encode()
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def _layouts(table: Sequence[Fields]) -> dict[tuple[str, ...], list[int]]:
    """The positions of the records that have each list of field names."""
    positions = defaultdict(list)
    for at, names in enumerate(map(tuple, table)):
        positions[names].append(at)
    return positions


def _by_role(table: Sequence[Fields], text_name: str | None = None) -> tuple[Columns, list[Fields]]:
    values: Columns = defaultdict(lambda: [None] * len(table))
    own: list[Fields] = [{} for _ in table]
    for layout, positions in _layouts(table).items():
        names = schema(layout, text_name)
        for role, found in names.roles.items():
            column = values[role]
            for name in reversed(found):
                for at in positions:
                    if (value := table[at].get(name)) is not None and value != "":
                        column[at] = value
        for name in names.own:
            for at in positions:
                if not is_blank(value := table[at][name]):
                    own[at][name] = value
    return dict(values), own


def _each[T](read: Callable[[Any], T], values: Iterable[Any]) -> list[T]:
    found: list[T] = []
    try:
        for value in values:
            found.append(read(value))
    except DreamkitError as error:
        raise _RecordError(len(found), str(error)) from None
    return found


def _check_for_text(table: Sequence[Fields]) -> None:
    for names, positions in _layouts(table).items():
        if "text" not in schema(names).roles:
            found = secrets.mask(", ".join(names))[:200] or "none"
            raise _RecordError(
                positions[0], f"it has no memory, text or content field (found: {found}). Rename the right one."
            )


def _name(columns: Columns) -> None:
    """Gives each memory an id of its own. Records that are the same in every field are numbered."""
    given, revisions = columns["id"], columns["revision"]
    ids = columns["id"] = [id or revision for id, revision in zip(given, revisions, strict=True)]
    counts = Counter(ids)
    copies = defaultdict(list)
    for at in (at for at, id in enumerate(ids) if counts[id] > 1) if len(counts) < len(ids) else ():
        copies[ids[at]].append(at)
    for id, positions in copies.items():
        shared = revisions[positions[0]]
        for number, at in enumerate(positions, 1):
            if given[at] and revisions[at] != shared:
                raise _RecordError(at, f"its id {id} is also that of a different memory. Give each its own id.")
            ids[at] = id if number == 1 else f"{id}~{number}"
            # Removing one copy renames the next, which a repeated apply must notice.
            revisions[at] = digest(revisions[at], str(len(positions)))


def _text(value: Any) -> str:
    if isinstance(value, (dict, list)):
        raise DreamkitError("its text is not a string. Export one memory a row.")
    return "" if value is None else str(value)


def _first_hidden(expiry: datetime | None) -> datetime | None:
    """mem0 shows a memory through its expiration date."""
    return expiry + timedelta(days=1) if expiry and expiry.time() == time.min and expiry.year < 9999 else expiry


def _category(value: Any, own: Fields) -> str | None:
    """The first. Where there are more, the list joins the user's `own` fields."""
    found = categories(value)
    if len(found) > 1:
        own["categories"] = found
    return found[0] if found else None


def _status(state: Any, retired: Any, replaced_by: Any, own: Fields) -> str:
    """A state that dreamkit does not know joins the user's `own` fields."""
    status = _HIDDEN_STATES.get(str(state).lower(), "live")
    if state and status == "live" and str(state).lower() != "active":
        own["state"] = state
    return "retired" if retired else "superseded" if replaced_by else status
