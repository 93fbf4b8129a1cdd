import base64
import json
import pickle
import shutil
import sqlite3
from contextlib import closing

import pytest

import dreamkit as dk
from dreamkit.consolidate import actions
from dreamkit.runs import snapshots
from dreamkit.runs.purge import purge
from dreamkit.stores import opening
from dreamkit.stores.mem0.connecting import LocalEmbedder
from tests.mem0_stores import config, live_memory, points, remember
from tests.plans import merge, plan_of, prune, rewrite, texts

TOKEN = "sk-proj-" + "Zq7" * 12


@pytest.fixture
def memory(tmp_path):
    with live_memory(config(tmp_path)) as live:
        remember(live, "Likes tea", created_at="2026-01-01T00:00:00+00:00")
        remember(live, "Enjoys tea", origin="chat")
        for number in range(30):
            remember(live, f"Locker {number} is taken", user_id=f"user{number % 2}")
        yield live


def release(memory):
    memory.vector_store.client.close()


def reread(tmp_path):
    with live_memory(config(tmp_path)) as again:
        return points(again)


def test_every_row_loads_however_the_store_is_named_even_while_held(memory, tmp_path):
    (tmp_path / "mem0.json").write_text(json.dumps(config(tmp_path)))
    frames = [
        dk.open(source).memories() for source in (memory, config(tmp_path), tmp_path / "mem0.json", tmp_path / "qdrant")
    ]
    assert len(frames[0]) == 32
    assert all(frame.equals(frames[0]) for frame in frames)


def test_apply_waits_for_a_held_folder(memory, tmp_path):
    store, before = dk.open(tmp_path / "qdrant"), points(memory)
    plan = plan_of(store, prune(store, "Likes tea"))
    with pytest.raises(dk.DreamkitError, match="held by a running agent"):
        dk.apply(plan)
    assert points(memory) == before
    release(memory)
    assert len(dk.apply(plan).applied) == 1


def test_undo_restores_ids_payloads_and_vectors_to_the_bit(memory, tmp_path):
    store, before = dk.open(memory), points(memory)
    lockers = prune(store, *(f"Locker {number} is taken" for number in range(30)))
    run = dk.apply(plan_of(store, merge(store, "Likes tea", "Enjoys tea", text="Likes and enjoys tea"), lockers))
    ((id, (payload, vector)),) = points(memory).items()
    assert (payload["created_at"], payload["origin"]) == ("2026-01-01T00:00:00+00:00", "chat")
    assert vector == pytest.approx(LocalEmbedder().embed("Likes and enjoys tea"), abs=1e-6)
    run.undo()
    assert points(memory) == before
    assert [event["event"] for event in memory.history(id)] == ["ADD", "UPDATE", "UPDATE"]
    release(memory)
    assert reread(tmp_path) == before


def test_a_keyword_vector_and_a_key_from_another_python_are_handled(memory, tmp_path):
    from qdrant_client import models

    id = remember(memory, "Heartbeat ok")
    keywords = {"bm25": models.SparseVector(indices=[3, 8], values=[0.25, 1.5])}
    memory.vector_store.client.update_vectors("mem0", [models.PointVectors(id=id, vector=keywords)])
    before = points(memory)
    release(memory)
    with closing(sqlite3.connect(tmp_path / "qdrant/collection/mem0/storage.sqlite")) as db, db:
        keys = [base64.b64encode(pickle.dumps(id, protocol)).decode() for protocol in (5, 4)]
        assert db.execute("UPDATE points SET id = ? WHERE id = ?", keys).rowcount == 1
    store = dk.open(tmp_path / "qdrant")
    run = dk.apply(plan_of(store, prune(store, "Heartbeat ok")))
    assert id not in reread(tmp_path)
    run.undo()
    assert reread(tmp_path) == before


def test_a_bare_folder_refuses_new_text_but_can_pin(memory, tmp_path):
    release(memory)
    store = dk.open(tmp_path / "qdrant")
    assert "embedder is unknown" in str(dk.apply(plan_of(store, rewrite(store, "Likes tea", "Likes coffee"))).refused)
    dk.apply(actions.pin(store, *store.memories().query("text == 'Likes tea'")["id"]))
    assert store.memories().query("pinned")["text"].tolist() == ["Likes tea"]


def test_another_model_of_the_same_size_is_noticed(memory, tmp_path, monkeypatch):
    before = points(memory)
    release(memory)
    embed = LocalEmbedder.embed
    monkeypatch.setattr(LocalEmbedder, "embed", lambda *given: embed(*given)[::-1])
    store = dk.open(config(tmp_path))
    with pytest.raises(dk.DreamkitError, match="does not give this store's vectors"):
        dk.apply(plan_of(store, rewrite(store, "Likes tea", "Likes coffee")))
    assert reread(tmp_path) == before


def test_a_redacted_and_purged_secret_is_on_no_disk(memory, tmp_path, made_up_home):
    id = remember(memory, f"The staging key is {TOKEN} for now", note=f"copied {TOKEN}")
    release(memory)
    store = dk.open(tmp_path / "qdrant")
    (masked,) = store.memories().set_index("id").loc[[id], "text"]
    assert TOKEN not in store.memories().to_csv()
    run = dk.apply(plan_of(store, rewrite(store, masked, "The staging key is [REDACTED] for now", reason="secret")))
    assert "Rotate" in " ".join(run.notes)
    assert "keeps the vector" in " ".join(run.notes)
    assert purge(run) == []
    run.undo()
    files = [file for folder in (tmp_path, made_up_home) for file in folder.rglob("*") if file.is_file()]
    assert [file for file in files if TOKEN.lower().encode() in file.read_bytes().lower()] == []
    assert "The staging key is [REDACTED] for now" in texts(store)


def test_a_mistyped_config_creates_nothing(memory, tmp_path):
    with pytest.raises(dk.DreamkitError, match="holds no Qdrant store"):
        dk.open(config(tmp_path / "typo"))
    assert not (tmp_path / "typo").exists()
    wrong = config(tmp_path)
    wrong["vector_store"]["config"]["collection_name"] = "memo"
    with pytest.raises(dk.DreamkitError, match="no collection 'memo'"):
        dk.open(wrong)


def test_a_damaged_point_fails_the_whole_load(memory, tmp_path):
    release(memory)
    with closing(sqlite3.connect(tmp_path / "qdrant/collection/mem0/storage.sqlite")) as db, db:
        db.execute("UPDATE points SET point = x'8004' WHERE rowid = 3")
    with pytest.raises(dk.DreamkitError, match="Restore it from a backup"):
        dk.open(tmp_path / "qdrant").memories()


def test_a_saved_redaction_also_says_that_the_vector_stays(memory, tmp_path):
    id = remember(memory, f"The staging key is {TOKEN} for now")
    release(memory)
    store = dk.open(tmp_path / "qdrant")
    masked = store.memories().set_index("id").loc[id, "text"]
    saved = plan_of(store, rewrite(store, masked, "The staging key is [REDACTED] for now", reason="secret")).to_json()
    opening._in_use.clear()  # as in another program
    assert "keeps the vector" in " ".join(dk.apply(dk.Plan.from_json(saved)).notes)


def test_old_vectors_are_not_put_into_a_collection_of_another_size(tmp_path):
    with live_memory(config(tmp_path)) as memory:
        remember(memory, "Likes tea")
    store = dk.open(tmp_path / "qdrant")
    snapshots.take(store)
    run = dk.apply(plan_of(store, prune(store, "Likes tea")))
    shutil.rmtree(tmp_path / "qdrant")
    resized = config(tmp_path)
    resized["vector_store"]["config"]["embedding_model_dims"] = 8
    with live_memory(resized):
        pass
    assert "another size" in "".join(dk.apply(dk.compare(store).plan()).refused.values())
    with pytest.raises(dk.DreamkitError, match="another size"):
        run.undo()
    assert (store.rows(), run.state) == ([], "applied")
