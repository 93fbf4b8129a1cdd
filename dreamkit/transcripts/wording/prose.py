"""The sentences that a person wrote in a message, as opposed to what they pasted into it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from dreamkit.language.words import normal

MAX_SENTENCE = 400
_LONG_MESSAGE = 3000
_LITERAL = re.compile(
    r"""`[^`\n]{1,200}`|"[^"\n]{1,400}"|“[^”\n]{1,400}”|「[^」\n]{1,400}」|(?<![\w'])'[^'\n]{2,300}'(?!\w)"""
)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?](?=\s)|[。！？](?![。！？])")
_SPELT_OUT = {
    **{"gonna": "going to", "wanna": "want to", "bc": "because", "cuz": "because", "coz": "because", "u": "you"},
    **{"cant": "can't", "wont": "won't", "shouldnt": "shouldn't", "weve": "we've", "im": "i'm", "ive": "i've"},
    **{"idk": "not sure", "dunno": "not sure", "rn": "right now", "atm": "at the moment"},
}
_SHORTHAND = re.compile(rf"(?<!\S)(?:{'|'.join(_SPELT_OUT)})(?![\w./-]\w|\w)")
_ITEM = re.compile(r"\s{0,8}(?:[-*•]\s+|\d{1,2}[.)]\s+|\d{1,2}、)")
COLOURS = re.compile(r"\x1b\[[\d;]*m")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\xa0\u200b\u3000\ufeff]")
_HEADING = re.compile(r"^#{1,4} +\S.*", re.MULTILINE)
_TEMPLATE = re.compile(r"---\r?\n|You are (?:an?|the) |Your (?:task|job|role) is |你是一[个名位]|<\w+>")
_NOT_PROSE = re.compile(
    r"""\s*(?:=\s|-->|thread\s'|panic:
    |[>$➜│|┌└─{}<✔✖⚠@]|//|/\*|\#|\+\+\+|[+]\s?\d|\[?\d{4}-\d\d-\d\d[T ]\d|\[?\d\d:\d\d:\d\d|at\s\S+\s\(|File\s"
    |Caused\sby:|npm\s(?:ERR|WARN|error|warn)|\[?(?:INFO|WARN|WARNING|ERROR|DEBUG|FATAL|FAILED|E)\b[\]: ]
    |\w+(?:Error|Exception|Warning):
    |(?:error|warning|hint|fatal|remote)(?:\[\w+\])?:|[\w./-]+:\d+[:\s])|\t|[ ]{4}|.*[;{}]\s*$""",
    re.VERBOSE,
)
_INTRODUCES_TEXT = re.compile(
    r"""\b(?:feedback|review(?:er)?s?|comments?|e-?mail|readme|docs?|documentation|article|post|ticket|issue|spec|text
    |paragraph|draft|says?|said|wrote|writes|sent|pasted?|pasting|found\sthis|translate|summari[sz]e|proofread|reword
    |rewrite|requirements|criteria|quote|excerpt|snippet|prompt|copy|slack)\b
    |翻译|总结|润色|原文|如下内容|这段|文档|邮件|评论|评审意见|反馈|写着|写道|需求|粘贴|贴一下""",
    re.VERBOSE | re.IGNORECASE,
)
_INTRODUCES_OUTPUT = re.compile(r"(?i)\b(?:logs?|output|errors?|trace(?:back)?|warning|message)\b|日志|报错|输出|提示")
_OWN_RULES = re.compile(
    r"(?i)\b(?:rules?|conventions?|remember|from now on|going forward|decisions?)\b|规[则矩范]|约定|记住|以后|今后"
)


class Sentence(NamedTuple):
    text: str
    plain: str
    """In lower case, with code and quotations blanked, so that a cue inside one is not the writer's own."""
    listed: bool = False


def sentences(message: str) -> list[Sentence]:
    found = []
    for line in _own_lines(_INVISIBLE.sub(" ", COLOURS.sub("", message))):
        item = _ITEM.match(line)
        found += split_sentences(line[item.end() :] if item else line, listed=bool(item))
    return found


def split_sentences(line: str, *, listed: bool = False) -> list[Sentence]:
    """Those short enough to be a statement. A full stop inside code or a quotation ends nothing."""
    blanked = _LITERAL.sub(_blanked, line)
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(blanked)), len(line)]
    texts = (line[start:end].strip() for start, end in pairwise(ends))
    return [Sentence(text, plain(text), listed) for text in texts if 1 < len(text) <= MAX_SENTENCE]


def _blanked(literal: re.Match[str]) -> str:
    """A quotation that ends in a full stop also ends its sentence, if a capital follows."""
    following = literal.string[literal.end() : literal.end() + 2]
    ends = literal[0][-2:] in ('."', ".”") and following[:1] == " " and following.isupper()
    return "_" * (len(literal[0]) - 1) + ("." if ends else "_")


def plain(text: str) -> str:
    words = normal(_LITERAL.sub("_x_", text)).replace("**", "").lower()
    return _SHORTHAND.sub(lambda short: _SPELT_OUT[short[0]], words)


def is_template(message: str) -> bool:
    """Whether it reads as a prepared document, such as a command's expanded template, which MiMo does not flag."""
    headings = _HEADING.findall(message, 0, _LONG_MESSAGE) if "# " in message else []
    titled = bool(headings) and message.startswith("#") and "\n" in message and not _OWN_RULES.search(headings[0])
    return len(headings) > 1 or titled or bool(_TEMPLATE.match(message))


def _own_lines(message: str) -> Iterator[str]:
    if is_template(message):
        return
    # Claude Code's shortcut for saving a memory is a leading `#`.
    message = re.sub(r"^(?:/[\w:-]+\s+|# ?(?=[^\n]+$))", "", message)
    paragraphs = re.split(r"\n\s*\n", _without_fences(message))
    if len(message) > _LONG_MESSAGE and len(paragraphs) > 2:
        paragraphs = [paragraphs[0], paragraphs[-1]]
    set_off = bool(re.search(r"[:：]\s{0,9}(?:```|>)", message))
    pasted_next = False
    for paragraph in paragraphs:
        lines = [] if pasted_next else _unwrapped(paragraph[:_LONG_MESSAGE].splitlines())
        pasted_next = False
        for position, line in enumerate(lines):
            yield line
            lead = line.rstrip()[-120:].rpartition(". ")[2]
            if lead.endswith((":", "：")) and not _OWN_RULES.search(lead):
                if _INTRODUCES_TEXT.search(lead) and not set_off:
                    return
                if _INTRODUCES_OUTPUT.search(lead):
                    pasted_next = position == len(lines) - 1 and not set_off
                    break


def _without_fences(message: str) -> str:
    return "\n\n".join(re.split(r'```|~~~|"""', message)[::2])


def _unwrapped(lines: list[str]) -> list[str]:
    """The lines of prose, with those joined that an editor broke in mid-sentence."""
    joined: list[str] = []
    output = [at for at, line in enumerate(lines) if _NOT_PROSE.match(line) and not _ITEM.match(line)]
    # Among several lines of output, the rest is output too.
    for at, line in enumerate(lines[: output[0]] if len(output) > 1 else lines):
        if not line.strip() or at in output:
            continue
        if joined and len(joined[-1]) > 60 and joined[-1][-1] not in ".!?:。！？：" and line[0].islower():
            joined[-1] += f" {line.rstrip()}"
        else:
            joined.append(line.rstrip())
    return joined
