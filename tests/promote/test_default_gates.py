import pytest

from dreamkit.promote.errands import is_errand, will_misdate
from dreamkit.promote.judging import flaw
from dreamkit.runs import decisions, ledger
from dreamkit.runs.apply import apply
from dreamkit.runs.promoting import measure_budget, run_night
from dreamkit.settings import Settings
from tests.promote.helpers import (
    FACTS,
    NOW,
    PASSWORD,
    dsh_section,
    gates,
    hits,
    promoted,
    read,
    scored,
    write,
    write_log,
)

JUNK = "Heartbeat 03:00: all services healthy, nothing to report."


def test_junk_secrets_and_what_the_file_says_are_refused(tmp_path):
    write(tmp_path / "MEMORY.md", f"# Notes\n\n- {FACTS[0]}\n- Ingrid has a dog named Biscuit.\n")
    texts = [
        JUNK,
        f"The router's password is {PASSWORD}",
        FACTS[0].lower(),
        "Ingrid has a dog called Biscuit",
        FACTS[2],
    ]
    promotion = scored(tmp_path, *map(hits, texts))
    assert list(gates(promotion).values()) == ["junk", "secret", "known", "known", None]
    assert PASSWORD not in promotion.plan().to_json()


def test_a_preset_proposes_junk_but_never_unattended_and_never_a_secret(tmp_path):
    plan = scored(tmp_path, hits(JUNK), hits(f"The router's password is {PASSWORD}"), preset="dsh").plan()
    assert [(proposal.text, proposal.safe) for proposal in plan] == [(JUNK, False)]


@pytest.mark.parametrize(
    "text",
    [
        "Steps to restore a backup:",
        "# 2026-04-07 ## Summary Upgraded the gateway",
        'Proposed setup: "wiki": { "enabled": true',
        "Fixed the parser. - Added a check - Removed the flag",
        "The deploy failed because…",
        "word " * 200,
    ],
)
def test_pieces_of_notes_are_no_statements(text):
    assert flaw(text)


@pytest.mark.parametrize(
    "text",
    ["Use # for comments in C# scripts (not //).", "Office hours are 9 - 5.", "用户喜欢喝茶。", "Run `make` first"],
)
def test_ordinary_sentences_are(text):
    assert not flaw(text)


def test_a_pinned_entry_is_never_put_up_against_a_recall(tmp_path):
    write(tmp_path / "MEMORY.md", "- [PINNED] The user is allergic to peanuts\n")
    promotion = scored(tmp_path, hits("The user is not allergic to peanuts"))
    assert (list(gates(promotion).values()), len(promotion.plan())) == (["pinned"], 0)


def test_two_recalls_that_disagree_wait_for_a_person(tmp_path):
    plan = scored(tmp_path, hits("Ingrid lives in Oslo."), hits("Ingrid lives in Madrid.", score=0.8)).plan()
    (proposal,) = plan
    assert not proposal.safe
    assert "Madrid" in proposal.details["warning"]


def test_a_reclaimed_entry_returns_only_after_a_much_later_recall_and_a_review(tmp_path):
    memory = write(tmp_path / "MEMORY.md", "# Notes\n")
    apply(scored(tmp_path, hits(FACTS[0])).plan())
    apply(measure_budget(memory, now=NOW, settings=Settings().change(budget={"limit": 20})).plan())
    assert (read(memory), ledger.records(memory).promotions["state"].tolist()) == ("# Notes\n", ["reclaimed"])
    for preset in ("default", "dsh"):
        assert gates(scored(tmp_path, hits(FACTS[0]), now="2027-01-01", preset=preset)) == {FACTS[0]: "reclaimed"}
    (proposal,) = scored(tmp_path, hits(FACTS[0], at="2026-12-31"), now="2027-01-01").plan()
    assert not proposal.safe


@pytest.mark.parametrize(("edit", "state"), [("Shipping from Bruges is free.", "edited"), (None, "removed")])
def test_what_a_person_reworded_or_deleted_is_not_put_back(tmp_path, edit, state):
    memory = tmp_path / "MEMORY.md"
    apply(scored(tmp_path, hits(FACTS[0])).plan())
    write(memory, read(memory).replace(FACTS[0], edit) if edit else "# Notes\n")
    assert gates(scored(tmp_path, hits(FACTS[0]), now="2026-09-02")) == {FACTS[0]: "removed"}
    assert ledger.records(memory).promotions["state"].tolist() == [state]
    assert not len(measure_budget(memory, settings=Settings().change(budget={"limit": 9})).plan().safe())


def test_a_rejected_promotion_stays_out_and_frees_its_place(tmp_path):
    groups = [hits(text, score=0.99 - n / 100) for n, text in enumerate(FACTS)]
    plan = scored(tmp_path, *groups).plan()
    decisions.save(plan.source, {plan.proposals[0].id: decisions.Decision.of(plan.proposals[0], "rejected")})
    night = run_night(write_log(tmp_path, *groups), tmp_path / "MEMORY.md", now=NOW)
    assert promoted(night.run.applied) == list(FACTS[1:6])


def test_hermes_keeps_its_delimiters_and_its_limit(tmp_path):
    memory = write(tmp_path / "MEMORY.md", "\n§\n".join(FACTS[4:6]))
    plan = scored(tmp_path, *map(hits, FACTS[:4]), budget={"limit": 300}).plan()
    apply(plan.safe())
    assert [entry.split(" <!--")[0] for entry in read(memory).split("\n§\n")] == [*FACTS[4:6], *FACTS[:2]]
    assert len(read(memory)) == plan.extras["budget_after"][0]["used"] <= 300


@pytest.mark.parametrize(
    ("groups", "advice"),
    [
        ([hits(FACTS[0], queries=1)], "No threshold can help, since other gates stop every candidate (too few"),
        ([hits(JUNK, score=0.3)], "No threshold can help, since other gates stop every candidate (junk: 1)"),
        ([hits(FACTS[0], score=0.5)], "only its score holds back scores 0.366"),
        ([], "Nothing was recalled"),
    ],
)
def test_an_empty_plan_says_whether_a_threshold_could_help(tmp_path, groups, advice):
    assert advice in scored(tmp_path, *groups).plan().extras["notes"][0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("用户对花生过敏，外出吃饭时需要提前告知餐厅", "用户对花生不过敏，外出吃饭时需要提前告知餐厅"),
        ("Refunds are allowed up to 48 hours before a tour", "Refunds are allowed up to 24 hours before a tour"),
        ("The staging database listens on port 5432", "The staging database listens on port 5433"),
        ("Always squash commits before merging a branch", "Never squash commits before merging a branch"),
    ],
)
def test_a_changed_number_or_negation_is_neither_dropped_nor_applied_unattended(tmp_path, old, new):
    write(tmp_path / "MEMORY.md", dsh_section("2026-01-01", old))
    assert [(proposal.text, proposal.safe) for proposal in scored(tmp_path, hits(new)).plan()] == [(new, False)]


ERRANDS = (
    "Call the plumber today.",
    "Need to pick up the parcel from the post office tomorrow",
    "Remind me to email Ingrid about the invoice.",
    "TODO: renew the van's insurance",
    "Home: [ ] book flights to Lisbon",
    "User has a dentist appointment this afternoon at 3pm.",
    "The boiler is scheduled for a service next Tuesday.",
    "User is in Lisbon this week.",
    "今天下午给水管工打电话。",
    "明天别忘了去取快递",
)


def test_an_errand_is_not_promoted_and_under_a_preset_waits_for_a_person(tmp_path):
    assert set(gates(scored(tmp_path, *map(hits, ERRANDS))).values()) == {"errand"}
    plan = scored(tmp_path, hits(ERRANDS[0]), preset="dsh").plan()
    assert [(proposal.safe, "errand" in proposal.details["warning"]) for proposal in plan] == [(False, True)]


@pytest.mark.parametrize(
    "text",
    [
        *FACTS,
        "Always remind me to stretch after an hour.",
        "Reports start with today's date.",
        "Use `date.today()` for file names, and keep todo.md short.",
        "TODO comments need a ticket number.",
        'Reads the newsletter "Tomorrow in Tech".',
        "Ola writes for USA Today.",
        "Her tattoo is a reminder to be patient.",
        "每天早上汇报今天的日程",
    ],
)
def test_a_lasting_statement_is_no_errand(text):
    assert not is_errand(text) and not will_misdate(text)


@pytest.mark.parametrize(
    "text",
    [
        "Ana started at Acme today.",
        "Ola quit smoking today.",
        "Oskar moved to Ghent this weekend.",
        "用户昨天搬到了杭州",
    ],
)
def test_news_that_counts_from_its_own_day_waits_for_a_date(tmp_path, text):
    (proposal,) = scored(tmp_path, hits(text)).plan()
    assert not proposal.safe and "give the date" in proposal.details["warning"]
