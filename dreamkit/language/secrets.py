"""Finding credentials in text, and hiding them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from ahocorasick_rs import BytesAhoCorasick, Implementation

from dreamkit.language.secret_formats import KEY_CUE, has_long_run, private_keys, tokens
from dreamkit.language.secret_mentions import NAME_CUES, named
from dreamkit.language.secret_places import PLACE_CUES, placed
from dreamkit.language.secret_values import Secret

__all__ = ["MASK", "REDACTED", "Secret", "find", "mask", "masks", "redact"]

REDACTED = "[REDACTED]"
MASK = re.compile(r"\[hidden [a-z ]{1,30}?(?: #\d+)?\]")
# Factory passwords, which elsewhere in the text are the name of the user or the product.
_STOCK = frozenset(("admin", "guest", "minio", "mongo", "mysql", "postgres", "redis", "root", "test", "user"))
_PREFIX = 3
_CUES = BytesAhoCorasick(
    [cue.lower().encode() for cue in (KEY_CUE, *NAME_CUES, *PLACE_CUES)], implementation=Implementation.DFA
)


def find(text: str) -> list[Secret]:
    """The secrets in `text`, in order and not overlapping."""
    lowered = text.lower()
    # One quick pass rules out nine texts in ten.
    if not (_CUES.find_matches_as_indexes(data := lowered.encode("utf-8", "replace")) or has_long_run(data)):
        return []
    found = [*private_keys(text), *tokens(text), *placed(text, lowered), *named(text, lowered)]
    if not found:
        return found
    found = _merged(found)
    return _merged([*found, *_repeats(text, found)])


def masks(text: str) -> dict[str, str]:
    """Each mask that `mask(text)` shows, with the secret behind it."""
    return {label: value for value, label in _labels(text, find(text)).items()}


def mask(text: str) -> str:
    """`text` for display. A mask is never written to a store."""
    if not (found := find(text)):
        return text
    labels = _labels(text, found)
    pieces, position = [], 0
    for _, start, end in found:
        pieces += [text[position:start], labels[text[start:end]]]
        position = end
    return "".join([*pieces, text[position:]])


def redact(text: str) -> str:
    """`text`, masked or not, as it may be stored once its secrets are given up."""
    return MASK.sub(REDACTED, mask(text))


def _labels(text: str, found: Iterable[Secret]) -> dict[str, str]:
    """One label for each distinct secret, none of which the text already holds."""
    taken = set(MASK.findall(text))
    numbers = count(1)
    labels: dict[str, str] = {}
    for kind, start, end in found:
        if (value := text[start:end]) not in labels:
            candidates = (f"[hidden {kind} #{n}]" if n > 1 else f"[hidden {kind}]" for n in numbers)
            labels[value] = next(label for label in candidates if label not in taken)
    return labels


def _merged(found: list[Secret]) -> list[Secret]:
    """Overlapping finds become one, named by the first."""
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged


def _repeats(text: str, found: list[Secret]) -> Iterator[Secret]:
    """Each whole-word occurrence of a found value, in one pass however many values there are."""
    kinds = {value: kind for kind, start, end in found if (value := text[start:end]) not in _STOCK}
    lengths: dict[str, set[int]] = defaultdict(set)
    for value in kinds:
        lengths[value[:_PREFIX]].add(len(value))
    initials = re.escape("".join(sorted({prefix[0] for prefix in lengths})))
    covered = 0
    for match in re.finditer(rf"{MASK.pattern}|(?<![A-Za-z0-9])[{initials}]", text) if kinds else ():
        start = match.start()
        for length in lengths.get(text[start : start + _PREFIX], ()) if start >= covered else ():
            following = text[start + length : start + length + 1]
            if not (following.isascii() and following.isalnum()) and (kind := kinds.get(text[start : start + length])):
                covered = max(covered, start + length)
                yield Secret(kind, start, start + length)
