"""Making relative dates absolute, so that an entry means the same next month."""

import re
from collections.abc import Callable
from datetime import date, timedelta

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = "|".join(_WEEKDAYS)
_DAYS = {
    **{"the day before yesterday": -2, "the day after tomorrow": 2, "yesterday": -1, "last night": -1, "tomorrow": 1},
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
}
_CHINESE_DAYS = {"大前天": -3, "前天": -2, "昨天": -1, "昨晚": -1, "今天": 0, "今晚": 0, "明天": 1, "后天": 2}
_SHIFTS = {"last": -1, "this": 0, "next": 1, "上": -1, "本": 0, "这": 0, "下": 1, "去": -1, "今": 0, "明": 1}
_NUMBERS = {
    **dict(zip(("a", "one", "two", "three", "four", "five", "six", "ten"), (1, 1, 2, 3, 4, 5, 6, 10), strict=True)),
    **dict(zip("一两三四五六七八九十", range(1, 11), strict=True)),
}
_NUMBER = rf"(\d{{1,3}}|{'|'.join(_NUMBERS)})"
_PREPOSITION = r"(?P<before>\b(?:on|from|since|until|till|by|before|after|of|starting|for|to|effective) )?"
# Elsewhere a weekday recurs, as in "never deploy on Friday".
_BEFORE_ONE_DAY = "from|since|until|starting|as of|(?<=decided )on|(?<=agreed )on"
_ONE_EVENT = (
    r"(?:the|our|will|we're|we'll) (?:[\w-]+ ){0,4}(?:ends?|starts?|begins?|ship|launch|due|off|down|is|happens)"
)
_UNTOUCHED = re.compile(r"(`[^`]*`|\"[^\"]*\"|“[^”]*”)")


def absolute_dates(text: str, said: date) -> str:
    """`text` with words such as "yesterday" and "下周一" replaced, counting from the day it was said."""
    parts = _UNTOUCHED.split(text)
    for position in range(0, len(parts), 2):
        for pattern, resolve in _FORMS:
            parts[position] = pattern.sub(lambda found: _placed(found, resolve(found, said)), parts[position])  # noqa: B023
    return "".join(parts)


def has_relative_date(text: str) -> bool:
    return absolute_dates(text, date(2000, 1, 1)) != text


def _placed(found: re.Match[str], when: str) -> str:
    if "before" not in found.re.groupindex or found.string.startswith("'s", found.end()):
        return (found.groupdict().get("before") or "") + when
    preposition = found["before"] or ("on " if len(when) == len("2027-01-31") else "in ")
    return (preposition.capitalize() if found[0][0].isupper() else preposition) + when


def _weekday(said: date, weekday: int, shift: int) -> date:
    """English counts to the nearest such day in the given direction."""
    if shift < 0:
        return said - timedelta((said.weekday() - weekday - 1) % 7 + 1)
    return said + timedelta((weekday - said.weekday() - shift) % 7 + shift)


def _bare_weekday(found: re.Match[str], said: date) -> str:
    is_past = found["before"].lower() in ("on ", "since ")
    return str(_weekday(said, _WEEKDAYS.index(found[2].lower()), -1 if is_past else 0))


def _monday(said: date, weeks: int) -> date:
    return said + timedelta(7 * weeks - said.weekday())


def _period(said: date, unit: str, shift: int) -> str:
    if unit == "week":
        return f"the week of {_monday(said, shift)}"
    year, month = divmod(said.year * 12 + said.month - 1 + shift, 12)
    return f"{year}-{month + 1:02}" if unit == "month" else str(said.year + shift)


def _counted(said: date, number: str, unit: str, sign: int) -> str:
    count = sign * (_NUMBERS.get(number.lower()) or int(number))
    if unit.lower() in ("month", "个月"):
        return _period(said, "month", count)
    return str(said + timedelta(count * (1 if unit.lower() in ("day", "天") else 7)))


def _english(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{_PREPOSITION}(?<![\w./-])(?:{pattern})(?![\w(/-]|\.\w)", re.IGNORECASE)


_FORMS: tuple[tuple[re.Pattern[str], Callable[[re.Match[str], date], str]], ...] = (
    # "Today's date" in a rule means whichever day the rule is followed.
    (_english(rf"({'|'.join(_DAYS)})(?!'s date)"), lambda m, said: str(said + timedelta(_DAYS[m[2].lower()]))),
    (
        _english(rf"(last|this|next) ({_WEEKDAY})(?! of)"),
        lambda m, said: str(_weekday(said, _WEEKDAYS.index(m[3].lower()), _SHIFTS[m[2].lower()])),
    ),
    (
        re.compile(rf"(?P<before>\b(?:{_BEFORE_ONE_DAY}) )({_WEEKDAY})\b(?! to \w+day)", re.IGNORECASE),
        _bare_weekday,
    ),
    (
        _english(r"(?<!the )(last|this|next) (week|month|year)"),
        lambda m, said: _period(said, m[3].lower(), _SHIFTS[m[2].lower()]),
    ),
    (_english(rf"{_NUMBER} (day|week|month)s? ago"), lambda m, said: _counted(said, m[2], m[3], -1)),
    (_english(rf"{_NUMBER} (day|week|month)s? from now"), lambda m, said: _counted(said, m[2], m[3], 1)),
    # "Tokens expire in two weeks" holds on any day, so only a single event is dated.
    (
        re.compile(rf"(?i)\b({_ONE_EVENT}) in {_NUMBER} (day|week|month)s?\b"),
        lambda m, said: f"{m[1]} {'in' if m[3].lower() == 'month' else 'on'} {_counted(said, m[2], m[3], 1)}",
    ),
    (
        re.compile(rf"(?<![\d每期]){_NUMBER} ?(天|周|个月)后(?=就?(?:上线|下线|发布|发版|开始|停用))"),
        lambda m, said: _counted(said, m[1], m[2], 1),
    ),
    (
        re.compile(f"(?<![以之然提目])({'|'.join(_CHINESE_DAYS)})(?!的日期)"),
        lambda m, said: str(said + timedelta(_CHINESE_DAYS[m[1]])),
    ),
    (
        re.compile(r"([上本这下])个?(?:周|星期|礼拜)([一二三四五六日天])"),
        lambda m, said: str(_monday(said, _SHIFTS[m[1]]) + timedelta(min("一二三四五六日天".index(m[2]), 6))),
    ),
    (
        re.compile(r"(?<![一线以版脚])([上本这下])个?(?:周(?![期边])|星期)"),
        lambda m, said: f"{_monday(said, _SHIFTS[m[1]])}当周",
    ),
    (re.compile(r"(?<![一线以版脚])([上本这下])个?月"), lambda m, said: _period(said, "month", _SHIFTS[m[1]])),
    (re.compile(r"(?<![过说])([去今明])年"), lambda m, said: f"{said.year + _SHIFTS[m[1]]}年"),
    (re.compile(rf"{_NUMBER} ?(天|周|个月)前(?!的)"), lambda m, said: _counted(said, m[1], m[2], -1)),
)
