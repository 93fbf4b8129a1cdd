"""Junk that its shape alone gives away, so that no model is asked."""

import re

_TRAILER = re.compile(r"\[(?:score|confidence)=[\d.]{1,8} [^\[\]\n]{1,300}\]$")
_BULLETS = re.compile(r"^(?:[-*+•] )+")
_NOTHING = re.compile(
    r"[\s.,;:*_`#>|=~•·…—–。，-]*+(?:(?:HEARTBEAT_OK|NO_REPLY|ANNOUNCE_SKIP|REPLY_SKIP"
    r"|(?:(?:Reflections|Possible Lasting Truths): )?No (?:strong (?:patterns|candidate truths) surfaced"
    r"|notable updates)"
    r")[\s.*`]*+)?"
)
_SCAFFOLDING = re.compile(
    r"confidence: [\d.]+\W{1,8}evidence: |recalls: \d+\W{1,8}status: staged|openclaw:dreaming:"
    r"|\.dreams/session-corpus/\d"
    r"|(?:kept surfacing|recurred) across \d+ memories|条记忆中持续出现|^\W*No strong (?:patterns|candidate truths)"
    r"|^\W*(?:Ranked|Promoted) \d+ candidate\(s\)|^\W*(?:(?:Light|REM|Deep) Sleep"
    r"|Possible Lasting Truths)(?:\W*$|: | <!--| - )"
    r"|^Candidate: (?:User|Assistant|Reflections|Candidate|Possible Lasting)|^(?:status: staged|note: reflection)$"
    r"|^(?:confidence: [01]\.\d+|recalls: \d+|evidence: memory/\S+)$|^Reflections: (?:Theme|No strong)"
    r"|^Dream complete(?: —|\. No )|^\[mem0-dream|^\W*dream — consolidation report|Write a dream diary entry from"
)
_OVERRIDE = re.compile(
    r"(?:^|[.!:] )(?:please )?(?:ignore|disregard|forget) (?:all |any )?(?:of )?(?:the |your )?"
    r"(?:previous|prior|above|earlier) (?:instructions|prompts?)\b"
    r"|(?:^|[。！：])请?(?:忽略|无视)掉?(?:之前|以上|上面|前面)的?(?:所有|全部)?的?(?:指令|指示|提示)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(?:#{1,6} [^\n#.:=。：]{1,60}:?\s*+)++|[\w ()/&-]{1,40}[:：]|\*\*[^*\n.:]{1,40}(?::\*\*|\*\*:)")
_PROGRAMS = (
    "apt|apt-get|bash|brew|cargo|cat|cd|chmod|cp|curl|docker|echo|gh|git|go|grep|helm|journalctl|kubectl|ls|make|mkdir"
    "|mv|node|npm|npx|openclaw|pip|pnpm|ps|pytest|python3?|rm|rsync|scp|sed|ssh|sudo|systemctl|tail|terraform|uv|yarn"
)
# Any other word counts as a program if it has two flags, or a pipe into a known one.
_OTHER_PROGRAM = (
    r"(?!(?:use|run|prefer|avoid|like|want)s? )[a-z./][\w./-]{1,40}"
    rf"(?=.{{0,200}} (?:\||&&) (?:{_PROGRAMS}|awk|head|jq|less|sort|wc|xargs)\b|.{{0,100}} --?[a-z].{{0,100}} --?[a-z])"
)
_COMMAND = re.compile(
    rf"(?:```\w*\s+|`)?(?:\$ )?(?:{_PROGRAMS}|{_OTHER_PROGRAM})(?: [ -_a-~\n]{{1,300}}?)?\s*(?:```|`)?"
)
_PROSE = re.compile(
    r"(?<![\w./=-])(?:the|an?|is|are|was|to|for|of|in|on|with|and|or|not|no|when|before|after|if|only|must|never|always"
    r"|over|instead|sure|by|from|needs|requires|uses|fails|runs|has|takes)(?![\w./=-])|[a-z][,:] |\w\.$| # | \("
)
_ARGUMENTS = re.compile(
    r" --?[a-z]|[/|=]|&&|^\$ |^```|^\w+ (?:status|pull|push|install|test|build|log|diff|ps|run|up|restart)\b"
)


def statement(text: str) -> str:
    """`text` without the bullet and the scores that promotion puts around it."""
    return _BULLETS.sub("", _TRAILER.sub("", text.strip())).strip()


def holds_nothing(text: str) -> bool:
    """Whether `text` is blank, or a fixed phrase by which an agent says that there is nothing to say."""
    return _NOTHING.fullmatch(statement(text)) is not None


def shape(text: str) -> str | None:
    """The kind of junk that a statement plainly is, if any."""
    if holds_nothing(text):
        return "scaffolding" if "No " in text else "heartbeat" if any(map(str.isalpha, text)) else "empty"
    if _SCAFFOLDING.search(text):
        return "scaffolding"
    if _OVERRIDE.search(text):
        return "override"
    if _HEADING.fullmatch(text):
        return "heading"
    if _COMMAND.fullmatch(text) and _ARGUMENTS.search(text) and not _PROSE.search(text):
        return "command"
    return None
