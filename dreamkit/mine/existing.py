"""Looking at the entries that the file has already: what stands behind them, and what no longer does."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dreamkit.language import secrets
from dreamkit.mine.sayings import Saying
from dreamkit.mine.stance import bare, reverses, stance
from dreamkit.plan import Cited, Proposal, proposal_id
from dreamkit.stores.memories import PIN_PREFIX
from dreamkit.transcripts.evidence import Quote, evidence, thread_count
from dreamkit.transcripts.records import Conversation
from dreamkit.transcripts.wording.grammar import cue
from dreamkit.transcripts.wording.prose import plain, sentences

UNVERIFIED = "[unverified]"
_OF_ONE_CONVERSATION = cue(
    r"""\b(?:(?:for|in|during) this (?:session|conversation|chat|task|run) only|(?:for|during) this (?:session
    |conversation|task)|this session|just this once|for now|right now|for today|currently (?:debugg|work|investigat|fix
    |wait|runn|edit|look)\w+|temporarily|in progress|wip|next step|pid \d+|scratch file|uncommitted)\b|/tmp/\w|本次会话
    |这次会话|当前会话|暂时|临时|正在(?:调试|排查|修改|处理)|下一步"""
)
_STANDING = re.compile(r"\b(?:always|never|every|whenever|must|decided)\b|永远|必须|每次|一律|决定")


@dataclass(frozen=True)
class Checked:
    """An entry with its evidence. None at all disproves nothing: transcripts get deleted."""

    entry: Cited
    quotes: list[Quote]
    one_off: bool
    missing: list[str]

    def proposal(self) -> Proposal | None:
        entry = self.entry
        if PIN_PREFIX.match(entry.text):
            return None
        details: dict[str, object] = {"evidence": evidence(self.quotes)}
        if self.one_off:
            why = "It is a detail of one conversation, by its own words or by those it came from."
            details = {"group": "Details of one conversation", **details}
            return Proposal(
                proposal_id("prune", "one-off", [entry]), "prune", "one-off", (entry,), why, score=0.7, details=details
            )
        if not self.missing or UNVERIFIED in entry.text:
            return None
        words = bare(entry.text)
        return Proposal(
            id=proposal_id("rewrite", "unverified", [entry]),
            kind="rewrite",
            reason="unverified",
            memories=(entry,),
            why=f"The repository has no {' and no '.join(self.missing)}.",
            keep=entry.id,
            text=f"{words} {UNVERIFIED}{entry.text[len(words) :]}",
            score=0.8,
            details={"group": "Not found in the repository", **details},
        )


def check(
    entries: Sequence[Cited],
    missing: Sequence[list[str]],
    sayings: Sequence[Saying],
    conversations: Sequence[Conversation],
) -> list[Checked]:
    index = _Index(sayings)
    by_id = {conversation.id: conversation for conversation in conversations}
    checked = []
    for entry, absent in zip(entries, missing, strict=True):
        behind = index.behind(entry.text)
        cited = [by_id[id] for id in re.findall(r"[\w-]{4,}", entry.text[len(bare(entry.text)) :]) if id in by_id]
        quotes = [saying.quote for saying in behind] or [q for source in cited for q in _nearest(entry.text, source)]
        checked.append(Checked(entry, quotes, _is_one_off(entry.text, behind), absent))
    return checked


def _is_one_off(text: str, behind: list[Saying]) -> bool:
    if any(saying.force == "explicit" for saying in behind) or thread_count(s.quote for s in behind) > 1:
        return False
    words = plain(text.replace("`", ""))
    said_in_passing = any(saying.force == "passing" for saying in behind)
    return said_in_passing or bool(_OF_ONE_CONVERSATION.search(words) and not _STANDING.search(words))


def _nearest(text: str, conversation: Conversation) -> list[Quote]:
    """The sentence most like the entry, in the conversation that the entry names as its source."""
    words = stance(text).words
    typed = (
        (sentence.text, message.time)
        for message in conversation.typed()
        for sentence in sentences(secrets.mask(message.text))
    )
    best = max(typed, key=lambda found: len(words & stance(found[0]).words), default=None)
    return [Quote.of(*best, conversation)] if best and 3 * len(words & stance(best[0]).words) >= len(words) > 0 else []


class _Index:
    def __init__(self, sayings: Sequence[Saying]) -> None:
        self.by_text: dict[str, list[Saying]] = defaultdict(list)
        for saying in sayings:
            if saying.note is None:
                self.by_text[saying.text].append(saying)
        self.by_word: dict[str, list[str]] = defaultdict(list)
        for text in self.by_text:
            for word in stance(text).claim:
                self.by_word[word].append(text)

    def behind(self, entry: str) -> list[Saying]:
        own = stance(entry)
        shared = Counter(text for word in sorted(own.claim) for text in self.by_word.get(word, ())[-200:])
        near = (
            text
            for text, count in shared.most_common(20)
            if count >= min(2, len(own.claim)) and count >= 0.6 * len(own.claim)
        )
        agreeing = (text for text in near if not reverses(stance(text), own, 1.0))
        return [saying for text in agreeing for saying in self.by_text[text]]
