"""dsh-dreaming's own way of comparing, shortening and recording insights."""

import re
from functools import lru_cache

from dreamkit.promote.signals import Candidate
from dreamkit.stores.markdown.markers import DSH_HEADING

INSIGHT_UNITS = 120
_SHORTEST_PIECE = 8
_BREAK = re.compile(r"[。！？!?；;]")
_ANNOTATION = re.compile(r"\| ?(?:(?:When|Involving): [^|]*|无 ?(?=\||$))")


def similarity(first: str, second: str) -> float:
    """Dice's coefficient over the sets of adjacent UTF-16 units."""
    if first == second:
        return 1.0
    one, other = _bigrams(first), _bigrams(second)
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def insight(text: str) -> str:
    """The longest sentence, cut at 120 units. It may say less than `text`, or the opposite."""
    longest = max((piece.strip() for piece in _BREAK.split(text)), key=_length)
    if _length(longest) < _SHORTEST_PIECE:
        return _cut(text)
    return _cut(longest) + "…" if _length(longest) > INSIGHT_UNITS else longest


def is_whole(insight: str, text: str) -> bool:
    """Whether the insight lacks nothing of `text` but its closing mark."""
    return insight in (text, text.rstrip("。！!；; "))


def without_annotations(text: str) -> str:
    """A Hindsight fact without the `| When: …` and `| Involving: …` that its extractor appends."""
    return _ANNOTATION.sub("", text).strip()


def heading(day: str) -> str:
    return f"## {day} {DSH_HEADING}"


def intro(dream_id: int) -> str:
    return f"> 梦境日记见 SQLite（dreams #{dream_id}）。当夜信号晋升洞察："


def rule(candidate: Candidate) -> str:
    return "signal-recalls" if candidate.queries >= 3 else "signal-candidate"


def evidence(candidate: Candidate, score: float) -> str:
    entities = "/".join(candidate.entities[:5]) or "无"
    return f"来源={candidate.id[:8]} 命中={candidate.queries}个查询 实体={entities} 置信={score:.2f}"


@lru_cache(maxsize=1 << 12)
def _bigrams(text: str) -> frozenset[bytes]:
    units = text.encode("utf-16-le")
    return frozenset(units[at : at + 4] for at in range(0, len(units) - 2, 2))


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _cut(text: str) -> str:
    return text.encode("utf-16-le")[: 2 * INSIGHT_UNITS].decode("utf-16-le", errors="ignore")
