"""What a message states: a standing rule, a decision, a fact to remember, or something that may recur."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dreamkit.language.words import content_words
from dreamkit.transcripts.wording.chinese import CHINESE
from dreamkit.transcripts.wording.english import ENGLISH
from dreamkit.transcripts.wording.grammar import Grammar
from dreamkit.transcripts.wording.prose import Sentence, plain, sentences
from dreamkit.transcripts.wording.reading import Force, Kind, Reading, Verdict, classify, grammar_of

_CUE_WORDS = frozenset(
    content_words("always never ever again don't not no please now from remember forget rule must should")
)
_LEAST_WORDS = 2
_ABOUT_THE_TASK = re.compile(r"[^,;:]*\b(?:it|that|this|them)\b[^,;:]*[,;:]")
_CLAUSE = re.compile(r"[,;:] | because | [—–-] |[，；：]")
_COMMAND_NAME = re.compile(r"(?:p?npm|npx|yarn|git|pip|uv|pytest|ruff|mypy|kubectl|main)\b")


class Statement(NamedTuple):
    text: str
    kind: Kind
    force: Force
    quote: str
    everywhere: bool = False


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
        opens_with_remark = verdict is None or (verdict[1] == "weak" and _ABOUT_THE_TASK.match(sentence.plain))
        aside = _aside(sentence) if opens_with_remark else None
        if statement := aside or (verdict and _worded(own, position, *verdict)):
            found.append(statement)
    return found


def _aside(sentence: Sentence) -> Statement | None:
    """A fact or a correction after an opening remark, as in "no wonder it is empty, the sandbox resets every night"."""
    clause = _CLAUSE.split(sentence.text, 1)[1:]
    if not clause or sentence.plain.endswith("?"):
        return None
    own = Sentence(clause[0].strip(), plain(clause[0].strip()))
    is_outside_quotes = own.plain.count("_x_") == sentence.plain.count("_x_")
    if not (is_outside_quotes and (verdict := Reading(own.text, own.plain).weak())):
        return None
    whole = Reading(sentence.text, sentence.plain)
    return None if any(map(whole.has, ("unmeant", "passing", "task"))) else _worded([own], 0, *verdict)


def _verdicts(own: list[Sentence]) -> Iterator[Verdict | None]:
    """Each sentence's verdict, given the lead-in above a list and a "Remember that." beside it."""
    confirming = [bool(grammar_of(sentence.text).confirms.match(sentence.plain)) for sentence in own]
    after_task = False
    lead: Verdict | None = None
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


def _list_force(grammar: Grammar, lead: Sentence, verdict: Verdict | None) -> Verdict | None:
    if grammar.passing.search(lead.plain) or grammar.task.match(lead.plain):
        return "rule", "passing"
    lasts = grammar.lasting.search(lead.plain) or grammar.remember.search(lead.plain)
    return ("rule", "explicit") if lasts and (not verdict or verdict[1] == "weak") else verdict


def _under(lead: Verdict | None, sentence: Sentence, verdict: Verdict | None) -> Verdict | None:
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
    """A long word, as in "no semicolons", says as much as two."""
    return sum(1 + (len(word) > 7) for word in set(content_words(text)) - _CUE_WORDS) >= least


def _tidied(text: str, grammar: Grammar) -> str:
    while (shorter := grammar.filler.sub("", text)) != text:
        text = shorter
    text = re.sub(r"(?i)^(?:from now on|going forward|in (?:the )?future)[,:] (?:please )?", "", text)
    text = re.sub(r"(?i),? (?:please|pls|thanks)$", "", text.rstrip("!?.。！？ ,，;；"))
    is_word = re.match(r"[a-z']+[ ,:]", text) and grammar is ENGLISH and not _COMMAND_NAME.match(text)
    return (text[0].upper() + text[1:] if is_word else text) + ("。" if grammar is CHINESE else ".")
