"""Writes every stored format once, and keeps the files as `VERSION.json` for `test_released.py`.

Run `python -m tests.formats.freeze` at each release. Never change a file that an earlier release wrote.
"""

import json
import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import patch

import dreamkit as dk
from dreamkit import __version__
from dreamkit.cli import jupyter, main
from dreamkit.runs import snapshots
from dreamkit.runs.ballot import Ballot
from dreamkit.runs.promoting import run_night
from dreamkit.stores.mem0 import retiring
from dreamkit.stores.textfile import FileWriter
from dreamkit.widgets import choose_store
from tests.plans import merge, plan_of, propose, prune
from tests.promote.helpers import FACTS, NOW, hits, write, write_log

ROOT = Path("/tmp/dreamkit-frozen")
TEXTS = ["Likes tea", "Enjoys tea", "Lives in Oslo", "Lives in Bergen", "喜欢爬山"]
ROWS = [{"id": f"m{n}", "memory": text, "user_id": "ana"} for n, text in enumerate(TEXTS)]
FILES = {
    "MEMORY.md": "\ufeff# Notes\r\n\r\n" + "".join(f"- {text}\r\n" for text in TEXTS),
    "memories.json": json.dumps({"count": len(ROWS), "results": ROWS}, indent=1),
    "memories.csv": "id;memory;user_id\n" + "".join(";".join(row.values()) + "\n" for row in ROWS),
}
VECTORS = {f"00000000-0000-4000-8000-00000000000{n}": [n / 8, 0.5, 0.25, 1.0] for n in range(len(TEXTS))}


def _stores(folder):
    from qdrant_client import QdrantClient, models

    with closing(QdrantClient(path=str(folder / "qdrant"))) as client:
        client.create_collection("mem0", models.VectorParams(size=4, distance=models.Distance.DOT))
        points = [
            models.PointStruct(id=id, vector=vector, payload={"data": text, "user_id": "ana"})
            for (id, vector), text in zip(VECTORS.items(), TEXTS, strict=True)
        ]
        client.upsert("mem0", points)
    return [dk.open(folder / "qdrant"), *(dk.open(write(folder / name, text)) for name, text in FILES.items())]


def _plan(store):
    conflict = propose(store, "conflict", TEXTS[2:4], keep=1, reason="contradiction")
    return plan_of(store, merge(store, *TEXTS[:2], safe=True), conflict, prune(store, TEXTS[4]))


def _applied():
    for store in _stores(ROOT / "applied"):
        snapshots.take(store)
        dk.apply(_plan(store))


def _planned():
    for store in _stores(ROOT / "planned"):
        plan = _plan(store)
        write(Path(f"{store.name}.plan"), plan.to_json())
        ballot, (copies, conflict, _) = Ballot(plan), plan
        ballot.decide(copies.id, "rejected")
        ballot.choose(conflict.id, conflict.memory_ids[0])


def _interrupted():
    store = dk.open(write(ROOT / "interrupted/MEMORY.md", FILES["MEMORY.md"]))
    with patch.object(FileWriter, "write", side_effect=KeyboardInterrupt), suppress(KeyboardInterrupt):
        dk.apply(_plan(store))


def _others():
    (night := ROOT / "night").mkdir()
    run_night(write_log(night, hits(FACTS[0])), night / "MEMORY.md", now=NOW, with_diary=False)
    main(["schedule", "add", "--no-cron", "promote", str(night / "recalls.jsonl"), "--into", str(night / "MEMORY.md")])
    main(["session", str(night / "MEMORY.md"), "--id", "first"])
    write(ROOT / "retired.json", json.dumps([{**ROWS[0], **retiring.EXPIRY, "metadata": retiring.MARK}]))
    choose_store().choose(str(night / "MEMORY.md"))
    shipped = write(ROOT / "shipped/audit.ipynb", json.dumps({"cells": [{"source": ["An earlier edition"]}]}))
    with patch.object(jupyter, "bundled", return_value=shipped.parent):
        jupyter.copy_notebooks(ROOT / "state/notebooks")
    dk.Settings.preset("openclaw").change(consolidate={"stale_days": 90, "boot_files": ["AGENTS.md"]}).save()


def _as_text(file):
    """A database is kept as the statements that make it again."""
    if file.suffix != ".sqlite":
        return file.read_bytes().decode()
    with closing(sqlite3.connect(file)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        return "\n".join([*database.iterdump(), f"PRAGMA user_version = {version};"])


def freeze():
    ROOT.mkdir()
    os.chdir(ROOT)
    os.environ.update(HOME=str(ROOT), DREAMKIT_HOME=str(ROOT / "state"), JPY_PARENT_PID="1")
    for part in (_applied, _planned, _interrupted, _others):
        part()
    files = {file.relative_to(ROOT).as_posix(): file for file in sorted(ROOT.rglob("*")) if file.is_file()}
    unversioned = ("state/cache", "state/locks", "state/demo", "shipped", ".")
    kept = {name: _as_text(file) for name, file in files.items() if not name.startswith(unversioned)}
    write(Path(__file__).with_name(f"{__version__}.json"), json.dumps(kept, ensure_ascii=False, indent=0) + "\n")
    shutil.rmtree(ROOT)


if __name__ == "__main__":
    freeze()
