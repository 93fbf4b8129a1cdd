"""Settings under [llm]."""

from dataclasses import dataclass

from dreamkit.settings.section import Section


@dataclass(frozen=True, kw_only=True)
class LlmSettings(Section):
    pass
