"""Real mem0 stores, by default on local Qdrant, with the local English model as their embedder."""

import copy
from contextlib import contextmanager

from dreamkit.stores.mem0.embedding import LocalEmbedder


def config(folder):
    return {
        "vector_store": {"provider": "qdrant", "config": {"path": str(folder / "qdrant"), "embedding_model_dims": 384}},
        "embedder": {"provider": "dreamkit"},
        "history_db_path": str(folder / "history.db"),
    }


@contextmanager
def live_memory(settings, kind="Memory"):
    import mem0
    from mem0.configs.base import MemoryConfig

    unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9/v1"}}
    memory = getattr(mem0, kind)(MemoryConfig(**{**copy.deepcopy(settings), "llm": unused, "embedder": unused}))
    memory.embedding_model = LocalEmbedder()
    try:
        yield memory
    finally:
        memory.close()
        for store in (memory.vector_store, memory._entity_store):
            if connection := getattr(store, "client", None) or getattr(store, "connection_pool", None):
                connection.close()


def remember(memory, text, user_id="ana", **metadata):
    return memory.add(text, user_id=user_id, infer=False, metadata=metadata or None)["results"][0]["id"]


def points(memory):
    found, _ = memory.vector_store.client.scroll("mem0", limit=100_000, with_vectors=True)
    return {point.id: (point.payload, point.vector) for point in found}
