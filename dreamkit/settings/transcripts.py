"""Settings under [transcripts]."""

from dataclasses import dataclass

from dreamkit.settings.section import Section


@dataclass(frozen=True, kw_only=True)
class TranscriptSettings(Section):
    pass
