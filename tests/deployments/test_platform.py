"""The hosted Platform, against a mock on 127.0.0.1."""

import hashlib
import json
import re
import time
from pathlib import Path

import jsonschema
import pytest

import dreamkit as dk
from dreamkit.cli import main
from dreamkit.consolidate import actions
from dreamkit.errors import StoreBusyError
from dreamkit.plan import Plan
from dreamkit.runs import comparison, snapshots
from dreamkit.runs.run import list_runs
from dreamkit.stores import opening
from dreamkit.stores.mem0 import pi, platform_api
from tests.deployments.faults import kill_at, steps_of
from tests.plans import merge, plan_of, prune, rewrite, texts
from tests.platform_mock import MockPlatform

SPEC = Path(__file__).parents[3] / "shared/data/specs/mem0-platform.openapi.json"
TOKEN = "sk-proj-" + "Zq7" * 12


@pytest.fixture
def lockers(platform, monkeypatch):
    monkeypatch.setattr(platform_api, "PAGE_SIZE", 5)
    return [platform.add(f"Locker {number} is taken", user_id="ana") for number in range(23)]


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(time, "sleep", lambda seconds: seconds and asked.append(seconds))
    return asked


def once(platform, wanted, action):
    """Runs `action` before the first request that is `wanted`; what it returns is the answer."""

    def intercept(request):
        if wanted(request):
            platform.intercept = lambda _: None
            return action(request)

    platform.intercept = intercept


def is_update(request):
    return request.method == "PUT"


def test_expired_merged_and_superseded_memories_are_listed_but_not_live(platform):
    live = platform.add("Lives in Porto", agent_id="coder", run_id="s1", categories=["Identity"])
    platform.add("Lives in Lisbon", user_id="ana", replaced_by=live)
    platform.add("Is based in Porto", user_id="ana", lifecycle_state="merged")
    platform.add("Is on leave", app_id="tides", expiration_date="2020-01-01")
    frame = dk.open("platform").memories().set_index("text")
    assert frame["status"].to_dict() == {
        "Lives in Porto": "live",
        "Lives in Lisbon": "superseded",
        "Is based in Porto": "superseded",
        "Is on leave": "expired",
    }
    assert frame.loc["Lives in Porto", ["scope", "category"]].tolist() == ["agent coder, run s1", "identity"]


@pytest.mark.parametrize("replaced", [False, True], ids=["count falls", "count stays"])
def test_a_memory_that_shifts_to_a_page_already_read_is_not_missed(platform, lockers, replaced):
    def shift(_):
        del platform.rows[lockers[0]]
        if replaced:
            platform.add("Has a cat", user_id="ana")

    once(platform, lambda request: request.query.get("page") == "2", shift)
    assert set(dk.open("platform").memories()["id"]) == set(platform.rows)


@pytest.mark.parametrize("fault", [{"next": None}, {"results": []}, {"count": 99}])
def test_pages_that_do_not_add_up_fail_the_load(platform, lockers, fault):
    store = dk.open("platform")
    platform.intercept = lambda request: (answer := platform.serve(request)) and (answer[0], {**answer[1], **fault})
    with pytest.raises(dk.DreamkitError, match="did not add up"):
        store.memories()


def test_rate_limits_outages_and_lost_connections_are_retried(platform, lockers, waits):
    troubles = [None, (429, {"detail": "Slow down"}, {"Retry-After": 7}), None, (503, {}), (None, {}), (500, {})]
    platform.intercept = lambda _: troubles[len(platform.exchanges) % len(troubles) - 5]
    store = dk.open("platform")
    run = dk.apply(plan_of(store, prune(store, "Locker 1 is taken", "Locker 2 is taken")))
    assert (len(run.applied), (store.memories()["status"] == "live").sum()) == (1, 21)
    assert set(waits) == {7}


def test_an_update_whose_answer_is_lost_is_made_once(platform, lockers):
    store = dk.open("platform")
    once(platform, is_update, lambda request: platform.serve(request) and (None, {}))
    dk.apply(actions.pin(store, lockers[0]))
    assert platform.rows[lockers[0]]["memory"] == "[PINNED] Locker 0 is taken"


def test_a_spent_quota_stops_the_run_at_once_and_it_can_be_finished(platform, lockers, waits):
    store = dk.open("platform")
    once(platform, is_update, lambda _: (429, {"detail": "Quota spent"}, {"Retry-After": 86_400}))
    with pytest.raises(dk.DreamkitError, match=r"Quota spent.*dreamkit finish"):
        dk.apply(plan_of(store, prune(store, "Locker 1 is taken")))
    assert (waits, len(list_runs()[0].finish().applied)) == ([], 1)


def test_a_wrong_or_missing_key_is_named_but_not_shown(platform, monkeypatch):
    monkeypatch.setenv("MEM0_API_KEY", "wrongkey")
    with pytest.raises(dk.DreamkitError, match="Check the API key") as caught:
        dk.open("platform")
    assert "wrongkey" not in str(caught.value)
    assert len(platform.exchanges) == 1
    monkeypatch.delenv("MEM0_API_KEY")
    with pytest.raises(dk.DreamkitError, match="Set MEM0_API_KEY"):
        dk.open("pi")


def test_the_key_is_not_sent_to_a_host_that_only_a_plan_names(platform, lockers):
    store = dk.open("platform")
    saved = plan_of(store, prune(store, "Locker 1 is taken")).to_json()
    with MockPlatform() as other, pytest.raises(dk.DreamkitError, match="is not open"):
        dk.apply(Plan.from_json(saved.replace(platform.url, other.url)))
    assert other.exchanges == []


def test_a_merge_never_adds_or_deletes_so_deduplication_cannot_lose_it(platform):
    for text in ("Likes tea", "Likes green tea"):
        platform.add(text, user_id="ana", metadata={"source": "chat", text: True})
    store = dk.open("platform")
    dk.apply(plan_of(store, merge(store, "Likes tea", "Likes green tea", text="Likes green tea")))
    (survivor,) = store.memories().query("status == 'live'").itertuples()
    assert survivor.text == "Likes green tea"
    assert survivor.metadata == {"source": "chat", "Likes tea": True, "Likes green tea": True}
    writes = {(request.method, request.path[:13]) for request, *_ in platform.exchanges if request.method != "GET"}
    assert writes == {("POST", "/v3/memories/"), ("PUT", "/v1/memories/")}
    assert len(platform.rows) == 2


@pytest.mark.parametrize("merges_metadata", [False, True])
def test_undo_brings_back_a_retired_memory_with_its_own_expiry_and_metadata(platform, merges_metadata):
    platform.merges_metadata = merges_metadata
    platform.add("Heartbeat ok", user_id="ana", metadata={"source": "cron"}, expiration_date="2999-01-01")
    store = dk.open("platform")
    before = store.memories().drop(columns=["date", "updated_at"])
    run = dk.apply(plan_of(store, prune(store, "Heartbeat ok")))
    assert store.memories()["status"].tolist() == ["retired"]
    run.undo()
    assert store.memories().drop(columns=["date", "updated_at"]).equals(before)


@pytest.mark.parametrize("locked", ["Likes tea", "Likes green tea"])
def test_an_immutable_memory_refuses_only_its_own_proposal(platform, locked):
    for text in ("Likes tea", "Likes green tea", "Heartbeat ok"):
        platform.add(text, user_id="ana", immutable=text == locked)
    store = dk.open("platform")
    tea = merge(store, "Likes tea", "Likes green tea", text="Likes tea, green above all")
    run = dk.apply(plan_of(store, tea, prune(store, "Heartbeat ok")))
    assert "immutable" in run.refused[tea.id]
    assert sorted(store.memories().query("status == 'live'")["text"]) == ["Likes green tea", "Likes tea"]


@pytest.mark.parametrize("meddling", [{"lifecycle_state": "merged"}, {"expiration_date": "2020-01-01"}])
def test_a_copy_stays_if_its_survivor_is_hidden_during_the_run(platform, meddling):
    survivor, _ = (platform.add(text, user_id="ana") for text in ("Likes tea", "Likes green tea"))
    store = dk.open("platform")
    plan = plan_of(store, merge(store, "Likes tea", "Likes green tea", text="Likes tea, green above all"))
    once(platform, is_update, lambda _: platform.rows[survivor].update(meddling))
    assert len(dk.apply(plan).refused) == 1
    assert store.memories().query("status == 'live'")["text"].tolist() == ["Likes green tea"]


def test_a_write_that_the_service_drops_stops_the_run_before_anything_is_removed(platform):
    for text in ("Likes tea", "Likes green tea"):
        platform.add(text, user_id="ana")
    store = dk.open("platform")
    once(platform, is_update, lambda _: (200, {}))
    with pytest.raises(dk.DreamkitError, match="did not keep it"):
        dk.apply(plan_of(store, merge(store, "Likes tea", "Likes green tea", text="Likes tea, green above all")))
    assert store.memories()["status"].tolist() == ["live", "live"]


def test_undo_keeps_the_merged_text_if_the_retired_copy_was_deleted_since(platform):
    _, copy = (platform.add(text, user_id="ana") for text in ("Sails from Faro", "Sails with Rui"))
    store = dk.open("platform")
    run = dk.apply(plan_of(store, merge(store, "Sails from Faro", "Sails with Rui", text="Sails from Faro with Rui")))
    del platform.rows[copy]
    assert "cannot come back" in " ".join(run.undo().notes)
    assert texts(store) == ["Sails from Faro with Rui"]


def test_a_pin_is_written_in_both_forms_and_unpinning_clears_both(platform):
    id = platform.add("Is allergic to peanuts", user_id="ana", metadata={"source": "chat"})
    store, row = dk.open("platform"), platform.rows[id]
    dk.apply(actions.pin(store, id))
    assert (row["memory"], row["metadata"]) == ("[PINNED] Is allergic to peanuts", {"source": "chat", "pinned": True})
    dk.apply(actions.unpin(store, id))
    assert (row["memory"], row["metadata"]["pinned"]) == ("Is allergic to peanuts", False)


def test_a_retired_memory_keeps_no_secret_and_the_history_is_listed(platform):
    id = platform.add(f"Ran export KEY={TOKEN}", user_id="ana", metadata={"note": TOKEN})
    store = dk.open("platform")
    run = dk.apply(plan_of(store, prune(store, *store.memories()["text"])))
    assert TOKEN not in json.dumps(platform.rows)
    assert f"history of memory {id}" in " ".join(run.notes)
    run.undo()
    assert texts(store) == [f"Ran export KEY={TOKEN}"]


def test_a_restore_that_is_killed_at_any_step_adds_the_memory_once(platform):
    id = platform.add("Is allergic to peanuts", user_id="ana", app_id="tides", run_id="s1")
    store = dk.open("platform")
    snapshots.take(store)
    del platform.rows[id]
    plan = comparison.compare(store).plan()
    dk.apply(plan).undo()
    steps = steps_of(lambda: dk.apply(plan))
    for step in range(len(steps)):
        dk.undo()
        assert platform.rows == {}
        kill_at(step, lambda: dk.apply(plan))
        dk.apply(plan)
        assert store.memories()["scope"].tolist() == ["user ana, app tides, run s1"]


@pytest.fixture
def pi_project(platform, tmp_path, monkeypatch):
    """Pi at work in a subfolder of the repository `tides`."""
    for folder in ("tides/.git", "tides/src", "kayaks"):
        (tmp_path / folder).mkdir(parents=True)
    session = tmp_path / "session.jsonl"
    session.touch()
    monkeypatch.chdir(tmp_path / "tides/src")
    monkeypatch.delenv("MEM0_API_KEY")
    pi.default_config().parent.mkdir(parents=True)
    pi.default_config().write_text("\ufeff" + json.dumps({"apiKey": platform.key, "userId": "ana"}))
    platform.add("project", user_id="ana", app_id="tides")
    platform.add("session", user_id="ana", app_id="tides", run_id=hashlib.sha256(bytes(session)).hexdigest()[:12])
    platform.add("kayaks", user_id="ana", app_id="kayaks")
    platform.add("global", user_id="ana")
    platform.add("bo", user_id="bo", app_id="tides")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("pi", "project session"),
        ("~/.pi/agent/mem0-config.json", "project session"),
        ("pi:project=../../kayaks", "kayaks"),
        ("pi:session={folder}/session.jsonl", "session"),
        ("pi:global", "global kayaks project session"),
        ("pi:app_id=tides", "bo project session"),
    ],
)
def test_pis_scopes(pi_project, source, expected, tmp_path):
    store = dk.open(source.format(folder=tmp_path))
    assert sorted(texts(store)) == expected.split()
    assert store.address["pi"] == str(pi.config_file(source)) == str(pi.default_config())


def test_the_environment_overrides_pis_config(pi_project, platform, monkeypatch):
    pi.default_config().write_text(json.dumps({"apiKey": "stale", "userId": "ana", "defaultScope": "global"}))
    monkeypatch.setenv("MEM0_API_KEY", platform.key)
    assert len(texts(dk.open("pi"))) == 4
    monkeypatch.setenv("MEM0_USER_ID", "bo")
    assert texts(dk.open("pi")) == texts(dk.open("platform")) == ["bo"]
    assert pi.config_file("platform") is None


def test_pis_plan_is_applied_and_undone_from_another_folder(pi_project, platform, tmp_path, monkeypatch):
    store = dk.open("pi")
    (tmp_path / "plan.json").write_text(plan_of(store, rewrite(store, "project", "reworded")).to_json())
    opening._in_use.clear()
    monkeypatch.chdir(tmp_path)
    assert not main(["apply", "plan.json", "--all"])
    assert sorted(texts(store)) == ["reworded", "session"]
    assert not main(["undo"])
    assert sorted(texts(store)) == ["project", "session"]


def test_apply_waits_while_pi_dreams(pi_project):
    store, lock = dk.open("pi"), pi.default_config().with_name("mem0-dream.lock")
    plan = plan_of(store, prune(store, "project"))
    lock.write_text(json.dumps({"pid": 1, "startedAt": int(time.time() * 1000)}))
    with pytest.raises(StoreBusyError, match="A dream holds"):
        dk.apply(plan)
    lock.unlink()
    assert (len(dk.apply(plan).applied), lock.exists()) == (1, False)


@pytest.mark.parametrize("source", ["pi:globl", "pi:session", "pi:project=typo", "pi:user=ana", "pi:user_id="])
def test_a_mistyped_scope_is_refused(pi_project, source):
    with pytest.raises(dk.DreamkitError, match=r"scope|does not exist"):
        dk.open(source)


def test_a_client_opens_the_whole_project_or_a_scope(pi_project, platform):
    from mem0 import AsyncMemoryClient, MemoryClient

    for client in (MemoryClient(platform.key, platform.url), AsyncMemoryClient(platform.key, platform.url)):
        assert len(texts(dk.open(client))) == 5
        assert texts(dk.open(client, scope={"user_id": "bo"})) == ["bo"]


@pytest.mark.skipif(not SPEC.exists(), reason="mem0's OpenAPI file is not beside the repository")
def test_every_request_and_answer_agrees_with_the_openapi_file(platform, lockers):
    platform.immutable.add(lockers[3])
    store = dk.open("platform")
    snapshots.take(store)
    del platform.rows[lockers[0]]
    dk.apply(comparison.compare(store).plan()).undo()
    pruned = (prune(store, f"Locker {number} is taken") for number in (2, 3))
    dk.apply(plan_of(store, rewrite(store, "Locker 1 is taken", "Locker 1 is free"), *pruned)).undo()
    paths, seen, unlisted = json.loads(SPEC.read_text(), object_hook=_with_null)["paths"], set(), set()
    for request, status, answer in platform.exchanges:
        operation = paths[re.sub(r"[0-9a-f-]{36}", "{memory_id}", request.path)][request.method.lower()]
        _validate(json.loads(answer), operation["responses"][str(status)])
        parameters = {parameter["name"]: parameter["schema"] for parameter in operation.get("parameters", ())}
        for name, value in request.query.items():
            jsonschema.validate(int(value), parameters[name])
        if request.body:
            unlisted |= request.body.keys() - _validate(request.body, operation["requestBody"])["properties"].keys()
        seen.add((operation["operationId"], status))
    assert len(seen) == 8
    assert unlisted == {"include_merged"}  # described only in the guide to Dream


def _validate(value, message):
    schema = message["content"]["application/json"]["schema"]
    jsonschema.Draft7Validator(schema, format_checker=jsonschema.FormatChecker()).validate(value)
    return schema


def _with_null(node):
    """OpenAPI 3.0's `nullable`, as JSON Schema says it."""
    return {**node, "type": [node["type"], "null"]} if node.get("nullable") is True and "type" in node else node
