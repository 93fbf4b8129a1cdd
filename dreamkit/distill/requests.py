"""Requests that a person keeps typing again, in the same or nearly the same words."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dreamkit.language.words import HAN
from dreamkit.transcripts.evidence import Quote, stems, thread_count
from dreamkit.transcripts.records import Conversation
from dreamkit.transcripts.wording.prose import Sentence, sentences
from dreamkit.transcripts.wording.statements import classify, grammar_of

MAX_CHARACTERS = 1500
MAX_WORDINGS = 20_000
"""Different messages that are compared: those typed twice word for word, then the latest."""
LIKENESS = 0.55
"""The share of their words that two wordings of one request have in common."""
_LEAST_WORDS = 5
_RARE_WORDS, _COMPARED = 4, 12
_SMALL_TALK = stems(
    """please pls thanks thank ok okay yes no good great looks go ahead continue keep going carry proceed can could now
    again still try fix it's let's all do make sure work works working help that's sounds perfect next step left off
    请 帮 一下 继续 谢谢 好 好的 可以 麻烦 然后 再"""
)
_REMARK = re.compile(
    r"(?:i|i'm|i've|we|we're|it|it's|that|that's|this|the|there|my|our|you|why|thanks?|sorry|no|yes|yeah|looks|good|great"
    r"|(?:what|how|where|is|does) .*\b(?:this|that|it)"
    r"|perfect|nice|still|same|hello|don't)\b|(?:\S+ ){1,4}(?:is|are|was|were|keeps|seems|doesn't|isn't|fails|failed)\b"
)
_POLITE = re.compile(
    r"^(?:(?:hey|hi|ok|okay|now|also|then|again|please|pls|can you|could you"
    r"|would you|let's|time to|i need|i want|i'd like)[,:]? )+"
)
_CHINESE_ASK = re.compile(
    r"帮我|帮忙|请|麻烦|给我|把|一下|一份|生成|整理|总结|汇总|检查|审查|翻译|发布|部署|更新|导出|统计|列出"
)
_TOKEN = re.compile(r"[\u3400-\u9fff]|\s+|[\w/#@-]+(?:\.[\w/#@-]+)*|.", re.ASCII | re.DOTALL)


class Request(NamedTuple):
    quotes: list[Quote]
    """Oldest first."""
    likeness: float


def find_requests(conversations: Sequence[Conversation], least: int) -> list[Request]:
    typed: dict[str, list[Quote]] = defaultdict(list)
    for conversation in conversations:
        for message in conversation.typed():
            if 10 <= len(message.text) <= MAX_CHARACTERS and not message.text.startswith("/"):
                typed[message.text].append(Quote.of(message.text, message.time, conversation))
    latest = sorted(typed, key=lambda text: len(typed[text]) > 1)[-MAX_WORDINGS:]
    words = {text: found for text in latest if len(found := stems(text) - _SMALL_TALK) >= _LEAST_WORDS - 1}
    requests = []
    for group in _groups(words):
        quotes = sorted((quote for text in group for quote in typed[text]), key=lambda quote: quote.time)
        shared = Counter(word for text in group for word in words[text])
        core = sum(2 * count > len(group) for count in shared.values())
        threads = thread_count(quotes)
        if threads >= least and core + (threads > least) >= _LEAST_WORDS and _is_request(quotes[-1].text):
            requests.append(Request(quotes, min(_likeness(words[group[0]], words[text]) for text in group)))
    return requests


def tokens(text: str) -> list[str]:
    """Pieces that join up to `text` again."""
    return _TOKEN.findall(" ".join(text.split()))


def _likeness(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second)


def _groups(words: dict[str, frozenset[str]]) -> Iterator[list[str]]:
    """Each text joins the most alike of the few earlier groups that share one of its rarest words."""
    frequency = Counter(word for found in words.values() for word in found)
    groups: dict[str, list[str]] = {}
    leaders: dict[str, list[str]] = defaultdict(list)
    for text, own in words.items():
        rarest = sorted((word for word in own if frequency[word] > 1), key=lambda word: (frequency[word], word))
        near = dict.fromkeys(leader for word in rarest[:_RARE_WORDS] for leader in leaders[word][-_COMPARED:])
        best = max(near, key=lambda leader: _likeness(own, words[leader]), default=None)
        if best and _likeness(own, words[best]) >= LIKENESS:
            groups[best].append(text)
        else:
            groups[text] = [text]
            for word in rarest:
                leaders[word].append(text)
    return iter(groups.values())


def _is_request(message: str) -> bool:
    """A rule belongs in memory, and a complaint or a pasted error asks for something different each time."""
    own = sentences(message)
    mostly_typed = 2 * sum(len(sentence.text) for sentence in own) > len(message)
    return mostly_typed and any(_asks(sentence) and not _is_statement(sentence) for sentence in own)


def _is_statement(sentence: Sentence) -> bool:
    return (verdict := classify(sentence)) is not None and (verdict[1] == "explicit" or len(sentence.text) < 70)


def _asks(sentence: Sentence) -> bool:
    text = grammar_of(sentence.text).filler.sub("", sentence.plain)
    if HAN.search(text):
        return bool(_CHINESE_ASK.search(text))
    return not _REMARK.match(_POLITE.sub("", text)) and len(text.split()) > 2
