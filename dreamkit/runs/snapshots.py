"""Taking snapshots of a store, so that what any tool does to it can be seen and taken back."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import uuid
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.home import digest
from dreamkit.language import secrets
from dreamkit.language.erasing import Eraser
from dreamkit.runs.holding import locking
from dreamkit.settings import Settings
from dreamkit.stores import markdown, opening
from dreamkit.stores.base import Store
from dreamkit.stores.memories import Row, cite, labelled_texts, map_texts, to_frame
from dreamkit.stores.snapshots import Item, Kept, Snapshot, Snapshots

KEEP_LATEST = 10
ROUTINE_GAP = timedelta(hours=1)
_log = logging.getLogger("dreamkit")


class NoSnapshotsError(DreamkitError):
    """The store cannot be found again or read exactly, as a DataFrame cannot."""


@runtime_checkable
class _HasRecords(Protocol):
    def records(self, ids: Collection[str]) -> Mapping[str, Any]: ...


class Reading(NamedTuple):
    """A store at one moment, by file for Markdown and otherwise by memory id."""

    memories: dict[str, list[Kept]]
    rows: dict[str, list[Row]]
    texts: dict[str, str]


def watched(source: Any) -> Store:
    """The store that snapshots of this source cover.

    The index of a `memory` folder stands for the whole folder, and a file or folder that is gone still has a past.
    """
    if isinstance(source, str | os.PathLike) and os.fspath(source) and not Path(source).expanduser().exists():
        store = with_topic_files(markdown.MarkdownStore(Path(source)))
        if Snapshots(store.address).listed():
            return store
    store = opening.open(source)
    if store.address["kind"] == "frame" or not isinstance(store, markdown.MarkdownStore | _HasRecords):
        raise NoSnapshotsError("A store of this kind cannot be copied for a snapshot. Export it to a file first.")
    return with_topic_files(store) if isinstance(store, markdown.MarkdownStore) else store


def with_topic_files(store: markdown.MarkdownStore) -> markdown.MarkdownStore:
    is_index = store.path.name == "MEMORY.md" and store.path.parent.name == "memory"
    return markdown.MarkdownStore(store.path.parent) if is_index else store


def read(store: Store) -> Reading:
    texts: dict[str, str] = {}
    if isinstance(store, markdown.MarkdownStore):
        files = [file.resolve() for file in store.files(may_be_empty=True)] if store.path.exists() else []
        texts = {str(file): read_text(file) for file in files}
        rows = {name: markdown.entry_rows(markdown.parse(text, Path(name)), Path(name)) for name, text in texts.items()}
    else:
        rows = {row.id: [row] for row in store.rows()}
    frame = to_frame([row for own in rows.values() for row in own])
    about = zip(cite(frame), (frame["status"] == "live").tolist(), frame["context"].tolist(), strict=True)
    memories = {name: [Kept(*next(about), row.line_start, row.pinned) for row in own] for name, own in rows.items()}
    return Reading(memories, rows, texts)


def take(source: Any, settings: Settings | None = None, *, cause: str = "by hand", exact: bool = True) -> Snapshot:
    """Copy the store into dreamkit's private state, and prune its older snapshots.

    Parameters
    ----------
    exact
        Keep secrets too, so that every memory can come back as it was.
    """
    store = watched(source)
    snapshots, reading = Snapshots(store.address), read(store)
    size = sum(map(len, reading.memories.values()))
    with locking([f"snapshots-{store.key}"]):
        digests, new = _items(store, reading, snapshots.digests(), exact)
        now = datetime.now(UTC)
        snapshot = Snapshot(f"{now:%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}", now, cause, exact, size)
        snapshots.add(snapshot, digests, new)
        snapshots.drop(expired(snapshots.listed(), (settings or Settings.load()).unattended.snapshot_days))
    return snapshot


def take_routinely(
    source: Any, settings: Settings | None = None, *, cause: str = "audit", always: bool = False
) -> Snapshot | None:
    """A snapshot without secrets, unless there is one from the last hour. A failure is only logged."""
    try:
        settings = settings or Settings.load()
        if not settings.unattended.snapshots:
            return None
        latest = Snapshots((store := watched(source)).address).listed()[:1]
        if latest and not always and timedelta(0) <= datetime.now(UTC) - latest[0].taken < ROUTINE_GAP:
            return None
        return take(store, settings, cause=cause, exact=False)
    except (DreamkitError, OSError) as error:
        if not isinstance(error, NoSnapshotsError):
            _log.warning("No snapshot was taken: %s", secrets.mask(str(error)))
        return None


def expired(newest_first: list[Snapshot], days: int) -> set[str]:
    """Ids of all but the latest few, the latest few taken by hand, and the last of each recent day that has any."""
    last_of_day = {snapshot.taken.astimezone().date(): snapshot for snapshot in reversed(newest_first)}
    by_hand = [snapshot for snapshot in newest_first if snapshot.exact]
    kept = {*newest_first[:KEEP_LATEST], *by_hand[:KEEP_LATEST], *list(last_of_day.values())[-days:]}
    return {snapshot.id for snapshot in newest_first if snapshot not in kept}


def forget(source: Any) -> int:
    """Delete all of a store's snapshots, and say how many there were."""
    store = watched(source)
    snapshots = Snapshots(store.address)
    with locking([f"snapshots-{store.key}"]):
        snapshots.drop(ids := [snapshot.id for snapshot in snapshots.listed()])
    return len(ids)


def _items(store: Store, reading: Reading, held: set[str], exact: bool) -> tuple[list[str], dict[str, Item]]:
    """The digest of every file or record, and those of them that no snapshot holds yet."""
    bodies: dict[str, Any] = dict(reading.texts)
    if store.address["kind"] == "export" and isinstance(store, _HasRecords):
        bodies.update(store.records(reading.rows))  # the same fields may be spelt another way
    hidden = {
        name: () if exact else _secrets_of(rows, reading.texts.get(name, "")) for name, rows in reading.rows.items()
    }
    digests = {
        name: digest(name, str(bodies[name]) if name in bodies else rows[0].revision, str(bool(hidden[name])))
        for name, rows in reading.rows.items()
    }
    new = [name for name, found in digests.items() if found not in held]
    if (unread := [name for name in new if name not in bodies]) and isinstance(store, _HasRecords):
        bodies.update(store.records(unread))
    items = {}
    for name in (name for name in new if name in bodies):
        body = _without(hidden[name], bodies[name], reading.rows[name]) if hidden[name] else bodies[name]
        items[digests[name]] = Item(name, reading.memories[name], body if name in reading.texts else json.dumps(body))
    return [found for found in digests.values() if found in held or found in items], items


def _secrets_of(rows: Iterable[Row], text: str) -> set[str]:
    texts = [text] if text else []
    for row in rows:
        texts += [row.text, *(f"{key}: {value}" for key, value in labelled_texts(row.metadata))]
    return {secret for found in texts for secret in secrets.masks(found).values()}


def _without(hidden: Iterable[str], body: Any, rows: list[Row]) -> Any:
    """mem0 keeps a hash of the text, from which a short password could be guessed."""
    eraser = Eraser(hidden)
    hashes = {_md5(row.text): _md5(eraser(row.text)) for row in rows if not row.file}

    def cleared(key: str, text: str) -> str:
        if key == "vector":
            return text
        for old, new in hashes.items():
            text = text.replace(old, new)
        return secrets.REDACTED if text in eraser else eraser(text)

    return map_texts(body, cleared)


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()
