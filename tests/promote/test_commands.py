import json

import pytest

from dreamkit.cli import main
from dreamkit.runs import ledger
from tests.promote.helpers import FACTS, NOW, dsh_section, hits, read, write, write_log


@pytest.fixture
def files(tmp_path):
    log = write_log(tmp_path, hits(FACTS[0]), hits(FACTS[1], queries=1))
    return str(log), write(tmp_path / "MEMORY.md", "# Notes\n" + dsh_section("2026-01-01", *FACTS[2:]))


def test_a_saved_plan_is_applied_recorded_and_undone(files, tmp_path, capsys):
    log, memory = files
    before = read(memory)
    assert main(["promote", log, "--into", str(memory), "--now", NOW, "--json"]) == 0
    saved = write(tmp_path / "plan.json", capsys.readouterr().out)
    plan = json.loads(read(saved))
    assert (plan["format"], plan["loaded"], read(memory)) == (1, 2, before)
    assert [found["blocked_by"] for found in plan["candidates"]] == [None, "queries"]
    assert main(["apply", str(saved), "--safe"]) == 0
    assert ledger.records(memory).promotions["state"].tolist() == ["promoted"]
    assert main(["undo"]) == 0
    assert (read(memory), ledger.records(memory).promotions["state"].tolist()) == (before, ["undone"])


def test_the_nightly_loop_promotes_and_reclaims_without_an_llm_and_only_once(files, tmp_path, capsys):
    log, memory = files
    command = ["promote", log, "--into", str(memory), "--now", NOW, "--auto", "--diary", "--limit", "450"]
    assert main(command) == 0
    printed, after = capsys.readouterr().out, read(memory)
    assert "No LLM endpoint is set" in printed
    assert f"1. {FACTS[0]}" in printed
    assert FACTS[0] in after
    assert len(after.encode()) <= 450
    assert all(fact in after + read(tmp_path / "MEMORY.archive.md") for fact in FACTS[2:])
    assert main([*command, "--json"]) == 0
    assert (json.loads(capsys.readouterr().out)["applied"], read(memory)) == ([], after)


def test_budget_prints_usage_and_the_entries_never_seen(tmp_path, capsys):
    memory = write(tmp_path / "MEMORY.md", "".join(f"- Note {n}\n" for n in range(1, 204)))
    assert main(["budget", str(memory), "--host", "Claude"]) == 0
    printed = capsys.readouterr().out
    assert "203 of 200 lines (3 over)" in printed
    assert "Unseen, line 201: Note 201" in printed
    assert main(["budget", str(tmp_path), "--limit", "5000", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["budget"] == [
        {"unit": "bytes", "used": len(read(memory)), "limit": 5000}
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("budget missing.md", "does not exist"),
        ("budget MEMORY.md --host hermies", "Did you mean 'hermes'"),
        ("budget MEMORY.md --limit 0", "at least 1"),
        ("promote missing.jsonl --into new.md --auto", "does not exist"),
        ("promote recalls.jsonl --into typo/MEMORY.md --auto", "does not exist"),
        ("promote recalls.jsonl --into recalls.jsonl --auto", "not a Markdown memory file"),
        ("promote MEMORY.md --into MEMORY.md", "into itself"),
    ],
)
def test_a_mistake_is_named_and_creates_nothing(files, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 1
    assert message in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 2
