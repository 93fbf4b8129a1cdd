"""FAISS: an index file, and a JSON file that holds the payloads and each one's position in the index."""

import json
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from itertools import product
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.files import check_writable, drop_scratch, write_text
from dreamkit.presence import exists, is_dir, is_file
from dreamkit.stores.mem0.backend import ENTITIES, Backend, Points, chosen_collection, packed, unpacked
from dreamkit.stores.mem0.public import PublicPoints
from dreamkit.stores.rowwise import Record


def is_faiss_folder(path: Path) -> bool:
    """An index without its JSON is some other program's, perhaps in a folder of Markdown."""
    return is_dir(path) and any(exists(file.with_suffix(".json")) for file in path.glob("*.faiss"))


class FaissFolder(Backend):
    """Deleting would shift every position, and the two files cannot change in one step; so memories are retired."""

    def __init__(self, folder: Path, collection: str | None = None, memory: Any = None) -> None:
        self.folder, self.memory = folder.resolve(), memory
        if not (names := [file.stem for file in self.folder.glob("*.faiss")]):
            raise DreamkitError(f"{self.folder} holds no FAISS store. Check the path; nothing was created.")
        self.collection = chosen_collection(self.folder, names, collection, self.folder)
        self.address = {"kind": "faiss", "location": str(self.folder), "collection": self.collection}

    def reading(self) -> AbstractContextManager[Points]:
        stores = filter(None, (self.memory.vector_store, self.memory._entity_store) if self.memory else ())
        return nullcontext(_FaissPoints(self.folder, self.collection, {own.collection_name: own for own in stores}))

    def points(self) -> AbstractContextManager[Points]:
        for name, suffix in product((self.collection, self.collection + ENTITIES), ("faiss", "json")):
            check_writable(self.folder / f"{name}.{suffix}")
            drop_scratch(self.folder / f"{name}.{suffix}")
        return self.reading()


class _FaissPoints(PublicPoints):
    """mem0 would rewrite both files in place for each record, and only log a failure. Here a batch is one write."""

    def __init__(self, folder: Path, name: str, loaded: Mapping[str, Any]) -> None:
        self.folder, self.name, self.loaded = folder, name, loaded
        self.index_file, self.payload_file = folder / f"{name}.faiss", folder / f"{name}.json"
        self.stamp = self._stamp()
        super().__init__(loaded.get(name) or self._load())

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        if self.name not in self.loaded and self.stamp != self._stamp():
            self.stamp, self.vector_store = self._stamp(), self._load()
        positions, vector_at = self._positions(), self.vector_store.index.reconstruct
        return {id: {**record, "vector": packed(vector_at(positions[id]))} for id, record in super().get(ids).items()}

    def put(self, records: Mapping[str, Record]) -> None:
        """The payloads go first: after a crash they show what was written, and that is then written again."""
        store, positions = self.vector_store, self._positions()
        payloads = {**store.docstore, **{id: dict(record["payload"]) for id, record in records.items()}}
        write_text(self.payload_file, json.dumps({"docstore": payloads, "index_to_id": store.index_to_id}))
        store.docstore, self.stamp = payloads, self._stamp()
        vectors = store.index.reconstruct_n()
        vectors[[positions[id] for id in records]] = [unpacked(record["vector"]) for record in records.values()]
        self._save_index(vectors)

    def entities(self) -> Points | None:
        name = self.name + ENTITIES
        return _FaissPoints(self.folder, name, self.loaded) if exists(self.folder / f"{name}.faiss") else None

    def _save_index(self, vectors: Any) -> None:
        import faiss

        index = faiss.IndexFlat(self.vector_store.index.d, self.vector_store.index.metric_type)
        index.add(vectors)
        write_text(self.index_file, faiss.serialize_index(index).tobytes())
        self.vector_store.index = index

    def _positions(self) -> dict[str, int]:
        return {id: position for position, id in self.vector_store.index_to_id.items()}

    def _stamp(self) -> object:
        return exists(self.payload_file) and self.payload_file.stat().st_mtime_ns

    def _load(self) -> Any:
        if not is_file(self.payload_file):
            raise DreamkitError(f"{self.payload_file} is missing. Open the store once with mem0 2, which writes it.")
        try:
            from mem0.vector_stores.faiss import FAISS
        except ImportError:
            raise DreamkitError("A FAISS store needs its library. Run `pip install faiss-cpu`.") from None
        store = FAISS(self.name, str(self.folder))
        if store.index is None or store.index.ntotal != len(store.docstore):
            raise DreamkitError(f"The files of {self.index_file.with_suffix('')} are damaged. Restore a backup.")
        return store
