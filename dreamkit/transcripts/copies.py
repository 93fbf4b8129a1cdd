"""Making forks, imports and copied logs count once."""

from collections import Counter
from collections.abc import Hashable, Iterator

from dreamkit.transcripts.records import Conversation, Event, Message

COPIED = "messages and calls copied by forks or imports"


def count_once(conversations: list[Conversation], passed: Counter[str]) -> list[Conversation]:
    """The conversations from oldest to newest, each in its thread and without what it copied from another."""
    ordered = sorted(conversations, key=_originals_first)
    by_id = {conversation.id: conversation for conversation in reversed(ordered)}
    first_seen: dict[Hashable, Conversation] = {}
    held: dict[Conversation, Counter[Hashable]] = {}
    for conversation in ordered:
        sharing = [first_seen.setdefault(mark, conversation) for mark in _marks(conversation)]
        linked = [by_id.get(conversation.origin or ""), *sharing]
        original = next((other for other in reversed(linked) if other and other.thread), None)
        conversation.thread = original.thread if original else conversation.origin or conversation.id
        if original:
            if original not in held:
                held[original] = Counter(map(_content, original.events))
            held[conversation] = held[original] | Counter(map(_content, conversation.events))
            passed[COPIED] += _drop(conversation, held[original].copy())
    for conversation in ordered:
        if conversation.parent:
            parent = by_id.get(conversation.parent)
            conversation.thread = parent.thread if parent else conversation.parent
    return sorted(ordered, key=lambda conversation: conversation.started)


def _originals_first(conversation: Conversation) -> tuple[bool, float, bool, float, str]:
    last = conversation.events[-1].time if conversation.events else 0.0
    return bool(conversation.origin), conversation.started, "(fork #" in conversation.title, last, conversation.id


def _marks(conversation: Conversation) -> Iterator[Hashable]:
    """What only a copy would share with this conversation."""
    if not conversation.parent:
        yield conversation.id
    for message in conversation.typed():
        yield message.copy_key or message.time, message.text


def _content(event: Event) -> Hashable:
    """Importers rename tools and Codex gives copied lines new times, so neither is compared."""
    return event.text if isinstance(event, Message) else (event.kind, event.command, event.path)


def _drop(conversation: Conversation, copied: Counter[Hashable]) -> int:
    kept = []
    for event in conversation.events:
        copied[content := _content(event)] -= 1
        if copied[content] < 0:
            kept.append(event)
    dropped = len(conversation.events) - len(kept)
    conversation.events = kept
    return dropped
