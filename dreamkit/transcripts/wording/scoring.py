"""How strongly a sentence reads as meant to last: a linear model over its words, word classes and cues."""

import json
import math
import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from dreamkit.language.words import word_set

FORMAT = 1
WEIGHTS = Path(__file__).with_name("weights.json")
LABELS = ("none", "rule", "decision", "knowledge")
_TOKEN = re.compile(r"[a-z_']+|[\u3400-\u9fff]|[,:;]")
_NAME = re.compile(r"(?<=[^.!?] )[A-Za-z]*[A-Z]|[\u3400-\u9fff] ?[A-Z]")
# Words of one class teach the model about each other, which matters with so few examples.
_CLASSES = {
    "ever": "always never ever permanently everywhere anywhere",
    "must": "must shall cannot",
    "should": "should need needs ought",
    "every": "every each all any 每 所 任",
    "this": "this that these those it it's that's here 这 那 它",
    "other": "he she they someone somebody their his her 他 她",
    "chose": "decided chose chosen picked agreed settled opted adopted concluded decision verdict choice",
    "versus": "instead rather over because since",
    "norm": "rule rules policy convention standard guideline standing",
    "barred": "forbidden prohibited banned mandatory required allowed permitted acceptable",
    "order": """use run keep put write ask check update prefer avoid store pin format wrap validate document include
        commit push edit delete log tag bump increment regenerate rebase squash strip sign modify touch""",
    "symptom": """fails failed failing crashes crashed hangs broken wrong slow blank empty error bug spins returns takes
        happens disappears weird null missing stuck 错 崩 慢 卡 退 败 烦 等""",
    "diary": """meeting meet standup talk call monday tuesday wednesday thursday friday later afternoon morning weekend
        minutes leave client quarter""",
}
_CLASS_OF = {word: f"<{name}>" for name, words in _CLASSES.items() for word in word_set(words)}


def features(text: str, plain: str, cues: Collection[str]) -> set[str]:
    words = ["^", *_TOKEN.findall(plain), "$"]
    found = {f"#{cue}" for cue in cues} | {f"#words {min(len(words) // 4, 3)}"}
    found.update(["#name"] if _NAME.search(text) else [])
    found.update(_pairs(words), _pairs([_word_class(word) for word in words]))
    return found


def _pairs(words: list[str]) -> Iterator[str]:
    yield from words[1:-1]
    yield from map(" ".join, pairwise(words))


@lru_cache(maxsize=1 << 14)
def _word_class(word: str) -> str:
    ending = re.search(r"(?<=\w\w)(?:ed|ing|(?<![su])s)$", word) if len(word) > 3 else None
    return _CLASS_OF.get(word) or (f"-{ending[0]}" if ending else word)


def judge(found: Collection[str]) -> tuple[str, float]:
    """The likeliest label other than `none`, and the model's belief that it is not `none`."""
    weights = _weights()
    rows = [weights[name] for name in ("", *sorted(found)) if name in weights]
    odds = [math.exp(sum(column)) for column in zip(*rows, strict=True)]
    return LABELS[odds.index(max(odds[1:]), 1)], 1 - odds[0] / sum(odds)


@cache
def _weights() -> dict[str, list[float]]:
    weights: dict[str, list[float]] = json.loads(WEIGHTS.read_bytes())["weights"]
    return weights
