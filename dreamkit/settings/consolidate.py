"""Settings under [consolidate]. They change what is proposed, never what is safe."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from dreamkit.settings.section import Section, setting


@dataclass(frozen=True, kw_only=True)
class ConsolidateSettings(Section):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {"pi": {"rules": "pi"}}

    rules: str = setting("models", "Judge by the local models, or by Pi's written rules", choices=("models", "pi"))
    merge_threshold: float = setting(0.5, "Score from which memories are proposed as duplicates", low=0.1, high=1.0)
    conflict_threshold: float = setting(0.5, "Score from which memories are proposed as a conflict", low=0.1, high=1.0)
    stale_days: int = setting(180, "Days since it was written or used after which a memory is stale", low=1, high=3650)
    junk_threshold: float = setting(
        0.5, "Score from which a memory is proposed as junk or too vague", low=0.05, high=1.0
    )
    boot_files: tuple[str, ...] = setting(
        (), "Files that the agent loads anyway, such as AGENTS.md; memories that repeat them are junk"
    )
    echo_threshold: float = setting(0.8, "How closely a memory must repeat a boot file", low=0.3, high=1.0)
    max_rewrites: int = setting(10, "Most rewrites for style proposed in one plan", low=0, high=1000)
    keyword_overlap: float = setting(
        0.6, "Pi's rules: share of keywords that duplicates must have more than in common", low=0.3, high=1.0
    )
    min_words: int = setting(5, "Pi's rules: a memory with fewer meaningful words is too vague", low=0, high=20)
