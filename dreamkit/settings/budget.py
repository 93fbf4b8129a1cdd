"""Settings under [budget]."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from dreamkit.settings.section import Section, setting

HOSTS = ("auto", "dsh", "mimo", "claude-code", "openclaw", "hermes", "custom")
UNITS = ("auto", "bytes", "characters", "utf16", "lines")


@dataclass(frozen=True, kw_only=True)
class BudgetSettings(Section):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {name: {"host": name} for name in ("dsh", "openclaw", "mimo")}

    host: str = setting("auto", "The agent that reads the file; auto detects it", choices=HOSTS)
    limit: int = setting(0, "The largest size allowed; 0 takes the host's own", low=0)
    unit: str = setting("auto", "What the limit counts; auto takes the host's own unit", choices=UNITS)
