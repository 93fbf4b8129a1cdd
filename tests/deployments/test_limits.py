"""Full disks, read-only files, and two runs at once."""

import multiprocessing
import resource
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import dreamkit as dk
from dreamkit.errors import StoreBusyError
from dreamkit.home import home
from dreamkit.runs import holding, journal, locks
from dreamkit.runs.converge import _Convergence
from dreamkit.runs.run import list_runs
from tests.deployments.faults import kill_at
from tests.deployments.scenes import FileScene, Mem0Scene
from tests.plans import plan_of, prune


@contextmanager
def room_for(size):
    """The system itself cuts off any write past this size, as on a full disk."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@contextmanager
def full_once_journalled(monkeypatch, size):
    """The journal is on another disk, which has room."""
    limits, write = resource.getrlimit(resource.RLIMIT_FSIZE), journal._write

    def write_elsewhere(*given):
        with room_for(limits[0]):
            write(*given)

    with monkeypatch.context() as patch, room_for(size):
        patch.setattr(journal, "_write", write_elsewhere)
        yield


def test_a_full_disk_under_the_journal_changes_nothing_and_leaves_no_run(tmp_path):
    scene = FileScene("MEMORY.md", tmp_path)
    before = scene.state()
    with pytest.raises(dk.DreamkitError, match="Nothing was changed"), room_for(100):
        dk.apply(scene.plan)
    assert scene.state() == before
    assert list((home() / "runs").iterdir()) == []


@pytest.mark.parametrize("name", ["MEMORY.md", "memories.json"])
def test_a_full_disk_leaves_a_file_whole(name, tmp_path, monkeypatch):
    scene = FileScene(name, tmp_path)
    before = scene.state()
    with pytest.raises(dk.DreamkitError, match="dreamkit finish"), full_once_journalled(monkeypatch, 20):
        dk.apply(scene.plan)
    assert scene.state() == before
    assert len(list_runs()[0].finish().applied) == len(scene.plan)


@pytest.mark.parametrize("agent", ["qdrant config", "faiss config"], indirect=True)
def test_a_full_disk_leaves_a_folder_store_whole(agent, monkeypatch):
    scene = Mem0Scene(agent)
    before = scene.state()
    with pytest.raises(dk.DreamkitError, match="dreamkit finish"), full_once_journalled(monkeypatch, 1000):
        dk.apply(scene.plan)
    assert scene.state() == before
    assert len(list_runs()[0].finish().applied) == len(scene.plan)


@pytest.mark.parametrize("name", ["MEMORY.md", "memories.csv"])
def test_a_read_only_file_is_left_whole_by_apply_and_by_undo(name, tmp_path):
    scene = FileScene(name, tmp_path)
    for work in (lambda: dk.apply(scene.plan), dk.undo):
        before = scene.state()
        scene.file.chmod(0o444)
        with pytest.raises(dk.DreamkitError, match="read-only"):
            work()
        assert scene.state() == before
        assert not any(run.interrupted for run in list_runs())
        scene.file.chmod(0o644)
        work()
        assert scene.state() != before


@pytest.mark.parametrize("agent", ["qdrant config", "chroma config", "faiss config"], indirect=True)
@pytest.mark.parametrize("which", ["store", "history"])
def test_a_read_only_database_is_refused_before_any_write(agent, which):
    scene = Mem0Scene(agent)
    before = scene.state()
    files = [file for file in agent.files() if (file.name == "history.db") == (which == "history")]
    for file in files:
        file.chmod(0o444)
    with pytest.raises(dk.DreamkitError, match="read-only"):
        dk.apply(scene.plan)
    for file in files:
        file.chmod(0o644)
    assert (scene.state(), list_runs()) == (before, [])


def test_an_undo_that_cannot_be_made_does_not_stand_in_the_way_of_later_runs(tmp_path):
    scene = FileScene("memories.csv", tmp_path)
    run = dk.apply(scene.plan)
    scene.file.write_text("memory,id\nHas a cat,m9\nPinged Slack,m8\n")
    with pytest.raises(dk.DreamkitError, match="columns or layout"):
        run.undo()
    assert dk.apply(plan_of(scene.store, prune(scene.store, "Pinged Slack"))).state == run.state == "applied"


def test_undo_does_not_need_an_archive_that_was_deleted_since(tmp_path):
    scene = FileScene("MEMORY.md", tmp_path)
    before, archive = scene.state(), scene.folder / "MEMORY.archive.md"
    archive.write_text("- Sold the van\n")
    run = dk.apply(scene.plan)
    archive.unlink()
    run.undo()
    assert scene.state() == before


def in_threads(works):
    with ThreadPoolExecutor(len(works)) as pool:
        for done in [pool.submit(work) for work in works]:
            done.result()


def in_processes(works):
    processes = [multiprocessing.get_context("fork").Process(target=work) for work in works]
    for process in processes:
        process.start()
    for process in processes:
        process.join(60)
    assert [process.exitcode for process in processes] == [0] * len(works)


@pytest.fixture
def turns(tmp_path, monkeypatch):
    """The runs that wrote, in order. Each write dawdles, so that an unlocked rival would get in between."""
    log, write = tmp_path / "turns", _Convergence._write_batch

    def logged(self, *given):
        with log.open("a") as file:
            print(self.run.id, file=file)
        time.sleep(0.02)
        return write(self, *given)

    monkeypatch.setattr(_Convergence, "_write_batch", logged)
    return lambda: Path(log).read_text().split()


def assert_take_turns(scene, at_once, turns):
    original, first, rest = scene.state(), scene.plan.proposals[0].id, [p.id for p in scene.plan.proposals[1:]]
    plans = [scene.plan.only(first), scene.plan.only(*rest)] * 2
    at_once([lambda plan=plan: dk.apply(plan) for plan in plans])
    runs = list_runs()
    assert turns() == sorted(turns(), key=[run.id for run in reversed(runs)].index)
    assert sorted(id for run in runs for id in run.active) == sorted([first, *rest])
    for run in runs:
        at_once([run.undo, run.undo])
    assert scene.state() == original


@pytest.mark.parametrize("at_once", [in_threads, in_processes])
def test_runs_at_once_on_a_file_take_turns(at_once, turns, tmp_path):
    assert_take_turns(FileScene("MEMORY.md", tmp_path), at_once, turns)


@pytest.mark.parametrize("at_once", [in_threads, in_processes])
@pytest.mark.parametrize("agent", ["qdrant config", "pgvector config", "platform config"], indirect=True)
def test_runs_at_once_on_a_mem0_store_take_turns(agent, at_once, turns):
    assert_take_turns(Mem0Scene(agent), at_once, turns)


def test_two_scopes_of_one_project_are_not_changed_at_once(platform, monkeypatch):
    platform.add("Heartbeat ok", user_id="ana", app_id="tides")
    whole, own = dk.open("platform"), dk.open("platform:user_id=ana")
    monkeypatch.setattr(locks, "WAIT_SECONDS", 0.05)
    with holding.holding({whole.key: whole.address}), pytest.raises(StoreBusyError, match="Another dreamkit run"):
        dk.apply(plan_of(own, prune(own, "Heartbeat ok")))


def test_the_steps_of_a_run_killed_before_it_began_do_not_stay(tmp_path, monkeypatch):
    scene = FileScene("MEMORY.md", tmp_path)
    kill_at(3, lambda: dk.apply(scene.plan))
    assert len(list(home().glob("runs/*/steps.json"))) == 1
    monkeypatch.setattr(journal, "_ABANDONED_SECONDS", 0)
    run = dk.apply(scene.plan)
    assert list(home().glob("runs/*")) == [run.folder]
