"""Holding a run's stores, so that two runs never interleave."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dreamkit.plan import Address
from dreamkit.runs.locks import locking
from dreamkit.stores.base import Store, store_key
from dreamkit.stores.writing import Writer


@contextmanager
def holding(addresses: Mapping[str, Address], at_hand: Store | None = None) -> Iterator[dict[str, Writer]]:
    """A writer for each store, by key. On Pi's store, Pi's own dream is kept out too."""
    from dreamkit.runs.unattended.pi import Pi
    from dreamkit.stores.opening import reopen

    # Two scopes of one project on the Platform can share memories, so the place is locked as well as the store.
    places = {store_key({**address, "collection": ""}) for address in addresses.values()}
    with locking({*addresses, *places}), ExitStack() as stack:
        for config in {address["pi"] for address in addresses.values() if address.get("pi")}:
            stack.enter_context(Pi(Path(config)).lock())
        stores = {key: at_hand if at_hand and at_hand.key == key else reopen(found) for key, found in addresses.items()}
        yield {key: stack.enter_context(store.writing()) for key, store in stores.items()}
