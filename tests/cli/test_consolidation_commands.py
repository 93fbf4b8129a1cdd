import io
import json
import subprocess
import sys

import pytest

import dreamkit as dk
from dreamkit.cli import main
from dreamkit.runs.decisions import without_rejected

NOW = ["--now", "2027-01-02"]
MEMORIES = {
    "a": ("Prefers aisle seats on long flights to Asia", "2026-11-01"),
    "b": ("Prefers aisle seats on long flights to Asia", "2026-12-01"),
    "c": ("Works as a nurse at Harbour Clinic", "2026-10-01"),
    "d": ("No longer works as a nurse at Harbour Clinic", "2026-12-20"),
    "e": ("Was comparing three brands of garden hose \x1b[2J for the allotment", "2025-01-02"),
    "f": ("[PINNED] Allergic to penicillin and related antibiotics", "2020-01-01"),
}


@pytest.fixture
def export(tmp_path):
    rows = [{"id": id, "memory": text, "user_id": "u", "created_at": day} for id, (text, day) in MEMORIES.items()]
    (path := tmp_path / "memories.json").write_text(json.dumps({"results": rows}))
    return path


@pytest.fixture
def command(capsys, monkeypatch):
    def run(*words, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        assert main([str(word) for word in words]) == status
        printed = capsys.readouterr()
        return printed.out + printed.err

    return run


def ids(export):
    return "".join(row["id"] for row in json.loads(export.read_text())["results"])


@pytest.fixture
def saved_plan(command, export, tmp_path):
    (path := tmp_path / "plan.json").write_text(command("plan", export, "--json", *NOW))
    return path


def test_the_json_plan_is_stable_and_changes_nothing(command, export, saved_plan):
    plan = json.loads(saved_plan.read_text())
    assert (plan["format"], plan["loaded"], ids(export)) == (1, 6, "abcdef")
    assert {(p["kind"], "".join(sorted(p["memory_ids"])), p["safe"]) for p in plan["proposals"]} == {
        ("merge", "ab", True),
        ("conflict", "cd", False),
        ("prune", "e", False),
    }
    assert command("plan", export, "--json", *NOW) == saved_plan.read_text()
    assert len(without_rejected(dk.Plan.load(saved_plan))) == 3


@pytest.mark.parametrize(("flag", "left"), [("--safe", "cdef"), ("--all", "cdf")])
def test_apply_twice_then_undo(command, export, saved_plan, flag, left):
    original = export.read_bytes()
    command("apply", saved_plan, flag)
    assert "Nothing was changed" in command("apply", saved_plan, flag)
    assert ids(export)[1:] == left
    assert "applied" in command("runs")
    command("undo")
    assert export.read_bytes() == original


def test_a_named_conflict_can_keep_the_older_memory(command, export, saved_plan):
    conflict = next(proposal for proposal in dk.Plan.load(saved_plan) if proposal.kind == "conflict")
    command("apply", saved_plan, "--only", f"{conflict.id}=c")
    assert ids(export) == "abcef"


def test_a_plan_for_a_changed_store_is_refused_by_name(command, export, saved_plan):
    export.write_text(export.read_text().replace("aisle", "window", 1))
    assert "memory a has changed" in command("apply", saved_plan, "--safe", status=1)
    assert ids(export) == "abcdef"


def test_dream_reports_asks_and_summarises(command, export):
    printed = command("dream", export, *NOW, typed="\nB\n")
    for line in (
        "## dream — consolidation report",
        "Merges (1):",
        '-> "Prefers aisle seats on long flights to Asia"',
        "[mem0:c] vs [mem0:d] — ",
        "[A/B/skip]",
        "Prune (1):\n  [mem0:e] — uncategorized, 730d old",
        "Proposed: 1 merges, 1 prunes, 1 conflicts. Apply? [Y/n]",
        "Dream complete — merged: 1, pruned: 1, conflicts resolved: 1, skipped: 0",
    ):
        assert line in printed
    assert "\x1b" not in printed
    assert "No duplicate, contradictory, or stale memories found." in command("dream", export, *NOW)


@pytest.mark.parametrize("typed", ["n\n", ""])
def test_no_or_no_answer_cancels(command, export, typed):
    assert "Cancelled. No changes made." in command("dream", export, *NOW, typed=typed)
    assert ids(export) == "abcdef"


def test_auto_applies_only_what_is_safe(command, export):
    assert command("dream", export, "--auto", *NOW) == "[mem0-dream --auto] merged=1 pruned=0 conflicts_skipped=1\n"
    assert ids(export)[1:] == "cdef"


def test_an_empty_store(command, export):
    export.write_text('{"results": []}')
    assert command("dream", export) == "No memories found. Nothing to consolidate.\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["plan", "nowhere.md"], "does not exist"),
        (["plan", "{}", "--now", "tomorrow"], "not an ISO date"),
        (["plan", "{}", "--preset", "pie"], "Did you mean 'pi'"),
        (["apply", "{}", "--safe"], "not a dreamkit plan"),
        (["undo"], "no run to undo"),
        (["undo", "zzz"], "no run zzz"),
    ],
)
def test_a_mistake_is_one_line(command, export, words, cause):
    printed = command(*(export if word == "{}" else word for word in words), status=1)
    assert cause in printed
    assert printed.count("\n") == 1


def test_help_loads_nothing_heavy():
    program = (
        "import sys, dreamkit.cli as c; c.parser(); print({'pandas', 'numpy', 'mem0', 'httpx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
