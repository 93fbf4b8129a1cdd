"""Credentials that their place gives away: in a URL, a header or a well-known command."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from dreamkit.language.secret_values import JUDGED, Secret, is_literal, is_talk, looks_generated, looks_mixed


class _Place(NamedTuple):
    cues: tuple[str, ...]
    """Lower-case text without which the pattern is not tried."""
    pattern: str
    is_secret: Callable[[str], bool]
    kind: str = "password"


def _is_argument(value: str) -> bool:
    return is_literal(value) and not is_talk(value) and not re.fullmatch(r"[\d.]+:[\d:]+", value)


_ARGUMENT = r"[\"']?([^\s\"'`]{3,200})"
_OPTIONS = r"[^\n|;]{0,200}?"
_HEADER_VALUE = r"([\w~+/=|-]{8,}+(?:\.[\w~+/=-]++)*+)"
_PLACES = (
    _Place(
        ("://",),
        r"://[^\s:/@\[]{0,100}:(?!\d{2,5}[/?,])([^\s\"`]{3,200}?)@(?=[\w\[$<{][^\s@/]{0,200}+(?!@))",
        is_literal,
    ),
    _Place(("://",), r"://([\w-]{20,200})@", looks_generated, "token"),
    _Place(("@tcp(",), r"\w:([^\s:]{3,200})@tcp\(", is_literal),
    _Place(("bearer",), rf"(?i)bearer[ :]{{1,3}}[`\"']?{_HEADER_VALUE}", looks_generated, "token"),
    _Place(
        ("authorization",),
        rf"(?i)authorization[\"']?[:=][ \"']{{0,3}}(?:(?:basic|token|bot|bearer|api-?key) )?{_HEADER_VALUE}",
        lambda value: looks_generated(value) or looks_mixed(value),
        "token",
    ),
    _Place(("curl",), rf"curl{_OPTIONS} (?:-u|--user)[ =]?[\"']?[^\s:]{{1,100}}:([^\s\"'`]{{3,200}})", is_literal),
    _Place(("mysql", "mariadb"), rf"(?:mysql|mariadb){_OPTIONS} -p{_ARGUMENT}", _is_argument),
    _Place(("sshpass",), rf"sshpass -p ?{_ARGUMENT}", _is_argument),
    _Place(
        ("login", "mongo"), rf"(?:(?:docker|podman|az) login|mongo(?:sh|dump)){_OPTIONS} -p {_ARGUMENT}", _is_argument
    ),
    _Place(("redis", "requirepass"), rf"(?:redis-cli{_OPTIONS} -a|requirepass) {_ARGUMENT}", _is_argument),
    _Place(
        ("identified by", "password '"), r"(?:IDENTIFIED BY|(?i:with password)|PASSWORD) '([^'\n]{3,200})'", is_literal
    ),
    _Place(
        ("login", "log in", "logs in", "cred", "账号"),
        r"(?i)(?:logs? ?in|cred(?:ential)?s|账号)[^\n\[.]{0,30}?[ :：是`][\w.@-]{2,40}`?(?: / |/|:)`?"
        r"([!#-+\-.0-9?-Z^_a-z]{6,60})(?<![.)])(?![\w/])",
        lambda value: looks_mixed(value) and not re.fullmatch(r"[a-z\d]+(?:[-_.][a-z\d]+)+", value),
    ),
    _Place(
        ("password", "passcode"),
        r"(?<![!-~])[\"'`]?([!#-&(-Z^_a-z]{6,60}+)[\"'`]? (?:is|as) (?:the|my|her|his|their|our)(?: [\w-]{1,20}){0,3}"
        r" pass(?:word|code)(?=$|[.,;\n]| (?:for|to|on|of|and)\b)",
        looks_mixed,
    ),
)
PLACE_CUES = tuple({cue for place in _PLACES for cue in place.cues})


def placed(text: str, lowered: str) -> Iterator[Secret]:
    if not any(map(lowered.__contains__, PLACE_CUES)):
        return
    for place in _PLACES:
        if any(map(lowered.__contains__, place.cues)):
            for match in re.finditer(place.pattern, text, re.ASCII):
                if place.is_secret(match[1][:JUDGED]):
                    yield Secret(place.kind, *match.span(1))
