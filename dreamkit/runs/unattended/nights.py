"""dsh's nightly moment: drawn at random from a window of the local clock, yet the same whenever it is asked for."""

from datetime import UTC, date, datetime, time, timedelta

from dreamkit.home import digest
from dreamkit.settings.unattended import UnattendedSettings

_DAY = timedelta(days=1)
# An hourly scheduler still catches a moment at the very end of the window.
_LATE = timedelta(hours=1)


def moment_of(day: date, seed: str, settings: UnattendedSettings) -> datetime:
    start, end = _window(day, settings)
    share = int(digest(seed, day.isoformat()), 16) / 16**16
    return (start + (end - start) * share).replace(second=0, microsecond=0)


def next_moment(now: datetime, last: datetime | None, seed: str, settings: UnattendedSettings) -> datetime:
    """When the next run is due, which is not after `now` if one is due already. A day has at most one run."""
    today = now.astimezone(settings.zone).date()
    tonight = moment_of(today, seed, settings)
    if settings.catch_up:
        day = today if tonight <= now else today - _DAY
    else:
        day = today if now <= _window(today, settings)[1] + _LATE else today + _DAY
    if last is not None:
        day = max(day, last.astimezone(settings.zone).date() + _DAY)
    return moment_of(day, seed, settings)


def _window(day: date, settings: UnattendedSettings) -> tuple[datetime, datetime]:
    """Where the clocks skip or repeat one of its ends, the window narrows rather than spills over."""
    start, end = (_readings(day, clock, settings) for clock in settings.window)
    return max(start), max(max(start), min(end))


def _readings(day: date, clock: time, settings: UnattendedSettings) -> list[datetime]:
    local = datetime.combine(day, clock, settings.zone)
    return [datetime.fromtimestamp(local.replace(fold=fold).timestamp(), UTC) for fold in (0, 1)]
