"""What dreamkit needs from the vector store under mem0."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from dreamkit.errors import DreamkitError
from dreamkit.plan import Address
from dreamkit.stores.rowwise import Record
from dreamkit.stores.schema import Fields

ENTITIES = "_entities"
"""mem0 keeps a collection's entities in another, with this after its name."""


class Points(ABC):
    """An open collection. A record is `{"payload": …, "vector": packed, …}` and whatever else restores it."""

    can_delete = True
    """False where a deleted record could not be put back exactly."""

    @abstractmethod
    def payloads(self) -> dict[str, Fields]:
        """Every record of every scope, by id; a load that cannot be shown complete raises instead."""

    @abstractmethod
    def get(self, ids: Collection[str]) -> dict[str, Record]: ...

    @abstractmethod
    def put(self, records: Mapping[str, Record]) -> None: ...

    @abstractmethod
    def delete(self, ids: Collection[str]) -> None: ...

    @abstractmethod
    def entities(self) -> Points | None:
        """The collection of entities, if mem0 has made one."""

    def transaction(self) -> AbstractContextManager[object]:
        """Where the store can do it, records read inside stay unchanged by others until the end."""
        return nullcontext()

    def fits(self, record: Record) -> bool:
        """Whether its vector is of the collection's size. A server checks that itself."""
        return True

    def reworded(self, record: Record) -> Record:
        """The record with whatever else the store derives from its new text."""
        return record

    def compact(self) -> list[str]:
        """Overwrite the logs and free space in which old text lingers; returns what is out of reach."""
        return []

    def index_files(self) -> list[Path]:
        """Files that should hold no text, but may."""
        return []


class Backend(ABC):
    address: Address

    @abstractmethod
    def points(self) -> AbstractContextManager[Points]:
        """The collection, held for writing."""

    def reading(self) -> AbstractContextManager[Points]:
        """The collection, without taking any lock or changing any file."""
        return self.points()

    def payloads(self) -> dict[str, Fields]:
        with self.reading() as points:
            return points.payloads()


def chosen_collection(place: object, names: Iterable[str], wanted: str | None, folder: Path | None = None) -> str:
    """The wanted collection, or the only one that holds memories. In a `folder`, a path can name one of several."""
    known = set(names)
    own = sorted(known - {"mem0migrations"} - {name + ENTITIES for name in known})
    if wanted in known or (wanted is None and len(own) == 1):
        return wanted or own[0]
    if not own:
        raise DreamkitError(f"{place} has no collection of memories. Check the source; nothing was created.")
    cause = f"has no collection {wanted!r}" if wanted else "has several collections"
    how = f"as {folder / 'collection' / own[0]}" if folder else "by its collection_name"
    raise DreamkitError(f"{place} {cause}. Open one of {', '.join(own)} {how}.")


def check_complete(found: int, expected: int, place: str) -> None:
    if found < expected:
        raise DreamkitError(f"Only {found:,} of the {expected:,} memories in {place} were listed. Try again.")


def packed(vector: Sequence[float] | np.ndarray[Any, Any]) -> str:
    return base64.b64encode(np.asarray(vector, dtype="<f4").tobytes()).decode()


def unpacked(vector: str) -> np.ndarray[Any, Any]:
    return np.frombuffer(base64.b64decode(vector), dtype="<f4")
