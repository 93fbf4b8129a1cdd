"""Applying and undoing deletions, journal included, beside a loop of `Memory.delete` on the same store.

`python -m benchmarks.apply` also times Chroma, and PostgreSQL if DREAMKIT_TEST_POSTGRES names a server.
"""

import hashlib
import json
import os
import random
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import Row, seconds
from dreamkit.consolidate import actions
from dreamkit.home import bundled
from dreamkit.language import secrets
from dreamkit.runs.apply import apply
from dreamkit.runs.undo import undo
from dreamkit.stores import opening
from dreamkit.stores.memories import PIN_PREFIX
from dreamkit.stores.rowwise import chunks

_DIMENSIONS = 384


def measure(large: bool, *, every_store: bool = False) -> list[Row]:
    size, rows = 10_000 if large else 1000, []
    with tempfile.TemporaryDirectory() as scratch:
        for title, (provider, options) in islice(_stores(Path(scratch)).items(), None if every_store else 1):
            with filled_memory(provider, options, size) as (memory, ids):
                rows += _deletions(memory, ids[::2], f"{size // 2:,} of {size:,} memories on {title}")
    return rows


def _stores(folder: Path) -> dict[str, tuple[str, dict[str, Any]]]:
    size = {"embedding_model_dims": _DIMENSIONS}
    stores: dict[str, tuple[str, dict[str, Any]]] = {
        "local Qdrant": ("qdrant", {"path": str(folder / "qdrant"), **size}),
        "Chroma": ("chroma", {"path": str(folder / "chroma")}),
    }
    if url := os.environ.get("DREAMKIT_TEST_POSTGRES"):
        own = {"connection_string": url, "collection_name": f"benchmark_{uuid.uuid4().hex[:8]}"}
        stores["pgvector"] = ("pgvector", {**own, **size})
    return stores


def _deletions(memory: Any, ids: list[str], what: str) -> list[Row]:
    store = opening.open(memory)
    plan = actions.forget(store, *ids)
    work = {
        f"Apply: delete {what}": lambda: apply(plan),
        f"Undo: restore {what}": lambda: undo(source=store),
        f"Loop of `Memory.delete`: {what}": lambda: [memory.delete(id) for id in ids],
    }
    return [(title, "library", seconds(job)) for title, job in work.items()]


@contextmanager
def filled_memory(provider: str, options: dict[str, Any], size: int) -> Iterator[tuple[Any, list[str]]]:
    """The vectors are random, as a deletion embeds nothing."""
    from mem0 import Memory

    unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9/v1"}}
    with tempfile.TemporaryDirectory() as scratch:
        config = {"llm": unused, "embedder": unused, "history_db_path": str(Path(scratch, "history.db"))}
        memory = Memory.from_config({**config, "vector_store": {"provider": provider, "config": options}})
        ids, chance = [], np.random.default_rng(size)
        for payloads in chunks(_payloads(size), 1000):
            ids += (own := [str(uuid.UUID(bytes=chance.bytes(16))) for _ in payloads])
            memory.vector_store.insert(chance.normal(size=(len(own), _DIMENSIONS)).tolist(), payloads, own)
        try:
            yield memory, ids
        finally:
            memory.vector_store.delete_col()
            memory.close()


def _payloads(size: int) -> Iterator[dict[str, str]]:
    chance, now = random.Random(size), datetime.now(UTC).isoformat()
    rows = json.loads(bundled("data", "demo", "memories.json").read_bytes())["results"]
    texts = [text for row in rows if not (secrets.find(text := row["memory"]) or PIN_PREFIX.match(text))]
    for number in range(size):
        text = f"{chance.choice(texts)} (call {number})"
        words = {"data": text, "text_lemmatized": text, "hash": hashlib.md5(text.encode()).hexdigest()}
        yield {**words, "user_id": f"user{number % 20}", "created_at": now, "updated_at": now}


if __name__ == "__main__":
    for what, _, taken in measure(large=True, every_store=True):
        print(f"{taken:8.2f} s  {what}")
