import json
import os
import time
from datetime import UTC, datetime

import pytest

from dreamkit.errors import StoreBusyError
from dreamkit.runs.unattended import pi as pi_files
from dreamkit.runs.unattended.gates import Facts, judge
from dreamkit.runs.unattended.jobs import Job
from dreamkit.runs.unattended.pi import Pi
from dreamkit.settings.unattended import UnattendedSettings


@pytest.fixture
def pi(made_up_home, monkeypatch):
    monkeypatch.setenv("MEM0_BASE_URL", "http://127.0.0.1:9")
    (config := made_up_home / ".pi/agent/mem0-config.json").parent.mkdir(parents=True)
    config.write_text('{"userId": "ana"}')
    return Pi(config)


def since(pi, hours, sessions):
    state = {"lastConsolidatedAt": (time.time() - hours * 3600) * 1000, "sessionsSince": sessions, "lastSessionId": "x"}
    pi.state_file.write_text(json.dumps(state))


def reason(source, memories=25):
    return judge(Job.load("dream", source), UnattendedSettings(), datetime.now(UTC), Facts(memories)).reason


@pytest.mark.parametrize(
    ("state", "memories", "expected"),
    [
        (None, 25, "sessions: 0 < 5"),
        ((1, 10), 25, "time: 1.0h < 24h"),
        ((48, 2), 25, "sessions: 2 < 5"),
        ((48, 10), 5, "memories: 5 < 20"),
        ((24, 5), 20, ""),
    ],
)
def test_pis_own_cases_give_pis_own_reasons(pi, state, memories, expected):
    if state:
        since(pi, *state)
    assert reason(pi.config, memories) == reason("pi", memories) == expected


@pytest.mark.parametrize(
    ("dream", "expected"),
    [
        ({"enabled": False}, "enabled: false"),
        ({"auto": False}, "auto: false"),
        ({"minHours": 72.5}, "time: 48.0h < 72.5h"),
    ],
)
def test_pis_config_decides(pi, dream, expected):
    since(pi, 48, 10)
    pi.config.write_text(json.dumps({"dream": dream}))
    assert reason(pi.config) == expected


@pytest.mark.parametrize("damage", ["", "{}", "[]", '{"sessionsSince": null, "lastConsolidatedAt": 1e300}'])
def test_the_hook_counts_in_pis_file_whatever_was_there(pi, dreamkit, damage):
    pi.state_file.write_text(damage)
    for id in "aaba":
        dreamkit("session", pi.config, "--id", id)
    assert reason(pi.config) == "sessions: 3 < 5"
    assert json.loads(pi.state_file.read_text())["lastSessionId"] == "a"


def test_a_dream_holds_pis_lock_and_records_itself_in_pis_state(pi, dreamkit, monkeypatch):
    from dreamkit.runs import apply
    from tests.platform_mock import MockPlatform

    since(pi, 48, 10)
    locks, holding = [], apply.holding
    monkeypatch.setattr(apply, "holding", lambda *a: locks.append(json.loads(pi.lock_file.read_text())) or holding(*a))
    with MockPlatform() as mock:
        monkeypatch.setenv("MEM0_BASE_URL", mock.url)
        monkeypatch.setenv("MEM0_API_KEY", mock.key)
        for n in range(20):
            mock.add(f"Keeps the spare key of boat {n} in the office", user_id="ana", app_id=f"app{n}")
        assert "[mem0-dream --auto]" in dreamkit("dream", "pi:global", "--auto", "--if-due")[1]
    assert locks == [{"pid": os.getpid(), "startedAt": pytest.approx(time.time() * 1000, abs=600_000)}]
    done = pytest.approx(time.time() * 1000, abs=600_000)
    assert json.loads(pi.state_file.read_text()) == {
        "lastConsolidatedAt": done,
        "sessionsSince": 0,
        "lastSessionId": None,
    }
    assert not pi.lock_file.exists()


def test_pis_files_serve_no_other_store_and_no_mere_plan(pi, attempt, dreamkit, store):
    since(pi, 1, 0)
    pi.lock_file.write_text(json.dumps({"pid": 1, "startedAt": time.time() * 1000}))
    before = pi.state_file.read_bytes()
    assert attempt("dream", store) == "ran"
    dreamkit("session", store)
    assert pi.state_file.read_bytes() == before
    assert Job.load("plan", pi.config).pi is None


def test_while_pi_dreams_dreamkit_does_not(pi, attempt, dreamkit):
    since(pi, 48, 10)
    pi.lock_file.write_text(held := json.dumps({"pid": 1, "startedAt": (time.time() - 3500) * 1000}))
    assert "lock: another dream is under way" in attempt("dream", pi.config)
    status, printed = dreamkit("dream", pi.config, "--auto")
    assert status == 1 and "A dream holds" in printed and pi.lock_file.read_text() == held


@pytest.mark.parametrize("text", ["", "{", "[]", '{"startedAt": "x"}', '{"startedAt": 9e13}', '{"startedAt": 1}'])
def test_a_corrupt_or_stale_lock_does_not_block_for_ever(pi, text):
    pi.lock_file.write_text(text)
    os.utime(pi.lock_file, (time.time() - 60,) * 2)
    with pi.lock():
        assert json.loads(pi.lock_file.read_text())["pid"] == os.getpid()
    assert not pi.lock_file.exists()


def test_a_lock_that_pi_has_created_but_not_yet_filled_is_respected(pi):
    pi.lock_file.touch()
    with pytest.raises(StoreBusyError), pi.lock():
        pass


def test_a_long_run_renews_its_lock_and_never_removes_anothers(pi, monkeypatch):
    monkeypatch.setattr(pi_files, "RENEW_SECONDS", 0.01)
    with pi.lock():
        first = pi.lock_file.read_text()
        assert any(time.sleep(0.01) or pi.lock_file.read_text() != first for _ in range(3000))
    monkeypatch.setattr(pi_files, "RENEW_SECONDS", 600)
    with pi.lock():
        pi.lock_file.write_text('{"pid": 1}')
    assert pi.lock_file.exists()
