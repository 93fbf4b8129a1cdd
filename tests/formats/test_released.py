"""The files that each release wrote still open, and mean what they meant. `freeze.py` says how they were made."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from qdrant_client import QdrantClient

import dreamkit as dk
from dreamkit.cli import jupyter, main
from dreamkit.home import digest
from dreamkit.runs import ledger
from dreamkit.runs.ballot import Ballot
from dreamkit.runs.unattended.jobs import Job
from dreamkit.stores.base import store_key
from dreamkit.widgets import choose_store
from tests.formats.freeze import FILES, ROOT, TEXTS, VECTORS
from tests.plans import texts
from tests.promote.helpers import FACTS, read, write

every_store = pytest.mark.parametrize("name", ["qdrant", *FILES])


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.json")), ids=lambda file: file.stem)
def root(request, tmp_path, monkeypatch):
    """A release's files, moved to a folder of the test's own."""
    frozen = request.param.read_text(encoding="utf-8")
    for old, new in zip(_names(ROOT), _names(tmp_path), strict=True):
        frozen = frozen.replace(old, new)
    for name, text in json.loads(frozen).items():
        write(file := tmp_path / name, "" if name.endswith(".sqlite") else text)
        if file.suffix == ".sqlite":
            with closing(sqlite3.connect(file)) as database:
                database.executescript(text)
    monkeypatch.setenv("DREAMKIT_HOME", str(tmp_path / "state"))
    return tmp_path


def _names(root):
    """Whatever is made from a path. A name that today's code makes in another way is not found, and a test fails."""
    yield root.as_posix()
    kinds = {"qdrant": "qdrant", "MEMORY.md": "markdown", "memories.json": "export", "memories.csv": "export"}
    for folder in ("applied", "planned", "interrupted", "night"):
        for name, kind in kinds.items():
            collection = "mem0" if kind == "qdrant" else ""
            yield store_key({"kind": kind, "location": str(root / folder / name), "collection": collection})
    yield digest(str(root / "night/MEMORY.md"))
    yield Job.load("promote", root / "night/MEMORY.md").id


def assert_is_as_at_first(path):
    if path.name in FILES:
        assert read(path) == FILES[path.name]
        return
    with closing(QdrantClient(path=str(path))) as client:
        points = client.retrieve("mem0", list(VECTORS), with_vectors=True)
    assert [(point.payload["data"], point.vector) for point in points] == list(
        zip(TEXTS, VECTORS.values(), strict=True)
    )


@every_store
def test_a_run_is_undone(root, name):
    run = dk.undo(source=root / "applied" / name)
    assert [change.before for change in run.changes()] == [TEXTS[1], TEXTS[4]]
    assert_is_as_at_first(root / "applied" / name)


@every_store
def test_a_snapshot_restores(root, name):
    comparison = dk.compare(root / "applied" / name)
    assert comparison.counts == {"removed": 2}
    dk.apply(comparison.plan())
    assert_is_as_at_first(root / "applied" / name)


@every_store
def test_a_plan_applies(root, name):
    assert main(["apply", str(root / "planned" / f"{name}.plan"), "--only", *_ids(root, name)]) == 0
    assert texts(dk.open(root / "planned" / name)) == [TEXTS[0], TEXTS[3]]


def _ids(root, name):
    return [proposal.id for proposal in dk.Plan.load(root / "planned" / f"{name}.plan")]


@every_store
def test_decisions_hold(root, name):
    ballot = Ballot(dk.Plan.load(root / "planned" / f"{name}.plan"))
    assert list(ballot.states.values()) == ["rejected", "approved", "open"]
    assert [proposal.survivor.text for proposal in ballot.approved()] == [TEXTS[2]]


def test_an_interrupted_run_is_finished(root):
    assert main(["finish"]) == 0
    assert texts(dk.open(root / "interrupted/MEMORY.md")) == [TEXTS[0], *TEXTS[2:4]]


def test_a_night_is_on_record_and_its_entry_is_still_marked(root):
    _, promotions, statistics = ledger.records(root / "night/MEMORY.md")
    assert promotions[["content", "state"]].to_numpy().tolist() == [[FACTS[0], "promoted"]]
    assert statistics[["hits", "promoted"]].to_numpy().tolist() == [[2, True]]
    assert dk.open(root / "night/MEMORY.md").memories()["owner"].tolist() == ["dreamkit"]


def test_a_job_is_still_scheduled_and_its_sessions_counted(root):
    job = Job.load("promote", root / "night/MEMORY.md")
    assert (job.arguments[:2], job.sessions()) == (["promote", str(root / "night/recalls.jsonl")], 1)


def test_settings_load(root):
    settings = dk.Settings.load()
    assert (settings.consolidate.stale_days, settings.consolidate.boot_files) == (90, ("AGENTS.md",))
    assert settings.promote == dk.Settings.preset("openclaw").promote


def test_a_retired_memory_stays_retired(root):
    assert dk.open(root / "retired.json").memories()["status"].tolist() == ["retired"]


def test_the_last_source_is_remembered(root, monkeypatch):
    monkeypatch.setenv("JPY_PARENT_PID", "1")
    assert choose_store().path.value == str(root / "night/MEMORY.md")


def test_an_unedited_notebook_is_known_and_refreshed(root):
    assert jupyter.copy_notebooks(root / "state/notebooks") == []
    assert "An earlier edition" not in read(root / "state/notebooks/audit.ipynb")
