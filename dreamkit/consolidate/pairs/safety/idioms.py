"""Set phrases that mean the same, each put one way before the safe test compares words."""

import re
from functools import lru_cache

_NOUN = r"(?!(?:ever|before|usual|most|do|does|did|\w+ing|\w+ed)\b)[a-z][\w-]*"
_THING = rf"{_NOUN}(?: {_NOUN})?"
_END = r"(?=\.?$)"
_ADVERBS = {"day": "daily", "night": "nightly", "week": "weekly", "month": "monthly", "year": "yearly"}
_IDIOMS = (
    (r"made (?:the|a) (?:decision|choice)(?= (?:not )?to )|(?:chose|opted)(?= (?:not )?to )", "decided"),
    (
        r"decided to not|declined to(?= [a-z]+ [a-z])(?! (?:about|around|under|over|just|nearly|zero|half) )",
        "decided not to",
    ),
    (r"intends to|is planning to", "plans to"),
    (r"would like to|wishes to", "wants to"),
    (r"(?:is|are) able to", "can"),
    (r"(?:is|are) (?:unable|not able) to", "cannot"),
    (r"(?:is|are) (?:required|obliged) to", "must"),
    (r"(?:is|are) not (?:allowed|permitted) to", "must not"),
    (r"is fond of", "likes"),
    (rf"likes ({_THING}) (?:better|more) than(?= {_THING}{_END})", r"prefers \1 to"),
    (rf"prefers ({_THING}) (?:over|rather than)(?= {_THING}{_END})", r"prefers \1 to"),
    (r"took up(?= [a-z]+ing\b)", "started"),
    (r"(is|are) kept(?= in )", r"\1 stored"),
    (r"(?<![\w:./-])0(\d:\d\d)(?![:.]\d)", r"\1"),
    (r"has a fear of", "is afraid of"),
    (r"has an allergy to", "is allergic to"),
    (r"is employed (?:at|by)(?= (?-i:[A-Z]))|works for(?= (?-i:[A-Z]))", "works at"),
    (r"is employed as(?= an? )", "works as"),
    (r"makes use of", "uses"),
    (r"takes place(?= (?:on|at|in) )", "is"),
    (r"prior to", "before"),
    (r"in order to", "to"),
    (r"(before|after) you(?= (?!are|were|have|had|do|did|can|will|and|or)\w)", r"\1"),
    (r"once (?:a|per|every|each) (day|night|week|month|year)", r"every \1"),
    (r"annually", "yearly"),
)
_RULES = [(re.compile(rf"\b(?:{phrase})\b", re.IGNORECASE), same) for phrase, same in _IDIOMS]
_ANY_IDIOM = re.compile(rf"\b(?:{'|'.join(phrase for phrase, _ in _IDIOMS)})\b", re.IGNORECASE)
_PERIOD = re.compile(rf"\b(?:every|each) ({'|'.join(_ADVERBS)})(?=\.?$| (?:at|on) )")
_CODE = re.compile(r"(`[^`]*`|\"[^\"]*\")")


@lru_cache(maxsize=1 << 15)
def settled(text: str) -> str:
    """`text` with each idiom in its standard form. Code and quotations stay as they are."""
    return "".join(part if at % 2 else _reworded(part) for at, part in enumerate(_CODE.split(text)))


def _reworded(text: str) -> str:
    for pattern, same in _RULES if _ANY_IDIOM.search(text) else ():
        text = pattern.sub(same, text)
    return _PERIOD.sub(lambda match: _ADVERBS[match[1]], text)
