"""Recalls that will not be true for long: errands and plans, and news that is dated by the day of its telling."""

import re

from dreamkit.language.relative_dates import has_relative_date
from dreamkit.transcripts.wording.grammar import cue
from dreamkit.transcripts.wording.prose import plain

ERRAND = "It is an errand, or holds only for the next few days."
_NAME = re.compile(r"(?<=\w )(?:Today|Tonight|Tomorrow)\b")
_TO_DO = cue(
    r"(?:^|: )\W{0,8}(?:to-? ?do(?=:| -| –)|\[ ?\] |todo\b(?! comments?| lists?| items?)|reminder(?=:))",
    r"""\b(?:remind (?:me|us|(?:the )?user|him|her|them)|be reminded|(?:set|needs?|wants?) a reminder)
    (?: to| about| at)\b""",
    r"^(?:don't forget|remember) to (?:call|phone|buy|book|pay|pick up|collect|e-?mail|renew|cancel|return)\b",
    r"^待办[:事]|提醒(?:我|用户)",
)
_SOON = cue(
    r"""(?<![\w./-])(?:today|tonight|tomorrow|this (?:morning|afternoon|evening|week|weekend)|next (?:week|weekend)
    |(?:this|next) (?:mon|tues|wednes|thurs|fri|satur|sun)day)(?![\w(/-]|\.\w|'s date)""",
    r"今[天晚早]|明[天晚早]|(?<![以之然])后天|(?<![一线以版脚])[本这下]个?(?:周(?![期边])|星期)|待会|一会儿",
)
_STANDING = cue(
    r"""\b(?:always|never|every|each|whenever|usually|daily|weekly|monthly|prefers?|likes?|from now on|going forward
    |(?:from|starting|as of|effective|since) (?:today|tomorrow|this|next))\b""",
    r"永远|总是|每[天周月年次晚当]|一律|通常|习惯|喜欢|以后|今后|从.{2,4}(?:起|开始)",
)
_RECURRING = cue(r"\b(?:always|every|each|whenever)\b|总是|每")
_HAPPENED = cue(
    r"""(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bthe )\b(?:\w+[^e\W]ed|agreed|was|were|had|became|began|bought|chose
    |broke|built|came|fell|found|gave|got|learnt|left|lost|made|met|paid|quit|said|saw|sent|sold|told|took|went|won
    |wrote)\b""",
    r"(?<![忘为除])了|已经|决定",
)


def is_errand(text: str) -> bool:
    """Whether it is something to do once, or holds only for the next few days."""
    words = plain(_NAME.sub("", text))
    is_ahead = _SOON.search(words) and not _HAPPENED.search(words)
    return bool(_TO_DO.search(words) or is_ahead) and not _STANDING.search(words)


def will_misdate(text: str) -> bool:
    """Whether a later reader would take its "yesterday" or "next month" for another time."""
    text = _NAME.sub("", text)
    return bool(has_relative_date(text) or _SOON.search(plain(text))) and not _RECURRING.search(plain(text))
