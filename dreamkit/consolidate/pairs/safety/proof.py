"""The safe test's rules of wording. They take no setting, and doubt always means no."""

import re

from dreamkit.consolidate.pairs.safety import alignment, instances, phrasings, restating, spellings
from dreamkit.consolidate.pairs.safety.idioms import settled
from dreamkit.language.literals import standard
from dreamkit.language.terms import MAX_CHARACTERS, Reading, read
from dreamkit.language.words import word_set

_MAX_TERMS = 80
_FULL_STOP = re.compile(r"(?<=[^\W_]|[)`\"”])[.。]$")
_CHINESE_SUBJECT = re.compile(r"^用[户戶]的?")
_HIS, _HERS = word_set("he his him"), word_set("she her hers")


def plain(text: str) -> str:
    """`text` without what cannot bear meaning: a first capital, a last full stop and extra spaces."""
    text = text.strip()
    if "  " in text and not any(mark in text for mark in "\n`\"'"):
        text = " ".join(text.split())
    if _FULL_STOP.match(text, len(text) - 1):
        text = text[:-1]
    opening = text.partition(" ")[0]
    return text[0].lower() + text[1:] if opening.istitle() and opening.isalpha() and opening != text else text


def repeats(keeper: str, other: str) -> bool:
    """Whether `other` is `keeper` over again, at most without its Chinese "user". This needs no model."""
    return plain(other) in (plain(keeper), _CHINESE_SUBJECT.sub("", plain(keeper)))


def holds(keeper: str, other: str) -> bool:
    """Whether `keeper` has every term of `other` in the same role, and adds nothing that narrows it."""
    # An idiom that only one of two like texts matches would set them apart, so both forms are tried.
    forms = {(keeper, other), (settled(keeper), settled(other))} if _are_readable(keeper, other) else ()
    return any(_holds(read(full), read(part)) for full, part in forms)


def may_restate(keeper: str, other: str) -> bool:
    """Whether the two differ only in ways that the entailment models can be trusted to judge."""
    return _are_readable(keeper, other) and restating.keeps_details(read(keeper), read(other))


def may_imply(keeper: str, other: str) -> bool:
    """Whether nothing in the words speaks against `keeper` being a fuller version of `other`."""
    return _are_readable(keeper, other) and instances.may_be_instance(read(keeper), read(other))


def plainly(keeper: str, other: str) -> tuple[str, str]:
    """The pair as the model can best read it, once the words agree. It knows few idioms and short forms."""
    full, part = read(settled(keeper)), read(settled(other))
    claim = part.sentence
    for short, long in spellings.short_forms(full, part).items():
        claim = re.sub(rf"\b{re.escape(short)}\b", long, claim)
    return standard(full.sentence), standard(claim)


def _are_readable(keeper: str, other: str) -> bool:
    if max(len(keeper), len(other)) > MAX_CHARACTERS or "\n" in keeper.strip() + other.strip():
        return False
    full, part = read(keeper), read(other)
    is_short_english = full.english and part.english and bool(part.content) and len(full.terms) <= _MAX_TERMS
    return is_short_english and not _swaps_gender(full, part)


def _holds(full: Reading, part: Reading) -> bool:
    return alignment.has_words_of(full, part) and any(
        alignment.covers(one, two) for one in phrasings.of(full) for two in phrasings.of(part)
    )


def _swaps_gender(full: Reading, part: Reading) -> bool:
    return any(full.spellings & one and part.spellings & other for one, other in ((_HIS, _HERS), (_HERS, _HIS)))
