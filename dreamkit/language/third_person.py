"""Turning "I prefer tea" into "User prefers tea", where that takes no judgement."""

import re

from dreamkit.language.words import word_set

OPENINGS = ("I ", "I'", "I’", "My ", "我")
_FIRST_PERSON = re.compile(
    r"(?<![\w/-])(?:I(?=['’][mvdl]| [a-z])|[Mm]y|me|myself|[Ww]e|[Oo]ur)(?![\w/-])|(?<![自忘])我"
)
_NOT_THE_SPEAKER = re.compile(
    r'"[^"\n]{0,200}"|“[^”\n]{0,200}”|`[^`\n]{0,200}`|\b(?i:type|phase|part|class|stage|grade|war) I\b'
)
_SUBJECT = re.compile(r"I(?:(['’](?:m|ve))|((?: (?:always|never|usually|often|only|really|also|still))?) ([a-z'’]+))\b")
# Anything further on that would have to change too, or that must not.
_TANGLED = re.compile(r"(?i)\b(?:I|me|mine|myself|we|us|our|you|your|and|but|or|then)\b|[\"“`?？;\n我你您咱]|[.!] ")
_IRREGULAR = {"'m": "is", "'ve": "has", "am": "is", "have": "has", "do": "does", "go": "goes", "don't": "doesn't"}
_UNCHANGED = word_set("was had can can't cannot will won't must should would did didn't bought got grew left lost went")
_REGULAR = word_set(
    """avoid bike cook cycle dislike drink drive eat enjoy feel fly hate keep know like listen live love manage need own
    pay plan play prefer rent ride run sleep speak study swim take teach train travel use volunteer wake walk want watch
    wear work write"""
)


def is_first_person(text: str) -> bool:
    return _FIRST_PERSON.search(_NOT_THE_SPEAKER.sub("", text)) is not None


def reword(text: str) -> str | None:
    """`text` about "User", or None unless only its opening and "my" need to change."""
    opening, rest = _opening(text)
    return opening + re.sub(r"\bmy\b", "their", rest) if opening and not _TANGLED.search(rest) else None


def _opening(text: str) -> tuple[str | None, str]:
    if text.startswith("My "):
        return "User's", text[2:]
    if text.startswith("我") and not text.startswith(("我们", "我們", "我司", "我方", "我国")):
        return "用户", text[1:]
    subject = _SUBJECT.match(text)
    verb = subject and _conjugated((subject[1] or subject[3]).replace("’", "'"))
    return (f"User{subject[2] or ''} {verb}", text[subject.end() :]) if subject and verb else (None, text)


def _conjugated(verb: str) -> str | None:
    if verb in _REGULAR:
        return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith("ch") else "s")
    is_past = verb.endswith("ed") and not verb.endswith("eed")
    return verb if verb in _UNCHANGED or is_past else _IRREGULAR.get(verb)
