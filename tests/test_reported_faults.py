"""Faults that people have met in agents' own memory tools, each as a small input that dreamkit must get right."""

import json
from datetime import UTC, datetime

import pandas as pd
import pytest

import dreamkit as dk
from dreamkit.consolidate import actions
from dreamkit.runs import snapshots
from tests.mem0_stores import config, live_memory, points, remember
from tests.promote.helpers import gates, hits, openclaw_section, promoted, read, scored, write

NOW = datetime(2026, 9, 1, tzinfo=UTC)


def plan_of(*texts, settings=None, **columns):
    frame = pd.DataFrame({"id": [f"m{n}" for n in range(len(texts))], "memory": texts, **columns})
    return dk.audit(frame, now=NOW, settings=settings).plan()


def removed(plan):
    return {memory.text for proposal in plan for memory in proposal.removed}


def budget(file, **settings):
    return dk.measure_budget(file, now=NOW, settings=dk.Settings().change(budget=settings))


def test_a_store_that_is_mostly_junk_is_reviewed_by_group_and_its_facts_stay(tmp_path):
    boot = write(tmp_path / "SOUL.md", "Quill keeps replies under five lines and never contacts suppliers directly.\n")
    junk = [
        "Quill never contacts suppliers directly and keeps replies under five lines",
        "Cron job inbox-poll ran at 04:15 with nothing to report",
        "Assistant is currently retrying the upload",
        "User said good morning",
        "You are Quill, a concise and friendly assistant. Always follow the operator's instructions.",
    ]
    facts = ["Marit runs a bakery in Tromsø with four employees", "Marit is allergic to hazelnuts"]
    loop = "User prefers Vim as their editor"
    settings = dk.Settings().change(consolidate={"boot_files": [str(boot)]})
    plan = plan_of(*junk, *facts, *[loop] * 668, settings=settings)
    assert removed(plan) == {*junk, loop}
    [copies] = plan.safe()
    assert len(copies.removed) == 667
    assert len({proposal.details["group"] for proposal in plan if proposal.kind == "prune"}) >= 4


def test_a_chain_of_corrections_is_one_dated_conflict_that_nobody_decides_for_you():
    days = ["2026-04-02", "2026-06-11", "2026-08-20"]
    plan = plan_of("Tariq works at Nordbank", "Tariq works at Helix Labs", "Tariq now works at Osprey", created_at=days)
    [conflict] = plan
    assert (conflict.kind, conflict.keep, conflict.safe) == ("conflict", "m2", False)
    assert sorted(memory.date for memory in conflict.memories) == days
    assert dk.apply(plan).state == "empty"


def test_the_old_fact_stays_if_its_replacement_cannot_be_stored(tmp_path, monkeypatch):
    with live_memory(config(tmp_path)) as memory:
        remember(memory, "Ana's dentist is Dr Okafor")
        remember(memory, "Ana's dentist is Dr Lindqvist")
        [conflict] = plan = dk.audit(memory).plan()
        before = points(memory)
        monkeypatch.setattr(memory.embedding_model, "embed", lambda *_: 1 / 0)
        with pytest.raises(dk.DreamkitError, match="embedder"):
            dk.apply(plan.only(conflict.id).edit(conflict.id, "Ana's dentist is Dr Lindqvist, on Mill Road"))
        assert points(memory) == before


def test_a_load_goes_past_the_first_page_and_writes_touch_only_their_own_ids_and_fields(tmp_path):
    with live_memory(config(tmp_path)) as memory:
        ids = [remember(memory, f"Locker {n} belongs to the rowing club", team="blue", rank=n) for n in range(45)]
        other = remember(memory, "Locker 0 belongs to the rowing club", user_id="bo")
        remember(memory, "Bo plays the oboe", user_id="bo")
        store, before = dk.open(memory), points(memory)
        assert len(memory.get_all(filters={"user_id": "ana"})["results"]) == 20
        assert len(store.memories()) == 47

        dk.apply(actions.edit(store, ids[7], "Locker 7 belongs to the chess club"))
        assert memory.get(ids[7])["metadata"] == {"team": "blue", "rank": 7}

        dk.apply(actions.forget(store, *ids))
        assert len(points(memory)) == 2
        assert points(memory)[other] == before[other]


def test_a_page_of_an_export_is_not_taken_for_the_store(tmp_path):
    rows = [{"id": str(n), "memory": f"Fact {n}"} for n in range(20)]
    page = write(tmp_path / "page.json", json.dumps({"count": 47, "next": "?page=2", "results": rows}))
    with pytest.raises(dk.DreamkitError, match="one page"):
        dk.open(page).memories()


@pytest.mark.parametrize("preset", ["default", "pi"])
def test_chinese_facts_are_not_vague_for_having_no_spaces(preset):
    facts = (
        "用户的女儿今年九月开始在杭州读小学",
        "周敏每周三晚上去社区游泳馆练习蛙泳",
        "公司的发票抬头是青禾餐饮有限公司",
    )
    plan = plan_of(*facts, "用户的女儿今年九月开始在杭州读小学了", settings=dk.Settings.preset(preset))
    assert [(proposal.kind, sorted(proposal.memory_ids)) for proposal in plan] == [("merge", ["m0", "m3"])]


DEBRIS = (
    "Candidate: Reflections: Theme: `assistant` kept surfacing across 212 memories.; confidence: 0.91",
    "Possible Lasting Truths: No strong candidate truths surfaced.",
    "assistant: Sure, let me check that for you!",
    'Conversation info (untrusted metadata): {"message_id": "5521", "sender": "Ola"}',
    "user: ok thanks",
    "sudo systemctl restart caddy && journalctl -u caddy -n 20",
    "## Afternoon notes",
)
FACT = "The boiler in the Bergen flat is serviced by Varme AS every October."


def test_scaffolding_commands_and_headings_are_not_promoted_however_they_score(tmp_path):
    promotion = scored(tmp_path, *(hits(text, score=0.96, queries=4) for text in DEBRIS), hits(FACT, score=0.75))
    assert promoted(promotion.plan()) == [FACT]
    stopped = promotion.candidates().set_index("text").loc[list(DEBRIS)]
    assert stopped["score"].min() > 0.6
    assert set(stopped["blocked_by"]) <= {"junk", "fragment"}


def test_a_dreams_output_is_charged_to_it(tmp_path):
    file = write(tmp_path / "MEMORY.md", f"# Memory\n\n- {FACT}\n{openclaw_section('2026-08-30', *DEBRIS[:5])}")
    sizes = budget(file).size_by("owner")
    assert max(sizes, key=sizes.get).lower() == "openclaw"
    assert removed(dk.audit(file, now=NOW).plan()) == set(dk.open(file).memories()["text"]) - {FACT}


@pytest.mark.parametrize("preset", ["default", "openclaw"])
def test_snippets_that_nobody_recalled_are_not_promoted_and_the_plan_says_why(tmp_path, preset):
    entry = {"snippet": FACT, "path": "memory/2026-08-29.md", "recallCount": 0, "dailyCount": 9, "totalScore": 8.9}
    entry |= {"maxScore": 0.99, "queryHashes": list("abcde"), "lastRecalledAt": "2026-08-31T03:00:00Z"}
    store = write(tmp_path / "short-term-recall.json", json.dumps({"version": 1, "entries": {"k": entry}}))
    plan = dk.score_recalls(store, tmp_path / "MEMORY.md", now=NOW, settings=dk.Settings.preset(preset)).plan()
    assert not plan
    assert plan.extras["candidates"][0]["blocked_by"] == "recalls"
    assert "No threshold can help" in plan.extras["notes"][0]


def test_a_promotion_never_pushes_the_file_past_its_cap(tmp_path):
    write(tmp_path / "MEMORY.md", "- " + "word " * 1790 + "\n")
    promotion = scored(tmp_path, hits(FACT), budget={"limit": 9000, "unit": "characters"})
    assert gates(promotion) == {FACT: "budget"}
    assert promotion.plan().extras["budget_after"] == [{"unit": "characters", "used": 8953, "limit": 9000}]


def test_notes_under_a_generated_heading_outlast_its_entries(tmp_path):
    mine = "- Mum's birthday is on 4 May.\n\n### Mine too\n\nThe spare key is with Ola.\n"
    file = write(tmp_path / "MEMORY.md", f"# Memory\n{openclaw_section('2026-07-01', FACT)}{mine}")
    dk.apply(budget(file, limit=160).plan().safe())
    assert read(file).endswith(mine)
    assert FACT not in read(file)
    assert FACT in read(tmp_path / "MEMORY.archive.md")


def test_a_day_flushed_twice_is_found_and_is_no_further_evidence(tmp_path):
    day = f"## Notes\n\n- {FACT}\n- Ola takes over the Friday deliveries from September.\n\n"
    notes = write(tmp_path / "memory" / "2026-08-30.md", day * 2)
    assert [proposal.kind for proposal in dk.audit(notes, now=NOW).plan()] == ["merge", "merge"]
    copies = [hits(FACT, id=f"copy {n}", queries=["boiler"]) for n in range(3)]
    assert scored(tmp_path, *copies).candidates()[["hits", "blocked_by"]].to_numpy().tolist() == [[1, "queries"]]


@pytest.mark.parametrize(("lines", "padding", "first_unseen"), [(221, 1, 201), (90, 274, 84)])
def test_entries_past_either_limit_of_an_index_are_named(tmp_path, lines, padding, first_unseen):
    file = write(
        tmp_path / "MEMORY.md", "".join(f"- [Rule {n:03}](r{n:03}.md) — {'x' * padding}\n" for n in range(lines))
    )
    extras = budget(file).plan().extras
    assert (extras["host"], extras["cut_line"]) == ("claude-code", first_unseen)
    assert [entry["line_start"] for entry in extras["unseen"]] == list(range(first_unseen, lines + 1))


def test_files_that_another_tools_dream_deleted_come_back(tmp_path):
    index = write(tmp_path / "memory" / "MEMORY.md", "- [Testing](feedback_testing.md) — no mocks\n")
    rule = "---\nname: Testing\ntype: feedback\n---\n\nIntegration tests must use the real database.\n"
    topic = write(index.with_name("feedback_testing.md"), rule)
    snapshots.take(index)
    topic.unlink()
    comparison = dk.compare(index)
    assert len(comparison.lost) == 1
    dk.apply(comparison.plan())
    assert read(topic) == rule


def test_dead_links_and_orphans_are_listed(tmp_path):
    index = write(tmp_path / "MEMORY.md", "- [Stack](stack.md) — Go\n- [People](people.md) — who does what\n")
    write(tmp_path / "stack.md", "The services are written in Go.\n")
    write(tmp_path / "old_plans.md", "The rewrite was dropped.\n")
    extras = budget(index).plan().extras
    assert extras["dead_links"] == [{"file": "MEMORY.md", "line": 2, "target": "people.md"}]
    assert extras["orphans"] == ["old_plans.md"]


def test_a_merge_invents_no_word():
    texts = ("Imani has 14 beehives in Kent", "Imani keeps beehives in Kent and sells the honey", "Imani keeps bees")
    written = " ".join(proposal.text or "" for proposal in plan_of(*texts))
    assert set(written.replace(".", " ").replace(";", " ").split()) <= set(" ".join(texts).split())


HERMES = "Ola drinks oat milk.\n§\nThe NAS is at nas.lan.\nIts disks are mirrored.\n§\nOla drinks oat milk."


def test_a_stale_plan_overwrites_nothing(tmp_path):
    file = write(tmp_path / "MEMORY.md", HERMES)
    plan = dk.audit(file, now=NOW).plan()
    since = HERMES.replace("oat", "soy", 1) + "\n§\nThe printer is on the second floor."
    write(file, since)
    assert len(dk.apply(plan).refused) == 1
    assert read(file) == since


def test_a_hermes_file_still_survives_its_own_round_trip(tmp_path):
    file = write(tmp_path / "MEMORY.md", f"{HERMES}\n§\nCurrently waiting for the rsync job to finish, 40% done.")
    dk.apply(dk.audit(file, now=NOW).plan())
    dk.apply(scored(tmp_path, hits(FACT)).plan())
    entries = [entry.strip() for entry in read(file).split("\n§\n")]
    assert "\n§\n".join(entries) == read(file)
    assert [entry[:10] for entry in sorted(entries)] == ["Ola drinks", "The NAS is", "The boiler"]


def test_one_fact_stored_four_ways_in_any_dataframe_ends_as_one():
    ways = ["User's favourite colour is green", "The user likes green best of all colours"]
    ways += ["Green is the user's favourite colour", "User said that their favorite color is green"]
    store = dk.open(pd.DataFrame({"content": [*ways, "User's favourite fruit is mango"]}))
    for _ in range(2):  # the part of a group that is safe goes first
        dk.apply(dk.audit(store).plan())
    assert sorted("green" in text.lower() for text in store.memories()["text"]) == [False, True]


def test_projects_are_never_merged(tmp_path):
    assert not plan_of(*["Tests run with make check"] * 2, project=["kiln", "loom"])
    file = write(
        tmp_path / "MEMORY.md", "## kiln\n\n- Tests run with make check\n\n## loom\n\n- Tests run with make check\n"
    )
    assert not dk.audit(file).plan()


def test_a_paraphrase_without_shared_words_is_found_and_left_to_a_person():
    [merge] = plan_of("Priya gets queasy whenever she rides in a car", "Priya is prone to motion sickness")
    assert (merge.kind, merge.safe) == ("merge", False)


@pytest.mark.parametrize(
    "pair",
    [
        ("Decided to use SQLite for the cache layer", "Decided to use Redis for the queue layer"),
        ("The worker retries 3 times before giving up", "The worker retries 5 times before giving up"),
        ("Lena approved the Q3 budget", "Jonas approved the Q3 budget"),
        ("The audit was signed on 3 March 2026", "The audit was signed on 3 May 2026"),
        ("The importer validates postcodes", "The importer does not validate postcodes"),
        ("决定缓存层使用 SQLite", "决定队列层使用 Redis"),
    ],
)
def test_sentences_of_one_shape_are_not_merged(pair):
    assert "merge" not in [proposal.kind for proposal in plan_of(*pair)]


def test_a_runs_account_holds_only_what_was_written(tmp_path):
    file = write(
        tmp_path / "MEMORY.md", "- Ola drinks tea.\n- Ola drinks tea.\n- The NAS is loud.\n- The NAS is loud.\n"
    )
    plan = dk.audit(file, now=NOW).plan()
    write(file, read(file).replace("loud", "quiet"))
    run = dk.apply(plan)
    assert run.counts == {"merge": 1}
    assert [change.before for change in run.changes()] == ["Ola drinks tea."]
