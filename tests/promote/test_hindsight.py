import json
import os
import uuid
from pathlib import Path

import httpx
import jsonschema
import pytest

from dreamkit.errors import DreamkitError
from dreamkit.runs.promoting import run_night, score_recalls
from dreamkit.settings import Settings
from tests.promote.helpers import FACTS, NOW, promoted, read
from tests.promote.hindsight_mock import ROUTE, hindsight, result

SPEC = Path(__file__).parents[3] / "shared/data/specs/hindsight.openapi.json"
REAL_SERVER = os.environ.get("DREAMKIT_TEST_HINDSIGHT")
RESULTS = [
    result("a", f"{FACTS[0]} | When: 2026-08-30 | Involving: Ingrid", 1.1, occurred_start="2026-08-30T08:00:00Z"),
    *(result(f"b{n}", f"Shelf {n} holds crates.", 0.1, entities=None) for n in range(20)),
]


def test_a_bank_is_asked_four_queries_and_twelve_results_of_each_count(tmp_path, monkeypatch):
    monkeypatch.setenv("HINDSIGHT_API_KEY", "not-a-real-key")
    with hindsight(RESULTS) as (url, exchanges):
        plan = score_recalls(url, tmp_path / "MEMORY.md", now=NOW).plan()
    assert [request["query"] for request, _, _ in exchanges] == list(Settings().promote.queries)
    assert exchanges[0][1]["Authorization"] == "Bearer not-a-real-key"
    assert (plan.loaded, promoted(plan), plan.proposals[0].memories[0].date) == (12, [FACTS[0]], "2026-08-30")


@pytest.mark.skipif(not SPEC.is_file(), reason="needs Hindsight's OpenAPI description")
def test_the_mock_and_our_requests_follow_hindsights_openapi(tmp_path):
    spec = json.loads(SPEC.read_text(encoding="utf-8"))
    route = spec["paths"][ROUTE]["post"]
    with hindsight([*RESULTS, result("c", "Old server", None)]) as (url, exchanges):
        score_recalls(url, tmp_path / "MEMORY.md")
    request, _, reply = exchanges[0]
    for body, part in ((request, route["requestBody"]), (reply, route["responses"]["200"])):
        jsonschema.validate(body, {**part["content"]["application/json"]["schema"], "components": spec["components"]})
    schemas = spec["components"]["schemas"]
    assert set(request) <= set(schemas["RecallRequest"]["properties"])
    assert set(RESULTS[0]) <= set(schemas["RecallResult"]["properties"])


@pytest.mark.parametrize(("final", "note"), [(None, "sends no scores"), (0.05, "rewards specific questions")])
def test_missing_or_weak_scores_are_explained(tmp_path, final, note):
    with hindsight([result("a", FACTS[0], final)]) as (url, _):
        assert note in score_recalls(url, tmp_path / "MEMORY.md").plan().extras["notes"][0]


def test_a_wrong_bank_a_strange_answer_and_a_stopped_server_are_named(tmp_path):
    with hindsight([{"unexpected": 1}]) as (url, _):
        for source, message in ((url + "x", "404.*Check the bank's name"), (url, "did not answer as Hindsight")):
            with pytest.raises(DreamkitError, match=message):
                run_night(source, tmp_path / "MEMORY.md")
    with pytest.raises(DreamkitError, match="Cannot reach"):
        run_night(url, tmp_path / "MEMORY.md")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not REAL_SERVER, reason="set DREAMKIT_TEST_HINDSIGHT to the URL of a scratch Hindsight server")
def test_a_real_server(tmp_path):
    bank = f"{REAL_SERVER}/v1/default/banks/dreamkit-test-{uuid.uuid4().hex}"
    items = [{"content": fact, "entities": [{"text": "Ghent"}] if "Ghent" in fact else []} for fact in FACTS]
    queries = ["Where is the warehouse?", "On which days does the Ghent warehouse ship orders?"]
    try:
        httpx.post(f"{bank}/memories", json={"items": items}, timeout=120).raise_for_status()
        night = run_night(bank, tmp_path / "MEMORY.md", settings=Settings().change(promote={"queries": queries}))
    finally:
        httpx.delete(bank, timeout=60)
    assert promoted(night.run.applied) == [FACTS[0]]
    assert night.plan.extras["candidates"][0]["parts"]["entities"] > 0
    assert FACTS[0] in read(tmp_path / "MEMORY.md")
