"""Settings under [promote]."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from dreamkit.settings.section import Section, setting

QUERIES = (
    "Events and news from today",
    "Recent decisions, progress and things to do",
    "The user's family, friends and personal life",
    "The user's lasting preferences, habits and rules",
)


def _weight(default: float, help: str) -> float:
    return setting(default, help, low=0.0, high=1.0)


@dataclass(frozen=True, kw_only=True)
class PromoteSettings(Section):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "dsh": {"rules": "dsh"},
        "openclaw": {
            **{"rules": "openclaw", "threshold": 0.75, "min_hits": 3, "min_queries": 3, "max_age_days": 30},
            **{"relevance": 0.30, "frequency": 0.24, "diversity": 0.15, "recency": 0.15, "consolidation": 0.10},
            **{"entities": 0.06, "similarity": 1.0, "per_night": 10},
        },
    }

    rules: str = setting("default", "Whose formulas, checks and format apply", choices=("default", "dsh", "openclaw"))
    queries: tuple[str, ...] = setting(QUERIES, "What a store, a bank or daily notes are asked")
    hits_per_query: int = setting(12, "How many results of each query count as hits", low=1, high=1000)
    scope: str = setting("", "A user, agent or project id; only its memories are recalled from a store")
    api_key_env: str = setting("HINDSIGHT_API_KEY", "The environment variable that holds a Hindsight key, if any")

    relevance: float = _weight(0.45, "Weight of the search score")
    frequency: float = _weight(0.25, "Weight of the number of hits, on a log scale")
    entities: float = _weight(0.10, "Weight of the entities or concepts named")
    diversity: float = _weight(0.0, "Weight of the number of distinct queries")
    recency: float = _weight(0.0, "Weight of a recent recall, halved every 14 days")
    consolidation: float = _weight(0.0, "Weight of recalls spread over several days")

    threshold: float = setting(0.45, "Lowest score that is promoted", low=0.0, high=1.0)
    min_queries: int = setting(2, "Fewest distinct queries that must have recalled it", low=0, high=20)
    min_hits: int = setting(1, "Fewest hits of any kind", low=0, high=50)
    max_age_days: int = setting(0, "Most days since the last recall; 0 is no limit", low=0, high=365)
    similarity: float = setting(0.85, "Likeness to an earlier promotion that makes a repeat", low=0.5, high=1.0)
    rest_days: int = setting(30, "Days before a reclaimed or deleted entry may be proposed again", low=1, high=3650)
    per_night: int = setting(5, "Most promotions in one night", low=0, high=100)
