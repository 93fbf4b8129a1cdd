"""What a statement is for and against, which tells a repetition from a reversal when the words are much the same."""

import re
from functools import lru_cache
from typing import NamedTuple

from dreamkit.language.words import normal
from dreamkit.transcripts.evidence import stems
from dreamkit.transcripts.wording.grammar import Cue, cue
from dreamkit.transcripts.wording.reading import before_reason, grammar_of

TAGS = re.compile(r"(?:\s*\[(?:unverified|ses_[^\]]{1,200}|[\w-]{8,80})\](?!\())+\s*$")
_DATE = re.compile(r"\(?\d{4}-\d\d-\d\d\)?:?")
_NEGATION = cue(
    r"\b(?:never|don't|dont|not|no|avoid|stop|quit|banned|forbidden|mustn't)\b",
    "不[要能许准得用再]|别|禁",
)
_CONTRAST = re.compile(r",? and not |, (?:not|never) |而?不是")
_FRAMING = stems(
    """always never ever don't dont not no avoid stop quit please now going forward future remember rule must should
    need use using make sure keep we've we're we'll decided decision go went chose chosen agreed settled instead rather
    over prefer only again told every all any project repo said wants asked switch moving final let's time stick
    以后 今后 不要 别 必须 一律 统一 使用 用 记住 请 永远 决定 采用 改用 选择 不是
    换成 换到 改成 改为 不 再 不再 别用 不用 说 项目 最终 所有"""
)


class Stance(NamedTuple):
    words: frozenset[str]
    claim: frozenset[str]
    """The words before any reason."""
    chosen: frozenset[str]
    rejected: frozenset[str]
    numbers: frozenset[str]
    negative: bool


def bare(entry: str) -> str:
    """An entry without its source and `[unverified]` tags."""
    return entry[:-400] + TAGS.sub("", entry[-400:])


@lru_cache(maxsize=1 << 14)
def stance(statement: str) -> Stance:
    text = _DATE.sub("", normal(bare(statement))).lower()
    grammar, claim = grammar_of(text), before_reason(text)
    rejected = _named(grammar.rejects, claim)
    chosen = _named(grammar.chooses, claim) - rejected
    negative = bool(_NEGATION.search(_CONTRAST.split(claim)[0])) and not chosen
    numbers = frozenset(re.findall(r"\d+(?:\.\d+)*", claim))
    return Stance(stems(text) - _FRAMING, stems(claim) - _FRAMING, chosen, rejected, numbers, negative)


def _named(naming: Cue, text: str) -> frozenset[str]:
    return stems(" ".join(found[found.lastindex or 0] for found in naming.finditer(text))) - _FRAMING


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The share of the smaller set that the larger has."""
    return len(first & second) / min(len(first), len(second)) if first and second else 0.0


def shares_subject(new: Stance, old: Stance) -> bool:
    """Whether they share half of their words, or make a choice for the same purpose."""
    if new.chosen and old.chosen and new.chosen.isdisjoint(old.words) and (purpose := _purpose(new)):
        if purpose == _purpose(old):
            return True
        # A choice of database says nothing of the tool for database migrations.
        if len(purpose) == 1 and purpose < _purpose(old) and new.rejected.isdisjoint(old.chosen):
            return False
    return overlap(new.claim, old.words) >= 0.5


def _purpose(choice: Stance) -> frozenset[str]:
    return choice.claim - choice.chosen - choice.rejected - stems(" ".join(choice.numbers))


def reverses(new: Stance, old: Stance, similarity: float) -> bool:
    """Whether following `new` means giving up `old`."""
    upheld = frozenset() if old.negative else old.claim - old.rejected
    if new.rejected and new.rejected <= upheld and not (new.chosen and new.chosen <= upheld):
        return bool(old.chosen & new.rejected) or similarity >= 0.5 or len(new.claim & old.claim) > len(new.rejected)
    if new.chosen and new.chosen <= old.rejected:
        return similarity >= 0.4
    if (
        new.chosen
        and old.chosen
        and new.chosen.isdisjoint(old.words)
        and old.chosen.isdisjoint(new.claim - new.rejected)
    ):
        purposes = new.claim - new.chosen - new.rejected, old.claim - old.chosen - old.rejected
        return bool(purposes[0]) and 3 * len(purposes[0] & purposes[1]) >= 2 * len(purposes[0] | purposes[1])
    same_words = new.claim - stems(" ".join(new.numbers)) == old.claim - stems(" ".join(old.numbers))
    differs = new.negative != old.negative or bool(new.numbers - old.numbers and old.numbers - new.numbers)
    return same_words and differs and bool(new.claim) and not (new.rejected & old.rejected)


def repeats(first: Stance, second: Stance, similarity: float, *, loosely: bool) -> bool:
    """Whether two statements make one point. `loosely` also accepts other words for it."""
    if reverses(first, second, similarity) or reverses(second, first, similarity):
        return False
    if first.numbers - second.numbers and second.numbers - first.numbers:
        return False
    shared = overlap(first.claim, second.claim)
    if (
        first.chosen
        and second.chosen
        and first.chosen.isdisjoint(second.claim)
        and second.chosen.isdisjoint(first.claim)
    ):
        return False
    if first.rejected & second.rejected and (loosely or shared >= 0.75):
        return similarity >= 0.45
    if first.negative != second.negative and not (first.rejected or second.rejected):
        return False
    if shared == 1 and min(len(first.claim), len(second.claim)) > 1:
        return similarity >= 0.55
    if not loosely:
        return similarity >= 0.8 and shared >= 0.75
    agree = bool(first.chosen & second.chosen)
    return similarity >= 0.85 or (
        similarity >= 0.6 and (agree or (shared >= 0.6 and len(first.claim & second.claim) > 1))
    )


def covers(fuller: Stance, other: Stance) -> bool:
    """Whether `fuller` has every word of `other`, to the same effect."""
    same_side = fuller.negative == other.negative or bool(fuller.rejected & other.rejected)
    opposed = reverses(other, fuller, 1.0) or reverses(fuller, other, 1.0)
    return bool(other.words) and other.words <= fuller.words and same_side and not opposed
