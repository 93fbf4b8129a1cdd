"""Local Chroma. Its client migrates and indexes whatever it opens, so reading goes to the SQLite file or a copy."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError, StoreBusyError
from dreamkit.files import check_writable
from dreamkit.presence import is_file
from dreamkit.stores.mem0.backend import Backend, Points, chosen_collection
from dreamkit.stores.mem0.chroma import ChromaPoints, chromadb, collection_names
from dreamkit.stores.mem0.database import existing_database
from dreamkit.stores.memories import check_count
from dreamkit.stores.schema import Fields

FILE = "chroma.sqlite3"
_SEGMENT = """SELECT s.id, c.id FROM segments s JOIN collections c ON c.id = s.collection
    JOIN databases d ON d.id = c.database_id
    WHERE s.scope = 'METADATA' AND c.name = ? AND d.name = 'default_database' AND d.tenant_id = 'default_tenant'"""
_UNAPPLIED = """SELECT 1 FROM embeddings_queue WHERE topic LIKE '%' || ?
    AND seq_id > coalesce((SELECT seq_id FROM max_seq_id WHERE segment_id = ? AND typeof(seq_id) = 'integer'), 0)"""
_VALUES = """SELECT embedding_id, key, coalesce(string_value, int_value, float_value), bool_value
    FROM embeddings JOIN {} m USING (id) WHERE segment_id = ? AND key NOT LIKE 'chroma:%' ORDER BY m.rowid"""
# In a process of its own: Chroma has its own copy of SQLite, and two copies in one do not see each other's locks.
_COMPACT = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1], timeout=30, isolation_level=None)
db.execute('''UPDATE embeddings_queue SET metadata = NULL WHERE topic LIKE '%' || ?1 AND seq_id <= (
    SELECT seq_id FROM max_seq_id JOIN segments ON id = segment_id WHERE collection = ?1 AND scope = 'METADATA')''',
    [sys.argv[2]])
db.execute("INSERT INTO embedding_fulltext_search (embedding_fulltext_search) VALUES ('optimize')")
db.execute("VACUUM")
"""


def is_chroma_folder(path: Path) -> bool:
    return is_file(path / FILE)


class ChromaFolder(Backend):
    def __init__(self, folder: Path, collection: str | None = None) -> None:
        self.folder = folder.resolve()
        self.collection = chosen_collection(self.folder, self._collections(), collection, self.folder)
        self.address = {"kind": "chroma", "location": str(self.folder), "collection": self.collection}

    def payloads(self) -> dict[str, Fields]:
        if not _open_settings(self.folder):
            with self._database() as db:
                segment, collection = db.execute(_SEGMENT, [self.collection]).fetchone()
                # Otherwise the file is of an old format, or its last writes are only in the log.
                if not db.execute(_UNAPPLIED, [collection, segment]).fetchone():
                    return _payloads(db, segment)
        return super().payloads()

    @contextmanager
    def reading(self) -> Iterator[Points]:
        with tempfile.TemporaryDirectory() as scratch:
            is_open = _open_settings(self.folder)
            with _client(self.folder if is_open else shutil.copytree(self.folder, Path(scratch, "copy"))) as client:
                yield _FolderPoints(client, self.collection)

    @contextmanager
    def points(self) -> Iterator[Points]:
        self._check_exists()
        check_writable(self.folder / FILE)
        if pid := _other_holder(self.folder):
            raise StoreBusyError(
                f"{self.folder} is held by a running agent (process {pid}), and local Chroma allows one writer. "
                "Nothing was changed. Stop that program and try again."
            )
        with _client(self.folder) as client:
            yield _FolderPoints(client, self.collection)

    def _collections(self) -> list[str]:
        self._check_exists()
        if _open_settings(self.folder):
            with _client(self.folder) as client:
                return collection_names(client)
        with self._database() as db:
            return [name for (name,) in db.execute("SELECT name FROM collections")]

    def _check_exists(self) -> None:
        if not is_chroma_folder(self.folder):
            raise DreamkitError(f"{self.folder} holds no Chroma store. Check the path; nothing was created.")

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with existing_database(self.folder / FILE, reading=True) as db:
                yield db
        except sqlite3.Error as error:
            raise DreamkitError(f"Cannot read {self.folder / FILE}: {error}. Restore it from a backup.") from None


class _FolderPoints(ChromaPoints):
    page = 10_000

    def compact(self) -> list[str]:
        """The log keeps each write's metadata until the vector index, which needs only the vector, is next saved."""
        file = Path(self.client.get_settings().persist_directory, FILE)
        command = [sys.executable, "-I", "-c", _COMPACT, str(file), str(self.collection.id)]
        done = subprocess.run(command, capture_output=True, check=False)
        return [f"the log and free pages of {file}"] if done.returncode else []

    def index_files(self) -> list[Path]:
        """The vector index pads its files with whatever was in the process's memory."""
        return sorted(Path(self.client.get_settings().persist_directory).glob("*/*.bin"))


def _payloads(db: sqlite3.Connection, segment: str) -> dict[str, Fields]:
    ids = db.execute("SELECT embedding_id FROM embeddings WHERE segment_id = ?", [segment]).fetchall()
    check_count(len(ids))
    payloads: dict[str, Fields] = {id: {} for (id,) in ids}
    for id, key, value, truth in db.execute(_VALUES.format("embedding_metadata"), [segment]):
        payloads[id][key] = value if truth is None else bool(truth)
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'embedding_metadata_array'").fetchone():
        for id, key, value, truth in db.execute(_VALUES.format("embedding_metadata_array"), [segment]):
            payloads[id].setdefault(key, []).append(value if truth is None else bool(truth))
    return payloads


@contextmanager
def _client(folder: Path) -> Iterator[Any]:
    own = {"anonymized_telemetry": False, "is_persistent": True, "persist_directory": str(folder)}
    with chromadb().Client(_open_settings(folder) or chromadb().Settings(**own)) as client:
        yield client


def _open_settings(folder: Path) -> Any:
    """The settings under which this program already has the folder open; with them, a client shares its index."""
    shared = sys.modules.get("chromadb.api.shared_system_client")
    systems = dict(shared.SharedSystemClient._identifier_to_system) if shared else {}
    return next((system.settings for name, system in systems.items() if Path(name).resolve() == folder), None)


def _other_holder(folder: Path) -> int | None:
    """Chroma takes no lock, yet a second process would later save its stale index over ours."""
    import psutil

    for process in psutil.process_iter(["open_files"]):
        files = (Path(file.path) for file in process.info["open_files"] or ())
        if process.pid != os.getpid() and any(file == folder / FILE or file.parent.parent == folder for file in files):
            return int(process.pid)
    return None
