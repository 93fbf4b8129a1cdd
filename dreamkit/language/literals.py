"""Numbers, dates and identifiers: the details that must match exactly, however they are spelt."""

import re
import warnings
from decimal import Decimal

from text_to_num import alpha2digit

from dreamkit.language.lexicon import MONTHS
from dreamkit.language.words import HAN, normal

_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in map(str.title, MONTHS)) + "|Sept"
_MONTH_NAMES = {month[:3].title(): month.title() for month in MONTHS}
_ALONE, _ENDED = r"(?<![\w./:#-])", r"(?![\w/-]|[.:,]\d)"
_ISO_DATE = re.compile(rf"{_ALONE}(\d{{4}})-(0[1-9]|1[0-2])-([0-3]\d){_ENDED}")
_DAY_FIRST = re.compile(rf"{_ALONE}(\d\d?)(?:st|nd|rd|th)? (?:of )?({_MONTH})\b(?! \d\d?\b)")
_MONTH_FIRST = re.compile(rf"\b({_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?{_ENDED},?")
_THOUSANDS = re.compile(rf"{_ALONE}[1-9]\d{{0,2}}(?:,\d{{3}}){{1,6}}{_ENDED}")
_MONEY = re.compile(r"(?<=[$€£¥])(\d{1,9}(?:\.\d{1,3})?)([kKM]| million| billion)\b")
_MULTIPLES = {"k": 10**3, "K": 10**3, "M": 10**6, " million": 10**6, " billion": 10**9}
_CLOCK = re.compile(rf"{_ALONE}0?(\d\d?)(?::00|(:\d\d))? ?([ap])\.?m\b\.?", re.IGNORECASE)
_SPAN = re.compile(rf"{_ALONE}(\d{{1,9}})[ -](second|minute|hour|day|week|month|year)s?\b")
_LARGER = {
    "second": (60, "minute"),
    "minute": (60, "hour"),
    "hour": (24, "day"),
    "day": (7, "week"),
    "month": (12, "year"),
}
_AMOUNTS = {
    "half an hour": "30 minutes",
    "half-hour": "30 minutes",
    "a quarter of an hour": "15 minutes",
    "three quarters of an hour": "45 minutes",
    "an hour and a half": "90 minutes",
    "half a year": "6 months",
    "a year and a half": "18 months",
    "once a fortnight": "every 2 weeks",
    "fortnightly": "every 2 weeks",
    "a fortnight": "2 weeks",
    "fortnight": "2 weeks",
    "a decade": "10 years",
    "half a dozen": "6",
    "a dozen": "12",
    **{
        f"every {nth} {unit}": f"every 2 {unit}s"
        for nth in ("other", "second")
        for unit in ("day", "week", "month", "year")
    },
}
_AMOUNT = re.compile(rf"\b(?:{'|'.join(_AMOUNTS)})\b", re.IGNORECASE | re.ASCII)
_CURRENCIES = {"dollar": "$", "euro": "€", "USD": "$", "EUR": "€", "GBP": "£"}
_CODED_PRICE = re.compile(r"\b(USD|EUR|GBP) ?(?=\d)")
_PRICE = re.compile(rf"{_ALONE}(?<![$€£¥])(\d[\d.]{{0,12}}) ({'|'.join(_CURRENCIES)})s?\b")
_DEGREES = re.compile(r"(?<=\d) ?(?:°|degrees )(?:(C)(?:elsius)?|(F)(?:ahrenheit)?)\b")
_DIGIT = re.compile(r"\d")
_HAN_NUMERAL = re.compile("[零一二两三四五六七八九十百千万亿]")
RELATIVE_DATE = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|ago|(?:last|next|this|coming) (?:\w+day(?! of )|night|morning"
    rf"|afternoon|evening|week|weekend|month|quarter|year|sprint|spring|summer|autumn|fall|winter|{'|'.join(MONTHS)})"
    r"|in (?:\w+ ){1,2}(?:minute|hour|day|week|month|year)s?"
    r"|hoy|mañana|ayer|hoje|amanhã|ontem|aujourd'hui|demain|hier|heute|morgen|gestern|oggi|domani|ieri"
    r"|сегодня|завтра|вчера)\b|[今明昨前后去][天晚早年日]|[上下本这]个?(?:周|星期|月)|[天周月年][前后]|오늘|내일|어제",
    re.IGNORECASE,
)
"""Words whose meaning depends on the day on which they were written."""


def standard(text: str, *, english: bool = True) -> str:
    """`text` with each number, date and time spelt one way: "the 14th of March" becomes "the March 14"."""
    text = normal(text)
    if _DIGIT.search(text):  # Before "million" is taken for a number of its own.
        text = _CODED_PRICE.sub(lambda m: _CURRENCIES[m[1]], text)
        text = _MONEY.sub(lambda m: str(int(Decimal(m[1]) * _MULTIPLES[m[2]])), text)
    if english:
        text = _AMOUNT.sub(lambda m: _AMOUNTS[m[0].lower()], text)
        text = alpha2digit(text.encode(errors="replace").decode(), "en", 0)
    elif HAN.search(text) and _HAN_NUMERAL.search(text):
        text = _chinese_digits(text)
    if not _DIGIT.search(text):
        return text
    text = _ISO_DATE.sub(lambda m: f"{MONTHS[int(m[2]) - 1].title()} {int(m[3])} {m[1]}", text)
    text = _DAY_FIRST.sub(r"\2 \1", text)
    text = _MONTH_FIRST.sub(lambda m: f"{_MONTH_NAMES[m[1][:3]]} {int(m[2])}", text)
    text = _THOUSANDS.sub(lambda m: m[0].replace(",", ""), text)
    text = _PRICE.sub(lambda m: _CURRENCIES[m[2]] + m[1], text)
    text = _DEGREES.sub(lambda m: f" degrees {m[1] or m[2]}", text)
    text = _CLOCK.sub(lambda m: f"{m[1]}{m[2] or ''} {m[3].lower()}m", text)
    return _SPAN.sub(lambda m: _largest_unit(int(m[1]), m[2]), text).replace("%", " percent")


def _largest_unit(amount: int, unit: str) -> str:
    while unit in _LARGER and amount and amount % _LARGER[unit][0] == 0:
        amount, unit = amount // _LARGER[unit][0], _LARGER[unit][1]
    return f"{amount} {unit}"


def _chinese_digits(text: str) -> str:
    import cn2an

    # It warns of each run of numerals that is no number, and leaves that run as it is.
    with warnings.catch_warnings(action="ignore"):
        return str(cn2an.transform(text, "cn2an"))
