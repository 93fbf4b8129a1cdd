"""What dreamkit needs from the vector store under mem0."""

from __future__ import annotations

import base64
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from dreamkit.plan import Address
from dreamkit.stores.fields import Fields
from dreamkit.stores.rowwise import Record


class Points(ABC):
    """An open collection. A record is `{"payload": …, "vector": packed, …}` and whatever else restores it."""

    @abstractmethod
    def get(self, ids: Collection[str]) -> dict[str, Record]: ...

    @abstractmethod
    def put(self, records: Mapping[str, Record]) -> None: ...

    @abstractmethod
    def delete(self, ids: Collection[str]) -> None: ...

    def reworded(self, record: Record) -> Record:
        """The record with whatever else the store derives from its new text."""
        return record

    def compact(self) -> None:
        """Overwrite the free space in which old text lingers."""
        return


class Backend(ABC):
    address: Address

    @abstractmethod
    def payloads(self) -> dict[str, Fields]:
        """Every memory of every scope, by id."""

    @abstractmethod
    def points(self) -> AbstractContextManager[Points]: ...


def packed(vector: Sequence[float] | np.ndarray[Any, Any]) -> str:
    return base64.b64encode(np.asarray(vector, dtype="<f4").tobytes()).decode()


def unpacked(vector: str) -> np.ndarray[Any, Any]:
    return np.frombuffer(base64.b64decode(vector), dtype="<f4")
