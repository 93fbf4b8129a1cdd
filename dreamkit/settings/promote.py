"""Settings under [promote]."""

from dataclasses import dataclass

from dreamkit.settings.section import Section


@dataclass(frozen=True, kw_only=True)
class PromoteSettings(Section):
    pass
