"""What every store offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from datetime import datetime
from typing import TYPE_CHECKING

from dreamkit.home import digest
from dreamkit.plan import Address

if TYPE_CHECKING:
    import pandas as pd

    from dreamkit.stores.memories import Columns, Row
    from dreamkit.stores.writing import Writer


def store_key(address: Address) -> str:
    """Names a store in dreamkit's own state, the same however it was opened."""
    return digest(address["kind"], address["location"], address.get("collection", ""))


class Store(ABC):
    """A place where memories live. Opening and reading never write to it."""

    address: Address
    can_rewrite = True
    """False where the embedder is unknown, so that new text would sit beside the old text's vector."""

    @abstractmethod
    def rows(self) -> list[Row]:
        """Every memory, read afresh; a load that cannot be shown complete raises instead."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[Writer]:
        """Holds the store for a run, or says why it must wait."""

    def columns(self) -> Columns:
        """`rows` by column, which a store that is a table can give without making each row."""
        from dreamkit.stores.memories import columns_of

        return columns_of(self.rows())

    def memories(self, *, reveal: bool = False, now: datetime | str | None = None) -> pd.DataFrame:
        """Every memory as a row.

        Parameters
        ----------
        reveal
            Show secrets instead of masking them.
        now
            The moment at which expiry is judged.
        """
        from dreamkit.stores.memories import to_frame

        return to_frame(self.columns(), reveal=reveal, now=now)

    @property
    def key(self) -> str:
        return store_key(self.address)

    @property
    def name(self) -> str:
        return str(self.address["location"])

    def __repr__(self) -> str:
        return f"<{self.address['kind']} store: {self.name}>"
