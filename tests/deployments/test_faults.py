"""Apply and undo, broken at every write step."""

import contextlib
import itertools
import shutil

import pytest

import dreamkit as dk
from dreamkit.home import home
from dreamkit.runs.run import list_runs
from dreamkit.stores.rowwise import RowWriter
from tests.deployments.faults import fail_at, interrupt_at, kill_at, steps_of
from tests.deployments.scenes import FACTS, FileScene, Mem0Scene

FILES = ("MEMORY.md", "memories.json", "memories.jsonl", "memories.csv")
WAYS = ("finish", "undo")
phases = pytest.mark.parametrize("phase", ["apply", "undo"])
faults = pytest.mark.parametrize("fault", [kill_at, fail_at])


@pytest.mark.parametrize("name", FILES)
@phases
@faults
def test_a_file_survives_a_fault_at_every_step(name, phase, fault, tmp_path, record_property):
    record_property("cases", break_everywhere(FileScene(name, tmp_path), phase, fault, both_ways=name in FILES[:2]))


@pytest.mark.parametrize(
    "agent", ["qdrant config", "pgvector config", "faiss config", "platform config"], indirect=True
)
@phases
def test_a_mem0_store_survives_a_kill_at_every_step(agent, phase, record_property):
    record_property("cases", break_everywhere(Mem0Scene(agent), phase, kill_at, both_ways=agent.provider != "faiss"))


@pytest.mark.parametrize("agent", ["qdrant live", "pgvector live", "platform live"], indirect=True)
@phases
def test_a_mem0_store_survives_a_failure_at_every_step(agent, phase, record_property):
    record_property("cases", break_everywhere(Mem0Scene(agent), phase, fail_at))


@pytest.mark.parametrize("agent", ["chroma live"], indirect=True)
@phases
def test_chroma_survives_a_failure_at_each_of_its_own_writes(agent, phase, record_property):
    """It is not killed, as its threads do not survive a fork."""
    record_property("cases", break_everywhere(Mem0Scene(agent), phase, fail_at, only=("upsert", "delete")))


def break_everywhere(scene, phase, fault, both_ways=False, only=""):
    """Returns the number of cases. Without `both_ways`, finishing and undoing take turns from step to step."""
    original, run = scene.state(), dk.apply(scene.plan)
    applied = scene.state()
    run.undo()
    steps = steps_of(prepared(scene, phase))
    last_run().undo()
    assert len(steps) >= 8 and applied != original == scene.state()
    numbers = [number for number, name in enumerate(steps) if name.endswith(only)]
    cases = list(itertools.product(numbers, WAYS) if both_ways else zip(numbers, itertools.cycle(WAYS)))
    for step, way in cases:
        case = f"{way} after step {step}, {steps[step]}"
        work = prepared(scene, phase)
        with contextlib.suppress(dk.DreamkitError):
            fault(step, work)
        assert_nothing_lost(scene, case)
        run = last_run()
        if way == "finish":
            run = run.finish() if run else dk.apply(scene.plan)
            # An undo that broke before its first journal entry never began.
            assert run.state in ({"applied"} if phase == "apply" else {"applied", "undone"}), case
            assert scene.state() == (applied if run.active else original), case
            assert set((scene.events() or {}).values()) <= {1 if run.active else 2}, case
            assert scene.events() is None or len(scene.events()) == len(scene.ids), case
        if run:
            assert (run.undo().state, run.refused, run.notes) == ("undone", {}, []), case
        assert scene.state() == original, case
        assert set((scene.events() or {}).values()) <= {2}, case
    return len(cases)


def prepared(scene, phase):
    scene.reset()
    shutil.rmtree(home() / "runs", ignore_errors=True)
    return dk.apply(scene.plan).undo if phase == "undo" else lambda: dk.apply(scene.plan)


def last_run():
    return next(iter(list_runs()), None)


def assert_nothing_lost(scene, case, *more):
    visible = "\n".join(scene.visible())
    assert [fact for fact in (*FACTS, *more) if fact not in visible] == [], case


@pytest.mark.parametrize("name", FILES[:2])
@phases
def test_what_the_agent_adds_to_a_file_between_a_crash_and_its_recovery_survives(name, phase, tmp_path):
    scene = FileScene(name, tmp_path)
    original = scene.visible()
    prepared(scene, phase)()
    for step, way in itertools.product(range(len(steps_of(prepared(scene, phase)))), WAYS):
        kill_at(step, prepared(scene, phase))
        scene.agent_adds("Moved to Lagos")
        if run := last_run():
            getattr(run, way)()
            assert_nothing_lost(scene, (step, way), "Moved to Lagos")
            run.undo()
        assert sorted(scene.visible()) == sorted([*original, "Moved to Lagos"]), (step, way)


@pytest.mark.parametrize("name", FILES[:2])
@phases
def test_what_the_agent_adds_to_a_file_during_a_run_survives(name, phase, tmp_path):
    scene = FileScene(name, tmp_path)
    for step, label in enumerate(steps_of(prepared(scene, phase))):
        # No check can come between this moment and the rename itself.
        if label != "before replace":
            with contextlib.suppress(dk.DreamkitError):
                interrupt_at(step, lambda: scene.agent_adds("Moved to Lagos"), prepared(scene, phase))
            assert_nothing_lost(scene, step, "Moved to Lagos")
            last_run().undo()
            assert_nothing_lost(scene, step, "Moved to Lagos", "Heartbeat ok")


@pytest.mark.parametrize("agent", ["qdrant live", "pgvector live", "platform live"], indirect=True)
@pytest.mark.parametrize("victim", [0, 1], ids=["survivor", "copy"])
def test_a_merge_is_taken_back_if_the_agent_edits_one_of_its_memories_during_the_run(agent, victim, monkeypatch):
    scene, write = Mem0Scene(agent), RowWriter.write

    def write_then_edit(*given):
        monkeypatch.setattr(RowWriter, "write", write)
        left = write(*given)
        agent.edit(scene.ids[victim], "Gave up sailing")
        return left

    monkeypatch.setattr(RowWriter, "write", write_then_edit)
    run = dk.apply(scene.plan)
    assert list(run.refused) == [scene.plan.proposals[0].id]
    sailing = [text for text in agent.sees() if "ail" in text]
    assert sailing == ["Gave up sailing", "Sails from Faro" if victim else "Sails with Rui"]
    assert "Heartbeat ok" not in agent.sees()
