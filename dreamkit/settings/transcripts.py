"""Settings under [transcripts]."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from dreamkit.settings.section import Section, setting


@dataclass(frozen=True, kw_only=True)
class TranscriptSettings(Section):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {"mimo": {"layout": "mimo", "agent": "mimo"}}

    mine_days: float = setting(7.0, "Days of transcripts that mine learns from", low=0.01, high=36500)
    distill_days: float = setting(30.0, "Days of transcripts that distill learns from", low=0.01, high=36500)
    conversations: int = setting(2, "Separate conversations that make a repetition", low=2, high=100)
    layout: str = setting(
        "auto", "Headings and budget of the memory file: its host's own, or always MiMo's", choices=("auto", "mimo")
    )
    global_file: str = setting("", "Where preferences for all projects go; by default the agent's own global file")
    agent: str = setting(
        "auto",
        "The agent that skills and commands are for where the target folder does not show it; by default the logs'",
        choices=("auto", "mimo", "claude", "opencode", "codex", "pi"),
    )
    gap: int = setting(3, "Other commands that may come between two steps of a routine", low=0, high=10)
