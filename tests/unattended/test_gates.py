import io
import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from dreamkit.errors import DreamkitError
from dreamkit.plan import Plan
from dreamkit.runs import decisions
from dreamkit.runs.unattended.jobs import Job

START = ["--now", "2027-01-01T03:00Z"]


def at(when):
    return "--now", f"2027-{when}Z"


def test_a_dream_waits_a_day_and_equality_passes(attempt, store):
    assert attempt("dream", store, *START) == "ran"
    assert attempt("dream", store, *at("01-01T04:00")).startswith("Not due: time: 1.0h < 24h. Next: 2027-01-0")
    assert "time:" in attempt("dream", store, *at("01-02T02:59"))
    assert attempt("dream", store, *at("01-02T03:00")) == "ran"


def test_a_daily_scheduler_that_starts_a_second_earlier_loses_no_day(attempt, store):
    assert attempt("dream", store, *at("01-01T03:00:02")) == attempt("dream", store, *at("01-02T03:00:01")) == "ran"


def test_sessions_count_only_once_a_hook_reports_them(attempt, dreamkit, store, monkeypatch):
    assert attempt("dream", store, *START) == "ran"
    for id in "aaba":
        assert dreamkit("session", store, "--id", id) == (0, "")
    assert attempt("dream", store, *at("01-03T03:00")) == "Not due: sessions: 3 < 5.\n"
    dreamkit("session", store)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"session_id": "z"}')))
    dreamkit("session", store, "--id", "-")
    assert attempt("dream", store, *at("01-03T03:00"), work=lambda: dreamkit("session", store)[0]) == "ran"
    assert "sessions: 1 < 5" in attempt("dream", store, *at("01-05T03:00"))


def test_a_small_store_is_counted_again_once_it_changes(attempt, tmp_path):
    (path := tmp_path / "MEMORY.md").write_text("- one\n" * 5)
    assert attempt("dream", path) == attempt("dream", path) == "Not due: memories: 5 < 20.\n"
    path.write_text("- one\n" * 20)
    assert attempt("dream", path) == "ran"


def test_each_store_and_command_has_its_own_state_however_the_path_is_spelt(attempt, store, monkeypatch):
    (other := store.with_name("other.json")).write_bytes(store.read_bytes())
    (link := store.with_name("link.json")).symlink_to(store)
    assert {attempt("dream", store), attempt("dream", other), attempt("plan", store)} == {"ran"}
    monkeypatch.chdir(store.parent)
    assert "time:" in attempt("dream", store.name) and "time:" in attempt("dream", link)


def test_a_failed_run_does_not_count_as_done(attempt, dreamkit, store):
    def fail():
        raise DreamkitError("The password is Fake-pass-1 and the disk is full.")

    with pytest.raises(DreamkitError):
        attempt("dream", store, work=fail)
    status = dreamkit("status")[1]
    assert "disk is full" in status and "Fake-pass-1" not in status and "due now" in status
    assert attempt("dream", store, work=lambda: 1) == attempt("dream", store) == "ran"
    assert "time:" in attempt("dream", store)
    assert "attempt failed" not in dreamkit("status")[1]


def test_a_job_never_runs_twice_at_once(attempt, store):
    inner = []
    assert attempt("dream", store, work=lambda: inner.append(attempt("dream", store))) == "ran"
    assert inner == ["Not due: lock: another run is under way.\n"]


def test_a_run_dated_far_ahead_or_a_damaged_state_blocks_nothing(attempt, store, made_up_home):
    assert attempt("dream", store, "--now", "2040-01-01") == attempt("dream", store, *START) == "ran"
    for file in made_up_home.glob("dreamkit/gates/*.json"):
        file.write_text("{")
    assert attempt("dream", store, *START) == "ran"


@pytest.mark.parametrize("preset", ["default", "pi", "dsh"])
@pytest.mark.parametrize(
    ("values", "reason"),
    [({"enabled": False}, "enabled: false"), ({"auto": False}, "auto: false"), ({"disable_write": True}, "writes:")],
)
def test_no_preset_turns_a_switch_back_on(attempt, settings, store, values, reason, preset):
    settings(**values)
    assert reason in attempt("dream", store, "--auto", "--preset", preset)


def test_forbidding_writes_also_stops_auto_without_if_due(dreamkit, settings, store):
    settings(disable_write=True)
    before = store.read_bytes()
    status, printed = dreamkit("dream", store, "--auto")
    assert (status, store.read_bytes()) == (1, before) and "disable_write" in printed


@pytest.mark.parametrize(
    ("command", "days", "early", "late"), [("mine", 7, "01-07", "01-08"), ("distill", 30, "01-30", "01-31")]
)
def test_mimos_intervals_are_kept_for_each_project(attempt, tmp_path, command, days, early, late):
    assert attempt(command, tmp_path / "a", *START) == attempt(command, tmp_path / "b", *START) == "ran"
    assert f"interval: {days - 1}.0d < {days}d" in attempt(command, tmp_path / "a", *at(f"{early}T03:00"))
    assert attempt(command, tmp_path / "a", *at(f"{late}T03:00")) == "ran"


def test_a_project_must_be_one_interval_old_which_is_looked_up_once(attempt, tmp_path):
    began = datetime(2026, 12, 30, 3, tzinfo=UTC)
    assert "project: 2.0d < 7d" in attempt("mine", tmp_path, *START, oldest=began)
    assert "project: 3.0d < 7d" in attempt("mine", tmp_path, *at("01-02T03:00"))
    assert attempt("mine", tmp_path, *at("01-06T03:00")) == "ran"


def test_mimos_own_rules_are_opt_in(attempt, settings, tmp_path):
    settings(opt_in=["mine"])
    assert attempt("mine", tmp_path, "--preset", "mimo") == "ran"
    assert "opt-in" in attempt("distill", tmp_path, "--preset", "mimo")


def test_a_projects_age_comes_from_its_own_transcripts(dreamkit, tmp_path):
    from tests.transcripts.logs import NOW, Talk, write

    (project := tmp_path / "app" / ".git").mkdir(parents=True)
    talks = [Talk("s1", ["Hello"], 3), Talk("s2", ["Hello"], 90, str(tmp_path / "other"))]
    logs = write("claude", tmp_path / "logs", talks, project.parent)
    printed = dreamkit("mine", logs, "--into", project.parent / "MEMORY.md", "--if-due", "--now", NOW.isoformat())[1]
    assert "project: 3.0d < 7d" in printed


def test_a_plan_only_run_does_not_use_up_the_night(attempt, tmp_path):
    assert attempt("promote", tmp_path) == attempt("promote", tmp_path, "--auto") == "ran"
    assert "night: not until" in attempt("promote", tmp_path, "--auto")


@pytest.mark.parametrize("command", ["dream", "plan", "budget", "promote", "mine", "distill"])
def test_not_due_prints_only_a_plan_and_imports_nothing_slow(store, command):
    job = Job.load(command, store)
    job.record_run(datetime.now(UTC), datetime.now(UTC), 0)
    words = [command, str(store), *{"dream": ["--auto"], "plan": [], "budget": []}.get(command, ["--into", str(store)])]
    code = "import sys; from dreamkit.cli import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code, *words, "--if-due", "--json"], capture_output=True, text=True)
    plan = Plan.from_json(done.stdout)
    assert (len(plan), plan.extras["due"]) == (0, False)
    assert {"pandas", "numpy", "mem0", "filelock", "dreamkit.stores.opening"}.isdisjoint(done.stderr.split())


def test_an_unattended_dream_applies_what_is_safe_once(dreamkit, store):
    assert "merged=1 pruned=0" in dreamkit("dream", store, "--auto", "--if-due")[1]
    assert len(json.loads(store.read_text())) == 29
    assert dreamkit("dream", store, "--auto", "--if-due")[1].startswith("Not due: time: 0.0h < 24h")


def test_an_unattended_dream_leaves_what_a_person_rejected(dreamkit, store):
    plan = Plan.from_json(dreamkit("plan", store, "--json")[1])
    decisions.save(plan.source, {p.id: decisions.Decision.of(p, "rejected") for p in plan.safe()})
    assert len(plan.safe()) == 1 and "merged=0" in dreamkit("dream", store, "--auto", "--if-due")[1]


def test_a_cancelled_dream_is_still_due(dreamkit, store, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    assert "Cancelled" in dreamkit("dream", store, "--if-due")[1]
    assert "due now" in dreamkit("status", store)[1]


def test_a_mistyped_path_is_an_error_and_leaves_no_job(dreamkit, tmp_path):
    for words in (["dream", "--auto", "--if-due"], ["session"]):
        status, printed = dreamkit(*words, tmp_path / "nope.md")
        assert status == 1 and "does not exist" in printed
    assert "Nothing has run" in dreamkit("status")[1]
