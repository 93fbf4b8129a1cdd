"""The written rules of Pi's Dream: keyword overlap within a category, and a least number of meaningful words."""

from collections.abc import Collection
from concurrent.futures import Executor
from functools import cached_property

import numpy as np

from dreamkit.consolidate import candidates
from dreamkit.consolidate.evidence import Evidence
from dreamkit.consolidate.pairs.neighbours import Links
from dreamkit.consolidate.pairs.verdicts import verdicts
from dreamkit.consolidate.statements import Statements
from dreamkit.language import categories
from dreamkit.language.models import SCALE
from dreamkit.language.sketches import sketches
from dreamkit.language.words import content_words, stem
from dreamkit.plan import Proposal, proposal_id

LEAST_OVERLAP = 0.3


class PiRules:
    def __init__(self, statements: Statements, executor: Executor | None = None) -> None:
        self.statements, self._executor = statements, executor
        self._words = [content_words(text) for text in statements.texts]
        self._keywords = [frozenset(map(stem, words)) for words in self._words]

    @cached_property
    def evidence(self) -> Evidence:
        """Pairs scored by their share of keywords in common. The models still decide who survives and what is safe."""
        texts, keys, places = self.statements.texts, self.statements.keys, self.statements.places
        pools = [np.array(pool) for pool in candidates.grouped(zip(places, self._categories(), strict=True)).values()]
        near = candidates.within(pools, keys, sketches(self._keywords, SCALE), "keywords")
        close = self._overlaps(near) > 0.5
        more = candidates.completing(near.where(close), places, min)
        links = candidates.joined([near, more])
        overlaps = self._overlaps(links)
        links, overlaps = links.where(overlaps >= LEAST_OVERLAP), overlaps[overlaps >= LEAST_OVERLAP]
        return Evidence(*links, verdicts(texts, keys, links, self._executor), overlaps, np.zeros(len(overlaps)))

    def vague(self, least: int, taken: Collection[str]) -> list[Proposal]:
        short = (number for number, words in enumerate(self._words) if len(words) < least)
        found = ((number, memory) for number in short for memory in self.statements.memories(number))
        return [
            Proposal(
                proposal_id("prune", "vague", [memory.cited]),
                "prune",
                "vague",
                (memory.cited,),
                f"Has fewer than {least} meaningful words ({len(self._words[number])}).",
                details={"group": "Too short"},
            )
            for number, memory in found
            if not memory.pinned and memory.cited.id not in taken
        ]

    def _categories(self) -> list[str]:
        """The store's own, or else the nearest of Pi's ten."""
        known = [self.statements.cited[row].category for row in self.statements.first_rows]
        inferred = iter(
            categories.infer([text for text, name in zip(self.statements.texts, known, strict=True) if not name])
        )
        return [name.lower() or next(inferred) for name in known]

    def _overlaps(self, links: Links) -> np.ndarray:
        pairs = ((self._keywords[a], self._keywords[b]) for a, b in zip(*links, strict=True))
        return np.array([len(a & b) / max(1, min(len(a), len(b))) for a, b in pairs]).round(3)
