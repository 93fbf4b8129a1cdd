"""Any other vector store, through the calls that mem0 gives them all."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.home import digest
from dreamkit.stores.masking import labelled_texts
from dreamkit.stores.mem0.backend import Backend, Points, unpacked
from dreamkit.stores.mem0.credentials import credentials_in
from dreamkit.stores.mem0.retiring import filled
from dreamkit.stores.memories import check_count
from dreamkit.stores.rowwise import Record
from dreamkit.stores.schema import Fields

_COUNTS = ("count", "row_count", "num_docs", "total_vector_count", "vector_count", "approx_row_count")


class OtherStore(Backend):
    def __init__(self, memory: Any) -> None:
        self.memory, self.provider = memory, memory.config.vector_store.provider
        options = dict(memory.config.vector_store.config)
        hidden = credentials_in(options)
        # Which option says where the store is differs by provider, so all of them name it, in a form that shows none.
        where = sorted(text for _, text in labelled_texts(options) if not any(value in text for value in hidden))
        where += [text.rpartition("@")[2] for _, text in labelled_texts(options) if "://" in text]
        location = f"{self.provider} {digest(*where)[:8]}"
        self.address = {"kind": self.provider, "location": location, "collection": memory.collection_name}

    def points(self) -> AbstractContextManager[Points]:
        return nullcontext(_MemoryPoints(self.memory, self.memory.vector_store))


class PublicPoints(Points):
    """These calls return no vectors, so nothing is deleted."""

    can_delete = False

    def __init__(self, vector_store: Any) -> None:
        self.vector_store = vector_store

    def payloads(self) -> dict[str, Fields]:
        """A short list proves nothing, as many stores cap it in silence; the store's own count must agree."""
        name = type(self.vector_store).__name__
        remedy = "Export its memories as JSON and open that file."
        if (expected := self._count()) is None:
            raise DreamkitError(f"{name} gives mem0 no count, so a load cannot be shown complete. {remedy}")
        check_count(expected)
        listed = self.vector_store.list(filters={}, top_k=expected + 1)
        rows = listed[0] if listed and isinstance(listed[0], list) else listed or []
        payloads = {str(row.id): dict(row.payload or {}) for row in rows}
        if len(payloads) != expected:
            raise DreamkitError(f"{name} counts {expected:,} memories but lists {len(payloads):,}. {remedy}")
        return payloads

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        rows = ((id, self.vector_store.get(vector_id=id)) for id in ids)
        return {id: {"payload": dict(row.payload), "vector": None} for id, row in rows if row and row.payload}

    def delete(self, ids: Collection[str]) -> None:
        raise NotImplementedError("memories are retired here, never deleted")

    def _count(self) -> int | None:
        try:
            info = self.vector_store.col_info()
        except TypeError:  # it asks for arguments of its own
            return None
        counts = (info.get(name) if isinstance(info, Mapping) else getattr(info, name, None) for name in _COUNTS)
        return next((int(str(count)) for count in counts if str(count).isdigit()), None)


class _MemoryPoints(PublicPoints):
    def __init__(self, memory: Any, vector_store: Any) -> None:
        super().__init__(vector_store)
        self.memory = memory

    def put(self, records: Mapping[str, Record]) -> None:
        """Undo knows a record by its payload, so a store that alters what it is given is not written to."""
        for id, old in self.get(records).items():
            if not self._update(id, records[id]):
                self._update(id, old)
                raise DreamkitError(f"{type(self.vector_store).__name__} does not keep a memory's fields as given")

    def entities(self) -> Points | None:
        """Asking for them would create their collection, so as in mem0 they count only once the `Memory` has."""
        return None if self.memory._entity_store is None else _MemoryPoints(self.memory, self.memory.entity_store)

    def compact(self) -> list[str]:
        return ["the vector store's own logs and free space"]

    def _update(self, id: str, record: Record) -> bool:
        """As in mem0's own update, each write carries a vector, which some stores cannot do without."""
        payload, embed = record["payload"], self.memory.embedding_model.embed
        vector = unpacked(record["vector"]).tolist() if record["vector"] else embed(payload["data"], "update")
        self.vector_store.update(vector_id=id, vector=vector, payload=dict(payload))
        # A store that merges payloads can only have a key emptied.
        if extra := self._stored(id).keys() - payload.keys():
            self.vector_store.update(vector_id=id, vector=vector, payload={**payload, **dict.fromkeys(extra)})
        return self._stored(id) == filled(payload)

    def _stored(self, id: str) -> Fields:
        return filled(self.get([id]).get(id, {}).get("payload", {}))
