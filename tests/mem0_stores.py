"""Real mem0 stores on local Qdrant, with the local English model as their embedder."""

from contextlib import contextmanager

from dreamkit.stores.mem0.connecting import LocalEmbedder


def config(folder):
    return {
        "vector_store": {"provider": "qdrant", "config": {"path": str(folder / "qdrant"), "embedding_model_dims": 384}},
        "embedder": {"provider": "dreamkit"},
        "history_db_path": str(folder / "history.db"),
    }


@contextmanager
def live_memory(settings):
    from mem0 import Memory

    unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9/v1"}}
    memory = Memory.from_config({**settings, "llm": unused, "embedder": unused})
    memory.embedding_model = LocalEmbedder()
    try:
        yield memory
    finally:
        memory.close()
        if settings["vector_store"]["provider"] == "qdrant":
            memory.vector_store.client.close()


def remember(memory, text, user_id="ana", **metadata):
    return memory.add(text, user_id=user_id, infer=False, metadata=metadata or None)["results"][0]["id"]


def points(memory):
    found, _ = memory.vector_store.client.scroll("mem0", limit=100_000, with_vectors=True)
    return {point.id: (point.payload, point.vector) for point in found}
