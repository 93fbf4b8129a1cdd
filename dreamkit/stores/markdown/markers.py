"""How generators mark what they wrote. Everything unmarked belongs to a person."""

import re

from dreamkit.home import digest

PERSON = "person"
OWN_MARKER = re.compile(r" <!-- dreamkit:1:([0-9a-f]{8}) -->\s*$")
OPENCLAW_MARKER = re.compile(r"\s*<!--\s*openclaw-memory-promotion:.*-->\s*$")
OPENCLAW_SUFFIX = re.compile(r"\s\[score=[\d.]+\s[^\[\]]{0,400}\](?:\s<!--[^<>]*-->)*\s*$")
DSH_HEADING = "— 梦境沉淀（dsh-dreaming）"
DSH_QUOTE = re.compile(r"> ?梦境日记见")
_GENERATED_HEADING = re.compile(
    rf"{DSH_HEADING}|^Promoted From Short-Term Memory\b|(?=.*\bdreamkit\b).*\d{{4}}-\d\d-\d\d", re.IGNORECASE
)


def fingerprint(text: str) -> str:
    return digest(" ".join(text.split()))[:8]


def own_marker(text: str) -> str:
    """Holds a fingerprint of the words, so that an entry becomes the person's once they edit it."""
    return f" <!-- dreamkit:1:{fingerprint(text)} -->"


def is_generated(heading: str) -> bool:
    return bool(_GENERATED_HEADING.search(heading[:300]))
