"""A mem0 collection through a Qdrant client."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.stores.fields import Fields
from dreamkit.stores.mem0.backend import Points, packed, unpacked
from dreamkit.stores.memories import check_count
from dreamkit.stores.rowwise import Record


def scroll(client: Any, collection: str, page: int) -> dict[str, Fields]:
    expected = client.count(collection, exact=True).count
    check_count(expected)
    payloads: dict[str, Fields] = {}
    offset = None
    while True:
        points, offset = client.scroll(collection, limit=page, offset=offset, with_payload=True)
        payloads.update({str(point.id): point.payload or {} for point in points})
        if offset is None:
            break
    if len(payloads) < min(expected, client.count(collection, exact=True).count):
        raise DreamkitError(f"Qdrant returned {len(payloads)} of the {expected} memories in {collection}. Try again.")
    return payloads


class QdrantPoints(Points):
    def __init__(self, client: Any, collection: str, vector_store: Any = None) -> None:
        self.client, self.collection, self.vector_store = client, collection, vector_store

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        points = self.client.retrieve(self.collection, [point_id(id) for id in ids], with_vectors=True)
        return {str(point.id): _record(point) for point in points}

    def put(self, records: Mapping[str, Record]) -> None:
        from qdrant_client import models

        points = []
        for id, record in records.items():
            vectors = {name: models.SparseVector(**sparse) for name, sparse in record["sparse"].items()}
            if record["vector"]:
                vectors[""] = unpacked(record["vector"]).tolist()
            points.append(models.PointStruct(id=point_id(id), payload=record["payload"], vector=vectors))
        self.client.upsert(self.collection, points, wait=True)

    def delete(self, ids: Collection[str]) -> None:
        self.client.delete(self.collection, [point_id(id) for id in ids], wait=True)

    def reworded(self, record: Record) -> Record:
        """As in mem0, the keyword vector follows the text, or goes if its encoder is not installed."""
        if "bm25" not in record["sparse"]:
            return record
        from mem0.vector_stores.qdrant import Qdrant

        if self.vector_store is None:
            self.vector_store = Qdrant(self.collection, len(unpacked(record["vector"])), client=self.client)
        keywords = self.vector_store._encode_bm25(record["payload"].get("text_lemmatized") or record["payload"]["data"])
        others = {name: vector for name, vector in record["sparse"].items() if name != "bm25"}
        return {**record, "sparse": {**others, "bm25": _sparse(keywords)} if keywords else others}


def point_id(id: str) -> str | int:
    return int(id) if id.isdigit() and len(id) < 32 else id


def _record(point: Any) -> Record:
    vectors = dict(point.vector) if isinstance(point.vector, dict) else {"": point.vector}
    dense = vectors.pop("", None)
    if any(isinstance(vector, list) for vector in vectors.values()):
        raise DreamkitError("This collection has named dense vectors, which mem0 does not write. It was left alone.")
    sparse = {name: _sparse(vector) for name, vector in vectors.items()}
    return {"payload": point.payload or {}, "vector": packed(dense) if dense else None, "sparse": sparse}


def _sparse(vector: Any) -> dict[str, list[Any]]:
    pairs = sorted(zip(vector.indices, vector.values, strict=True))
    return {"indices": [int(index) for index, _ in pairs], "values": [float(value) for _, value in pairs]}
