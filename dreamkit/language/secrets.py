"""Finding credentials in text, and hiding them."""

from __future__ import annotations

import re
from typing import NamedTuple

REDACTED = "[REDACTED]"
MASK = re.compile(r"\[hidden [a-z ]+?(?: #\d+)?\]")
_PATTERNS = (("token", re.compile(r"\b(sk-[\w-]{20,})")),)


class Secret(NamedTuple):
    kind: str
    """Lower-case words, such as `password` or `private key`."""
    start: int
    end: int


def find(text: str) -> list[Secret]:
    """The secrets in `text`, in order and not overlapping."""
    return [Secret(kind, *match.span(1)) for kind, pattern in _PATTERNS for match in pattern.finditer(text)]


def masks(text: str) -> dict[str, str]:
    """Each mask that `mask(text)` shows, with the secret behind it."""
    return {label: text[secret.start : secret.end] for secret, label in _labelled(text)}


def mask(text: str) -> str:
    """`text` for display. A mask is never written to a store."""
    for secret, label in reversed(_labelled(text)):
        text = text[: secret.start] + label + text[secret.end :]
    return text


def redact(text: str) -> str:
    """`text`, masked or not, as it may be stored once its secrets are given up."""
    return MASK.sub(REDACTED, mask(text))


def _labelled(text: str) -> list[tuple[Secret, str]]:
    return [(s, f"[hidden {s.kind} #{n}]" if n > 1 else f"[hidden {s.kind}]") for n, s in enumerate(find(text), 1)]
