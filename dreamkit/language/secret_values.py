"""Telling a credential from what else follows a word such as "password": a placeholder, a reference or plain talk."""

import re
from typing import NamedTuple

JUDGED = 200
"""Only this much of a value is judged, which keeps a text full of cues linear."""


class Secret(NamedTuple):
    kind: str
    """Lower-case words, such as `password` or `private key`."""
    start: int
    end: int


_PLACEHOLDER = re.compile(
    r"\[hidden\b|redacted|placeholder|x{5}|\*{3}|•{3}|\.{3}|…|_{4}|^[x*•#?_.-]+$"
    r"|^<.*>$|^\[.*\]$|^\{.*\}$|^__.*__$|^change[-_]?me$"
    r"|(?:^|[-_])(?:your|insert|replace|paste|enter)(?:[-_ ]|(?:api|pass|token|key|secret))|[-_ ]here$"
    r"|^(?:my|the|some|a|new|old|db|user|example)?[-_ ]?"
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|token|(?:api[-_]?)?key)$",
    re.IGNORECASE,
)
_IDENTIFIER = r"_?(?:[a-z]\.)?[A-Za-z][a-z]+(?:[._]+[A-Za-z][a-z]*+\d?|[A-Z][a-z]++|[A-Z]{2,4}+)*+"
_REFERENCES = (
    # Variables and templates.
    r"\$\{[\w#!]{2}|\$\([a-z<]{2}|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|\$env:|%\w+%$|%s$|%\([a-z]{2}|[$#]?\{\{|#\{[a-z]",
    r"[A-Z]+(?:_[A-Z]+\d?)+$|<[\w -]+>|[(<\[][A-Za-z][a-z]*$|!(?:vault|secret)$",
    # Files and addresses.
    r"[a-z][a-z0-9+]*://|arn:|(?:env|vault|file|secrets?|ssm|ref):|/[\w.-]+/[a-z_./-]*$|[~.]{1,2}/[a-z.]|[A-Z]:\\",
    r"/(?:etc|run|var|home|root|opt|srv|tmp|Users)/|[\w./-]*\.(?:env|txt|json|ya?ml|md|pem|key|toml|conf|kdbx|py|[jt]s)$",
    r"[a-z.+-]+@[a-z-]+\.[a-z.]{2,}$",
    # Code: calls, subscripts, attributes and names.
    rf"{_IDENTIFIER}[(\[](?:$|[\"')\]]|(?:{_IDENTIFIER}|[A-Z_]+|[a-z]|\d+)(?:$|[.,()\[\]]))",
    r"(?:_?[a-z]|self|this|env|process|os|config|settings|args|options|req|request|var|data|user|secrets)"
    r"\??\.[A-Za-z_][A-Za-z_.?]+!?$",
    r"[A-Za-z_.?]+\.\w*(?i:pass|pwd|token|secret|key)[A-Za-z_]*!?$",
    r"(?:[a-z_]*_(?:pass(?:word|wd)?|pwd|token|secret|key)|password_[a-z_]+)$",
    r"(?:new|old|db|user|admin|current|hashed|plain|raw|api|auth|access|client)(?:Password|Pwd|Token|Secret|Key)$",
    # Keys that are meant to be published.
    r"pk_(?:live|test)_",
)
_REFERENCE = re.compile("|".join(_REFERENCES))
_JARGON = re.compile(
    r"\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?(?:T[\d:.]+Z?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d(?::\d\d)?|v?\d+(?:\.\d+)+"
    r"|\d+(?:[-–~]\d+)?\+?-?(?:(?:char(?:acter)?|digit|bit|byte|word|letter|day|week|month|year|hour|min(?:ute)?)s?)"
    r"|\d{1,3}[dhmk]|\d+[-–~]\d{1,2}|[<>≥≤=]+\d+|\d{1,3}\+|[12]password(?:'s)?"
    r"|(?:(?:scram-)?sha-?(?:1|256|384|512)|md5|aes-?(?:128|256)|rsa-?\d{4}|[hre]s(?:256|384|512)|utf-?8|base64|pbkdf2"
    r"|argon2(?:id|i|d)?|oauth2|fido2|wpa[23]|ed25519)(?:-[a-z0-9]+)*"
    r"|[a-z0-9]+(?:-[a-z]+)*-(?:protected|based|hashed|encoded|encrypted|only|sensitive|free)",
    re.IGNORECASE,
)
# What is said about passwords. A word on this list is never taken for one unless it is assigned or quoted.
_TALK = re.compile(
    r"""a|an|the|and|or|but|if|not|no|yes|none|null|nil|true|false|n/a|tbd|todo|is|was|be|been|has|have|in|on|at|to|of
    |for|from|with|by|as|per|via|under|over|inside|behind|her|his|their|its|my|our|your|that|this|these|those|it|what
    |where|when|which|whatever|same|too|very|so|still|now|never|always|also|just|only|about|there|here|out|up|off|down
    |again|one|two|due|ask|see|use|uses|must|should|can|will|needs?|check|call|contact|kept|sent|set|unset|reset|lost
    |held|known|unknown|hidden|forgotten|written|given|chosen|stolen|broken|shown|gone|long|short|weak|strong|wrong|right
    |good|bad|fine|ok|okay|old|new|easy|hard|simple|complex|safe|unsafe|secure|insecure|private|public|secret|empty|blank
    |valid|invalid|correct|incorrect|random|unique|default|stale|ready|enough|plain|plaintext|fake|dummy|obsolete|live
    |weaker|stronger|longer|shorter|better|worse|common|standard|static|dynamic|numeric|alphanumeric|lowercase|uppercase
    |characters?|digits?|letters?|words?|minimum|maximum|length|policy|manager|vault|keychain|keyring|env|login|field
    |str|string|int|bool|boolean|bytes|text|any|varchar|hash|value|input|prompt|error|failure|success|auth|readonly
    |bitwarden|lastpass|keepass(?:xc)?|dashlane|nordpass|icloud|bcrypt|scrypt|ldap|sso|secretstr|elsewhere|offline
    |somewhere|nowhere|everywhere|unnecessary|overdue|important|crucial|vital|essential|overkill|optional|specific
    |[a-z](?-i:[a-z]+)(?:ed|ly|ing|ble|ive|ory|ary|ful|less|ous|ial|nal|cal|ent|tion)|[a-z]+n't
    |(?:case|auto|self|one|non|per|user|re|write|read)-[a-z-]+""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"[A-Za-z][a-z]*(?:[-'’/][A-Za-z][a-z]*)*[!?]?|[A-Z]+")
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")
_NAME = re.compile(
    r"(?:[A-Z]?[a-z]{2,}\d{0,2}|[A-Z]{2,}|\d{1,4})"
    r"(?:[-_./:]?[A-Z][a-z]{2,}\d{0,2}|[-_./:](?:[a-z]+\d?|[A-Z]+|\d{1,4}))*+"
)


def is_placeholder(value: str) -> bool:
    """Whether `value` stands in for a secret: `<password>`, `YOUR_KEY`, `****`, a mask."""
    return _PLACEHOLDER.search(value) is not None


def is_literal(value: str) -> bool:
    """Whether `value` is given outright, instead of naming a variable, a file or a call that holds it."""
    return len(value) >= 3 and any(map(str.isalnum, value)) and not (is_placeholder(value) or _REFERENCE.match(value))


def is_talk(word: str) -> bool:
    return bool(_TALK.fullmatch(word.rstrip("!?")) or _JARGON.fullmatch(word))


def looks_chosen(value: str) -> bool:
    """Whether `value` is no ordinary word, number or term, as most passwords are not."""
    return len(value) >= 4 and is_literal(value) and not _WORD.fullmatch(value) and not is_talk(value)


def looks_mixed(value: str) -> bool:
    """Whether `value` mixes letters and digits, which is enough where the wording alone says little."""
    return len(value) >= 6 and any(map(str.isdigit, value)) and any(map(str.isalpha, value)) and looks_chosen(value)


def looks_generated(value: str) -> bool:
    """Whether `value` could be a machine-made key, and not a name such as `prod-signing-key-2`."""
    varied = any(character.isdigit() for character in value) or not (value.islower() or value.isupper())
    named = _NAME.fullmatch(value) or _ADDRESS.fullmatch(value) or value.isdigit()
    return len(value) >= 10 and varied and not named and " " not in value and looks_chosen(value)
