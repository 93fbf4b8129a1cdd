from dataclasses import replace

import pytest

from dreamkit.promote.diary import Fragment, faults
from dreamkit.runs import ledger
from dreamkit.runs.promoting import run_night
from dreamkit.settings import Settings
from tests.llm_mock import MockLlm
from tests.promote.helpers import FACTS, NOW, PASSWORD, hits, promoted, read, scored, write, write_log

GOOD = "I walked through the warehouse in Ghent and watched the orders leave. " * 15
CHINESE = "我傍晚去了仓库，看着一箱箱货物被搬上卡车。" * 9
FRAGMENTS = [Fragment(1, FACTS[0], "notes", "2026-08-31")]


def night(folder, answer, preset="default"):
    memory = write(folder / "MEMORY.md", "# Notes\n\n- A private line about Oskar.\n")
    log = write_log(folder, hits(FACTS[0]), hits(f"The password is {PASSWORD}"))
    with MockLlm(answer) as mock:
        return run_night(
            log, memory, now=NOW, settings=replace(Settings.preset(preset), llm=mock.settings)
        ), mock.requests


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (GOOD, None),
        (CHINESE, None),
        (GOOD[:200], "not 150 to 300"),
        (CHINESE * 2, "characters, not 150 to 300"),
        (GOOD.replace("I ", "She "), "first person"),
        ("# Diary\n" + GOOD, "plain prose"),
        (GOOD + "Then I dreamt of boxes.", "dreaming"),
        (CHINESE + "我梦见了大海。", "dreaming"),
        (GOOD + "As an AI, I never tire.", "being an AI"),
        (CHINESE + "作为AI我不累。", "being an AI"),
        (GOOD + "There were 412 of them.", "412"),
    ],
)
def test_a_draft_is_checked(text, fault):
    found = faults(text, FRAGMENTS)
    assert len(found) == bool(fault)
    assert all(fault in line for line in found)


def test_a_fragment_about_ai_may_be_written_about():
    about = [Fragment(1, "Ingrid went to an AI conference.", "", "")]
    assert faults(GOOD + "Ingrid told me of the AI conference.", about) == []
    assert faults(GOOD + "I am an AI.", about) == ["it mentions being an AI"]


def test_the_model_sees_the_fragments_alone_and_its_entry_is_kept(tmp_path):
    done, (request,) = night(tmp_path, lambda *_: GOOD, preset="dsh")
    assert request["user"].split("\n\n")[0] == f"1. {FACTS[0]} (recalls.jsonl, 2026-08-31)"
    assert "tools" not in request
    assert "Oskar" not in request["system"]
    records = ledger.records(tmp_path / "MEMORY.md")
    assert records.dreams["content"].tolist() == [GOOD.strip()] == [done.diary.text]
    assert records.promotions["dream_id"].tolist() == [1]
    assert "dreams #1" in read(tmp_path / "MEMORY.md")


def test_a_bad_draft_gets_one_retry_that_names_the_fault(tmp_path):
    done, requests = night(
        tmp_path, lambda system, _: GOOD if "refused because it has 3 words" in system else "I am short."
    )
    assert (len(requests), done.diary.text) == (2, GOOD.strip())


@pytest.mark.parametrize(("reply", "asked", "problem"), [("I am short.", 2, "refused twice"), (500, 1, "HTTP 500")])
def test_promotion_goes_on_when_the_diary_fails(tmp_path, reply, asked, problem):
    done, requests = night(tmp_path, lambda *_: reply)
    assert (len(requests), promoted(done.run.applied)) == (asked, [FACTS[0]])
    assert problem in done.diary.problem
    assert ledger.records(tmp_path / "MEMORY.md").dreams.empty


def test_fragments_are_twelve_short_distinct_and_todays_first(tmp_path):
    long = "The harbour tour passes " + "a red lighthouse, an old fort and " * 10 + "the fish market."
    groups = [
        hits(long, score=0.1, at=NOW),
        hits(FACTS[0], at=None),
        hits(FACTS[1]),
        hits(FACTS[1] + " Yes.", id="copy"),
    ]
    chosen = scored(tmp_path, *groups).fragments()
    assert [(f.number, f.text) for f in chosen] == [(1, long[:280] + "…"), (2, FACTS[1]), (3, FACTS[0])]
    many = [hits(f"{first} {second}", id=first + second) for first in FACTS for second in FACTS if first < second]
    assert len(scored(tmp_path, *many).fragments()) == 12
