"""What the export formats have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable

from dreamkit.stores.fields import Fields
from dreamkit.stores.pieces import Pieces


class Table(ABC):
    """A file cut into one piece for each record."""

    pieces: Pieces
    records: list[Fields]
    layout: Hashable
    """Equal for two files if a piece of one can stand in the other."""

    @abstractmethod
    def fields(self, item: str) -> Fields: ...

    @abstractmethod
    def rewritten(self, item: str, fields: Fields) -> str:
        """The piece with new values, and the unchanged ones spelt as before."""

    def join(self, pieces: Pieces) -> str:
        return pieces.text()
