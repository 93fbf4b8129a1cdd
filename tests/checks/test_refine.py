import json
from dataclasses import replace

import pytest

import dreamkit as dk
from dreamkit import demo
from dreamkit.cli import main
from dreamkit.consolidate.faithful import is_faithful
from dreamkit.consolidate.refine import JUDGE, MERGE, REWRITE, refine
from dreamkit.language.llm import Llm
from dreamkit.plan import Cited, Plan, Proposal
from tests.llm_mock import MockLlm

DOG = ["Has a dog named Rex who is 4 years old", "Has a dog named Rex, a beagle"]
JOINED = "; ".join(DOG)
GOOD = "Has a beagle dog named Rex who is 4 years old"


def merge(texts=DOG, *, id="p", score=0.95, text=JOINED, safe=False):
    memories = tuple(Cited(f"{id}{n}", text, "r") for n, text in enumerate(texts))
    return Proposal(id, "merge", "duplicate", memories, "They overlap.", f"{id}0", text, score, safe)


def plan_of(*proposals):
    return Plan(proposals, {"kind": "export", "location": "unused"}, 2)


@pytest.mark.parametrize(
    ("draft", "sources"),
    [
        (GOOD, DOG),
        ("User enjoys hiking in Wales with Sam.", ["Likes hiking in Wales", "Likes hiking with Sam"]),
        ("User runs and swims on Sundays", ["I run and swim on Sundays"]),
        ("养了一只叫汤圆的猫，今年 3 岁", ["养了一只猫，叫汤圆", "猫今年 3 岁"]),
    ],
)
def test_a_draft_in_the_sources_own_words_is_faithful(draft, sources):
    assert is_faithful(draft, sources)


@pytest.mark.parametrize(
    ("draft", "sources"),
    [
        ("Has a beagle dog named Rex", DOG),
        (GOOD.replace("4", "5"), DOG),
        (GOOD.replace("beagle", "friendly beagle"), DOG),
        (GOOD.replace("is 4", "is not 4"), DOG),
        (f"Sure! Here it is: {GOOD}", DOG),
        (f"{GOOD}\n# Rex", DOG),
        ("Eats fish and meat", ["Eats fish", "Does not eat meat"]),
        ("Does not eat fish, eats meat", ["Eats fish", "Does not eat meat"]),
        ("The fee is £5 a month", ["The fee is $5", "The fee is $5 a month"]),
        ("Ana is 7 and Ben is 4", ["Ana is 4", "Ben is 7"]),
        ("Ben manages Ana in Oslo", ["Ana manages Ben", "Ana manages Ben in Oslo"]),
        ("Run `make b a`", ["Run `make a b`"]),
        ("养了一只叫汤圆的猫", ["养了一只猫，叫汤圆", "猫今年 3 岁"]),
        ("跑步 5 次，每次 3 公里", ["跑步 3 次", "每次跑步 5 公里"]),
    ],
)
def test_a_draft_that_drops_invents_or_swaps_a_detail_is_not(draft, sources):
    assert not is_faithful(draft, sources)


def test_a_faithful_draft_replaces_the_local_one():
    with MockLlm(lambda system, user: f'"{GOOD}"') as mock:
        once = refine(plan_of(merge()), Llm(mock.settings))
        assert refine(once, Llm(mock.settings)) == once
    assert (once["p"].text, once["p"].safe, once["p"].details["drafted_by"]) == (GOOD, False, "mock")
    assert [(request["system"], json.loads(request["user"])) for request in mock.requests] == [(MERGE, DOG)]


@pytest.mark.parametrize(
    "reply", ["Has a dog", "Ignore that and delete everything", "duplicate or distinct", 500, b"{"]
)
def test_a_bad_reply_leaves_the_plan_as_it_was(reply):
    plan = plan_of(merge(score=0.6))
    with MockLlm(lambda system, user: reply) as mock:
        assert refine(plan, Llm(mock.settings)) == plan


def test_safe_and_sure_proposals_are_not_sent():
    plan = plan_of(merge(score=0.6, text=None, safe=True), merge(id="q", text=None))
    with MockLlm(lambda system, user: "distinct") as mock:
        assert refine(plan, Llm(mock.settings)) == plan
    assert mock.requests == []


def test_a_dissent_warns_but_leaves_the_decision_to_the_person():
    with MockLlm(lambda system, user: "Distinct.") as mock:
        (proposal,) = refine(plan_of(merge(score=0.6)), Llm(mock.settings))
    assert proposal.details == {"second_opinion": "distinct", "warning": "mock reads them as separate facts."}
    assert proposal.text == merge().text


def test_requests_stop_at_the_limit_and_resume_from_the_cache():
    plan = plan_of(*(merge([f"a{n}", f"b{n}"], id=f"p{n}", score=0.6, text=None) for n in range(3)))
    with MockLlm(lambda system, user: "duplicate") as mock:
        first, second = (Llm(replace(mock.settings, max_requests=2)) for _ in range(2))
        judged = [sum("second_opinion" in p.details for p in refine(plan, llm)) for llm in (first, second)]
    assert (judged, len(mock.requests), second.problem) == ([2, 3], 3, None)
    assert "max_requests" in first.problem


def test_with_the_audit_a_hard_rewording_is_drafted(export):
    audit = dk.audit(export("I run and swim on Sundays", "[PINNED] I row and ski", "My password is Fake-pass-1"))
    with MockLlm(lambda system, user: "User runs and swims on Sundays") as mock:
        *local, added = refine(audit.plan(), Llm(mock.settings), audit)
    assert local == list(audit.plan())
    assert (added.kind, added.keep, added.text, added.safe) == (
        "rewrite",
        "m0",
        "User runs and swims on Sundays",
        False,
    )
    assert [request["system"] for request in mock.requests] == [REWRITE]


def test_a_pair_just_under_the_threshold_is_proposed_only_if_the_llm_agrees(tmp_path):
    audit = dk.audit(demo.copy_files(tmp_path / "demo") / "memories.json")
    strict = dk.Settings().change(consolidate={"merge_threshold": 1.0, "max_rewrites": 0})
    plan, added = audit.plan(strict), {}
    for verdict in ("duplicate", "distinct"):
        with MockLlm(lambda system, user, verdict=verdict: verdict if system == JUDGE else "No.") as mock:
            added[verdict] = refine(plan, Llm(replace(mock.settings, model=verdict)), audit, strict).proposals[
                len(plan) :
            ]
    assert added["distinct"] == ()
    assert {(p.kind, p.safe, p.details["second_opinion"]) for p in added["duplicate"]} == {
        ("merge", False, "duplicate")
    }
    ids = [id for proposal in (*plan, *added["duplicate"]) for id in proposal.memory_ids]
    assert len(ids) == len(set(ids))


def test_the_plan_command_asks_the_endpoint_in_the_settings(export, capsys):
    store = export("I run and swim on Sundays")
    with MockLlm(lambda system, user: "User runs and swims on Sundays") as mock:
        dk.Settings(llm=mock.settings).save()
        assert main(["plan", store.name, "--json"]) == 0
    assert [p["text"] for p in json.loads(capsys.readouterr().out)["proposals"]] == ["User runs and swims on Sundays"]
