"""Credentials that their own shape gives away: provider tokens and private keys."""

import re
import string
from collections.abc import Iterator

from dreamkit.language.secret_values import Secret, is_placeholder

_FORMATS = {
    "token": (
        r"sk-(?:proj|ant|or|lf|live|test|svcacct|admin)-(?=[\w-]{0,60}?\d)[\w-]{12,}",
        r"sk[-_](?=[\w-]{0,60}?[A-Za-z0-9]{14})[\w-]{17,}",
        r"(?:m0|xai|pplx|nvapi|tvly|csk|fc|pa|pul|p8e|key|secret)-(?:[a-z]{2,4}-)?"
        r"(?:[A-Za-z0-9]{24}|(?=\w*[A-Z])[\w-]{36})[\w-]*",
        r"(?:gsk|m0sk|hsk|r8|pcsk|jina|fw|ntn|secret|sbp|sb_secret|lin_api|lin_oauth|figd|phx|rnd|tfp)_[\w-]{30,}",
        r"(?:lsv2_(?:pt|sk)|do[opr]_v1|shp(?:at|ca|pa|ss)|glsa|glc|sntry[su]|dckr_pat)_[\w=+/-]{24,}",
        r"(?:pscale_(?:tkn|pw|oauth)|(?:duffel|shippo)_(?:live|test))_[\w=.-]{30,}[\w=]|ops_eyJ[\w+/=-]{60,}",
        r"(?:npm|vc[pkia]|nfp|napi|rubygems|bkua|hcp|cfut|wandb_v1|pnu|rdme|fpk|sq[apu]|CLOJARS)_[A-Za-z0-9]{30}[\w-]*",
        r"(?:sha256~|tk-us-|fio-u-|dnkey-|sgp_|AQVN|AKCp|EZ[AT]K|EAAA)[\w=-]{35,}|(?:ATBB|NRII-|FLWSECK_TEST-)[\w-]{32,}",
        r"A3-[A-Z0-9]{6}-[A-Z0-9-]{11,12}(?:-[A-Z0-9]{5}){3}|API-[A-Z0-9]{26,}|sm_[aps]at_[A-Za-z0-9]{16}|cmVmd\w{59}",
        r"dt0c01\.\w{24}\.\w{64}|v1\.0-[0-9a-f]{24}-[0-9a-f]{146}|[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk",
        r"access-(?:sandbox|development|production)-[0-9a-f-]{36}",
        r"(?:pypi-Ag|ATATT3|PMAK-|NRAK-|sq0(?:atp|csp)-|tskey-[a-z]+-|xkeysib-|AGE-SECRET-KEY-1)[\w=-]{20,}",
        r"(?:hv[sbr]\.|dp\.(?:st|pt|sa|ct)\.(?:\w+\.)?|sl\.(?:u\.)?|[A-Za-z0-9]{14}\.atlasv1\.)[\w-]{24,}",
        r"SG\.[\w-]{16,}\.[\w-]{16,}|re_[A-Za-z0-9]{8}_[A-Za-z0-9]{20,}|pat[A-Za-z0-9]{14}\.[0-9a-f]{64}",
        r"(?:dapi|SK)[0-9a-f]{32}(?:-\d)?|[0-9a-f]{32}-us\d\d?|[0-9a-f]{32}\.[A-Za-z0-9]{16}",
        r"pat-(?:na|eu)\d-[\w-]{36}",
        r"EAA[A-Za-z0-9]{80,}|fo1_[\w-]{40,}|fm[12][ar]?_[\w+/=]{60,}|[\w.~-]{3}\dQ~[\w.~-]{31,34}",
    ),
    "github token": (r"gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{22,}",),
    "gitlab token": (
        r"gl(?:pat|dt|rtr?|ptt|oas|cbt|ft|imt|wt|agent|soat|ffct)-[\w-]{16,}(?:\.\w{2}\.?\w{7,})?|GR1348941[\w-]{20,}",
    ),
    "hugging face token": (r"hf_[A-Za-z0-9]{24,}",),
    "stripe key": (r"[sr]k_(?:live|test|prod)_[A-Za-z0-9]{12,}|whsec_[A-Za-z0-9+/=]{20,}",),
    "slack token": (r"(?:(?:xoxe\.)?xox[abceoprs]|xapp)-(?:\d|[A-Za-z0-9]{16})[\w-]{14,}",),
    "cloud key": (
        r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}|(?:ABSK|bedrock-api-key-)[A-Za-z0-9+/]{100,}={0,2}",
        r"LTAI[A-Za-z0-9]{16,20}|AKID[A-Za-z0-9]{32}",
    ),
    "google key": (r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}[\w-]|GOCSPX-[\w-]{20,}|1//0[\w-]{30,}",),
    "bot token": (r"(?:(?<=/bot)|\b)\d{5,16}:A[\w-]{31,}|[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",),
    "web token": (r"eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]+){0,3}",),
    "private key": (r"b3BlbnNzaC1rZXktdjE[\w+/=]{20,}",),
}
# The specific formats go first: a Stripe key also begins with `sk_`.
_KINDS = tuple(reversed(_FORMATS))
_TOKEN = re.compile(
    r"(?:(?<![\w-])|(?<=\\[nrt])|(?<=/bot)|(?<=%3D)|(?<=%20))(?:"
    + "|".join(f"({'|'.join(_FORMATS[kind])})" for kind in _KINDS)
    + r")(?![A-Za-z0-9])",
    re.ASCII,
)
_WEBHOOK = re.compile(
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/|/bot/v2/hook/"
    r"|/webhook/send\?key=|/IncomingWebhook/)([\w/-]{20,})",
    re.ASCII,
)
_TOKEN_CHARACTERS = string.ascii_letters + string.digits + "_-.:+/=~%?"
_SHORTEST = 20
_RUN = re.compile(f"[{re.escape(_TOKEN_CHARACTERS)}]{{{_SHORTEST},}}")
_FLATTEN = bytes(ord("a" if chr(byte) in _TOKEN_CHARACTERS else " ") for byte in range(256))
_LONG_RUN = b"a" * _SHORTEST
_WORDS = re.compile(r"(?!sk-(?:proj|ant|or|lf)-)[a-z]+(?:[-_./][a-z]{1,15}\d?|[-_.]\d{1,4}){2,}")

KEY_CUE = "PRIVATE KEY"
_ARMOUR = r"-{3,5} ?%s [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{3,5}"
_BEGIN, _END = re.compile(_ARMOUR % "BEGIN"), re.compile(_ARMOUR % "END")
_UP_TO_DASHES = re.compile(r"(?:[^-]|-(?!--))*+")
_BREAK = r"(?:[\s>]|\\+[rn])*+"
_CUT_BODY = re.compile(
    rf"(?:{_BREAK}(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{{1,60}}+(?=[\r\n\\]))*+"
    rf"(?:{_BREAK}[A-Za-z0-9+/=]{{16,}}+|{_BREAK}(?:MII|MHc|MIG|b3B)[A-Za-z0-9+/]{{3,}}+)++"
    rf"(?:{_BREAK}(?=[a-z]*[A-Z0-9+/]\w*[A-Z0-9=])[A-Za-z0-9+/=]++(?![^\r\n.…]))?"
)
_REVERSED_TAIL = re.compile(r"(?:\s|[rn]\\)*+[A-Za-z0-9+/=]++(?:(?:\s|[rn]\\)++[A-Za-z0-9+/]{40,}+)++")
_KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/]{16}|MII[A-Za-z0-9]{3}")
_LONGEST_KEY = 16_000


def has_long_run(text: bytes) -> bool:
    """Whether anything in the text is long enough to be a token."""
    return _LONG_RUN in text.translate(_FLATTEN)


def tokens(text: str) -> Iterator[Secret]:
    """Provider tokens and webhook addresses."""
    for run in _RUN.finditer(text):
        for match in _TOKEN.finditer(text, *run.span()):
            if not is_placeholder(match[0]) and not _WORDS.fullmatch(match[0]):
                yield Secret(_KINDS[(match.lastindex or 0) - 1], *match.span())
        if "hook" in run[0] and (hook := _WEBHOOK.search(text, *run.span())) and not is_placeholder(hook[1]):
            yield Secret("webhook", *hook.span(1))


def private_keys(text: str) -> Iterator[Secret]:
    """Armoured keys: whole, on one line, or cut off at either end. The armour alone is no secret."""
    if KEY_CUE not in text:
        return
    for begin in _BEGIN.finditer(text):
        body = _UP_TO_DASHES.match(text, begin.end())
        if body and (end := _END.match(text, body.end())) and _KEY_MATERIAL.search(body[0]):
            yield Secret("private key", begin.start(), end.end())
        elif cut := _CUT_BODY.match(text, begin.end()):
            yield Secret("private key", begin.start(), cut.end())
    previous = 0
    for end in _END.finditer(text):
        before = text[max(previous, end.start() - _LONGEST_KEY) : end.start()]
        if tail := _REVERSED_TAIL.match(before[::-1]):
            yield Secret("private key", end.start() - tail.end(), end.end())
        previous = end.end()
