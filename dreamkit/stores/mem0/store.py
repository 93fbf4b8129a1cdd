"""A self-hosted mem0 store, whichever vector store it stands on."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.stores.base import Store
from dreamkit.stores.fields import Reader
from dreamkit.stores.mem0 import history
from dreamkit.stores.mem0.backend import Backend, Points, packed, unpacked
from dreamkit.stores.memories import Row, labelled_texts
from dreamkit.stores.rowwise import Move, Record, RowWriter
from dreamkit.stores.writing import Edit, Insertion, Writer

if TYPE_CHECKING:
    from dreamkit.language.erasing import Eraser

_SAME_MODEL_COSINE = 0.95


class Mem0Store(Store):
    """Writes records directly, since mem0's own calls can neither keep dates nor bring back an id.

    Parameters
    ----------
    embedder
        Gives an object with mem0's `embed(text, action)`. None where the embedder is unknown.
    trusted
        The embedder is that of a live `Memory`. One from a config is first tried against a stored vector.
    """

    def __init__(
        self,
        backend: Backend,
        embedder: Callable[[], Any] | None = None,
        history_path: str | Path | None = None,
        *,
        trusted: bool = False,
    ) -> None:
        self.backend, self._embedder, self.trusted = backend, embedder, trusted
        self.can_rewrite = embedder is not None
        self.reader = Reader(payloads=True)
        self.address = {**backend.address, "history": str(Path(history_path).absolute()) if history_path else None}

    @cached_property
    def embedder(self) -> Any:
        return self._embedder() if self._embedder else None

    def rows(self) -> list[Row]:
        payloads = self.backend.payloads()
        if payloads and not any("data" in payload for payload in payloads.values()):
            raise DreamkitError(f"{self.name} was not written by mem0: no row has a `data` field. Check the source.")
        return [self.reader.row(id, payload) for id, payload in payloads.items()]

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        with self.backend.points() as points:
            yield _Mem0Writer(self, points)


class _Mem0Writer(RowWriter):
    def __init__(self, store: Mem0Store, points: Points) -> None:
        super().__init__(dict(store.address))
        self.store, self.points = store, points

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        return self.points.get(ids)

    def row(self, id: str, record: Record) -> Row:
        return self.store.reader.row(id, record["payload"])

    def same(self, first: Record | None, second: Record | None) -> bool:
        """By payload: a store may normalise the vector that it is given."""
        return bool((first and first["payload"]) == (second and second["payload"]))

    def objection(self, change: Edit | Insertion) -> str | None:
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
            from mem0.utils.lemmatization import lemmatize_for_bm25

            payload["text_lemmatized"] = lemmatize_for_bm25(payload["data"])
        if self.store.can_rewrite:
            new["vector"] = packed(self._checked_vector(payload["data"], old))
        return self.points.reworded(new)

    def move(self, moves: Sequence[Move]) -> None:
        if written := {move.id: move.new for move in moves if move.new is not None}:
            self.points.put(written)
        if deleted := [move.id for move in moves if move.new is None]:
            self.points.delete(deleted)
        if path := self._history([move.id for move in moves]):
            history.record(path, moves)

    def erase(self, eraser: Eraser, ids: Collection[str]) -> list[str]:
        self.points.compact()
        places = [
            f"memory {id}"
            for id, payload in self.store.backend.payloads().items()
            if any(eraser(text) != text for _, text in labelled_texts(payload))
        ]
        if path := self._history(ids):
            history.erase(path, eraser, ids)
        else:
            places.append("mem0's history database, if there is one: it was not found")
        return places

    def _payload(self, edit: Edit) -> dict[str, Any]:
        absorbed = [self.fetched[id]["payload"] for id in edit.absorb]
        return self.store.reader.revised(self.fetched[edit.id]["payload"], edit, absorbed)

    def _history(self, ids: Collection[str]) -> Path | None:
        if named := self.address["history"]:
            return Path(named) if Path(named).is_file() else None
        return history.find(Path(self.address["location"]), ids)

    def _checked_vector(self, text: str, old: Record) -> np.ndarray[Any, Any]:
        vector = self._embed(text)
        if (old["vector"] and len(vector) != len(unpacked(old["vector"]))) or not self._embedder_fits:
            raise DreamkitError(
                "The embedder does not give this store's vectors, so nothing was changed. "
                "Name the model that the agent uses."
            )
        return vector

    @cached_property
    def _embedder_fits(self) -> bool:
        """Nothing in a store records its model, and another of the same size would spoil search in silence."""
        texts = ((str(record["payload"].get("data", "")), record["vector"]) for record in self.fetched.values())
        samples = [(text, vector) for text, vector in texts if vector and secrets.REDACTED not in secrets.redact(text)]
        if self.store.trusted or not samples:
            return True
        return any(_cosine(self._embed(text), unpacked(vector)) > _SAME_MODEL_COSINE for text, vector in samples[:3])

    def _embed(self, text: str) -> np.ndarray[Any, Any]:
        try:
            return np.asarray(self.store.embedder.embed(text, "update"), dtype=np.float32)
        except Exception as error:  # each provider raises its own kinds
            cause = secrets.mask(str(error))[:300]
            raise DreamkitError(f"The store's embedder failed ({cause}), so nothing was changed. Check it.") from None


def _cosine(first: np.ndarray[Any, Any], second: np.ndarray[Any, Any]) -> float:
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or 1))
