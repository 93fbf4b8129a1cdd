"""What a message states: a standing rule, a decision, a fact to remember, or something that may recur."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from dreamkit.language.words import HAN, content_words, word_set
from dreamkit.transcripts.wording import scoring
from dreamkit.transcripts.wording.chinese import CHINESE
from dreamkit.transcripts.wording.english import ENGLISH
from dreamkit.transcripts.wording.grammar import Grammar
from dreamkit.transcripts.wording.prose import Sentence, plain, sentences

Kind = Literal["rule", "decision", "knowledge", "pattern", "gotcha"]
Force = Literal["explicit", "weak", "passing"]
"""`weak` counts only when repeated, and `passing` was meant for one task."""
Verdict = tuple[Kind, Force]

BELIEF, BELIEF_WITH_MUST, BELIEF_WITH_CUE = 0.78, 0.4, 0.15
"""What the model must give a sentence, alone, with a requirement, and with a cue that marks it as standing."""
_SCORED_CUES = word_set("lasting order rule requirement decision remember general transient task points_back")
_CUE_WORDS = frozenset(
    content_words("always never ever again don't not no please now from remember forget rule must should")
)
_LEAST_WORDS = 2
_NUMBER = re.compile(r"\d+")
_REASON = re.compile(r"\b(?:because|since|so that|reason|otherwise)\b|因为|原因|理由|否则|不然")
_BEHAVIOUR = re.compile(r"\bmust (?!always|never).* (?:when|if|once) (?:it|the|there)\b")
_DEFINITE = re.compile(r"(?:[a-z']+ ){1,3}(?:the|this|that|an?|it) (?!.*\b(?:always|never|every|each)\b)")
_TO_REMEMBER = re.compile(r"\b(?:remember|in mind|forget) that (?!i\b).*\b(?:is|are|has|have)\b")
_ABOUT_THE_TASK = re.compile(r"[^,;:]*\b(?:it|that|this|them)\b[^,;:]*[,;:]")
_CLAUSE = re.compile(r"[,;:] | because | [—–-] |[，；：]")
_COMMAND_NAME = re.compile(r"(?:p?npm|npx|yarn|git|pip|uv|pytest|ruff|mypy|kubectl|main)\b")


class Statement(NamedTuple):
    text: str
    kind: Kind
    force: Force
    quote: str
    everywhere: bool = False


def grammar_of(text: str) -> Grammar:
    return CHINESE if not text.isascii() and len(HAN.findall(text)) > 1 and not _mostly_english(text) else ENGLISH


def _mostly_english(text: str) -> bool:
    return len(re.findall(r"\b[a-z]{2,} (?=[a-z])", plain(text))) > max(3, len(HAN.findall(plain(text))))


def before_reason(text: str) -> str:
    return _REASON.split(text, 1)[0] or text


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


def classify(sentence: Sentence, *, after_task: bool = False) -> Verdict | None:
    """What one sentence is, taken alone. `after_task` says that it follows a request for a piece of work."""
    # Which number a sentence holds makes no difference, and people repeat themselves.
    return _classified(_NUMBER.sub("0", sentence.text), _NUMBER.sub("0", sentence.plain), after_task)


@lru_cache(maxsize=1 << 16)
def _classified(text: str, words: str, after_task: bool) -> Verdict | None:
    reading = Reading(text, words)
    if words.endswith("?") and reading.has("unmeant"):
        return None
    verdict = reading.explicit(after_task) or reading.weak()
    if verdict is None or reading.has("unmeant"):
        return None
    return (verdict[0], "passing") if reading.is_passing() else verdict


class Reading:
    """One sentence, with each of its language's cues looked for at most once."""

    def __init__(self, text: str, words: str) -> None:
        self.text, self.words, self.grammar = text, words, grammar_of(text)
        self.bare = self.grammar.filler.sub("", words)
        self._found: dict[str, bool] = {}

    def has(self, name: str) -> bool:
        if name not in self._found:
            texts = {self.words, self.bare}
            if name in ("unmeant", "passing") and not self.words.endswith("?"):
                # A guess or a date in the reason takes nothing from the statement.
                texts = set(map(before_reason, texts))
            self._found[name] = any(map(getattr(self.grammar, name).search, texts))
        return self._found[name]

    def features(self) -> set[str]:
        cues = [name for name in _SCORED_CUES if self.has(name)]
        cues += ["lasting order"] if self.has("lasting") and self.has("order") else []
        cues += ["standing"] if self._is_standing() else []
        if self.grammar.order.match(self.bare):
            cues += ["definite order" if _DEFINITE.match(self.bare) else "open order"]
        return scoring.features(self.text, self.bare, cues)

    def _is_standing(self) -> bool:
        lasting_order = self.has("lasting") and self.has("order") and not self.has("task")
        return lasting_order or any(map(self.has, ("rule", "decision", "remember")))

    def _is_general(self) -> bool:
        """Not so "use the other helper instead" or "the list must close when it is empty": they serve one task."""
        if _BEHAVIOUR.search(self.bare):
            return False
        return not (self.grammar.order.match(self.bare) and _DEFINITE.match(self.bare)) or self.has("requirement")

    def _specifies_a_task(self) -> bool:
        """As in "write a check: passwords must hold a digit"."""
        lead, colon, _ = self.bare.partition(":")
        return bool(colon and self.grammar.task.match(lead)) and not (self.has("lasting") or self.has("remember"))

    def explicit(self, after_task: bool) -> Verdict | None:
        if not self.has("hint"):
            return None
        if self._specifies_a_task():
            return None
        if self.has("gotcha"):
            return "gotcha", "explicit"
        if not (self._is_marked_as("rule") or self._is_marked_as("decision")):
            return None
        label, belief = scoring.judge(self.features())
        if belief < BELIEF_WITH_CUE and _TO_REMEMBER.search(self.words) and not self.has("transient"):
            return "knowledge", "explicit"
        if belief < (
            BELIEF_WITH_CUE if self._is_standing() else BELIEF_WITH_MUST if self.has("requirement") else BELIEF
        ):
            # An order limited to one task is worth knowing of, in case the file has it as an entry.
            return ("rule", "passing") if self._is_standing() and self.is_passing() else None
        if not self._is_standing() and (after_task or self.has("task") or not self._is_general()):
            return "pattern", "weak"
        if label == "decision" and not self._is_marked_as(label):
            label = "knowledge" if self.has("remember") else "rule" if self.has("rule") else label
        return (cast(Kind, label), "explicit") if self._is_marked_as(label) else None

    def _is_marked_as(self, label: str) -> bool:
        """Whether some word bears the model out, which on long and unfamiliar sentences is often too sure."""
        if label == "decision":
            return self.has("decision") or self.has("settles")
        return self._is_standing() or any(map(self.has, ("sweeping", "requirement", "general", "lasting")))

    def weak(self) -> Verdict | None:
        if self.has("task"):
            return None
        if self.has("habit") or self.has("requirement"):
            return "pattern", "weak"
        return ("knowledge", "weak") if self.has("fact") and not self.has("transient") else None

    def is_passing(self) -> bool:
        """Not so in "I fixed it this time, but from now on…", where the limit belongs to an earlier clause."""
        lasting = self.grammar.lasting.search(self.words) if self.has("passing") else None
        outlasts = lasting and lasting.start() and not self.grammar.passing.search(self.words, lasting.start())
        reasoned = self.has("decision") and before_reason(self.words) != self.words
        return self.has("passing") and not (outlasts or reasoned)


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
