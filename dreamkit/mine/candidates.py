"""Gathering sayings that make one point, and deciding which points have earned an entry."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from dreamkit.language import secrets
from dreamkit.mine.likeness import similarities
from dreamkit.mine.sayings import Saying
from dreamkit.mine.stance import Stance, overlap, repeats, reverses, stance
from dreamkit.transcripts.evidence import Quote, stems, thread_count
from dreamkit.transcripts.records import day
from dreamkit.transcripts.wording.reading import Kind

MAX_COMPARED = 1000
"""Distinct wordings that are compared by meaning. Several times more than a memory file can take."""
_RELATED = 0.3
_ORDER: tuple[Kind, ...] = ("rule", "decision", "gotcha", "pattern", "knowledge")


@dataclass(eq=False)
class Candidate:
    sayings: list[Saying]
    skipped: str = ""
    """Why it gets no entry, if so."""
    missing: list[str] = field(default_factory=list)
    """Paths and symbols in it that the repository lacks."""

    @property
    def lead(self) -> Saying:
        """The saying whose words the entry takes: a person's before a note's, then the fullest."""
        return max(
            self.sayings, key=lambda s: (s.note is None, s.force == "explicit", len(stance(s.text).words), s.quote.time)
        )

    @property
    def kind(self) -> Kind:
        return self.lead.kind

    @property
    def stance(self) -> Stance:
        return stance(self.lead.text)

    @property
    def quotes(self) -> list[Quote]:
        return [saying.quote for saying in self.sayings]

    @property
    def explicit(self) -> bool:
        return any(saying.force == "explicit" for saying in self.sayings)

    @property
    def typed(self) -> bool:
        return any(saying.note is None for saying in self.sayings)

    @property
    def time(self) -> float:
        return max(saying.quote.time for saying in self.sayings)

    @property
    def score(self) -> float:
        """Rises with each further conversation. It ranks candidates, and is not a probability."""
        return round(1 - (0.3 if self.explicit else 1) * 0.5 ** thread_count(self.quotes), 2)

    @property
    def words(self) -> str:
        """The entry without its tags. A decision says when it was made."""
        lead = self.lead
        text = secrets.redact(lead.text)
        undated = lead.kind == "decision" and not re.search(r"\d{4}-\d\d-\d\d", text)
        return f"{day(lead.quote.time)}: {text}" if undated else text

    @property
    def entry(self) -> str:
        return f"{self.words}{' [unverified]' if self.missing else ''} [{self.lead.quote.conversation}]"

    @property
    def why(self) -> str:
        times = thread_count(self.quotes)
        what = "A standing instruction" if self.kind in ("rule", "pattern") else "Asked to be remembered"
        what = {"decision": "A design decision", "gotcha": "An error with its fix"}.get(self.kind, what)
        if times == 1:
            return f"{what}, {'in the user’s own words' if self.typed else 'from the agent’s notes'}."
        said = what if self.explicit or self.kind == "gotcha" else "Said" if self.typed else "Noted"
        return f"{said}{',' if said == what else ''} in {times} separate conversations."

    def rank(self) -> tuple[int, float, float, str]:
        return _ORDER.index(self.kind), -self.score, -self.time, self.lead.text


def candidates(sayings: Iterable[Saying], least: int) -> list[Candidate]:
    """Those that were explicit or repeated; `skipped` is set on any that a later one overrules."""
    wordings: dict[Stance, list[Saying]] = defaultdict(list)
    for saying in sayings:
        if saying.force != "passing" and stance(saying.text).words:
            wordings[stance(saying.text)].append(saying)
    found = sorted(map(Candidate, wordings.values()), key=lambda c: (not _earned(c, least), -c.score, -c.time))
    found, overflow = found[:MAX_COMPARED], [c for c in found[MAX_COMPARED:] if _earned(c, least)]
    for candidate in overflow:
        candidate.skipped = (
            f"Only the strongest {MAX_COMPARED:,} are considered. Narrow the run with --focus or --days."
        )
    earned = [candidate for candidate in _merged(found) if _earned(candidate, least)]
    _mark_overruled(earned)
    return earned + overflow


def _among(found: Sequence[Candidate]) -> np.ndarray:
    texts = [candidate.lead.text for candidate in found]
    return similarities(texts, texts)


def _earned(candidate: Candidate, least: int) -> bool:
    return candidate.explicit or (thread_count(candidate.quotes) >= least and not _is_part_of_a_request(candidate))


def _is_part_of_a_request(candidate: Candidate) -> bool:
    """A line of a retyped request repeats only because the request does."""
    rests = [stems(saying.rest) for saying in candidate.sayings[:10]]
    return all(len(rest) >= 5 and overlap(rest, rests[0]) >= 0.7 for rest in rests)


def _merged(found: list[Candidate]) -> list[Candidate]:
    alike = _among(found)
    stances, explicit = [c.stance for c in found], [c.explicit for c in found]
    leads = np.zeros(len(found), dtype=bool)
    for at, candidate in enumerate(found):
        near = np.flatnonzero(leads & (alike[at] >= _RELATED))
        for other in near[np.argsort(-alike[at, near], kind="stable")][:5]:
            if repeats(stances[at], stances[other], alike[at, other], loosely=not (explicit[at] and explicit[other])):
                found[other].sayings += candidate.sayings
                break
        else:
            leads[at] = True
    return [candidate for candidate, is_lead in zip(found, leads, strict=True) if is_lead]


def _mark_overruled(earned: list[Candidate]) -> None:
    """What a person typed outranks a note, and otherwise the later outranks the earlier."""
    alike = _among(earned)
    standing = [(candidate.typed, candidate.time) for candidate in earned]
    stances = [candidate.stance for candidate in earned]
    for at, candidate in enumerate(earned):
        for other in np.argsort(-alike[at], kind="stable")[:8]:
            if standing[other] > standing[at] and reverses(stances[other], stances[at], alike[at, other]):
                candidate.skipped = f"Overruled on {day(earned[other].time)}: “{earned[other].words}”"
                break
