"""What is peculiar to one vector store."""

import json
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import nullcontext
from pathlib import Path

import pytest

import dreamkit as dk
from dreamkit.errors import StoreBusyError
from dreamkit.stores import opening
from dreamkit.stores.mem0 import chroma, pgvector
from tests.mem0_stores import config, live_memory, remember
from tests.plans import plan_of, prune, rewrite, texts

SAMPLE = Path(__file__).parents[3] / "shared/data/real/mem0/m04_chroma_store"
PASSWORD = "tulip/meadow@night"


def on(*agents):
    return pytest.mark.parametrize("agent", agents, indirect=True)


def contents(folder):
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()}


@on("chroma folder", "faiss folder", "qdrant folder")
def test_a_bare_folder_is_read_without_a_write_and_can_be_pruned(agent, tmp_path):
    junk, _ = agent.add("Heartbeat ok", "Likes tea", tags=["a", "b"], done=False)
    state, before = agent.state(), contents(tmp_path)
    store = agent.open()
    assert store.memories()["metadata"].tolist() == [{"tags": ["a", "b"], "done": False}] * 2
    assert store.records([junk])[junk]["vector"]
    assert contents(tmp_path) == before
    run = dk.apply(plan_of(store, prune(store, "Heartbeat ok"), rewrite(store, "Likes tea", "Likes coffee")))
    assert "embedder is unknown" in str(run.refused)
    assert (agent.sees(), len(agent.events(junk))) == (["Likes tea"], 2)
    run.undo()
    assert agent.state() == state


@pytest.mark.skipif(not SAMPLE.exists(), reason="the public samples are not beside the repository")
def test_a_chroma_store_of_an_older_version_is_not_migrated_by_reading(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "db")
    (folder / "chroma.sqlite3").chmod(0o644)
    before, store = contents(tmp_path), dk.open(folder)
    frame = store.memories()
    records = store.records(frame["id"].tolist())
    assert len(frame) == len(records) == 219
    assert contents(tmp_path) == before
    run = dk.apply(plan_of(store, prune(store, *frame["text"][:5])))
    assert len(store.memories()) == 214
    run.undo()
    assert store.records(frame["id"].tolist()) == records


@on("chroma config")
def test_chroma_held_by_another_process_can_be_read_but_apply_waits(agent):
    agent.add("Heartbeat ok")
    store = agent.open()
    plan = plan_of(store, prune(store, "Heartbeat ok"))
    holding = (
        "import chromadb, sys; c = chromadb.PersistentClient(sys.argv[1]); print(c.heartbeat(), flush=True); input()"
    )
    command = [sys.executable, "-c", holding, agent.options["path"]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert texts(store) == ["Heartbeat ok"]
        with pytest.raises(StoreBusyError, match=f"process {other.pid}"):
            dk.apply(plan)
        other.communicate(b"\n")
    assert len(dk.apply(plan).applied) == 1


@on("chroma-server config")
def test_a_deletion_between_chromas_pages_fails_the_load(agent, monkeypatch):
    ids = agent.add(*(f"Locker {number} is taken" for number in range(9)))
    collection = agent.memory.vector_store.collection
    get = type(collection).get

    def get_after_a_deletion(self, **paging):
        if paging.get("offset"):
            collection.delete(ids[:1])
        return get(self, **paging)

    monkeypatch.setattr(chroma.ChromaPoints, "page", 4)
    monkeypatch.setattr(type(collection), "get", get_after_a_deletion)
    with pytest.raises(dk.DreamkitError, match="while it was read"):
        agent.open().memories()


@on("chroma folder", "faiss folder")
def test_a_damaged_store_fails_instead_of_loading_as_empty(agent):
    agent.add("Likes tea")
    for file in Path(agent.options["path"]).glob("*.*"):
        whole = file.read_bytes()
        file.write_bytes(whole[:50])
        with pytest.raises(dk.DreamkitError, match="backup"):
            agent.open().memories()
        file.write_bytes(whole)


@on("pgvector config")
def test_postgresql_holds_off_the_agent_between_the_check_and_the_write(agent, monkeypatch):
    (id,) = agent.add("Likes tea")
    store, put = agent.open(), pgvector._Table.put
    editing = threading.Thread(target=agent.edit, args=(id, "Likes water"))

    def put_late(*given):
        editing.start()
        editing.join(0.3)
        put(*given)

    monkeypatch.setattr(pgvector._Table, "put", put_late)
    dk.apply(plan_of(store, rewrite(store, "Likes tea", "Likes coffee")))
    editing.join()
    assert agent.sees() == ["Likes water"]


@on("pgvector config")
def test_postgresql_is_one_store_by_its_url_or_its_parts(agent, postgres):
    from psycopg.conninfo import conninfo_to_dict

    agent.add("Likes tea")
    parts = {**conninfo_to_dict(postgres), "collection_name": agent.options["collection_name"]}
    assert dk.open({"vector_store": {"provider": "pgvector", "config": parts}}).key == agent.open().key
    with pytest.raises(dk.DreamkitError, match="authentication failed"):
        dk.open({"vector_store": {"provider": "pgvector", "config": {**parts, "password": PASSWORD}}})


@on("pgvector live")
def test_a_run_on_a_live_server_asks_for_its_source_in_another_program(agent):
    agent.add("Heartbeat ok")
    store = agent.open()
    dk.apply(plan_of(store, prune(store, "Heartbeat ok")))
    opening._in_use.clear()
    with pytest.raises(dk.DreamkitError, match="--source"):
        dk.undo()
    dk.undo(source=agent.file)
    assert agent.sees() == ["Heartbeat ok"]


def test_no_message_shows_a_credential(qdrant_server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
        configs = [
            ("pgvector", {"connection_string": f"postgresql://ana:tulip%2Fmeadow@127.0.0.1:{port}/db"}),
            ("pgvector", {"connection_string": f"postgresql://ana:tulip%zzmeadow@127.0.0.1:{port}/db"}),
            ("pgvector", {"connection_string": f"host=127.0.0.1 port={port} password=tulip meadow"}),
            ("pgvector", {"host": "127.0.0.1", "port": port, "user": "ana", "password": PASSWORD}),
            ("qdrant", {"url": f"http://ana:tulip@127.0.0.1:{port}", "api_key": PASSWORD}),
            ("qdrant", {**qdrant_server, "api_key": PASSWORD}),
            ("chroma", {"host": "127.0.0.1", "port": port}),
        ]
        sources = [{"vector_store": {"provider": name, "config": options}} for name, options in configs]
        for source in (*sources, f"postgresql://ana:tulip@127.0.0.1:{port}/db"):
            with pytest.raises(dk.DreamkitError) as caught:
                dk.open(source)
            assert not any(word in str(caught.value) for word in ("tulip", "meadow", "\n")), caught.value


@on("other live")
@pytest.mark.parametrize(
    ("call", "answer", "cause"),
    [("col_info", {"name": "mem0"}, "cannot be shown complete"), ("list", [[]], "counts 1 memories but lists 0")],
)
def test_another_store_is_refused_unless_its_count_confirms_its_list(agent, monkeypatch, call, answer, cause):
    agent.add("Likes tea")
    monkeypatch.setattr(agent.memory.vector_store, call, lambda **_: answer)
    with pytest.raises(dk.DreamkitError, match=cause):
        agent.open().memories()


@on("other live")
@pytest.mark.parametrize("habit", ["merges", "drops"])
def test_another_store_that_alters_payloads_still_ends_as_it_was(agent, monkeypatch, habit):
    agent.add("Heartbeat ok")
    store, index = agent.open(), agent.memory.vector_store
    update, before = index.update, store.memories().drop(columns="revision")

    def altering(vector_id, vector, payload):
        merged = {**index.get(vector_id).payload, **payload}
        update(vector_id, vector, merged if habit == "merges" else {**payload, "dreamkit_retired": None})

    monkeypatch.setattr(index, "update", altering)
    with nullcontext() if habit == "merges" else pytest.raises(dk.DreamkitError, match="fields as given"):
        dk.apply(plan_of(store, prune(store, "Heartbeat ok")))
    assert agent.sees() == ([] if habit == "merges" else ["Heartbeat ok"])
    dk.undo()
    assert store.memories().drop(columns="revision").equals(before)


def test_another_store_is_not_opened_by_its_config(tmp_path):
    source = {"vector_store": {"provider": "milvus", "config": {"url": str(tmp_path / "milvus.db")}}}
    with pytest.raises(dk.DreamkitError, match="Pass a live `Memory`"):
        dk.open(source)


def test_a_history_in_memory_is_kept_in_step(tmp_path):
    with live_memory({**config(tmp_path), "history_db_path": ":memory:"}) as memory:
        id, store = remember(memory, "Heartbeat ok"), dk.open(memory)
        dk.apply(plan_of(store, prune(store, "Heartbeat ok"))).undo()
        assert [event["event"] for event in memory.history(id)] == ["ADD", "DELETE", "ADD"]


def test_a_self_hosted_config_may_share_the_name_of_pis(tmp_path):
    with live_memory(config(tmp_path)) as memory:
        remember(memory, "Likes tea")
    (tmp_path / "mem0-config.json").write_text(json.dumps(config(tmp_path)))
    assert texts(dk.open(tmp_path / "mem0-config.json")) == ["Likes tea"]
