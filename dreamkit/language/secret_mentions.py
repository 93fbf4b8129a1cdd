"""Credentials that the words around them give away: assignments, flags, and English or Chinese prose."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from dreamkit.language.secret_values import (
    JUDGED,
    Secret,
    is_literal,
    is_talk,
    looks_chosen,
    looks_generated,
    looks_mixed,
)

_compile = partial(re.compile, flags=re.IGNORECASE | re.ASCII)

_PASSWORD = (
    r"pass(?:[ _-]?(?:word|phrase|code)|wd)|(?<![a-z])(?:pwd?|psk)|(?<=[a-z][_.-])pass"
    r"|(?<![a-z-])pass(?=[\"']?[:=]| is)"
    r"|(?:seed|recovery|mnemonic) phrase|密码|密碼|口令"
)
_KEY = (
    r"token|secret|(?:api|access|secret|private|auth|app|client|license|licence|master|signing|encryption|admin|service"
    r"|account|subscription|recovery|role|deploy|product)[ _.-]?key(?:_base)?|(?<!public)(?<!pub)(?<!site)(?-i:_KEY)"
    r"|(?<![a-z])key(?=(?: is|:)? \W?[a-z0-9]{24})|(?<=[?&])(?:key|sig)(?==)|(?<![a-z])_?auth(?=[\"']?[:=])"
    r"|(?:recovery|backup) codes?|session_?id(?==)|密钥|秘钥|密鑰|令牌|私钥|授权码"
)
_PIN = (
    r"(?<![a-z])(?:(?-i:PIN)|pin(?= (?:code|number|is|for)|[\"']?[:=])|cv[vc])(?: ?(?:code|number|码))?"
    r"|(?:door|gate|alarm|lock|lockbox|safe|garage|keypad|entry|access|unlock|security) (?:code|combination)|门禁码"
)
_NAME = _compile(
    rf"(?:(?P<password>{_PASSWORD})|(?P<token>{_KEY})|(?P<pin>{_PIN}))"
    r"(?:_(?:prod|production|staging|dev|test|live|old|new|\d))?(?:(?<![ -~])|(?![a-z0-9_\]]| #\d+\]))"
)
NAME_CUES = (
    *("pass", "pw", "psk", "phrase", "token", "secret", "key", "sig=", "auth", "session", "pin", "cv", " code"),
    *("combination", "密", "令", "钥", "码"),
)
_HARMLESS_TOKEN = _compile(
    r"(?:page|next|continuation|cursor|design|idempotency|cache|sort|primary|public|host)[ _-]?$"
)
_CLOSE = r"(?:\\?[\"'`]\]?|\*\*|__)?"
_ASSIGN = _compile(
    rf"{_CLOSE}(?: ?\([^()\n]{{1,30}}\))?[ \t]{{0,20}}"
    r"(?::=|=>|=(?!=[ =\"'])|[:：＝]|\||>(?=[^<\s]+</))(?:\*\*(?=\s))?"
)
_ABOUT = r"(?: (?:for|of|to|on|at|in)(?: [^\s\[\],;:=]{1,40}(?<![.!?])){1,6}?| \([^()\[\n]{1,30}\))?"
_CHANGED = r"(?:changed|reset|set|updated|rotated)"
_SAYS = _compile(
    rf"{_CLOSE}{_ABOUT}(?:(?: (?:is|was|has been|got))?(?: now)? {_CHANGED} (?:to|as|from)"
    r"|(?: (?:is|was|are|remains|will be)|['’]s)(?: (?:now|still|currently|just|always))?:?(?= )"
    r"|:(?= )| ?(?:->|→)| =(?= ))"
    r"| ?(?:[（(][^（()）\n]{1,20}[）)])?[一-鿿]{0,6}?(?:是|为|為|改成|换成|设成|设置成|[:：])了?[:：]?"
)
_APPOSITION = r"(?:(?<= password)|(?<= key)|(?<= token)),(?= [^\s=]{1,200},)"
_ADJOINS = _compile(
    rf"{_CLOSE}(?: to(?= [a-z]{{0,40}}[\d!@#$%&*])|{_ABOUT} to(?= )|(?: from| of| [-–—])(?= )|{_APPOSITION})?"
)
_THEN = _compile(r"[\"'`]? (?:to|->|→) ")
_OPEN = re.compile(r"[ \t　]{0,20}(?:\*\*(?=[^*\s])|[bfr](?=['\"])|\((?=[^\s()]{1,200}\)(?![!-+\-/-~])))?")
_QUOTED = re.compile(
    r'\\"([^"\\\n]{1,200})\\"|"((?:[^"\\\n]|\\.){1,200})"'
    r"|'([^'\n]{1,200})'(?!\w)|`([^`\n]{1,200})`|[“「‘]([^”」’\n]{1,200})[”」’]"
)
_NEXT_FIELD = r"[;&,](?:[A-Z]?[a-z]{2,12}|[A-Z]{3,12})(?:[ _]?[A-Za-z][a-z]{1,12}+|_[A-Z]{1,12}+){0,3}+="
_BARE_CHARACTER = rf"(?:(?!{_NEXT_FIELD}|\\[nr\"]|</|\)\]\(|\*\*(?![\w*]))[!#-_a-~¡-ɏ])"
_BARE = re.compile(rf"[\"'`]?({_BARE_CHARACTER}{{1,{JUDGED}}})")
_REST = re.compile(f"{_BARE_CHARACTER}*+")
_CLAUSE_END = re.compile(
    r"(?:\*\*)?[ \t]{0,20}(?:$|[\r\n,;|()#，。；]|\.(?!\w)|\\n|(?:and|but|for|on|since|until|which|now)\b)"
)
_PHRASE = re.compile(r"[a-z]{3,12}(?: [a-z]{3,12}){3,23}")
_DIGITS = re.compile(r"[#*]?(?:\d{3,12}|\d{1,4}(?:[- ]\d{1,4}){2,3}|\d{3,4}[- ]\d{3,4})[#*]?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d-\d\d-\d{4}")
_YEAR = re.compile(r"(?:19|20)\d\d\b")
_SYMBOL = re.compile(r"[!@#$%^&*+=~].|[a-z][A-Z]{2}[a-z]|[A-Z]{2}[a-z][A-Z]")
_QUANTITY = _compile(r"\d{1,6} ?(?:(?:char(?:acter)?|digit|bit|byte|day|time|iteration)s?\b|[位个天次年])")


class _Value(NamedTuple):
    text: str
    start: int
    end: int
    quoted: bool


def named(text: str, lowered: str) -> Iterator[Secret]:
    """Values that follow a name such as `DB_PASSWORD`, "the door code" or "密码"."""
    if not any(map(lowered.__contains__, NAME_CUES)):
        return
    inside = range(0)
    for name in _NAME.finditer(text):
        kind, start = str(name.lastgroup), name.start()
        if start in inside or (kind == "token" and _HARMLESS_TOKEN.search(text, max(0, start - 14), start)):
            continue
        for value in _values_of(name, kind):
            yield Secret(kind, value.start, value.end)
            inside = range(value.start, value.end)
            successor = _value_after(_THEN, text, value.end)
            if successor and "from" in text[name.end() : value.start] and looks_chosen(successor.text):
                yield Secret(kind, successor.start, successor.end)


def _values_of(name: re.Match[str], kind: str) -> Iterator[_Value]:
    """A sentence may be read in several ways, and each reading that gives a secret counts."""
    text = name.string
    is_secret = {"password": _is_password, "token": _is_token, "pin": _is_pin}[kind]
    for link in (_ASSIGN, _SAYS, _ADJOINS):
        value = _value_after(link, text, name.end())
        if value is None or _QUANTITY.match(text, value.start):
            continue
        if kind == "password" and link is not _ADJOINS and (phrase := _passphrase(text, value)):
            yield phrase
        elif is_secret(name, link, value):
            yield _whole(text, value)
        else:
            continue
        if link is _ASSIGN:
            return


def _is_pin(name: re.Match[str], link: re.Pattern[str], value: _Value) -> bool:
    return _is_code(value.text) and (len(value.text) > 3 or name[0].lower().startswith("cv"))


def _is_token(name: re.Match[str], link: re.Pattern[str], value: _Value) -> bool:
    is_variable = name[0].isupper() and name.string[name.end() : value.start].strip("\"'") == "="
    is_assigned = link is _ASSIGN and name[0].lower() not in ("token", "key", "auth") and " " not in value.text
    is_explicit = (is_variable or is_assigned) and name[0] != "_KEY"
    return looks_generated(value.text) or (is_explicit and looks_mixed(value.text))


def _is_password(name: re.Match[str], link: re.Pattern[str], value: _Value) -> bool:
    text, said = name.string, value.text
    between = text[name.end() : value.start]
    flag = text.endswith(("--", "-"), 0, name.start()) and between.strip("\"'") == " " and not said.startswith("-")
    if name[0].lower() in ("pass", "pwd", "pw") and not name[0].isupper():
        return looks_chosen(said) and (link is not _ADJOINS or looks_mixed(said)) and not said.isdigit()
    if link is _ADJOINS and not flag:
        is_number = _is_code(said) and len(said) >= 4 and not _YEAR.match(said)
        has_symbol = " " not in said and (value.quoted or _SYMBOL.search(said)) and looks_chosen(said)
        return bool(looks_mixed(said) or looks_generated(said) or is_number or has_symbol)
    if looks_chosen(said) and not value.quoted:
        return True
    if not is_literal(said) or all(map(is_talk, said.split()[:2])):
        return False
    return value.quoted or flag or between == "=" or (len(said) >= 4 and bool(_CLAUSE_END.match(text, value.end)))


def _is_code(value: str) -> bool:
    return bool(_DIGITS.fullmatch(value)) and not _DATE.fullmatch(value)


def _passphrase(text: str, value: _Value) -> _Value | None:
    phrase = None if value.quoted else _PHRASE.match(text, value.start)
    if phrase and _CLAUSE_END.match(text, phrase.end()):
        words = phrase[0].split()
        if sum(map(is_talk, words)) <= len(words) // 4 and (len(words) >= 12 or not is_talk(words[0])):
            return _Value(phrase[0], *phrase.span(), quoted=False)
    return None


def _value_after(link: re.Pattern[str], text: str, position: int) -> _Value | None:
    linked = link.match(text, position)
    opened = linked and _OPEN.match(text, linked.end())
    if not opened or (opened.end() == position and text[position - 1].isascii()):
        return None
    if quoted := _QUOTED.match(text, opened.end()):
        group = quoted.lastindex or 0
        return _Value(quoted[group], *quoted.span(group), quoted=True)
    if bare := _BARE.match(text, opened.end()):
        said = _trimmed(bare[1])
        return _Value(said, bare.start(1), bare.start(1) + len(said), quoted=False)
    return None


def _whole(text: str, value: _Value) -> _Value:
    """The value with the part that was too long to judge."""
    rest = len(value.text) > JUDGED // 2 and not value.quoted and _REST.match(text, value.end)
    return value._replace(end=value.end + len(_trimmed(rest[0]))) if rest else value


def _trimmed(value: str) -> str:
    """Without the sentence's own punctuation. An ellipsis stays, since it shows that the value was left out."""
    if value.endswith("..."):
        return value
    unopened = "".join(closer for opener, closer in ("()", "[]", "{}", "<>") if opener not in value)
    return value.rstrip(".,;:'|\\" + unopened)
