"""What one sentence is, taken alone: a rule, a decision, a fact or none of them, and how firmly it is meant."""

import re
from functools import lru_cache
from typing import Literal, cast

from dreamkit.language.words import HAN, word_set
from dreamkit.transcripts.wording import scoring
from dreamkit.transcripts.wording.chinese import CHINESE
from dreamkit.transcripts.wording.english import ENGLISH
from dreamkit.transcripts.wording.grammar import Grammar
from dreamkit.transcripts.wording.prose import Sentence, plain

Kind = Literal["rule", "decision", "knowledge", "pattern", "gotcha"]
Force = Literal["explicit", "weak", "passing"]
"""`weak` counts only when repeated, and `passing` was meant for one task."""
Verdict = tuple[Kind, Force]

BELIEF, BELIEF_WITH_MUST, BELIEF_WITH_CUE = 0.78, 0.4, 0.15
"""What the model must give a sentence, alone, with a requirement, and with a cue that marks it as standing."""
_SCORED_CUES = word_set("lasting order rule requirement decision remember general transient task points_back")
_NUMBER = re.compile(r"\d+")
_REASON = re.compile(r"\b(?:because|since|so that|reason|otherwise)\b|因为|原因|理由|否则|不然")
_BEHAVIOUR = re.compile(r"\bmust (?!always|never).* (?:when|if|once) (?:it|the|there)\b")
_DEFINITE = re.compile(r"(?:[a-z']+ ){1,3}(?:the|this|that|an?|it) (?!.*\b(?:always|never|every|each)\b)")
_TO_REMEMBER = re.compile(r"\b(?:remember|in mind|forget) that (?!i\b).*\b(?:is|are|has|have)\b")


def grammar_of(text: str) -> Grammar:
    return CHINESE if not text.isascii() and len(HAN.findall(text)) > 1 and not _mostly_english(text) else ENGLISH


def _mostly_english(text: str) -> bool:
    return len(re.findall(r"\b[a-z]{2,} (?=[a-z])", plain(text))) > max(3, len(HAN.findall(plain(text))))


def before_reason(text: str) -> str:
    return _REASON.split(text, 1)[0] or text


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
        if not self.has("hint") or self._specifies_a_task():
            return None
        if self.has("gotcha"):
            return "gotcha", "explicit"
        if not (self._is_marked_as("rule") or self._is_marked_as("decision")):
            return None
        label, belief = scoring.judge(self.features())
        if belief < BELIEF_WITH_CUE and _TO_REMEMBER.search(self.words) and not self.has("transient"):
            return "knowledge", "explicit"
        if belief < self._needed_belief():
            # An order limited to one task is worth knowing of, in case the file has it as an entry.
            return ("rule", "passing") if self._is_standing() and self.is_passing() else None
        if not self._is_standing() and (after_task or self.has("task") or not self._is_general()):
            return "pattern", "weak"
        if label == "decision" and not self._is_marked_as(label):
            label = "knowledge" if self.has("remember") else "rule" if self.has("rule") else label
        return (cast(Kind, label), "explicit") if self._is_marked_as(label) else None

    def _needed_belief(self) -> float:
        if self._is_standing():
            return BELIEF_WITH_CUE
        return BELIEF_WITH_MUST if self.has("requirement") else BELIEF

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
