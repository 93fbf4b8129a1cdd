"""A mem0 collection through a Chroma client."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.stores.mem0.backend import ENTITIES, Backend, Points, check_complete, chosen_collection, packed, unpacked
from dreamkit.stores.mem0.credentials import server_name
from dreamkit.stores.memories import check_count
from dreamkit.stores.rowwise import Record, chunks
from dreamkit.stores.schema import Fields

# The most that Chroma Cloud takes or gives in one call.
_RECORDS_A_CALL = 300


def chromadb() -> ModuleType:
    try:
        import chromadb
    except ImportError:
        raise DreamkitError("This needs Chroma's own library. Run `pip install chromadb`.") from None
    module: ModuleType = chromadb
    return module


def collection_names(client: Any) -> list[str]:
    return [found.name for found in client.list_collections()]


class ChromaService(Backend):
    """A server, Chroma Cloud, or a client that keeps everything in memory."""

    def __init__(self, client: Any, collection: str) -> None:
        url = getattr(client._server, "_api_url", None)
        location = f"{server_name(url)}/{client.tenant}/{client.database}" if url else "In-memory Chroma"
        self.client, self.collection = client, chosen_collection(location, collection_names(client), collection)
        self.address = {"kind": "chroma-server", "location": location, "collection": collection}

    @classmethod
    def from_options(cls, options: Mapping[str, Any], collection: str) -> ChromaService:
        settings = chromadb().Settings(anonymized_telemetry=False)
        if options.get("api_key") and options.get("tenant"):
            return cls(chromadb().CloudClient(options["tenant"], "mem0", options["api_key"], settings), collection)
        return cls(chromadb().HttpClient(options["host"], int(options["port"]), settings=settings), collection)

    def points(self) -> AbstractContextManager[Points]:
        return nullcontext(ChromaPoints(self.client, self.collection))


class ChromaPoints(Points):
    page = _RECORDS_A_CALL

    def __init__(self, client: Any, name: str) -> None:
        self.client, self.name = client, name
        self.collection = client.get_collection(name, embedding_function=None)

    def payloads(self) -> dict[str, Fields]:
        check_count(expected := self.collection.count())
        payloads: dict[str, Fields] = {}
        last: list[str] = []
        while True:
            # Pages overlap by one record, which shows that no deletion has shifted another past us.
            page = self.collection.get(limit=self.page, offset=len(payloads) - len(last), include=["metadatas"])
            if page["ids"][: len(last)] != last:
                raise DreamkitError(f"Memories were removed from {self.name} while it was read. Try again.")
            if len(page["ids"]) == len(last):
                break
            payloads.update(zip(page["ids"], (dict(found or {}) for found in page["metadatas"]), strict=True))
            last = page["ids"][-1:]
        check_complete(len(payloads), min(expected, self.collection.count()), self.name)
        return payloads

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        records = {}
        columns = ["metadatas", "embeddings", "documents"]
        for batch in chunks(ids, _RECORDS_A_CALL):
            found = self.collection.get(ids=batch, include=columns)
            for id, payload, vector, document in zip(found["ids"], *map(found.get, columns), strict=True):
                records[id] = {"payload": dict(payload or {}), "vector": packed(vector), "document": document}
        return records

    def put(self, records: Mapping[str, Record]) -> None:
        for ids in chunks(records, _RECORDS_A_CALL):
            # Chroma merges metadata, and drops a key only when given None for it.
            old = self.collection.get(ids=ids, include=["metadatas"])
            dropped = {id: dict.fromkeys(found or ()) for id, found in zip(old["ids"], old["metadatas"], strict=True)}
            self.collection.upsert(
                ids=ids,
                embeddings=[unpacked(records[id]["vector"]) for id in ids],
                metadatas=[{**dropped.get(id, {}), **records[id]["payload"]} for id in ids],
                documents=[records[id]["document"] for id in ids],
            )

    def delete(self, ids: Collection[str]) -> None:
        for batch in chunks(ids, _RECORDS_A_CALL):
            self.collection.delete(ids=batch)

    def entities(self) -> Points | None:
        name = self.name + ENTITIES
        return type(self)(self.client, name) if name in collection_names(self.client) else None

    def reworded(self, record: Record) -> Record:
        return {**record, "document": record["document"] and record["payload"]["data"]}

    def compact(self) -> list[str]:
        return ["the Chroma server's log and free space"]
