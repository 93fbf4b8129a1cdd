"""Whether a drafted text says what its sources say: no less and no more."""

import re
from collections.abc import Sequence

from dreamkit.language import entailment, secrets
from dreamkit.language.words import STOP_WORDS, content_words, han_apart, is_english, normal, stem, word_set

_ENTAILED = 0.5
_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*|[$£€¥%#+<>=@]")
_CODE = re.compile(r"`([^`\n]+)`")
# Words that a smoother sentence may add or lose without changing a detail.
_LINKS = word_set(
    "both called named including plus specifically well additionally moreover myself mine themselves i'd i'll "
    "叫 名 且 同 时 另 外 此"
)
_ALIKE = {"enjoy": "like", "love": "like", "prefer": "like", "no": "not", "don't": "not", "doesn't": "not"}


def is_faithful(draft: str, sources: Sequence[str]) -> bool:
    """The draft has the sources' own words, numbers and code, and in English it also entails each of them."""
    if len(draft) > 40 + 1.5 * sum(map(len, sources)) or draft.count("\n") > sum(text.count("\n") for text in sources):
        return False
    if secrets.MASK.search(draft) or _details(draft) != set().union(*map(_details, sources)):
        return False
    if any(code not in draft for text in sources for code in _CODE.findall(text)):
        return False
    # The same words can be put in another order that swaps two values.
    if not all(map(is_english, sources)):
        return _bound_numbers(draft) <= set().union(*map(_bound_numbers, sources))
    chances = entailment.entail([(_impersonal(draft), _impersonal(text)) for text in sources])
    return bool((chances[:, entailment.ENTAILS] >= _ENTAILED).all())


def _details(text: str) -> set[str]:
    pieces = han_apart(content_words(text))
    stems = (stem(piece) for piece in pieces - _LINKS - STOP_WORDS)
    return {_ALIKE.get(piece, piece) for piece in stems} | set(_NUMBER.findall(normal(text)))


def _bound_numbers(text: str) -> set[tuple[str, str]]:
    """Each number with the character that follows it, which is often its unit."""
    return set(re.findall(r"(\d+) ?([^\W\d_])", normal(text)))


def _impersonal(text: str) -> str:
    """The entailment model does not know that "I" is the user."""
    return re.sub(r"\b[Mm]y\b", "user's", re.sub(r"\bI(?:['’](?:m|ve))?\b", "User", text))
