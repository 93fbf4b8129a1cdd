"""Whether a job is due, and if not, why not and until when."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from dreamkit.presence import exists, is_file
from dreamkit.runs.unattended.jobs import Job, list_jobs
from dreamkit.runs.unattended.nights import next_moment
from dreamkit.settings import Settings
from dreamkit.settings.unattended import UnattendedSettings

OF_STORES = ("dream", "plan")
"""The commands whose gates count a store's sessions and memories."""
_OWN_RULES = {"promote": "dsh", "mine": "mimo", "distill": "mimo"}
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


class Gate(NamedTuple):
    name: str
    passed: bool | None
    """None where it does not count, or has not been measured."""
    detail: str
    opens: datetime | None = None
    """When time alone will open it."""

    @property
    def reason(self) -> str:
        return f"{self.name}: {self.detail}"


class Facts(NamedTuple):
    """What only reading the source can tell."""

    memories: int | None = None
    oldest: datetime | None = None


@dataclass(frozen=True)
class Verdict:
    job: Job
    gates: list[Gate]
    """Cheapest first."""
    last: datetime | None
    settings: UnattendedSettings
    wants_facts: bool = False

    @property
    def closed(self) -> list[Gate]:
        return [gate for gate in self.gates if gate.passed is False]

    @property
    def due(self) -> bool:
        return not self.closed

    @property
    def reason(self) -> str:
        return self.closed[0].reason if self.closed else ""

    @property
    def next_due(self) -> datetime | None:
        """The earliest that the clock allows, if it is the clock that is waited for."""
        return max((gate.opens for gate in self.closed if gate.opens), default=None)

    @property
    def outlook(self) -> str:
        """When the next run is due, in words."""
        if self.due:
            return "due now"
        if off := next((gate for gate in self.closed if gate.name in ("enabled", "auto", "writes", "opt-in")), None):
            return f"never, while {off.reason}"
        needs = " and ".join(gate.name for gate in self.closed if not gate.opens)
        when = self.local(self.next_due) if self.next_due else ""
        return ", ".join(filter(None, [when, needs and f"once there are enough {needs}"]))

    def local(self, at: datetime) -> str:
        return _local(at, self.settings)


def verdicts(target: str | Path | None, now: datetime, facts: Facts | None = None) -> list[Verdict]:
    """On every known job, or on a target's dream and its other jobs, each with the settings that it last ran with."""
    jobs = list_jobs()
    if target is not None:
        dream = Job.load("dream", target)
        jobs = [dream, *(job for job in jobs if job.target == dream.target and job.id != dream.id)]
    return [judge(job, _settings_of(job), now, facts if job.command in OF_STORES else None) for job in jobs]


def _settings_of(job: Job) -> UnattendedSettings:
    settings = Settings.load(job.settings_file if job.settings_file and exists(Path(job.settings_file)) else None)
    return (settings.with_preset(job.preset) if job.preset else settings).unattended


def judge(
    job: Job, settings: UnattendedSettings, now: datetime, facts: Facts | None = None, *, holding: bool = False
) -> Verdict:
    """Without `facts`, those saved with the job are used where they still hold. `holding`: the lock is our own."""
    rules = _rules(job, settings)
    settings = job.pi.settings(settings) if job.pi else settings
    last = _last_run(job, now)
    known = facts or _saved_facts(job)
    gates = list(_switches(job, settings))
    if rules == "dsh" or job.arguments:
        gates.append(_night(job, settings, now, last))
    if rules == "pi":
        gates += _pi_gates(job, settings, now, last, known.memories)
    elif rules == "mimo":
        gates.append(_interval(job, settings, now, last, known.oldest))
    if job.pi and not holding and (until := job.pi.locked_until()):
        gates.append(Gate("lock", False, "another dream is under way", until))
    unmeasured = any(gate.passed is None and gate.name in ("memories", "project") for gate in gates)
    return Verdict(job, gates, last, settings, wants_facts=facts is None and unmeasured)


def _rules(job: Job, settings: UnattendedSettings) -> str:
    if job.pi:
        return "pi"
    return _OWN_RULES.get(job.command, "pi") if settings.rules == "auto" else settings.rules


def keep_facts(job: Job, facts: Facts, counted_in: list[int]) -> None:
    """So that the next check need not read the source to learn that it is too small or too young."""
    job.memories, job.counted_in = facts.memories, counted_in
    job.oldest_at = facts.oldest.timestamp() if facts.oldest else None


def file_stamp(path: str) -> list[int]:
    return [(status := Path(path).stat()).st_size, status.st_mtime_ns] if is_file(Path(path)) else []


def _saved_facts(job: Job) -> Facts:
    unchanged = job.counted_in and job.counted_in == file_stamp(job.target)
    return Facts(job.memories if unchanged else None, _at(job.oldest_at))


def _last_run(job: Job, now: datetime) -> datetime | None:
    """A run dated well ahead, by a wrong clock or `--now`, would otherwise block every run until then."""
    last = job.pi.last_run() if job.pi else _at(job.done_at)
    return None if last is None or last > now + _DAY else min(last, now)


def _switches(job: Job, settings: UnattendedSettings) -> Iterator[Gate]:
    if not settings.enabled:
        yield Gate("enabled", False, "false")
    if job.writes and not settings.auto:
        yield Gate("auto", False, "false")
    if settings.disable_write:
        yield Gate("writes", False, "forbidden by disable_write")
    if settings.rules == "mimo" and job.command not in settings.opt_in:
        yield Gate("opt-in", False, f'"{job.command}" is not in opt_in under [unattended]')


def _night(job: Job, settings: UnattendedSettings, now: datetime, last: datetime | None) -> Gate:
    at = next_moment(now, last, job.id, settings)
    return Gate("night", at <= now, f"{'since' if at <= now else 'not until'} {_local(at, settings)}", at)


def _pi_gates(
    job: Job, settings: UnattendedSettings, now: datetime, last: datetime | None, memories: int | None
) -> Iterator[Gate]:
    # Two nights' random moments are often under 24 hours apart.
    if job.pi or not job.arguments or settings.min_hours > 24:
        yield _elapsed("time", last, now, settings.min_hours, _HOUR)
    if job.command in OF_STORES:
        yield _enough("sessions", job.sessions(), settings.min_sessions, "no hook reports any")
        yield _enough("memories", memories, settings.min_memories, "counted when the other gates are open")


def _interval(
    job: Job, settings: UnattendedSettings, now: datetime, last: datetime | None, oldest: datetime | None
) -> Gate:
    days = settings.distill_days if job.command == "distill" else settings.dream_days
    if last is not None:
        return _elapsed("interval", last, now, days, _DAY)
    return _elapsed("project", oldest, now, days, _DAY) if oldest else Gate("project", None, "its age is unknown")


def _elapsed(name: str, since: datetime | None, now: datetime, needed: float, unit: timedelta) -> Gate:
    if since is None:
        return Gate(name, True, "no run yet")
    opens, letter = since + needed * unit, "h" if unit == _HOUR else "d"
    detail = f"{(now - since) / unit:.1f}{letter} {'<' if now < opens else '≥'} {needed:g}{letter}"
    return Gate(name, now >= opens, detail, opens)


def _enough(name: str, count: int | None, needed: int, unknown: str) -> Gate:
    if count is None:
        return Gate(name, None, unknown)
    return Gate(name, count >= needed, f"{count} {'<' if count < needed else '≥'} {needed}")


def _at(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def _local(at: datetime, settings: UnattendedSettings) -> str:
    return f"{at.astimezone(settings.zone):%Y-%m-%d %H:%M %Z}"
