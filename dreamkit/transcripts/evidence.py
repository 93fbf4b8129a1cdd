"""The quotes behind a proposal, and the window that they are taken from."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from dreamkit.language import secrets
from dreamkit.language.words import content_words, normal, stem
from dreamkit.transcripts.reading import Transcripts
from dreamkit.transcripts.records import Conversation, day

MAX_QUOTES = 8
_DAY_SECONDS = 86_400


class Quote(NamedTuple):
    text: str
    time: float
    conversation: str
    thread: str

    @classmethod
    def of(cls, text: str, time: float, conversation: Conversation) -> Quote:
        return cls(text, time, conversation.id, conversation.thread)


def thread_count(quotes: Iterable[Quote]) -> int:
    return len({quote.thread for quote in quotes})


def evidence(quotes: Iterable[Quote]) -> list[dict[str, str]]:
    """The latest quote from each conversation, newest first and masked, as a proposal's details hold them."""
    latest = {quote.thread: quote for quote in sorted(quotes, key=lambda quote: quote.time)}
    newest = sorted(latest.values(), key=lambda quote: -quote.time)[:MAX_QUOTES]
    return [{"quote": secrets.mask(q.text), "date": day(q.time), "source": q.conversation} for q in newest]


def window_start(now: datetime, days: float) -> float:
    return now.timestamp() - days * _DAY_SECONDS


def last_days(transcripts: Transcripts, now: datetime, days: float) -> Transcripts:
    return transcripts.between(window_start(now, days), now.timestamp())


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, content_words(text)))


def in_focus(focus: str, texts: Iterable[str]) -> bool:
    """Whether any word of `focus` begins a word of the texts. No focus lets everything through."""
    if not (wanted := stems(focus)):
        return normal(focus).strip().casefold() in normal(" ".join(texts)).casefold()
    words = stems(" ".join(texts).replace("_", " "))
    return any(_begins(word, sought) for sought in wanted for word in words)


def _begins(word: str, sought: str) -> bool:
    if not sought.isascii():
        return sought in word
    return word.startswith(sought) if len(sought) > 2 else word == sought


def reading_notes(transcripts: Transcripts, window: Transcripts, days: float) -> list[str]:
    """Why little or nothing was read, if that is so."""
    if not transcripts.conversations and transcripts.project:
        others = ", ".join(map(str, transcripts.other_projects[:3]))
        hint = f" They cover {others}: choose with --project DIR, or pass --all-projects." if others else ""
        return [f"No transcript is of the project {transcripts.project.root}.{hint}"]
    if transcripts.conversations and not window.conversations:
        last = max(c.events[-1].time if c.events else c.started for c in transcripts.conversations)
        return [
            f"No conversation falls in the last {days:g} days; the latest was on {day(last)}. Widen it with --days."
        ]
    return []


def summary(transcripts: Transcripts, window: Transcripts, days: float) -> dict[str, object]:
    """What was read, for a plan's JSON."""
    return {
        "project": str(transcripts.project.root) if transcripts.project else None,
        "days": days,
        "conversations": window.threads,
        "passed_over": transcripts.passed_over,
        "notes": reading_notes(transcripts, window, days),
    }
