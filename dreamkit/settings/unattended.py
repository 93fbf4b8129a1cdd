"""Settings under [unattended]."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import time
from typing import Any, ClassVar, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dreamkit.errors import DreamkitError
from dreamkit.settings.section import Section, setting


@dataclass(frozen=True, kw_only=True)
class UnattendedSettings(Section):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "default": {"rules": "auto", "catch_up": True},
        "pi": {"rules": "pi", "min_hours": 24.0, "min_sessions": 5, "min_memories": 20},
        "mimo": {"rules": "mimo", "dream_days": 7.0, "distill_days": 30.0},
        "dsh": {"rules": "dsh", "window_start": "02:00", "window_end": "04:30", "catch_up": False},
    }

    enabled: bool = setting(True, "Whether anything is ever due")
    auto: bool = setting(True, "Whether a run that applies changes is ever due")
    disable_write: bool = setting(False, "Forbid every unattended run, --auto without --if-due included")
    rules: str = setting(
        "auto", "Whose gates decide; auto gives each command its own system's", choices=("auto", "pi", "mimo", "dsh")
    )
    min_hours: float = setting(24.0, "Pi: hours between runs", low=0, high=100_000)
    min_sessions: int = setting(5, "Pi: sessions between runs", low=0)
    min_memories: int = setting(20, "Pi: fewest memories worth a run", low=0)
    dream_days: float = setting(7.0, "MiMo: days between runs, other than distill", low=0, high=3650)
    distill_days: float = setting(30.0, "MiMo: days between runs of distill", low=0, high=3650)
    opt_in: tuple[str, ...] = setting((), "MiMo: the commands that may be due when rules is mimo")
    window_start: str = setting("02:00", "dsh: earliest time of the nightly run")
    window_end: str = setting("04:30", "dsh: latest time of the nightly run")
    time_zone: str = setting("", "The window's time zone, such as Europe/Paris; by default the system's")
    catch_up: bool = setting(True, "dsh: make up a missed night at the next chance")
    snapshots: bool = setting(True, "Take a snapshot when a store is planned on, audited or dreamt over")
    snapshot_days: int = setting(30, "Days for which each day's last snapshot is kept", low=1, high=3650)

    def __post_init__(self) -> None:
        super().__post_init__()
        start, end = self.window
        if start > end:
            raise DreamkitError("The setting window_end is before window_start. Keep the window within one day.")
        try:
            _ = self.zone
        except ZoneInfoNotFoundError, ValueError, OSError:
            raise DreamkitError(f"Unknown time_zone {self.time_zone!r}. Write it like Europe/Paris.") from None

    @property
    def window(self) -> tuple[time, time]:
        return _time_of_day(self.window_start), _time_of_day(self.window_end)

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None

    def with_preset(self, name: str) -> Self:
        """A preset brings its numbers, but never turns a switch back on."""
        return replace(self, **self.PRESETS.get(name, {}))


def _time_of_day(text: str) -> time:
    try:
        return time(*map(int, text.split(":", 2)))  # type: ignore[arg-type]
    except ValueError:
        raise DreamkitError(f"{text!r} is not a time of day. Write the window's ends like 02:00.") from None
