"""A mem0 collection through a Qdrant client: on a server, or in this program's memory."""

import uuid
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from dreamkit.errors import DreamkitError
from dreamkit.stores.mem0.backend import ENTITIES, Backend, Points, check_complete, chosen_collection, packed, unpacked
from dreamkit.stores.mem0.credentials import server_name
from dreamkit.stores.memories import MAX_MEMORIES, check_count
from dreamkit.stores.rowwise import Record, chunks
from dreamkit.stores.schema import Fields

# A server takes 32 MB in a request, and one point of 3,072 dimensions is about 70 kB of JSON.
_POINTS_A_REQUEST = 256
_PAGE = 1000
_names_in_memory: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


class QdrantServer(Backend):
    def __init__(self, connect: Callable[[], AbstractContextManager[Any]], collection: str) -> None:
        self.connect = connect
        with connect() as client:
            location = server_name(client._client.rest_uri)
            names = [found.name for found in client.get_collections().collections]
            names += [] if collection in names else [found.alias_name for found in client.get_aliases().aliases]
        self.collection = chosen_collection(location, names, collection)
        self.address = {"kind": "qdrant-server", "location": location, "collection": collection}

    @classmethod
    def from_options(cls, options: Mapping[str, Any], collection: str) -> QdrantServer:
        def connect() -> AbstractContextManager[Any]:
            from qdrant_client import QdrantClient

            given = {name: options.get(name) for name in ("url", "host", "port", "api_key", "https")}
            with warnings.catch_warnings(action="ignore"):
                given = {name: value for name, value in given.items() if value not in (None, "")}
                return closing(QdrantClient(**given, timeout=60, check_compatibility=False))

        return cls(connect, collection)

    @classmethod
    def from_client(cls, client: Any, collection: str) -> QdrantServer:
        return cls(lambda: nullcontext(client), collection)

    @contextmanager
    def points(self) -> Iterator[Points]:
        with self.connect() as client:
            yield _ClientPoints(client, self.collection)


class QdrantInMemory(Backend):
    def __init__(self, client: Any, collection: str) -> None:
        location = _names_in_memory.setdefault(client, f"In-memory Qdrant {uuid.uuid4().hex[:8]}")
        self.client, self.collection = client, chosen_collection(location, client._client.collections, collection)
        self.address = {"kind": "qdrant-memory", "location": location, "collection": collection}

    def points(self) -> AbstractContextManager[Points]:
        return nullcontext(_InMemoryPoints(self.client, self.collection))


class QdrantPoints(Points):
    def reworded(self, record: Record) -> Record:
        """As in mem0, the keyword vector follows the text, or goes if its encoder is not installed."""
        if "bm25" not in record["sparse"]:
            return record
        sparse = {name: vector for name, vector in record["sparse"].items() if name != "bm25"}
        if encoder := _keyword_encoder():
            (keywords,) = encoder.embed([record["payload"].get("text_lemmatized") or record["payload"]["data"]])
            sparse["bm25"] = _sparse(keywords)
        return {**record, "sparse": sparse}


class _ClientPoints(QdrantPoints):
    page = _PAGE

    def __init__(self, client: Any, collection: str) -> None:
        self.client, self.collection = client, collection

    def payloads(self) -> dict[str, Fields]:
        check_count(expected := self._count())
        payloads: dict[str, Fields] = {}
        offset = None
        while True:
            points, offset = self.client.scroll(self.collection, limit=self.page, offset=offset, with_payload=True)
            payloads.update({str(point.id): point.payload or {} for point in points})
            if offset is None:
                break
        check_complete(len(payloads), min(expected, self._count()), self.collection)
        return payloads

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        batches = chunks(map(point_id, ids), _POINTS_A_REQUEST)
        found = (
            point for batch in batches for point in self.client.retrieve(self.collection, batch, with_vectors=True)
        )
        return {str(point.id): to_record(point) for point in found}

    def put(self, records: Mapping[str, Record]) -> None:
        for batch in chunks(records.items(), _POINTS_A_REQUEST):
            self.client.upsert(self.collection, [to_point(id, record) for id, record in batch], wait=True)

    def delete(self, ids: Collection[str]) -> None:
        self.client.delete(self.collection, [point_id(id) for id in ids], wait=True)

    def entities(self) -> Points | None:
        name = self.collection + ENTITIES
        return type(self)(self.client, name) if self.client.collection_exists(name) else None

    def compact(self) -> list[str]:
        return ["the Qdrant server's log, old segments and snapshots"]

    def _count(self) -> int:
        return int(self.client.count(self.collection, exact=True).count)


class _InMemoryPoints(_ClientPoints):
    page = MAX_MEMORIES  # each page would sort the whole collection again

    def put(self, records: Mapping[str, Record]) -> None:
        hold_in_memory(self.client._client.collections[self.collection], records)

    def compact(self) -> list[str]:
        return []


def hold_in_memory(collection: Any, records: Mapping[str, Record]) -> None:
    """Reaches under a local client, whose upsert would normalise a unit vector again and change its last bits."""
    for id, record in records.items():
        point = collection._validate_point(to_point(id, record))
        (collection._update_point if point.id in collection.ids else collection._add_point)(point)
        if record["vector"]:
            collection.vectors[""][collection.ids[point.id]] = unpacked(record["vector"])


def point_id(id: str) -> str | int:
    return int(id) if id.isdigit() and len(id) < 32 else id


def to_point(id: str, record: Record) -> Any:
    from qdrant_client import models

    vectors = {name: models.SparseVector(**sparse) for name, sparse in record["sparse"].items()}
    if record["vector"]:
        vectors[""] = unpacked(record["vector"]).tolist()
    return models.PointStruct(id=point_id(id), payload=record["payload"], vector=vectors)


def to_record(point: Any) -> Record:
    vectors = dict(point.vector) if isinstance(point.vector, dict) else {"": point.vector}
    dense = vectors.pop("", None)
    if any(isinstance(vector, list) for vector in vectors.values()):
        raise DreamkitError("This collection has named dense vectors, which mem0 does not write. It was left alone.")
    sparse = {name: _sparse(vector) for name, vector in vectors.items()}
    return {"payload": point.payload or {}, "vector": packed(dense) if dense else None, "sparse": sparse}


def _sparse(vector: Any) -> dict[str, list[Any]]:
    pairs = sorted(zip(vector.indices, vector.values, strict=True))
    return {"indices": [int(index) for index, _ in pairs], "values": [float(value) for _, value in pairs]}


@cache
def _keyword_encoder() -> Any:
    try:
        from fastembed import SparseTextEmbedding
    except ImportError:
        return None
    return SparseTextEmbedding(model_name="Qdrant/bm25")
