import json
import os

import pytest

import dreamkit as dk
from dreamkit.cli import main
from dreamkit.consolidate import actions
from dreamkit.runs.purge import purge
from dreamkit.runs.run import list_runs
from tests.plans import merge, plan_of, propose, prune, rewrite, texts
from tests.promote.helpers import read, write

TOKEN = "ghp_" + "a1B2" * 9
MEMORIES = ["Likes tea", "Enjoys tea", "Lives in Oslo", "Lives in Bergen", f"Deploys with {TOKEN} on Fridays"]


@pytest.fixture(params=["MEMORY.md", "memories.jsonl"])
def store(request, tmp_path):
    path = tmp_path / request.param
    row = (
        (lambda n, text: f"- {text}") if path.suffix == ".md" else lambda n, text: json.dumps({"id": n, "memory": text})
    )
    path.write_text("".join(f"{row(n, text)}\n" for n, text in enumerate(MEMORIES)))
    return dk.open(path)


def masked_secret(store):
    return store.memories().iloc[-1]


def test_applying_twice_changes_nothing_more(store):
    plan = plan_of(store, merge(store, "Likes tea", "Enjoys tea"))
    dk.apply(plan)
    once = store.path.read_bytes()
    assert dk.apply(plan).state == "empty"
    assert (store.path.read_bytes(), len(list_runs())) == (once, 1)


def test_a_changed_memory_refuses_only_its_own_proposal(store):
    stale, fine = merge(store, "Likes tea", "Enjoys tea"), prune(store, "Lives in Oslo")
    store.path.write_text(store.path.read_text().replace("Likes tea", "Hates tea"))
    run = dk.apply(plan_of(store, stale, fine))
    assert (list(run.refused), run.active) == ([stale.id], [fine.id])
    assert stale.keep in run.refused[stale.id]
    assert texts(store)[:3] == ["Hates tea", "Enjoys tea", "Lives in Bergen"]


def test_a_conflict_waits_for_a_choice(store):
    conflict = propose(store, "conflict", ["Lives in Oslo", "Lives in Bergen"], keep=1, reason="contradiction")
    plan = plan_of(store, conflict)
    assert (dk.apply(plan).skipped, texts(store)) == ([conflict.id], MEMORIES)
    dk.apply(plan.choose(conflict.id, conflict.memory_ids[0]))
    assert "Lives in Bergen" not in texts(store)
    assert "Lives in Oslo" in texts(store)


def test_two_proposals_cannot_remove_each_others_survivor(store):
    run = dk.apply(plan_of(store, merge(store, "Likes tea", "Enjoys tea"), prune(store, "Likes tea")))
    assert len(run.refused) == 1
    assert "Likes tea" in texts(store)


def test_undo_goes_back_run_by_run(store):
    original = store.path.read_bytes()
    dk.apply(plan_of(store, rewrite(store, "Likes tea", "Likes coffee")))
    dk.apply(plan_of(store, prune(store, "Likes coffee")))
    dk.undo()
    dk.undo()
    assert store.path.read_bytes() == original
    with pytest.raises(dk.DreamkitError, match="no run to undo"):
        dk.undo()


def test_a_saved_plan_holds_no_secret_and_writes_no_mask(store):
    row = masked_secret(store)
    saved = actions.edit(store, row["id"], row["text"].replace("Fridays", "Mondays")).to_json()
    assert TOKEN not in saved
    dk.apply(dk.Plan.from_json(saved))
    assert texts(store)[-1] == f"Deploys with {TOKEN} on Mondays"
    assert dk.apply(plan_of(store, rewrite(store, "Likes tea", "Key is [hidden token]"))).refused


def test_purge_covers_earlier_runs_which_can_still_be_undone(store, made_up_home):
    earlier = dk.apply(plan_of(store, prune(store, "Likes tea")))
    run = redacted(store)
    assert run.holds_secrets
    purge(run)
    assert [f for f in made_up_home.rglob("*") if f.is_file() and TOKEN.encode() in f.read_bytes()] == []
    run.undo()
    earlier.undo()
    assert texts(store) == [*MEMORIES[:-1], "Deploys with [REDACTED] on Fridays"]


def test_state_is_private(store, made_up_home):
    dk.apply(plan_of(store, prune(store, "Likes tea")))
    home = made_up_home / "dreamkit"
    assert [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_a_read_only_file_is_left_whole_and_nothing_is_journalled(store):
    store.path.chmod(0o444)
    with pytest.raises(dk.DreamkitError, match="read-only"):
        dk.apply(plan_of(store, prune(store, "Likes tea")))
    assert (texts(store), list_runs()) == (MEMORIES, [])


def redacted(store):
    secret = masked_secret(store)["text"]
    return dk.apply(plan_of(store, rewrite(store, secret, "Deploys with [REDACTED] on Fridays", "secret")))


def test_other_files_in_the_state_folder_are_neither_tidied_nor_purged(store, made_up_home):
    home = made_up_home / "dreamkit"
    others = {"runs/trial/events.txt": "loss 0.1", "runs/sweep/state.json": "[]", "keys.json": json.dumps([TOKEN])}
    for name, text in others.items():
        write(home / name, text)
        os.utime((home / name).parent, (0, 0))
    assert purge(redacted(store)) == [str(home / "keys.json")]
    assert {name: read(home / name) for name in others} == others


@pytest.mark.parametrize("name", ["gates/job-1.json", "dreams.sqlite"])
def test_a_damaged_file_stops_a_purge_by_name_and_it_can_be_repeated(store, made_up_home, name):
    run, damaged = redacted(store), write(made_up_home / "dreamkit" / name, "half a fil" * 20)
    with pytest.raises(dk.DreamkitError, match=damaged.name):
        purge(run)
    damaged.unlink()
    assert run.holds_secrets and purge(run) == [] and not run.holds_secrets


def test_a_saved_plan_is_applied_in_two_goes(store, tmp_path, capsys):
    room = prune(store, "Likes tea", safe=True)
    needy = prune(store, "Enjoys tea", requires=(room.id,))
    saved = str(write(tmp_path / "plan.json", plan_of(store, room, needy).to_json()))
    assert main(["apply", saved, "--only", needy.id]) == 1
    assert f"depends on proposal {room.id}" in capsys.readouterr().err
    assert [main(["apply", saved, "--safe"]), main(["apply", saved, "--only", needy.id])] == [0, 0]
    assert texts(store) == MEMORIES[2:]


def test_naming_a_copy_as_the_source_does_not_change_the_original(store, tmp_path, capsys):
    saved = write(tmp_path / "plan.json", plan_of(store, prune(store, "Likes tea")).to_json())
    copy = write(store.path.with_stem("copy"), read(store.path))
    assert main(["apply", str(saved), "--all", "--source", str(copy)]) == 1
    assert "The plan is for" in capsys.readouterr().err and texts(store) == MEMORIES
