"""Real memory files and exports, if a folder of them lies beside the checkout."""

import shutil
from pathlib import Path

import pytest

import dreamkit as dk
from dreamkit.consolidate import actions

SAMPLES = Path(__file__).parents[2] / "shared/data/real"
FILES = sorted([*SAMPLES.glob("memory-files/**/*.md"), *SAMPLES.glob("mem0/*.json")])


@pytest.mark.parametrize("sample", FILES, ids=lambda path: path.name)
def test_a_real_file_is_planned_applied_and_undone_to_the_same_bytes(sample, tmp_path):
    store = dk.open(shutil.copyfile(sample, tmp_path / sample.name))
    plan = dk.audit(store).plan()
    memories = store.memories().set_index("id")
    assert "person" not in {memories["owner"][gone.id] for proposal in plan.safe() for gone in proposal.removed}
    for chosen in (plan.only(*(proposal.id for proposal in plan)), actions.forget(store, *memories.index[::2])):
        run = dk.apply(chosen)
        assert run.refused == {}
        touched = [id for proposal in chosen for id in proposal.memory_ids]
        assert set(memories.drop(touched)["text"]) <= set(store.memories()["text"])
        run.undo()
        assert store.path.read_bytes() == sample.read_bytes()
