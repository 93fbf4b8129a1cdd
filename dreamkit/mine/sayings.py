"""Everything said or noted that might deserve an entry, each with its quote."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from dreamkit.language import secrets
from dreamkit.language.relative_dates import absolute_dates
from dreamkit.plan import Cited
from dreamkit.progress import progress
from dreamkit.transcripts.evidence import Quote
from dreamkit.transcripts.notes import Note
from dreamkit.transcripts.records import Conversation, day
from dreamkit.transcripts.wording.prose import MAX_SENTENCE, plain, split_sentences
from dreamkit.transcripts.wording.reading import Force, Kind, classify, grammar_of
from dreamkit.transcripts.wording.statements import Statement, retracts, statements

_REPORTED = re.compile(
    r"(?i)^(?:the )?user (?:said|says|stated|wants|asked|confirmed)(?: that| us to| to|:)? "
    r"|^用户(?:说|要求|强调)[:：，]?"
)
_OPEN = re.compile(
    r"(?i)\b(?:tbd|todo|open question|pending|unresolved|deferred|discussed|considered|considering)\b|待|讨论了"
)
_CHOICE = re.compile(
    r"(?i)\b(?:cho[os]+en?|decided|agreed|use|keep|over|instead|rather|because|will)\b|决定|选|采用|使用|因为"
)


class Saying(NamedTuple):
    text: str
    """Masked, with its dates made absolute."""
    kind: Kind
    force: Force
    quote: Quote
    everywhere: bool = False
    rest: str = ""
    """The remainder of its message."""
    note: Cited | None = None
    """The agent's note that it comes from; None if a person typed it."""


def typed_sayings(conversations: Sequence[Conversation], templates: str = "") -> list[Saying]:
    """`templates` holds the existing commands' text: MiMo records an expanded command as if it had been typed."""
    sayings: list[Saying] = []
    with progress("Reading what was said", len(conversations)) as advance:
        for conversation in conversations:
            own = _sayings(conversation)
            expands = conversation.agent in ("mimo", "opencode")
            sayings += [said for said in own if not (expands and said.rest and said.quote.text in templates)]
            advance(1)
    return sayings


def _sayings(conversation: Conversation) -> list[Saying]:
    found: list[Saying] = []
    previous = 0
    for message in conversation.typed():
        if previous and retracts(message.text):
            found.pop()
        for statement in _stated(message.text):
            text = absolute_dates(statement.text, date.fromisoformat(day(message.time)))
            quote = Quote.of(statement.quote, message.time, conversation)
            rest = message.text[:1000].replace(statement.quote, "").strip()
            found.append(Saying(text, statement.kind, statement.force, quote, statement.everywhere, rest))
        previous = len(_stated(message.text))
    return found


@lru_cache(maxsize=1 << 16)
def _stated(message: str) -> list[Statement]:
    # Masking costs more than looking, and must see the whole message.
    found = statements(message)
    masked = secrets.mask(message) if found else message
    return found if masked == message else statements(masked)


def noted_sayings(notes: Sequence[Note]) -> Iterator[Saying]:
    """An agent's own note needs repeating, unless it records a decision or what the user laid down."""
    for note in notes:
        written = " ".join(note.entry.text.split())
        text = _REPORTED.sub("", written)
        if 12 <= len(text) <= MAX_SENTENCE and (verdict := _verdict(note, text, reported=text != written)):
            text = absolute_dates(
                text[0].upper() + text[1:] if text != written else text, date.fromisoformat(day(note.time))
            )
            yield Saying(text, *verdict, Quote.of(written, note.time, note.conversation), note=note.entry)


def _verdict(note: Note, text: str, *, reported: bool) -> tuple[Kind, Force] | None:
    grammar, words = grammar_of(text), plain(text)
    if grammar.unmeant.search(words) or (note.kind == "decision" and _OPEN.search(words) and not _CHOICE.search(words)):
        return None
    if grammar.passing.search(words):
        return "knowledge", "passing"
    explicit = [found[0] for found in map(classify, split_sentences(text)) if found and found[1] == "explicit"]
    if "decision" in explicit or (note.kind == "decision" and _CHOICE.search(words)):
        return "decision", "explicit"
    if "rule" in explicit and (reported or words.startswith(("user", "用户"))):
        return "rule", "explicit"
    return "gotcha" if note.kind == "gotcha" else "knowledge", "weak"
