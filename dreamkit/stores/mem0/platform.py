"""The hosted Platform as a store. An id cannot be chosen there, so a removed memory is retired instead of deleted."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from dreamkit.stores.base import Store
from dreamkit.stores.fields import Reader, revision
from dreamkit.stores.masking import labelled_texts
from dreamkit.stores.mem0 import retiring
from dreamkit.stores.mem0.credentials import server_name
from dreamkit.stores.mem0.platform_api import DeclinedError, PlatformApi, pages_for
from dreamkit.stores.memories import Row
from dreamkit.stores.revising import revised
from dreamkit.stores.rowwise import Move, Record, RowWriter
from dreamkit.stores.schema import Fields
from dreamkit.stores.writing import Edit, Restoration, Write, Writer

if TYPE_CHECKING:
    from dreamkit.language.erasing import Eraser

SCOPE_IDS = ("user_id", "agent_id", "app_id", "run_id")
_READ = (*SCOPE_IDS, "categories", "created_at", "updated_at", "replaced_by", "immutable")
_REQUESTS_BEFORE_A_LISTING = 20
_FORMER_ID = "dreamkit_restored"
"""In the metadata of a deleted memory that was added anew: the id by which a run still knows it."""


class PlatformStore(Store):
    """The memories of one project that carry all of `scope`'s ids; with no ids, every memory."""

    def __init__(self, api: PlatformApi, scope: Mapping[str, str]) -> None:
        self.api, self.reader, self.size = api, Reader(), 0
        scope = {name: scope[name] for name in SCOPE_IDS if name in scope}
        self.filters: Fields = dict(scope) or {"OR": [{name: "*"} for name in SCOPE_IDS]}
        self.address = {
            "kind": "platform",
            "location": f"{server_name(api.client.host)}/{api.client.project_id or 'project'}",
            "collection": ", ".join(f"{name}={id}" for name, id in scope.items()),
            "scope": scope,
        }

    @property
    def name(self) -> str:
        return f"mem0 Platform ({self.address['collection'] or 'the whole project'})"

    def rows(self) -> list[Row]:
        return [self.row(id, record) for id, record in sorted(self.listing().items())]

    def records(self, ids: Collection[str]) -> dict[str, Record]:
        is_cheaper = len(ids) > max(_REQUESTS_BEFORE_A_LISTING, 2 * pages_for(self.size))
        listed = self.listing() if is_cheaper else {}
        # A listing only suggests that a memory is gone or hidden, as pages shift; asking for it settles that.
        sure = {id: listed[id] for id in ids if id in listed and listed[id]["lifecycle_state"] == "active"}
        return sure | {id: _record(row) for id in ids if id not in sure and (row := self.api.get(id))}

    def listing(self) -> dict[str, Record]:
        listed = self.api.listing(self.filters)
        self.size = len(listed)
        return {id: _record(row) for id, row in listed.items()}

    def row(self, id: str, record: Record) -> Row:
        row = self.reader.row(id, record)
        row.metadata.pop(_FORMER_ID, None)
        # Categories and dates are the service's own, and change after a write without anyone's doing.
        row.revision = revision({**_written(record), "status": row.status})
        return row

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        yield _PlatformWriter(self)


class _PlatformWriter(RowWriter):
    # With no conditional update, each memory is read just before it is written.
    stride = 1
    batch = 100

    def __init__(self, store: PlatformStore) -> None:
        super().__init__(dict(store.address))
        self.store, self.api = store, store.api

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        found = self.store.records(ids)
        renamed = {self._new_ids[id]: id for id in ids if id not in found and id in self._new_ids}
        return found | {renamed[id]: record for id, record in self.store.records(renamed).items()}

    def row(self, id: str, record: Record) -> Row:
        return self.store.row(id, record)

    def same(self, first: Record | None, second: Record | None) -> bool:
        return first is second if first is None or second is None else _written(first) == _written(second)

    def is_intact(self, now: Record | None, expected: Record | None) -> bool:
        """The Platform's own Dream may meanwhile have hidden the survivor behind the copy that is to go."""
        statuses = {record and self.row("", record).status for record in (now, expected)}
        return self.same(now, expected) and len(statuses) == 1

    def objection(self, change: Write) -> str | None:
        assert isinstance(change, Edit | Restoration)
        if change.id not in self.fetched or change == Edit(change.proposal, change.id):
            return None
        row = self.row(change.id, self.fetched[change.id])
        if row.status == "superseded":
            return f"the Platform's own Dream has replaced memory {row.id}; revert that in its dashboard"
        return f"memory {row.id} is immutable, and deleting it could not be undone" if row.locked else None

    def revised(self, edit: Edit) -> Record:
        new = revised(self.store.reader, self.fetched[edit.id], edit, [self.fetched[id] for id in edit.absorb])
        if edit.pin:  # Pi looks only at the prefix, and Claude Code's plugin only at the flag
            new["memory"] = f"[PINNED] {new['memory']}"
        return new

    def removed(self, record: Record) -> Record:
        cleared = retiring.without_secrets(self.store.reader, record)
        return {**cleared, **retiring.EXPIRY, "metadata": {**cleared["metadata"], **retiring.MARK}}

    def restored(self, restoration: Restoration) -> Record:
        if restoration.id in self.fetched:
            return restoration.record
        return {**restoration.record, "metadata": {**restoration.record["metadata"], _FORMER_ID: restoration.id}}

    def move(self, moves: Sequence[Move]) -> None:
        for move in moves:
            try:
                self._make(*move)
            except DeclinedError as refusal:
                self.declined[move.id] = str(refusal)

    def erase(self, eraser: Eraser, ids: Collection[str]) -> list[str]:
        records = self.store.listing().items()
        holders = [id for id, record in records if any(eraser(text) != text for _, text in labelled_texts(record))]
        histories = [f"the Platform's history of memory {id}, which dreamkit cannot change" for id in ids]
        return [*(f"memory {id}" for id in holders), *histories]

    @cached_property
    def _listed(self) -> dict[str, Record]:
        return self.store.listing()

    @cached_property
    def _new_ids(self) -> dict[str, str]:
        return {former: id for id, record in self._listed.items() if (former := record["metadata"].get(_FORMER_ID))}

    @cached_property
    def _texts(self) -> set[tuple[str | None, ...]]:
        return set(map(_scoped_text, self._listed.values()))

    def _make(self, id: str, old: Record | None, new: Record | None, forward: bool) -> None:
        if old is None:
            if new and id not in self._new_ids:
                self._add(id, new)
        elif new is None:
            if id in self._new_ids:  # only what a run itself added is ever deleted
                self.api.delete(self._new_ids[id])
        # No date can be set, but any update makes a survivor as recent as its copies.
        elif not self.same(old, new) or (forward and old.get("updated_at") != new.get("updated_at")):
            self._update(id, old, new)

    def _add(self, id: str, record: Record) -> None:
        if _scoped_text(record) in self._texts:
            raise DeclinedError("the Platform holds this text already, and would drop it as a duplicate")
        created = self.row(id, record).created_at
        fields = {name: record.get(name) for name in (*SCOPE_IDS, "metadata", "expiration_date")}
        added = self.api.add(record["memory"], timestamp=created and int(created.timestamp()), **fields)
        candidates = self.store.records(added) if added else self.store.listing()
        own = [new for new, found in candidates.items() if found["metadata"].get(_FORMER_ID) == id]
        if not own:
            raise DeclinedError("the Platform dropped it as a duplicate of another memory")
        self._new_ids[id] = own[0]
        self._texts.add(_scoped_text(record))

    def _update(self, id: str, old: Record, new: Record) -> None:
        """The Platform replaces metadata, so all of it is sent. Should it merge instead, dropped keys are emptied."""
        changed = {name: new[name] for name in ("memory", "expiration_date") if new[name] != old[name]}
        text = changed.pop("memory", None)
        self.api.update(id, text=text, metadata=new["metadata"], **changed)
        if dropped := old["metadata"].keys() - new["metadata"].keys():
            stored = self.get([id]).get(id, new)["metadata"]
            if left := [key for key in dropped if stored.get(key) is not None]:
                self.api.update(id, metadata={**stored, **dict.fromkeys(left)})


def _record(row: Fields) -> Record:
    """One shape, whether the row came from a listing or by its id."""
    state = row.get("lifecycle_state")
    return {
        "memory": row.get("memory") or "",
        "metadata": row.get("metadata") or {},
        "expiration_date": row.get("expiration_date"),
        "lifecycle_state": state if state in ("merged", "archived", "deleted") else "active",
        **({"run_id": row["session_id"]} if row.get("session_id") else {}),
        **{name: row[name] for name in _READ if row.get(name)},
    }


def _scoped_text(record: Record) -> tuple[str | None, ...]:
    return tuple(record.get(name) for name in ("memory", *SCOPE_IDS))


def _written(record: Record) -> Fields:
    return {
        "memory": record["memory"],
        "metadata": retiring.filled(record["metadata"]),
        "expiration_date": record["expiration_date"],
    }
