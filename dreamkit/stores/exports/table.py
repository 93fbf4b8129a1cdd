"""What the export formats have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from dreamkit.stores.fields import own_id, revision
from dreamkit.stores.pieces import Pieces
from dreamkit.stores.schema import Fields


@dataclass(frozen=True, kw_only=True)
class RecordPieces(Pieces):
    """Each item is a record, known by its fields however they are spelt."""

    fields: Callable[[str], Fields]

    def key(self, item: str) -> Hashable:
        return revision(self.fields(item))

    def identity(self, item: str) -> Hashable:
        return own_id(self.fields(item))


class Table(ABC):
    """A file cut into one piece for each record."""

    records: list[Fields]

    @property
    @abstractmethod
    def pieces(self) -> RecordPieces: ...

    @abstractmethod
    def rewritten(self, item: str, fields: Fields) -> str:
        """The piece with new values, and the unchanged ones spelt as before."""
