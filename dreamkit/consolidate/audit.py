"""Scores a store once; any settings then give their plan at once."""

import gc
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dreamkit.clock import moment
from dreamkit.consolidate import evidence, grouping
from dreamkit.consolidate.checks import check
from dreamkit.consolidate.conflicts import Arbiter
from dreamkit.consolidate.evidence import Evidence
from dreamkit.consolidate.merges import FEW_COPIES, Merger
from dreamkit.consolidate.pairs.columns import SHOWN
from dreamkit.consolidate.pi import PiRules
from dreamkit.consolidate.stale import Ages
from dreamkit.consolidate.statements import Statements
from dreamkit.display import Displayed
from dreamkit.plan import Plan, Proposal
from dreamkit.settings import Settings
from dreamkit.settings.consolidate import ConsolidateSettings
from dreamkit.stores import opening
from dreamkit.stores.base import Store

_SURE_CONFLICT = 0.85
"""A conflict this clear claims its memories before a merge can."""
_SURE_JUNK = 0.85
"""Junk less clear than this gives way to a merge that scores higher, which loses less if either is wrong."""
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def audit(
    store: Any,
    *,
    now: datetime | str | None = None,
    settings: Settings | None = None,
    executor: Executor | None = None,
    early: Callable[[Plan], object] | None = None,
) -> Audit:
    """Read a store and score its memories. Nothing is written to it.

    Scores are cached as they come, so an interrupted audit resumes and a repeated one only scores what is new.

    Parameters
    ----------
    store
        A store, or anything that `dreamkit.open` takes.
    now
        The moment at which ages and expiry are judged.
    settings
        What `Audit.plan` uses when given none; by default, the saved settings.
    executor
        Runs the models' work in chunks, on other processes or machines. The result is the same.
    early
        Receives a plan of the cheap findings (secrets, junk, copies, stale memories) before pairs are compared.
    """
    with _collecting_seldom():
        result = Audit(opening.open(store), moment(now), settings, executor)
        if early:
            early(result.plan())
        result.compare()
    return result


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Rows and proposals are made by the ten thousand and all kept, so searching them for garbage only costs time."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            gc.freeze()  # Thawing files them with the oldest objects, unsearched.
            gc.unfreeze()
        gc.set_threshold(*usual)


class Audit(Displayed):
    """A store's memories with their scores."""

    def __init__(self, store: Store, now: datetime, settings: Settings | None, executor: Executor | None) -> None:
        self.store, self.now, self._settings = store, now, settings
        self.memories = store.memories(now=now)
        self.statements = Statements(self.memories)
        self.checks = check(
            self.memories, keys=self.statements.row_keys, can_rewrite=store.can_rewrite, executor=executor
        )
        self.ages = Ages(self.statements, now)
        self._executor, self._compared = executor, False
        self._use(Evidence.none())

    def __repr__(self) -> str:
        return f"<Audit of {self.store.name}: {len(self.memories):,} memories>"

    def compare(self) -> None:
        """The slow step: score the pairs."""
        statements = self.statements
        found = evidence.gather(statements.texts, statements.keys, statements.places, self._executor)
        self._use(found.doubting(statements.by_hand))
        # The caller may shut its executor down once the audit is made.
        self._executor, self._compared = None, True

    @property
    def settings(self) -> Settings:
        return self._settings or Settings.load()

    @property
    def models(self) -> tuple[str, ...]:
        """The names of the models that compared pairs."""
        return self.evidence.models

    @property
    def pairs(self) -> pd.DataFrame:
        """One row for each compared pair: its scores, the chance of each relation, and what the safe test proved."""
        found, statements = self.evidence, self.statements
        ids = np.array(statements.ids, dtype=object)[statements.first_rows]
        texts = np.array(statements.texts, dtype=object)
        sides = {"first": ids[found.first], "second": ids[found.second]}
        sides |= {"first_text": texts[found.first], "second_text": texts[found.second]}
        scores = pd.DataFrame(found.verdicts[:, : len(SHOWN)].astype(float).round(3), columns=list(SHOWN))
        frame = pd.DataFrame(sides, dtype="str").assign(duplicate=found.merge).join(scores)
        return frame.astype({"first_proven": bool, "second_proven": bool})

    @cached_property
    def pi(self) -> PiRules:
        return PiRules(self.statements)

    @_collecting_seldom()
    def plan(self, settings: Settings | None = None) -> Plan:
        """The proposals under some settings. No memory is in two of them."""
        chosen = (settings or self.settings).consolidate
        found = _Claims()
        (self._by_pi if chosen.rules == "pi" else self._by_models)(chosen, found)
        return Plan(tuple(found.proposals), self.store.address, len(self.memories), store=self.store)

    def _use(self, found: Evidence) -> None:
        self.evidence = found
        self._merger = Merger(self.statements, found, self.store.can_rewrite)
        self._arbiter = Arbiter(self.statements, found)

    def _by_models(self, settings: ConsolidateSettings, found: _Claims) -> None:
        found.add(self.checks.proposals(settings))
        found.add(self._conflicts(settings, found, _SURE_CONFLICT))
        found.add_instead(self._merges(self._merger, settings.merge_threshold, self._held_against_merges(found)))
        found.add(self._conflicts(settings, found))
        found.add(self.ages.proposals(settings.stale_days, found.ids))
        found.add(self.checks.rewrites(settings, found.ids))

    def _by_pi(self, settings: ConsolidateSettings, found: _Claims) -> None:
        found.add(self.checks.secrets())
        # Pi asks for more than the share, and scores have three decimals.
        overlap = settings.keyword_overlap + 1e-4
        merger = self._pi_merger if self._compared else self._merger
        found.add(self._merges(merger, overlap, self._taken(found), weakest=1))
        found.add(self._conflicts(settings, found))
        found.add(self.ages.proposals(settings.stale_days, found.ids))
        found.add(self.pi.vague(settings.min_words, found.ids))

    @cached_property
    def _pi_merger(self) -> Merger:
        return Merger(self.statements, self.pi.evidence.proving(self.evidence.proven), self.store.can_rewrite)

    def _taken(self, found: _Claims) -> set[int]:
        number_of = self.statements.number_of
        return {number_of[id] for id in found.ids if id in number_of}

    def _held_against_merges(self, found: _Claims) -> set[int]:
        taken, pairs = self._taken(found), self.evidence
        bars = np.zeros(len(self.statements.texts))
        bars[list(taken)] = 1
        for proposal in filter(_is_doubtful_junk, found.proposals):
            number = self.statements.number_of.get(proposal.memories[0].id)
            if number is not None and len(self.statements.rows(number)) == 1:
                bars[number] = proposal.score
        bar = np.maximum(bars[pairs.first], bars[pairs.second])
        surer = (bar > 0) & (pairs.merge > bar)
        return taken.difference(pairs.first[surer].tolist(), pairs.second[surer].tolist())

    def _merges(
        self, merger: Merger, threshold: float, taken: set[int], weakest: float = grouping.WEAKEST_LINK
    ) -> list[Proposal]:
        groups = grouping.merge_groups(merger.evidence, threshold, taken, self.statements.pinned, weakest)
        taken.update(number for group in groups for number in group)
        groups += [(number,) for number in self.statements.repeated if number not in taken]
        merges = [proposal for group in groups for proposal in merger.proposals(group)]
        return sorted(merges, key=lambda merge: (not merge.safe, -merge.score, -len(merge.memories), merge.id))

    def _conflicts(self, settings: ConsolidateSettings, found: _Claims, at_least: float = 0) -> list[Proposal]:
        taken, rows = self._taken(found), self.statements.rows
        if at_least:
            taken.update(self.evidence.centres)
            taken.update(number for number in self.statements.repeated if len(rows(number)) > FEW_COPIES)
        groups = grouping.timelines(self.evidence, settings.conflict_threshold, taken)
        return [p for group in groups if self._arbiter.score(group) >= at_least for p in self._arbiter.proposals(group)]


def _is_doubtful_junk(proposal: Proposal) -> bool:
    """An echo of a boot file cites its evidence, and is not in doubt."""
    return proposal.kind == "prune" and proposal.score < _SURE_JUNK and "evidence" not in proposal.details


class _Claims:
    """Proposals so far, and the memories that they hold."""

    def __init__(self) -> None:
        self.proposals: list[Proposal] = []
        self.ids: set[str] = set()

    def add(self, proposals: Iterable[Proposal]) -> None:
        added = list(proposals)
        self.proposals += added
        self.ids.update([memory.id for proposal in added for memory in proposal.memories])

    def add_instead(self, proposals: list[Proposal]) -> None:
        """Drops each earlier proposal of one memory that these take over."""
        ids = {memory.id for proposal in proposals for memory in proposal.memories}
        self.proposals = [earlier for earlier in self.proposals if earlier.memories[0].id not in ids] + proposals
        self.ids |= ids
