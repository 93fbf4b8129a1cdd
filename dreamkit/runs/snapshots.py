"""Taking snapshots of a store, so that what any tool does to it can be seen and taken back."""

import hashlib
import logging
import os
import re
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.home import digest
from dreamkit.language import secrets
from dreamkit.language.erasing import Eraser
from dreamkit.presence import exists
from dreamkit.runs.locks import locking
from dreamkit.settings import Settings
from dreamkit.stores import markdown, opening
from dreamkit.stores.base import Store
from dreamkit.stores.masking import labelled_texts, map_texts
from dreamkit.stores.memories import MAX_MEMORIES, Row, cite, to_frame
from dreamkit.stores.rowwise import chunks
from dreamkit.stores.snapshots import Item, Kept, Snapshot, Snapshots, packed

KEEP_LATEST = 10
MAX_ROUTINE = 50_000
_BATCH = 5000
_BY_HAND = "by hand"
ROUTINE_GAP = timedelta(hours=1)
_log = logging.getLogger("dreamkit")


class NoSnapshotsError(DreamkitError):
    """The store is of a kind or size that has no snapshot, which is no fault where nobody asked for one."""


@runtime_checkable
class _HasRecords(Protocol):
    def records(self, ids: Collection[str]) -> Mapping[str, Any]: ...


class Reading(NamedTuple):
    """A store at one moment, by file for Markdown and otherwise by memory id."""

    memories: dict[str, list[Kept]]
    rows: dict[str, list[Row]]
    texts: dict[str, str]
    with_secrets: set[str]


def watched(source: Any) -> Store:
    """The store that snapshots of this source cover.

    The index of a `memory` folder stands for the whole folder, and a file or folder that is gone still has a past.
    """
    if isinstance(source, str | os.PathLike) and os.fspath(source) and not exists(Path(source).expanduser()):
        gone = with_topic_files(markdown.MarkdownStore(Path(source)))
        if Snapshots(gone.address).listed():
            return gone
    store = opening.open(source)
    if store.address["kind"] == "frame" or not isinstance(store, markdown.MarkdownStore | _HasRecords):
        raise NoSnapshotsError("A store of this kind cannot be copied for a snapshot. Export it to a file first.")
    return with_topic_files(store) if isinstance(store, markdown.MarkdownStore) else store


def with_topic_files(store: markdown.MarkdownStore) -> markdown.MarkdownStore:
    is_index = store.path.name == "MEMORY.md" and store.path.parent.name == "memory"
    return markdown.MarkdownStore(store.path.parent) if is_index else store


def read(store: Store, limit: int = MAX_MEMORIES) -> Reading:
    texts: dict[str, str] = {}
    if isinstance(store, markdown.MarkdownStore):
        files = [file.resolve() for file in store.files(may_be_empty=True)] if exists(store.path) else []
        texts = {str(file): read_text(file) for file in files}
        rows = {name: markdown.entry_rows(markdown.parse(text, Path(name)), Path(name)) for name, text in texts.items()}
    else:
        rows = {row.id: [row] for row in store.rows()}
    if sum(map(len, rows.values())) > limit:
        raise NoSnapshotsError(f"The store is over the limit of {limit:,} memories for a snapshot. Split it.")
    frame = to_frame([row for own in rows.values() for row in own])
    about = zip(cite(frame), (frame["status"] == "live").tolist(), frame["context"].tolist(), strict=True)
    memories = {name: [Kept(*next(about), row.line_start, row.pinned) for row in own] for name, own in rows.items()}
    holders = frame[frame["secrets"].astype(bool)]
    return Reading(memories, rows, texts, set(holders["file"].fillna(holders["id"])))


def take(source: Any, settings: Settings | None = None, *, cause: str = _BY_HAND, exact: bool = True) -> Snapshot:
    """Copy the store into dreamkit's private state, and prune its older snapshots.

    Parameters
    ----------
    exact
        Keep secrets too, so that every memory can come back as it was.
    """
    store = watched(source)
    if isinstance(store, markdown.MarkdownStore) and not exists(store.path):
        raise NoSnapshotsError(f"{store.path} is gone. See `dreamkit changes` to restore it.")
    snapshots, reading = Snapshots(store.address), read(store, MAX_MEMORIES if cause == _BY_HAND else MAX_ROUTINE)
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


def _items(store: Store, reading: Reading, held: set[str], exact: bool) -> tuple[list[str], Iterator[tuple[str, Item]]]:
    """The digest of every file or record, and those of them that no snapshot holds yet, read as they are needed."""
    known: dict[str, Any] = dict(reading.texts)
    if store.address["kind"] == "export" and isinstance(store, _HasRecords):
        known.update(store.records(reading.rows))  # the same fields may be spelt another way
    to_clear = {name for name in reading.rows if not exact and _holds_secrets(name, reading)}
    digests = {
        name: digest(name, str(known[name]) if name in known else rows[0].revision, str(name in to_clear))
        for name, rows in reading.rows.items()
    }

    def new_items() -> Iterator[tuple[str, Item]]:
        new = [name for name, found in digests.items() if found not in held]
        for batch in chunks(new, _BATCH):
            bodies = store.records(batch) if not known and isinstance(store, _HasRecords) else known
            for name in (name for name in batch if name in bodies):
                body = _without_secrets(bodies[name], reading.rows[name]) if name in to_clear else bodies[name]
                yield digests[name], Item(name, reading.memories[name], body if isinstance(body, str) else packed(body))

    return list(digests.values()), new_items()


def _holds_secrets(name: str, reading: Reading) -> bool:
    return name in reading.with_secrets or bool(secrets.find(reading.texts.get(name, "")))


def _without_secrets(body: Any, rows: list[Row]) -> Any:
    def found(texts: Iterable[str]) -> set[str]:
        return {secret for text in texts for secret in secrets.masks(text).values()}

    in_fields = found(f"{key}: {text}" for row in rows for key, text in labelled_texts(row.metadata))
    eraser = Eraser(in_fields | found([body if isinstance(body, str) else "", *(row.text for row in rows)]))
    # In a CSV row, only the column's heading shows a plain word to be a password.
    cell = re.compile(rf"(?<![^,;\t|\"])(?:{'|'.join(map(re.escape, sorted(in_fields))) or '(?!)'})(?![^,;\t|\"])")
    # mem0 keeps a hash of the text, from which a short password could be guessed.
    hashes = {_md5(row.text): _md5(eraser(row.text)) for row in rows if not row.file}

    def cleared(key: str, text: str) -> str:
        if key == "vector":
            return text
        for old, new in hashes.items():
            text = text.replace(old, new)
        return cell.sub(secrets.REDACTED, eraser(text))

    return map_texts(body, cleared)


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()
