"""An invented, messy workspace to try dreamkit on, with dates counted back from today."""

import hashlib
import json
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock

from dreamkit.clock import moment
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.home import bundled, digest, state_file, state_folder
from dreamkit.settings import FILE_NAME, Settings

CONFIG = "mem0.json"
FRESH_DAYS = 3
"""After this long a new scratch copy is made, since some notebooks look back only a week."""
_HISTORY = """CREATE TABLE history (id TEXT PRIMARY KEY, memory_id TEXT, old_memory TEXT, new_memory TEXT, event TEXT,
    created_at DATETIME, updated_at DATETIME, is_deleted INTEGER, actor_id TEXT, role TEXT)"""
_PLACEHOLDER = re.compile(r"\{\{(?:workspace|(date|time|ms)([+-][\d.]+)?)\}\}")


def workspace(*, now: datetime | str | None = None) -> Path:
    """The scratch copy under `$DREAMKIT_HOME`, made when first needed. Delete it to start again."""
    now = moment(now)
    edition = digest(*(part for pair in _shipped() for part in pair))[:6]
    recent = [state_folder("demo") / f"{(now - timedelta(days)).date()}-{edition}" for days in range(FRESH_DAYS)]
    with FileLock(state_file("demo", "lock"), mode=0o600):
        return next((folder for folder in recent if (folder / CONFIG).exists()), None) or create(recent[0], now=now)


def with_boot_files(settings: Settings) -> Settings:
    """`settings`, also naming the boot files in the scratch copy's own settings file."""
    own = Settings.load(workspace() / FILE_NAME).consolidate.boot_files
    return settings.change(consolidate={"boot_files": (*settings.consolidate.boot_files, *own)})


def create(folder: str | Path, *, now: datetime | str | None = None) -> Path:
    """Build the demo in a new or empty folder: a mem0 store that `mem0.json` describes, exports and memory files."""
    folder = _vacant(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Built aside, so that a failed download or an interrupt leaves no half of a demo.
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".dreamkit-") as scratch:
        draft = Path(scratch)
        copy_files(draft, now=now, destination=folder)
        _build_store(draft)
        for path in draft.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        folder.mkdir(mode=0o700, exist_ok=True)
        for path in sorted(draft.iterdir(), key=lambda path: path.name == CONFIG):
            shutil.move(path, folder)
    return folder


def copy_files(folder: Path, *, now: datetime | str | None = None, destination: Path | None = None) -> Path:
    """The plain files, without the mem0 store. They name `destination` as their folder, if they are to be moved."""
    now, place = moment(now), (destination or folder).as_posix()
    for name, text in _shipped():
        path = folder / re.sub(r"(?<![^/])dot-", ".", _filled(name, "", now))
        path.parent.mkdir(parents=True, exist_ok=True)
        quoted = json.dumps(place, ensure_ascii=False)[1:-1] if path.suffix in (".json", ".jsonl", ".toml") else place
        path.write_bytes(_filled(text, quoted, now).encode())
    return folder


def _vacant(name: str | Path) -> Path:
    folder = Path(name).expanduser().resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DreamkitError(f"{folder} is not an empty folder. Name a new one for the demo.")
    return folder


def _shipped() -> Iterator[tuple[str, str]]:
    root = bundled("data", "demo")
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.is_file() and not re.search(r"(?:^|/)(?:\.|__pycache__)", name):
            yield name, read_text(path)


def _filled(text: str, place: str, now: datetime) -> str:
    def value(match: re.Match[str]) -> str:
        when = now.astimezone(UTC) + timedelta(days=float(match[2] or 0))
        forms = {
            "date": f"{when:%Y-%m-%d}",
            "time": f"{when:%Y-%m-%dT%H:%M:%SZ}",
            "ms": f"{when.timestamp() * 1000:.0f}",
        }
        return forms.get(match[1], place)

    return _PLACEHOLDER.sub(value, text)


def _build_store(folder: Path) -> None:
    """Writes what `Memory.add` would. Importing mem0 itself is slow, and writes to the user's own mem0 folder."""
    from qdrant_client import QdrantClient
    from qdrant_client import models as qdrant

    from dreamkit.stores.mem0 import history
    from dreamkit.stores.mem0.connecting import LocalEmbedder

    config = json.loads(read_text(folder / CONFIG))
    options = config["vector_store"]["config"]
    rows = json.loads(read_text(folder / "memories.json"))["results"]
    vectors = LocalEmbedder().embed_batch([row["memory"] for row in rows])
    points = [
        qdrant.PointStruct(id=row["id"], vector={"": vector}, payload=_payload(row))
        for row, vector in zip(rows, vectors, strict=True)
    ]
    with closing(QdrantClient(path=str(folder / options["path"]))) as client:
        client.create_collection(
            options["collection_name"],
            qdrant.VectorParams(size=options["embedding_model_dims"], distance=qdrant.Distance.COSINE, on_disk=True),
            sparse_vectors_config={"bm25": qdrant.SparseVectorParams(modifier=qdrant.Modifier.IDF)},
        )
        client.upsert(options["collection_name"], points)
    with closing(sqlite3.connect(folder / config["history_db_path"])) as database:
        database.execute(_HISTORY)
    history.record(folder / config["history_db_path"], [(row["id"], None, {"payload": _payload(row)}) for row in rows])


def _payload(row: dict[str, Any]) -> dict[str, Any]:
    text, created = row["memory"], datetime.fromisoformat(row["created_at"]).isoformat()
    return {
        **{name: row[name] for name in ("user_id", "agent_id", "expiration_date") if name in row},
        **(row["metadata"] or {}),
        **{"data": text, "hash": hashlib.md5(text.encode(), usedforsecurity=False).hexdigest(), "role": "user"},
        **{"text_lemmatized": text, "created_at": created, "updated_at": created},
    }
