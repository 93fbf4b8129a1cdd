"""An agent on each deployment: it writes through mem0, and sees the store through the store's own client."""

import copy
import json
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np

import dreamkit as dk
from tests.mem0_stores import live_memory, remember


class SelfHosted:
    """`way` is how dreamkit is told of the store: `live`, `config` (a file) or `folder`."""

    def __init__(self, provider, config, folder, way):
        self.provider, self.config, self.way = provider, config, way
        self.file = folder / "mem0.json"
        self.file.write_text(json.dumps(config))
        self.options = config["vector_store"]["config"]
        self.retires = provider in ("faiss", "other")
        self._open, self._memory = ExitStack(), None

    @property
    def memory(self):
        if self._memory is None:
            self._memory = self._open.enter_context(live_memory(self.config))
            if self.provider == "other":  # FAISS, under a name for which dreamkit has no code of its own
                assert self._memory.entity_store
                self._memory.config.vector_store.provider = "unheard-of"
        return self._memory

    def stop(self):
        self._open.close()
        self._memory = None

    def pause(self):
        """A folder has one writer at a time."""
        if self.way != "live" and self.options.get("path"):
            self.stop()

    def open(self):
        self.pause()
        return dk.open(
            self.memory if self.way == "live" else self.file if self.way == "config" else self.options["path"]
        )

    @contextmanager
    def _working(self):
        yield self.memory
        self.pause()

    def add(self, *texts, user_id="ana", **metadata):
        with self._working() as memory:
            return [remember(memory, text, user_id, **metadata) for text in texts]

    def edit(self, id, text):
        with self._working() as memory:
            memory.update(id, text=text)

    def delete(self, id):
        with self._working() as memory:
            memory.delete(id)

    def link(self, **links):
        """What `add` does where spaCy is installed."""
        with self._working() as memory:
            for name, ids in links.items():
                for id in ids:
                    memory._upsert_entity(name, "PROPER", id, {"user_id": "ana"})

    def sees(self):
        with self._working() as memory:
            return sorted(row["memory"] for row in memory.get_all(filters={"user_id": "ana"}, top_k=999)["results"])

    def state(self):
        """Every memory and entity: id, payload and vector."""
        with self._working() as memory:
            return {"memories": _dump(memory.vector_store), "entities": _dump(memory.entity_store)}

    def links(self):
        found = (payload for payload, _ in self.state()["entities"].values())
        return {payload["data"]: payload["linked_memory_ids"] for payload in found if payload["linked_memory_ids"]}

    def events(self, id):
        with self._working() as memory:
            return [(row["event"], row["old_memory"], row["new_memory"]) for row in memory.db.get_history(id)]

    def history(self, query):
        with closing(sqlite3.connect(self.config["history_db_path"])) as db, db:
            return db.execute(query).fetchall()

    def files(self):
        return [file for file in Path(self.file.parent).rglob("*") if file.is_file()]


def _dump(store):
    match type(store).__name__:
        case "Qdrant":
            return _qdrant_points(store.client, store.collection_name)
        case "ChromaDB":
            found = store.collection.get(include=["metadatas", "embeddings"])
            return {id: (found["metadatas"][n], found["embeddings"][n].tolist()) for n, id in enumerate(found["ids"])}
        case "FAISS":
            vectors = {id: store.index.reconstruct(n).tolist() for n, id in store.index_to_id.items()}
            return {id: (copy.deepcopy(payload), vectors[id]) for id, payload in store.docstore.items()}
    store._ensure_collection()
    with store.connection_pool.connection() as connection:
        rows = connection.execute(f"SELECT id::text, payload, vector::text FROM {store.collection_name}")
        return {id: (payload, json.loads(vector)) for id, payload, vector in rows}


def _qdrant_points(client, name):
    """A search changes the last bits of the vectors that a local client holds, so a folder's are read from disk."""
    found, _ = client.scroll(name, limit=100_000, with_vectors=True)
    held = {point.id: (point.payload, point.vector) for point in found}
    if not getattr(client._client, "persistent", False):
        return held
    saved = {
        point.id: (point.payload, point.vector[""] if isinstance(point.vector, dict) else point.vector)
        for point in client._client.collections[name].storage.load()
    }
    assert held.keys() == saved.keys()
    for id, (payload, vector) in held.items():
        assert payload == saved[id][0] and np.allclose(vector, saved[id][1], rtol=0, atol=1e-6)
    return saved


class Hosted:
    provider, retires = "platform", True

    def __init__(self, mock, way):
        from mem0 import MemoryClient

        self.mock, self.way, self.client = mock, way, MemoryClient(mock.key, mock.url)

    def open(self):
        return dk.open(self.client if self.way == "live" else "platform")

    def stop(self):
        self.client.client.close()

    def add(self, *texts, user_id="ana", created_at=None, expiration_date=None, **metadata):
        fields = {"created_at": created_at, "expiration_date": expiration_date, "metadata": metadata or None}
        return [self.mock.add(text, user_id=user_id, **fields) for text in texts]

    def edit(self, id, text):
        self.client.update(id, text=text)

    def delete(self, id):
        self.client.delete(id)

    def link(self, **links):
        """The Platform keeps its entities to itself."""

    def sees(self):
        found = self.client.get_all(filters={"user_id": "ana"}, page=1, page_size=200)["results"]
        return sorted(row["memory"] for row in found)

    def state(self):
        """All but `updated_at`, which no client can set."""
        rows = copy.deepcopy(self.mock.rows)
        return {id: {**row, "metadata": row["metadata"] or {}, "updated_at": None} for id, row in rows.items()}
