"""Requests that a person keeps typing again, in the same or nearly the same words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dreamkit.language.words import HAN, han_apart, word_set
from dreamkit.transcripts.evidence import Quote, stems, thread_count
from dreamkit.transcripts.records import Conversation
from dreamkit.transcripts.wording.grammar import cue
from dreamkit.transcripts.wording.prose import Sentence, sentences
from dreamkit.transcripts.wording.reading import classify, grammar_of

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
    hmm hey hi oh ah yeah yep nope well quite bit little something anything thing things different another way just
    really actually maybe like love look take give wrong right same exactly mean meant said earlier previous last
    conversation session pick back think better one more time didn't doesn't isn't not
    请 帮 一下 继续 谢谢 好 好的 可以 麻烦 然后 再 还是 不行 不对 看 看看 哪里 问题 试试 怎么 什么 刚才 重新 一遍 接着
    报错 原因 导致 方案"""
)
_REMARK = cue(
    r"""(?:i|i'm|i've|we|we're|it|it's|that|that's|this|the|there|my|our|you|why|thanks?|sorry|no|yes|yeah|looks|good
    |great|perfect|nice|still|same|hello|don't|(?:what|how|where|is|does) .*\b(?:this|that|it))\b""",
    r"(?:\S+ ){1,4}(?:is|are|was|were|keeps|seems|doesn't|isn't|fails|failed)\b|.{0,15}makes sense",
    r"give (?:me|it|us) a (?:min|sec|moment|while|few)",
)
_VERBS = word_set(
    """add analyse analyze archive audit backport benchmark build bump calculate categorise categorize check clean
    collect commit compare compile compute convert count create cut debug deploy describe diff do document
    double-check download draft draw estimate evaluate explain export extract fetch fill find fix flag format
    gather generate get give go grab group identify import inspect investigate lint list load look make measure
    merge migrate open optimise optimize outline plot polish post prep prepare print produce profile proofread
    publish pull push put rank read rebase rebuild refactor refresh regenerate release remove rename report
    rerun reset review rewrite run scaffold scan search send set ship show sort split summarise summarize sync
    tag take tell test tidy trace translate triage turn update upgrade upload validate verify walk write which
    what what's who how"""
)
_CLAUSE_OPENING = re.compile(r"(?:^|[,:;] |\b(?:and|then|please|(?:can|could|would) you) )([a-z'-]+)(?=( \w+)?)")
_NO_ORDER = re.compile(r"\w+(?:ed|ing|ly)|hope|love|like|hate|guess|think|got|saw|found|seems|maybe|wow")
_VERB_ENDING = re.compile(r"\w{4}(?:ate|i[sz]e|ify)$")
_OBJECT_OPENINGS = (" the", " a", " an", " all", " every", " each", " our", " my", " these")
_POLITE = re.compile(
    r"^(?:(?:hey|hi|ok|okay|now|also|then|again|please|pls|can you|could you"
    r"|would you|let's|time to|i need you to|i want you to|i need|i want"
    r"|i'd like you to|i'd like)[,:]? )+"
)
_WISH = re.compile(r"please|pls|you|time to|need|want|like")
_GREETING = re.compile(
    r"(?i)^(?:(?:hey|hi|hello|(?:good )?morning|ok|okay|again|please|pls|(?:can|could|would) you)[,.!:]? +)+"
)
_CHINESE_ASK = re.compile(
    r"帮我|帮忙|请|麻烦|给我|把|一下|一份|生成|整理|总结|汇总|检查|审查|翻译|发布|部署|更新|导出|统计|列出"
    r"|梳理|分析|对比|核对|同步|起草|写[一个份上]|跑一|过一遍|扫一"
    r"|告诉我|给出|(?:^|,)(?:先|再|然后)?(?:[给写看查找跑做补按为对用读拉发列]|根据|运行|执行|清理|准备|创建|优化|重构|review)"
)
_CHINESE_ONE_OFF = cue(r"(?:这一?次|这回|本次)你?(?:[先就不别只,]|暂时|可以)|暂时|暂且|(?:今天|现在|目前)?先(?:不|别)")
_CHINESE_ASIDE = cue(
    r"^(?:请|麻烦)?你?(?:不要|不用|别|为什么|为啥|谢谢)",
    r"(?:[这那][个条些段]?|上面的?|刚才的?)(?:报错|错误|异常|问题)(?:是?怎么回事|是?什么原因)?[。!?]*$",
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
    pieces = {text: found if text.isascii() else han_apart(found) for text, found in words.items()}
    for group in _groups(pieces):
        quotes = sorted((quote for text in group for quote in typed[text]), key=lambda quote: quote.time)
        shared = Counter(word for text in group for word in words[text])
        core = sum(2 * count > len(group) for count in shared.values())
        threads = thread_count(quotes)
        if threads >= least and core + (threads > least) >= _LEAST_WORDS and _is_request(quotes[-1].text):
            requests.append(Request(quotes, min(_likeness(pieces[group[0]], pieces[text]) for text in group)))
    return requests


def without_greeting(request: str) -> str:
    """The request as an order, which is how a command puts it."""
    order = _GREETING.sub("", request)
    order = order.removesuffix("?") if order != request else order
    return order[:1].upper() + order[1:] if re.match(r"[a-z]+ ", order) else order


def tokens(text: str) -> list[str]:
    """Pieces that join up to `text` again."""
    return _TOKEN.findall(" ".join(text.split()))


def _likeness(first: frozenset[str], second: frozenset[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared)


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
    return (verdict := classify(sentence)) is not None and (verdict[1] == "explicit" or _is_short_aside(sentence))


def _is_short_aside(sentence: Sentence) -> bool:
    """A Chinese character says about as much as three letters."""
    length = len(sentence.text) + 2 * len("".join(HAN.findall(sentence.text)))
    return length < 70 and not grammar_of(sentence.text).task.search(sentence.plain)


def _asks(sentence: Sentence) -> bool:
    text = grammar_of(sentence.text).filler.sub("", sentence.plain)
    if HAN.search(text):
        return _asks_in_chinese(text)
    order = _POLITE.sub("", text)
    is_wish = _WISH.search(sentence.plain.removesuffix(order))
    return not _REMARK.match(order) and len(text.split()) > 2 and bool(is_wish or _has_imperative(order))


def _asks_in_chinese(text: str) -> bool:
    """Not if it opens with "this time", nor in a clause that only forbids or points at the trouble at hand."""
    clauses = (c for c in text.split(",") if not (_CHINESE_ONE_OFF.match(c) or _CHINESE_ASIDE.search(c)))
    return not _CHINESE_ONE_OFF.match(text) and any(map(_CHINESE_ASK.search, clauses))


def _has_imperative(text: str) -> bool:
    """An unlisted verb shows by its ending or by the object that follows it, as in "reindex the authors"."""
    opening = _CLAUSE_OPENING.findall(text)
    unlisted = (w for w, after in opening[:1] if (after in _OBJECT_OPENINGS and stems(w)) or _VERB_ENDING.search(w))
    return any(word in _VERBS for word, _ in opening) or any(not _NO_ORDER.fullmatch(word) for word in unlisted)
