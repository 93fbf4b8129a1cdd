"""A self-hosted mem0 store, whichever vector store it stands on."""

from __future__ import annotations

import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from dreamkit.errors import DreamkitError
from dreamkit.files import check_writable
from dreamkit.presence import is_file
from dreamkit.stores.base import Store
from dreamkit.stores.fields import Reader
from dreamkit.stores.masking import labelled_texts
from dreamkit.stores.mem0 import entities, history, retiring
from dreamkit.stores.mem0.backend import Backend, Points, packed, unpacked
from dreamkit.stores.mem0.credentials import reporting
from dreamkit.stores.mem0.embedding import Embedder, wrong_model
from dreamkit.stores.memories import Row
from dreamkit.stores.revising import revised
from dreamkit.stores.rowwise import Move, Record, RowWriter
from dreamkit.stores.schema import Fields
from dreamkit.stores.writing import Edit, Part, Restoration, Write, Writer

if TYPE_CHECKING:
    from dreamkit.language.erasing import Eraser

_RESIZED = "the collection has been made again for vectors of another size"


class Mem0Store(Store):
    """Writes records directly, since mem0's own calls can neither keep dates nor bring back an id.

    Parameters
    ----------
    embedder
        None where it is unknown.
    history_place
        None to look for the history beside the store.
    credentials
        What no message may show.
    """

    def __init__(
        self,
        backend: Backend,
        embedder: Embedder | None = None,
        history_place: history.Place | None = None,
        credentials: Sequence[str] = (),
    ) -> None:
        self.backend, self.embedder = backend, embedder
        self.history_place, self.credentials = history_place, credentials
        self.can_rewrite = embedder is not None
        self.reader = Reader(payloads=True)
        file = str(history_place.absolute()) if isinstance(history_place, Path) else None
        self.address = {**backend.address, "history": file}

    def rows(self) -> list[Row]:
        with self.reporting("Reading"):
            payloads = self.backend.payloads()
        if payloads and not any("data" in payload for payload in payloads.values()):
            raise DreamkitError(f"{self.name} was not written by mem0: no row has a `data` field. Check the source.")
        return self.reader.rows({id: payloads[id] for id in sorted(payloads)})

    def records(self, ids: Collection[str]) -> dict[str, Record]:
        """All that restores these memories. Only reads, also while an agent holds the store."""
        with self.reporting("Reading"), self.backend.reading() as points:
            return points.get(ids)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        with ExitStack() as stack:
            with self.reporting("Opening"):
                points = stack.enter_context(self.backend.points())
            yield _Mem0Writer(self, points)

    def reporting(self, doing: str) -> AbstractContextManager[None]:
        return reporting(f"{doing} {self.name}", self.credentials)


class _Mem0Writer(RowWriter):
    def __init__(self, store: Mem0Store, points: Points) -> None:
        super().__init__(dict(store.address))
        self.store, self.points, self.can_rewrite = store, points, store.can_rewrite

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        with self.store.reporting("Reading"):
            return self.points.get(ids)

    def row(self, id: str, record: Record) -> Row:
        return self.store.reader.row(id, record["payload"])

    def same(self, first: Record | None, second: Record | None) -> bool:
        """By payload: a store may normalise the vector that it is given."""
        if first is None or second is None:
            return first is second
        if self.points.can_delete:
            return bool(first["payload"] == second["payload"])
        return retiring.filled(first["payload"]) == retiring.filled(second["payload"])

    def objection(self, change: Write) -> str | None:
        if isinstance(change, Restoration) and change.id not in self.fetched and not self.points.can_delete:
            return "a memory added to this vector store could not be taken out again; add its text with mem0"
        if isinstance(change, Restoration) and not self.points.fits(change.record):
            return f"{_RESIZED}; add its text with mem0"
        if self.store.can_rewrite or not isinstance(change, Edit) or change.remove or change.redact:
            return None
        if self._payload(change).get("data") == self.fetched[change.id]["payload"].get("data"):
            return None
        return "the embedder is unknown, so new text would keep the old vector; open the store by its config"

    def revised(self, edit: Edit) -> Record:
        old, payload = self.fetched[edit.id], self._payload(edit)
        new = {**old, "payload": payload}
        if payload.get("data") == old["payload"].get("data"):
            return new
        if "text_lemmatized" in payload:
            payload["text_lemmatized"] = _lemmatized(payload["data"])
        if self._embedder:
            new["vector"] = packed(_in_place_of(old["vector"], self._embedder.vector(payload["data"])))
        return self.points.reworded(new)

    def removed(self, record: Record) -> Record | None:
        if self.points.can_delete:
            return None
        payload = retiring.without_secrets(self.store.reader, record["payload"])
        return {**record, "payload": {**payload, **retiring.EXPIRY, **retiring.MARK}}

    def stage(self, changes: Sequence[Write]) -> Part:
        with self.store.reporting("Preparing the changes to"):
            part = super().stage(changes)
            links = entities.planned_links(self._entities, changes, part.steps) if self._entities else {}
        part.context = {"stamp": uuid.uuid4().hex, **links}
        self._check_history(part)
        return part

    def check_undo(self, part: Part, steps: set[int]) -> None:
        if not all(self.points.fits(record) for index in steps if (record := part.steps[index].before)):
            raise DreamkitError(f"This run cannot be undone, as {_RESIZED}. Add the texts again with mem0.")
        self._check_history(part)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.store.reporting("Writing to"), self.points.transaction():
            yield

    def move(self, moves: Sequence[Move]) -> None:
        if written := {move.id: move.new for move in moves if move.new is not None}:
            self.points.put(written)
        if deleted := [move.id for move in moves if move.new is None]:
            self.points.delete(deleted)

    def follow(self, part: Part, moves: Sequence[Move]) -> None:
        with self.store.reporting("Linking the entities of"):
            if "links" in part.context and self._entities:
                entities.relink(self._entities, part.context, moves)
        if place := self._history([move.id for move in moves]):
            for forward, same_way in groupby(moves, key=lambda move: move.forward):
                history.record(place, (move[:3] for move in same_way), f"{part.context['stamp']} {forward}")

    def erase(self, eraser: Eraser, ids: Collection[str]) -> list[str]:
        with self.store.reporting("Clearing the secret from"):
            payloads = self.points.payloads()
            holders = {id: f"memory {id}" for id in sorted(payloads) if _holds(payloads[id], eraser)}
            places = [*holders.values(), *self.points.compact()]
            places += [str(file) for file in self.points.index_files() if eraser.is_in(file)]
            if self._entities:
                places += entities.erase(self._entities, eraser, holders) + self._entities.compact()
            place = self._history(ids)
            places += history.erase(place, eraser, ids) if place else ["mem0's history, if any: it was not found"]
        return list(dict.fromkeys(places))

    @cached_property
    def _entities(self) -> Points | None:
        return self.points.entities()

    @cached_property
    def _embedder(self) -> Embedder | None:
        if self.store.embedder:
            self.store.embedder.check_fits(self.fetched.values())
        return self.store.embedder

    def _payload(self, edit: Edit) -> Fields:
        absorbed = [self.fetched[id]["payload"] for id in edit.absorb]
        return revised(self.store.reader, self.fetched[edit.id]["payload"], edit, absorbed)

    def _check_history(self, part: Part) -> None:
        if isinstance(place := self._history([step.key for step in part.steps]), Path):
            check_writable(place)

    def _history(self, ids: Collection[str]) -> history.Place | None:
        place = self.store.history_place or history.find(Path(self.address["location"]), ids)
        return None if isinstance(place, Path) and not is_file(place) else place


def _holds(payload: Fields, eraser: Eraser) -> bool:
    return any(eraser(text) != text for _, text in labelled_texts(payload))


def _lemmatized(text: str) -> str:
    """Without spaCy, mem0 keeps the text as it is, and logs a warning that is of no use here."""
    if not find_spec("spacy"):
        return text
    from mem0.utils.lemmatization import lemmatize_for_bm25

    return str(lemmatize_for_bm25(text))


def _in_place_of(old: str | None, vector: Any) -> Any:
    """Where a store keeps unit vectors and ranks by their product, a longer one would win every search."""
    if old is None:
        return vector
    if len(vector) != len(stored := unpacked(old)):
        raise wrong_model()
    return vector / (np.linalg.norm(vector) or 1) if abs(np.linalg.norm(stored) - 1) < 1e-4 else vector
