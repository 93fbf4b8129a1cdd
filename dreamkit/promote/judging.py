"""What a candidate's words are worth, whatever its score: whole, no junk, new to the file, and in no conflict."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cached_property
from typing import NamedTuple

from dreamkit.budget.memory_file import MemoryFile
from dreamkit.consolidate import relations
from dreamkit.language import junk, secrets, terms
from dreamkit.language.lexicon import NEGATIONS
from dreamkit.language.words import is_english
from dreamkit.promote import dsh
from dreamkit.promote.signals import statement
from dreamkit.stores.markdown.entries import SEPARATOR, day_in
from dreamkit.stores.markdown.escaping import one_line
from dreamkit.stores.markdown.markers import PERSON
from dreamkit.stores.memories import unpinned

LONGEST_STATEMENT = 800
_TERSE_WORDS = 6
_FLAWS = {
    "It runs across headings or blocks of a note.": re.compile(r"^#+ |\s#{2,6} |\s# [^a-z]|```|<!--|\| ?:?---"),
    "It is a run of list items.": re.compile(r"^[-*] .* [-*] |[.:;] [-*] [A-Z`*]| - [A-Z`*].* - [A-Z`*].* - [A-Z`*]"),
    "It stops before its end.": re.compile(r"(?:[:：,，、(（]|…|\.\.\.)[*_]{0,2}$"),
}
_BRACKETS = ("()", "[]", "{}", "（）")


class Departure(NamedTuple):
    """An entry that was in the file and is no longer."""

    gate: str
    """`reclaimed`, or `removed` where a person deleted or reworded it."""
    day: date | None


class Verdict(NamedTuple):
    junk: str = ""
    """Why it looks like junk, if it does."""
    known: int | None = None
    """The position of the file's entry that says it already."""
    contradicts: int | None = None
    conflict_score: float = 0.0
    departure: Departure | None = None


def flaw(text: str) -> str:
    """Why `text` is not one whole statement, if it is not."""
    if len(text) > LONGEST_STATEMENT:
        return f"It is over {LONGEST_STATEMENT} characters long."
    if any(text.count(pair[0]) > text.count(pair[1]) for pair in _BRACKETS) or text.count("`") % 2:
        return "It stops before its end."
    return next((why for why, pattern in _FLAWS.items() if pattern.search(text)), "")


def amends(text: str, entry: str) -> bool:
    """Whether `text` has a number that `entry` lacks, or only one of them is negated, however alike they look."""
    new, old = terms.read(text), terms.read(entry)
    numbers = {term.key for term in new.terms if term.kind == "number"}
    return not numbers <= old.keys or new.spellings.isdisjoint(NEGATIONS) != old.spellings.isdisjoint(NEGATIONS)


def _with_amendments(text: str, relation: relations.Relation, others: list[str]) -> relations.Relation:
    """A correction that the models take for a repeat would be dropped unseen, so it counts as a contradiction."""
    if relation.same is None or relation.safe or not amends(text, others[relation.same]):
        return relation
    return relation._replace(same=None, contradicts=relation.same, conflict_score=relation.same_score)


class Judge:
    """Asks the models about each text once.

    Parameters
    ----------
    promoted
        The text and day of each promotion that the journal shows as applied to this file.
    """

    def __init__(self, file: MemoryFile, promoted: Mapping[str, date]) -> None:
        self.file = file
        self.verdicts: dict[str, Verdict] = {}
        self._written = {statement(unpinned(memory.text)): at for at, memory in enumerate(file.cited)}
        gone = {one_line(text): Departure("removed", day) for text, day in promoted.items()}
        for archive in file.archives:
            for entry, memory in zip(archive.entries, archive.cited, strict=True):
                when = day_in(entry.headings[0].title) if entry.headings else None
                gone[memory.text] = Departure("reclaimed", when.date() if when else None)
        self._gone = {text: left for text, left in gone.items() if statement(text) not in self._written}
        self._gone_statements = {statement(text): left for text, left in self._gone.items()}
        self._closest: dict[str, tuple[float, str]] = {}
        self._between: dict[tuple[str, str], str] = {}

    def written_at(self, text: str) -> int | None:
        """The position of an entry in these very words."""
        return self._written.get(statement(text), self._written.get(statement(one_line(text))))

    def judge(self, texts: Iterable[str]) -> None:
        """Fill `verdicts` for these texts."""
        new = [text for text in dict.fromkeys(texts) if text not in self.verdicts]
        # One foreign text would change the model for a whole batch, and with it the verdicts on the others.
        for batch in ([text for text in new if is_english(text)], [text for text in new if not is_english(text)]):
            if batch:
                self._judge(batch)

    def _judge(self, new: list[str]) -> None:
        positions, existing = self._existing
        gone = list(self._gone)
        found = zip(
            new, junk.classify(new), relations.compare(new, existing), relations.compare(new, gone), strict=True
        )
        for text, rubbish, here, there in found:
            here = _with_amendments(text, here, existing)
            known = self.written_at(text)
            known = positions[here.same] if known is None and here.same is not None else known
            left = self._gone_statements.get(statement(one_line(text)))
            former = _with_amendments(text, there, gone).same
            self.verdicts[text] = Verdict(
                junk=rubbish.why if rubbish else "",
                known=known,
                contradicts=None if here.contradicts is None or known is not None else positions[here.contradicts],
                conflict_score=float(here.conflict_score),
                departure=self._gone[gone[former]] if left is None and former is not None else left,
            )

    def closest(self, text: str) -> tuple[float, str]:
        """dsh's similarity to the closest generated entry in the file, and that entry."""
        if text not in self._closest:
            scored = ((dsh.similarity(text, other), other) for other in self._generated)
            self._closest[text] = max(scored, default=(0.0, ""))
        return self._closest[text]

    def between(self, text: str, other: str) -> str:
        """`repeat` if `other` says it too, `disputed` if they contradict each other, else nothing."""
        if (text, other) not in self._between:
            (relation,) = relations.compare([text], [other])
            repeats = relation.same is not None or relation.extends is not None
            self._between[text, other] = "disputed" if relation.contradicts is not None else "repeat" * repeats
        return self._between[text, other]

    @cached_property
    def _generated(self) -> list[str]:
        return [m.text for m, entry in zip(self.file.cited, self.file.entries, strict=True) if entry.owner != PERSON]

    @cached_property
    def _existing(self) -> tuple[list[int], list[str]]:
        """Entries to compare with. A terse one, such as `Port: 8080`, means little without its headings."""
        positions, texts = [], []
        for at, (entry, memory) in enumerate(zip(self.file.entries, self.file.cited, strict=True)):
            forms = [text := unpinned(memory.text)]
            if entry.context and len(text.split()) <= _TERSE_WORDS:
                forms.append(f"{secrets.mask(entry.context).replace(SEPARATOR, ' ')}: {text}")
            positions += [at] * len(forms)
            texts += forms
        return positions, texts
