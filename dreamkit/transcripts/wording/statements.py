"""What a message states: a standing rule, a decision, a fact to remember, or something that may recur."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from dreamkit.language.words import HAN, content_words
from dreamkit.transcripts.wording.chinese import CHINESE
from dreamkit.transcripts.wording.english import ENGLISH
from dreamkit.transcripts.wording.grammar import Grammar
from dreamkit.transcripts.wording.prose import Sentence, plain, sentences

Kind = Literal["rule", "decision", "knowledge", "pattern", "gotcha"]
Force = Literal["explicit", "weak", "passing"]
"""`weak` counts only when repeated, and `passing` was meant for one task."""

_CUE_WORDS = frozenset(content_words("always never ever again don't not no please now from remember rule must should"))
_LEAST_WORDS = 2


class Statement(NamedTuple):
    text: str
    kind: Kind
    force: Force
    quote: str
    everywhere: bool = False


def grammar_of(text: str) -> Grammar:
    return CHINESE if len(HAN.findall(text)) > 1 and not _mostly_english(text) else ENGLISH


def _mostly_english(text: str) -> bool:
    return len(re.findall(r"\b[a-z]{2,} (?=[a-z])", plain(text))) > max(3, len(HAN.findall(plain(text))))


def retracts(message: str) -> bool:
    """Whether the message opens by taking back the one before."""
    opening = plain(message[:80])
    return bool(grammar_of(opening).retraction.search(opening))


def statements(message: str) -> list[Statement]:
    """What the person stated in their own words, in order."""
    found: list[Statement] = []
    own = sentences(message)
    for position, verdict in enumerate(_verdicts(own)):
        sentence = own[position]
        if retracts(sentence.text):
            found = found[:-1]
        if verdict and (statement := _worded(own, position, *verdict)):
            found.append(statement)
    return found


def classify(sentence: Sentence, *, after_task: bool = False) -> tuple[Kind, Force] | None:
    """What one sentence is, taken alone. `after_task` says that it follows a request for a piece of work."""
    grammar, text = grammar_of(sentence.text), sentence.plain
    bare = grammar.filler.sub("", text)
    verdict = _explicit(grammar, text, bare, after_task) or _weak(grammar, bare)
    if verdict is None or grammar.unmeant.search(text):
        return None
    return (verdict[0], "passing") if grammar.passing.search(text) and not _outlasts(grammar, text) else verdict


def _outlasts(grammar: Grammar, text: str) -> bool:
    """As in "I fixed it this time, but from now on…", where the limit belongs to an earlier clause."""
    lasting = grammar.lasting.search(text)
    return bool(lasting and lasting.start() and not grammar.passing.search(text, lasting.start()))


def _explicit(grammar: Grammar, text: str, bare: str, after_task: bool) -> tuple[Kind, Force] | None:
    if grammar.gotcha.search(bare):
        return "gotcha", "explicit"
    if grammar.decision.search(bare):
        return "decision", "explicit"
    if grammar.rule.search(text) or grammar.rule.search(bare):
        return "rule", "explicit"
    if grammar.lasting.search(text) and grammar.order.search(bare) and not grammar.task.match(bare):
        return "rule", "explicit"
    if grammar.requirement.search(bare):
        return "rule", "weak" if after_task or grammar.task.match(bare) else "explicit"
    if grammar.remember.search(text):
        is_order = grammar.order.match(bare) or grammar.habit.search(bare)
        return "rule" if is_order else "knowledge", "explicit"
    return None


def _weak(grammar: Grammar, bare: str) -> tuple[Kind, Force] | None:
    if grammar.task.match(bare):
        return None
    if grammar.habit.search(bare):
        return "pattern", "weak"
    return ("knowledge", "weak") if grammar.fact.search(bare) and not grammar.transient.search(bare) else None


def _verdicts(own: list[Sentence]) -> Iterator[tuple[Kind, Force] | None]:
    """Each sentence's verdict, given the lead-in above a list and a "Remember that." beside it."""
    confirming = [bool(grammar_of(sentence.text).confirms.match(sentence.plain)) for sentence in own]
    after_task = False
    lead: tuple[Kind, Force] | None = None
    for position, sentence in enumerate(own):
        grammar = grammar_of(sentence.text)
        verdict = classify(sentence, after_task=after_task)
        if sentence.plain.endswith(":"):
            lead, verdict = _list_force(grammar, sentence, verdict), None
        elif confirming[position]:
            lead, verdict = ("rule", "explicit") if position == 0 else None, None
        else:
            if any(confirming[position + 1 : position + 2]) and not own[position + 1].plain.endswith(":"):
                lead = ("rule", "explicit")
            verdict = _under(lead, sentence, verdict)
            lead = lead if sentence.listed else None
        after_task = after_task or bool(grammar.task.match(sentence.plain))
        yield verdict


def _list_force(grammar: Grammar, lead: Sentence, verdict: tuple[Kind, Force] | None) -> tuple[Kind, Force] | None:
    if grammar.passing.search(lead.plain) or grammar.task.match(lead.plain):
        return "rule", "passing"
    return verdict or (("rule", "explicit") if grammar.lasting.search(lead.plain) else None)


def _under(
    lead: tuple[Kind, Force] | None, sentence: Sentence, verdict: tuple[Kind, Force] | None
) -> tuple[Kind, Force] | None:
    grammar = grammar_of(sentence.text)
    if lead is None or lead[1] == "weak" or grammar.unmeant.search(sentence.plain):
        return verdict
    if lead[1] == "passing":
        return verdict and (verdict[0], "passing")
    if verdict and verdict[1] != "weak":
        return verdict
    if lead[0] in ("decision", "gotcha"):
        return lead
    return "rule" if sentence.listed or grammar.order.search(sentence.plain) else "knowledge", "explicit"


def _worded(own: list[Sentence], position: int, kind: Kind, force: Force) -> Statement | None:
    """The sentence with what it points back to and the reason that follows it, if it then says anything."""
    sentence, grammar = own[position], grammar_of(own[position].text)
    parts = [sentence.text]
    if grammar.points_back.search(grammar.filler.sub("", sentence.plain)):
        before = own[position - 1] if position else None
        if force != "explicit" or not before or grammar.task.match(before.plain) or not _has_substance(before.text, 3):
            return None
        if grammar.transient.search(before.plain) or grammar.unmeant.search(before.plain):
            return None
        parts.insert(0, before.text)
    if force == "explicit":
        parts += [after.text for after in own[position + 1 : position + 2] if grammar.reason.match(after.plain)]
    text = _tidied(" ".join(parts), grammar)
    nearby = " ".join(other.plain for other in own[max(position - 1, 0) : position + 2] if _widens(other, sentence))
    everywhere = bool(grammar.everywhere.search(nearby))
    return Statement(text, kind, force, " ".join(parts), everywhere) if _has_substance(text, _LEAST_WORDS) else None


def _widens(other: Sentence, sentence: Sentence) -> bool:
    return other is sentence or other.plain.endswith(":") or bool(grammar_of(other.text).confirms.match(other.plain))


def _has_substance(text: str, least: int) -> bool:
    return len(set(content_words(text)) - _CUE_WORDS) >= least


def _tidied(text: str, grammar: Grammar) -> str:
    while (shorter := grammar.filler.sub("", text)) != text:
        text = shorter
    text = re.sub(r"(?i),? (?:please|pls|thanks)$", "", text.rstrip("!?.。！？ ,，;；"))
    is_word = re.match(r"[a-z']+[ ,:]", text) and grammar is ENGLISH and not _COMMAND_NAME.match(text)
    return (text[0].upper() + text[1:] if is_word else text) + ("。" if grammar is CHINESE else ".")


_COMMAND_NAME = re.compile(r"(?:p?npm|npx|yarn|git|pip|uv|pytest|ruff|mypy|kubectl|main)\b")
