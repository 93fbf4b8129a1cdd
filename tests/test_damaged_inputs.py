"""Hand-edited, half-written and mistyped inputs give the right result or one plain message, and change nothing."""

import json

import pytest

import dreamkit as dk
from dreamkit.cli import main
from dreamkit.runs.promoting import run_night
from tests.promote.helpers import FACTS, NOW, hits, promoted, read, scored, write, write_log


@pytest.fixture
def plan(tmp_path):
    return json.loads(scored(tmp_path, hits(FACTS[0])).plan().to_json())


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [
        *(("", field, value) for field, value in [("id", [{}]), ("requires", [{}]), ("details", "x"), ("safe", 7)]),
        *(("memories", "file", value) for value in (False, "", ["x"], "a\0b")),
        ("", "text", "\ud800"),
        *(("additions", "heading", value) for value in (2.5, "\ud800")),
        *(("additions", "limits", value) for value in ("ab", [[None]])),
        *(("additions", field, value) for field, value in [("intro", "a\0b"), ("path", {}), ("placement", "top")]),
    ],
)
def test_a_plan_with_a_wrong_field_is_refused(plan, part, field, value):
    [proposal] = plan["proposals"]
    (proposal[part][0] if part else proposal)[field] = value
    with pytest.raises(dk.DreamkitError, match=f"not a dreamkit plan.*({field}|not plain text)"):
        dk.Plan.from_json(json.dumps(plan))


@pytest.mark.parametrize(("text", "cause"), [("", "it is empty"), ("[]", "it is a list"), ("{}", "it lacks 'format'")])
def test_another_file_is_not_taken_for_a_plan(text, cause):
    with pytest.raises(dk.DreamkitError, match=cause):
        dk.Plan.from_json(text)


def test_a_plan_with_remarks_and_quoted_numbers_applies(plan, tmp_path):
    plan["format"] = "1"
    plan["proposals"][0] |= {"remarks": "checked", "score": "0.5"}
    dk.apply(dk.Plan.from_json(json.dumps(plan)))
    assert FACTS[0] in read(tmp_path / "MEMORY.md")


def test_a_hit_that_is_being_appended_is_left_out_and_noted(tmp_path):
    log = write_log(tmp_path, hits(FACTS[0]))
    write(log, read(log) + '{"query": "who", "te')
    plan = dk.score_recalls(log, tmp_path / "MEMORY.md", now=NOW).plan()
    assert promoted(plan) == [FACTS[0]]
    assert plan.extras["notes"] == ["The last line of recalls.jsonl is half written, and was left out."]


def test_an_absurd_count_or_clock_does_not_stop_the_night(tmp_path):
    entry = {"snippet": FACTS[0], "recallCount": 10**30, "maxScore": 0.9, "queryHashes": ["a", "b"]}
    store = write(tmp_path / "short-term-recall.json", json.dumps({"entries": {"k": entry}}))
    assert promoted(run_night(store, tmp_path / "MEMORY.md", now=NOW, with_diary=False).plan) == [FACTS[0]]
    assert promoted(scored(tmp_path, hits(FACTS[1]), now="9999-12-31").plan()) == [FACTS[1]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["promote", "recalls.jsonl", "--auto", "--into", ""], "into is empty"),
        (["mine", "", "--into", "MEMORY.md"], "transcripts is empty"),
        (["plan", "~.claude/MEMORY.md"], "Begin it with ~/"),
        (["promote", "recalls.jsonl", "--into", "MEMORY.md", "--unit", "lines"], "Give --limit too"),
    ],
)
def test_a_slip_on_the_command_line_is_named_and_creates_nothing(tmp_path, monkeypatch, capsys, words, cause):
    log = write_log(tmp_path, hits(FACTS[0]))
    monkeypatch.chdir(tmp_path)
    assert main(words) == 1
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [log]


@pytest.mark.parametrize(
    ("store", "cause"),
    [
        ({"provider": "qdrant", "config": {"path": "x", "collection": "work"}}, "Did you mean 'collection_name'"),
        ({"provider": "faiss", "config": {"path": "x", "pth": "y"}}, "Did you mean 'path'"),
    ],
)
def test_a_misspelt_option_in_a_mem0_config_opens_no_other_store(tmp_path, store, cause):
    with pytest.raises(dk.DreamkitError, match=cause):
        dk.open(write(tmp_path / "mem0.json", json.dumps({"vector_store": store})))
