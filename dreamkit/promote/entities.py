"""Names in a memory whose source lists no entities."""

import re

from dreamkit.language import secrets
from dreamkit.language.words import HAN, STOP_WORDS

_NAME = re.compile(r"`([^`\n]{1,60})`|(?<=[\w,;] )([A-ZÀ-Þ][\w-]*(?: [A-ZÀ-Þ][\w-]*)*)|\b([A-Za-z]+[A-Z\d]\w*)")
_NAME_TAGS = ("nr", "ns", "nt", "nz", "eng")


def entities(text: str) -> tuple[str, ...]:
    """Code spans, capitalised words inside a sentence, and what the segmenter takes for Chinese proper nouns."""
    text = secrets.MASK.sub(" ", text)
    if HAN.search(text):
        import rjieba

        names = [word for word, tag in rjieba.tag(text) if tag.startswith(_NAME_TAGS)]
    else:
        names = ["".join(groups) for groups in _NAME.findall(text)]
    return tuple(dict.fromkeys(name for name in names if len(name) > 1 and name.lower() not in STOP_WORDS))
