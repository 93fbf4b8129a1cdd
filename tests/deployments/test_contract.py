"""What every mem0 deployment promises, however it is opened."""

import json

import pytest

import dreamkit as dk
from dreamkit.consolidate import actions
from dreamkit.plan import Plan
from dreamkit.runs import comparison, snapshots
from dreamkit.runs.purge import purge
from dreamkit.runs.run import load_run
from dreamkit.stores import opening
from dreamkit.stores.mem0 import chroma, platform_api, qdrant
from dreamkit.stores.mem0.embedding import LocalEmbedder
from dreamkit.widgets import HistoryView, choose_store
from tests.mem0_stores import live_memory
from tests.plans import merge, plan_of, prune, rewrite

TOKEN = "sk-proj-" + "Zq7" * 12
OLD = "2026-01-01T00:00:00+00:00"
PROVIDERS = ("qdrant", "qdrant-server", "pgvector", "chroma", "chroma-server", "faiss")
BY_CONFIG = [f"{name} config" for name in PROVIDERS]
SELF_HOSTED = [*BY_CONFIG, *(f"{name} live" for name in (*PROVIDERS, "qdrant-memory", "other"))]
everywhere = pytest.mark.parametrize("agent", [*SELF_HOSTED, "platform live", "platform config"], indirect=True)
self_hosted = pytest.mark.parametrize("agent", SELF_HOSTED, indirect=True)
by_config = pytest.mark.parametrize("agent", BY_CONFIG, indirect=True)


@everywhere
def test_every_memory_of_every_scope_loads_over_several_pages(agent, monkeypatch):
    monkeypatch.setattr(qdrant._ClientPoints, "page", 7)
    monkeypatch.setattr(chroma.ChromaPoints, "page", 7)
    monkeypatch.setattr(platform_api, "PAGE_SIZE", 7)
    lockers = agent.add(*(f"Locker {number} is taken" for number in range(22)))
    (other,) = agent.add("喜欢喝茶", user_id="bo", created_at=OLD, floor=3, pinned=True, share=0.5)
    (gone,) = agent.add("Is in Lisbon this week", expiration_date="2020-01-01")
    before = agent.state()
    frame = agent.open().memories().set_index("id")
    assert sorted(frame.index) == sorted([*lockers, other, gone])
    row = frame.loc[other]
    assert (row.text, row.user_id, row.pinned, row.metadata) == ("喜欢喝茶", "bo", True, {"floor": 3, "share": 0.5})
    assert row.created_at.isoformat() == OLD
    assert frame.query("status != 'live'").index.tolist() == [gone]
    assert agent.state() == before


@everywhere
def test_apply_changes_what_the_agent_sees_once_and_undo_restores_it_exactly(agent):
    agent.add("Likes tea", "Heartbeat ok", "Lives in Porto", created_at=OLD)
    agent.add("Enjoys green tea", origin="chat")
    store, before = agent.open(), agent.state()
    (porto,) = store.memories().query("text == 'Lives in Porto'")["id"]
    tea = merge(store, "Likes tea", "Enjoys green tea", text="Likes green tea")
    plan = plan_of(store, tea, prune(store, "Heartbeat ok"), *actions.pin(store, porto))
    run = dk.apply(plan)
    assert [text.removeprefix("[PINNED] ") for text in agent.sees()] == ["Likes green tea", "Lives in Porto"]
    frame = store.memories().set_index("id")
    assert frame.loc[tea.keep].metadata == {"origin": "chat"}
    assert frame.loc[tea.keep].date.isoformat() > OLD == frame.loc[tea.keep].created_at.isoformat()
    assert frame.loc[porto].pinned
    assert sorted(frame["status"]) == ["live", "live", *["retired"] * 2 * agent.retires]
    after = agent.state()
    assert dk.apply(plan).state == "empty"
    assert agent.state() == after
    run.undo(tea.id)
    assert {"Likes tea", "Enjoys green tea"} < set(agent.sees())
    assert "Heartbeat ok" not in agent.sees()
    run.undo()
    assert agent.state() == before


@everywhere
def test_what_the_agent_writes_in_review_and_before_undo_survives(agent):
    _, stale, survivor, _ = agent.add("Heartbeat ok", "Works at Acme", "Likes tea", "Enjoys green tea")
    store = agent.open()
    outdated = prune(store, "Works at Acme")
    tea = merge(store, "Likes tea", "Enjoys green tea", text="Likes green tea")
    plan = plan_of(store, prune(store, "Heartbeat ok"), outdated, tea)
    agent.edit(stale, "Works at Initech")
    agent.add("Lives in Porto")
    run = dk.apply(plan)
    assert list(run.refused) == [outdated.id]
    agent.edit(survivor, "Likes coffee")
    agent.add("Has a cat")
    run.undo()
    assert survivor in " ".join(run.notes)
    kept = ["Enjoys green tea", "Has a cat", "Heartbeat ok", "Likes coffee", "Lives in Porto", "Works at Initech"]
    assert agent.sees() == kept


@everywhere
def test_a_memory_that_another_program_deleted_or_reworded_is_restored_from_a_snapshot(agent):
    deleted, reworded = agent.add("Is allergic to peanuts", "Lives in Porto", created_at=OLD)
    store = agent.open()
    snapshots.take(store)
    agent.delete(deleted)
    agent.edit(reworded, "Has a cat")
    before = agent.state()
    run = dk.apply(comparison.compare(store).plan())
    can_add = agent.provider not in ("faiss", "other")
    assert agent.sees() == [*["Is allergic to peanuts"] * can_add, "Lives in Porto"]
    assert len(run.refused) == (not can_add)
    assert {created.isoformat() for created in store.memories()["created_at"]} == {OLD}
    run.undo()
    assert agent.state() == before


@self_hosted
def test_vectors_history_and_entity_links_follow_apply_and_undo(agent):
    kept, copy, junk, other = agent.add("Sails from Faro", "Sails with Rui", "Pinged Slack", "Rui has a cat")
    agent.link(Faro=[kept], Rui=[copy, other], Slack=[junk])
    store, before = agent.open(), agent.state()
    sailing = merge(store, "Sails from Faro", "Sails with Rui", text="Sails with Rui often")
    run = dk.apply(plan_of(store, sailing, prune(store, "Pinged Slack")))
    retired = {"Rui": [copy, other, kept], "Slack": [junk]}
    assert agent.links() == (retired if agent.retires else {"Rui": [other, kept]})
    assert agent.state()["memories"][kept][1] == pytest.approx(LocalEmbedder().embed("Sails with Rui often"), abs=1e-6)
    run.undo()
    assert agent.state() == before
    rewordings = [("Sails from Faro", "Sails with Rui often"), ("Sails with Rui often", "Sails from Faro")]
    assert [event[1:] for event in agent.events(kept)[1:]] == rewordings
    assert [event[0] for event in agent.events(junk)[1:]] == (["UPDATE"] * 2 if agent.retires else ["DELETE", "ADD"])


@pytest.mark.parametrize("agent", ["qdrant live", "qdrant-memory live"], indirect=True)
def test_a_search_that_rounds_the_vectors_anew_is_not_taken_for_an_edit(agent):
    texts = [f"Locker {number} is taken" for number in range(20)]
    agent.add(*texts)
    store, before = agent.open(), agent.state()
    plan = plan_of(store, *(rewrite(store, text, text.replace("taken", "free")) for text in texts))
    run = dk.apply(plan)
    agent.memory.vector_store.search("locker", LocalEmbedder().embed("locker"), filters={"user_id": "ana"})
    run.undo()
    assert not run.notes and agent.state() == before


@self_hosted
def test_links_that_the_agent_adds_before_undo_stay(agent):
    first, second = agent.add("Sails with Rui", "Rui has a cat")
    agent.link(Rui=[first, second])
    store = agent.open()
    run = dk.apply(plan_of(store, prune(store, "Sails with Rui")))
    (third,) = agent.add("Rui moved to Faro")
    agent.link(Rui=[third])
    run.undo()
    assert agent.links() == {"Rui": [first, second, third]}


@self_hosted
def test_a_redacted_or_pruned_secret_is_cleared_and_what_remains_is_listed(agent, made_up_home):
    ids = agent.add(f"The staging key is {TOKEN} for now", f"Ran export KEY={TOKEN}", note=f"copied {TOKEN}")
    agent.link(**{TOKEN: ids})
    agent.history(f"INSERT INTO messages (id, content) VALUES ('1', 'my key is {TOKEN}')")
    store = agent.open()
    masked = store.memories().set_index("id").loc[ids, "text"].tolist()
    redaction = rewrite(store, masked[0], "The staging key is [REDACTED] for now", reason="secret")
    run = dk.apply(plan_of(store, redaction, prune(store, masked[1])))
    assert purge(run) == []
    assert agent.sees() == ["The staging key is [REDACTED] for now"]
    assert TOKEN.lower() not in json.dumps(agent.state()).lower()
    files = [*agent.files(), *filter(lambda path: path.is_file(), made_up_home.rglob("*"))]
    holding = [file for file in files if TOKEN.lower().encode() in file.read_bytes().lower()]
    # Chroma pads its index with this process's memory, which holds TOKEN, whenever it opens a small collection.
    assert [file for file in holding if file.suffix != ".bin"] == []
    listed = [note for note in run.notes if "remains in" in note and ".bin" not in note]
    assert len(listed) == (agent.provider in ("qdrant-server", "pgvector", "chroma-server", "other"))


@pytest.mark.parametrize("agent", ["chroma live"], indirect=True)
def test_a_secret_in_the_padding_of_chromas_index_is_listed(agent):
    agent.add(f"Ran export KEY={TOKEN}")
    index = next(file for file in agent.files() if file.name == "data_level0.bin")
    index.with_name("padding.bin").write_bytes(b"\0\xff" + TOKEN.encode())
    store = agent.open()
    run = dk.apply(plan_of(store, prune(store, *store.memories()["text"])))
    assert "padding.bin" in " ".join(run.notes)


@pytest.mark.parametrize("agent", [*BY_CONFIG, "platform config"], indirect=True)
def test_a_saved_plan_and_its_run_reopen_the_store_and_hold_no_credential(agent, made_up_home, request):
    agent.add("Likes tea", "Heartbeat ok")
    store, before = agent.open(), agent.state()
    saved = plan_of(store, prune(store, "Heartbeat ok"), rewrite(store, "Likes tea", "Likes coffee")).to_json()
    opening._in_use.clear()
    run = dk.apply(Plan.from_json(saved))
    assert agent.sees() == ["Likes coffee"]
    opening._in_use.clear()
    load_run(run.id).undo()
    assert agent.state() == before
    kept = saved + repr(store) + "".join(file.read_text() for file in made_up_home.glob("dreamkit/runs/*/*"))
    assert "made-up" not in kept
    if agent.provider == "pgvector":
        assert request.getfixturevalue("postgres").split("@")[0].rpartition(":")[2] not in kept


@by_config
def test_a_config_a_memory_and_an_async_memory_open_one_store(agent):
    agent.add("Likes tea", "Heartbeat ok")
    store = agent.open()
    expected = store.memories()
    with live_memory(agent.config, "AsyncMemory") as memory:
        for source in (agent.config, memory.config, memory):
            other = dk.open(source)
            assert other.key == store.key
            assert other.memories().equals(expected)
        dk.apply(plan_of(other, rewrite(other, "Likes tea", "Likes coffee")))
    assert agent.sees() == ["Heartbeat ok", "Likes coffee"]


@by_config
def test_a_mistyped_config_names_the_cause_and_creates_nothing(agent, tmp_path):
    agent.add("Likes tea")
    files = sorted(tmp_path.rglob("*"))

    def mistyped(**wrong):
        return {**agent.config, "vector_store": {**agent.config["vector_store"], "config": {**agent.options, **wrong}}}

    for _ in range(2):
        with pytest.raises(dk.DreamkitError, match="no collection 'memo'"):
            dk.open(mistyped(collection_name="memo"))
    if agent.options.get("path"):
        with pytest.raises(dk.DreamkitError, match="nothing was created"):
            dk.open(mistyped(path=str(tmp_path / "typo")))
    assert sorted(tmp_path.rglob("*")) == files


@by_config
def test_the_history_notebook_restores_from_its_own_first_snapshot(agent):
    deleted, reworded = agent.add("Is allergic to peanuts", "Lives in Porto", created_at=OLD, floor=3)
    original = agent.state()
    HistoryView(choose_store(agent.open())).reload()
    if not agent.retires:
        agent.delete(deleted)
    agent.edit(reworded, "Has a cat")
    damaged = agent.state()
    view = HistoryView(choose_store(agent.open()))
    view.reload()
    review = view.changes.review
    for proposal in review.plan:
        review.list.act("approve", proposal.id)
    review.apply_button.click()
    review.apply_button.click()
    assert (view.error, agent.state()) == (None, original)
    review.undo_button.click()
    assert agent.state() == damaged
