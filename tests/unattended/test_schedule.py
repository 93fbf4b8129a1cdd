import json
import os
import subprocess
from datetime import UTC, date, datetime, timedelta
from datetime import time as clock
from zoneinfo import ZoneInfo, available_timezones

import pytest

from dreamkit.errors import DreamkitError
from dreamkit.runs.unattended import crontab
from dreamkit.runs.unattended.jobs import list_jobs
from dreamkit.runs.unattended.nights import moment_of, next_moment
from dreamkit.settings.unattended import UnattendedSettings
from tests.platform_mock import MockPlatform

YEAR = [date(2027, 1, 1) + timedelta(days=n) for n in range(365)]


def changeovers(zone):
    def offset(day):
        return datetime.combine(day, clock(12), zone).utcoffset()

    return [day for day in YEAR if offset(day) != offset(day - timedelta(days=1))]


def test_the_moment_lies_in_the_window_in_every_zone_on_the_days_that_clocks_change():
    checked = 0
    for name in sorted(available_timezones() - {"localtime"}):
        settings = UnattendedSettings(time_zone=name)
        for day in [YEAR[0], *changeovers(settings.zone)]:
            for seed in "abcdef":
                local = moment_of(day, seed, settings).astimezone(settings.zone)
                assert local.date() == day and clock(2) <= local.time() <= clock(4, 30), (name, local)
                checked += 1
    assert checked > 3000


def test_the_moment_is_stable_and_spread_over_the_window():
    settings = UnattendedSettings(time_zone="UTC")
    times = [moment_of(day, "job", settings).time() for day in YEAR]
    assert times == [moment_of(day, "job", settings).time() for day in YEAR]
    assert len(set(times)) > 120 and min(times) < clock(2, 10) and max(times) > clock(4, 20)


@pytest.mark.parametrize("catch_up", [True, False])
@pytest.mark.parametrize("name", ["America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "Pacific/Chatham"])
def test_polling_across_a_change_of_the_clocks_runs_once_each_night(name, catch_up):
    settings = UnattendedSettings(time_zone=name, catch_up=catch_up)
    for day in changeovers(settings.zone):
        last = start = datetime.combine(day - timedelta(days=2), clock(12), settings.zone).astimezone(UTC)
        ran = []
        for now in (start + timedelta(minutes=5 * n) for n in range(12 * 24 * 4)):
            if next_moment(now, last, "job", settings) <= now:
                ran.append(last := now)
        local = [at.astimezone(settings.zone) for at in ran]
        assert [at.date() for at in local] == [day + timedelta(days=n) for n in (-1, 0, 1, 2)]
        assert all(clock(2) <= at.time() <= clock(4, 30) for at in local)


def test_the_systems_zone_is_the_default(time_zone):
    time_zone("America/New_York")
    for day in changeovers(ZoneInfo("America/New_York")):
        named = moment_of(day, "job", UnattendedSettings(time_zone="America/New_York"))
        assert moment_of(day, "job", UnattendedSettings()) == named


def test_a_missed_night_is_made_up_except_under_dshs_own_rules():
    noon, last = datetime(2027, 5, 5, 12, tzinfo=UTC), datetime(2027, 5, 1, 3, tzinfo=UTC)
    settings = UnattendedSettings(time_zone="UTC")
    assert next_moment(noon, last, "job", settings) < noon
    assert next_moment(noon, last, "job", settings.with_preset("dsh")).date() == date(2027, 5, 6)


@pytest.mark.parametrize("values", [{"time_zone": "Mars/Base"}, {"window_start": "2am"}, {"window_start": "23:00"}])
def test_a_wrong_window_is_named(values):
    with pytest.raises(DreamkitError, match=r"window|time_zone"):
        UnattendedSettings(**values)


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """A `crontab` program that keeps its table in a scratch file, ahead of any real one."""
    (program := tmp_path / "bin" / "crontab").parent.mkdir()
    listing = f'cat "{tmp_path}/table" 2>/dev/null || {{ echo "no crontab for ana" >&2; exit 1; }}'
    program.write_text(f'#!/bin/sh\nif [ "$1" = -l ]; then {listing}; else cat > "{tmp_path}/table"; fi\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path / "table"


def test_a_scheduled_job_runs_from_crons_bare_environment_and_leaves_other_lines(dreamkit, table, store, monkeypatch):
    table.write_text(own := "MAILTO=ana\n\n0 5 * * 1   backup # weekly\n")
    monkeypatch.chdir(store.parent)
    for _ in range(2):
        assert "Scheduled job" in dreamkit("schedule", "add", "dream", store.name, "--auto")[1]
    assert table.read_text() == own + crontab.line() + "\n"

    def tick():
        command, bare = crontab.line().split(" ", 5)[5], {"PATH": "/usr/bin:/bin", "HOME": os.environ["HOME"]}
        return subprocess.run(command, shell=True, cwd="/", env=bare, capture_output=True, text=True, check=True).stdout

    assert "merged=1" in tick() and len(json.loads(store.read_text())) == 29
    assert tick() == ""
    assert "night: not until" in dreamkit("schedule", "status")[1]
    assert "merged=0" in dreamkit("schedule", "run-now")[1]
    assert dreamkit("schedule", "remove", list_jobs()[0].id)[0] == 0
    assert table.read_text() == own


def test_a_job_keeps_to_the_host_and_user_that_it_was_scheduled_for(dreamkit, monkeypatch):
    with MockPlatform() as chosen, MockPlatform() as other:
        for user in ("ana", "ana", "bo", "bo"):
            chosen.add("Likes tea", user_id=user)
        monkeypatch.setenv("MEM0_API_KEY", chosen.key)
        monkeypatch.setenv("MEM0_BASE_URL", chosen.url)
        monkeypatch.setenv("MEM0_USER_ID", "ana")
        assert dreamkit("schedule", "add", "dream", "platform", "--auto")[0] == 0
        monkeypatch.setenv("MEM0_BASE_URL", other.url)
        monkeypatch.delenv("MEM0_USER_ID")
        assert "merged=1" in dreamkit("schedule", "run-now")[1]
        assert [row["user_id"] for row in chosen.rows.values() if row["expiration_date"]] == ["ana"]
        assert not other.exchanges
        assert (os.environ["MEM0_BASE_URL"], os.environ.get("MEM0_USER_ID")) == (other.url, None)


def test_a_failing_job_rests_and_does_not_stop_the_others(dreamkit, table, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.md").write_text("- Likes tea\n")
        assert "schedule tick" in dreamkit("schedule", "add", "--no-cron", "budget", tmp_path / f"{name}.md")[1]
    (tmp_path / "a.md").unlink()
    status, printed = dreamkit("schedule", "tick")
    assert status == 1 and "a.md does not exist" in printed and "b.md" in printed
    assert dreamkit("schedule", "tick") == (0, "")
    assert [job.done_at is None for job in list_jobs()] == [True, False] and not table.exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["undo"], "Only a planning"),
        (["dream", "."], "Add --auto"),
        (["plan", "nope.md"], "does not exist"),
        ([], "Only"),
    ],
)
def test_what_cannot_run_unattended_is_not_scheduled(dreamkit, table, words, cause):
    status, printed = dreamkit("schedule", "add", *words)
    assert status == 1 and cause in printed and not table.exists()
