"""What can be told from one memory alone: secrets, junk, echoes of boot files and wording."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from dreamkit.consolidate import echoes, quality
from dreamkit.language import junk, junk_shapes, secrets, third_person
from dreamkit.plan import Cited, Proposal, proposal_id
from dreamkit.settings.consolidate import ConsolidateSettings
from dreamkit.stores.memories import cite, listed

HANDWRITTEN_ODDS = 0.1
"""A person chose to write it down, and its headings carry part of its meaning, so it is this much less likely junk."""
_NEVER_HANDWRITTEN = ("heading", "command", "prompt", "empty")


def check(
    memories: pd.DataFrame,
    *,
    keys: np.ndarray | None = None,
    can_rewrite: bool = True,
    executor: Executor | None = None,
) -> Checks:
    """Score each memory of a masked frame, once. `keys` spares fingerprinting the texts again."""
    kinds, scores = junk.assess(listed(memories["text"]), keys=keys, executor=executor)
    by_hand = (memories["owner"] == "person").to_numpy()
    if by_hand.any():
        doubted = HANDWRITTEN_ODDS * scores / (HANDWRITTEN_ODDS * scores + 1 - scores)
        meant = np.isin(kinds, _NEVER_HANDWRITTEN) | memories["form"].isin(("code", "row")).to_numpy()
        scores = np.where(by_hand, np.where(meant, 0, doubted.round(3)), scores)
    return Checks(memories, kinds, scores, can_rewrite)


class Checks:
    """Stored scores, from which any settings give their proposals at once."""

    def __init__(self, memories: pd.DataFrame, kinds: np.ndarray, scores: np.ndarray, can_rewrite: bool) -> None:
        self.memories, self.can_rewrite = memories, can_rewrite
        self._kinds, self._scores = kinds, scores
        changeable = ((memories["status"] == "live") & ~memories["pinned"]).to_numpy()
        self._holds_secret = memories["secrets"].to_numpy().astype(bool)
        self._redactable = changeable & self._holds_secret & ~memories["locked"].to_numpy()
        self._prunable = changeable & ~self._holds_secret
        self._junk: list[Proposal] = []
        self._junk_from = np.inf
        self._echoes: dict[tuple[str, ...], list[Proposal]] = {}

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Each memory's junk score, and the kind that it would be."""
        whys = [junk.KINDS[kind].why for kind in self._kinds]
        return self.memories[["id"]].assign(junk_kind=self._kinds, junk_score=self._scores, junk_why=whys)

    def proposals(self, settings: ConsolidateSettings) -> list[Proposal]:
        """Redactions, then prunes of echoes and junk. No memory is in two of them."""
        echoed = [p for p in self._echoes_of(settings.boot_files) if p.score >= settings.echo_threshold]
        taken = {proposal.memories[0].id for proposal in echoed}
        found = (p for p in self._junk_down_to(settings.junk_threshold) if p.score >= settings.junk_threshold)
        return [*self.secrets(), *echoed, *(p for p in found if p.memories[0].id not in taken)]

    def secrets(self) -> list[Proposal]:
        """A redaction for each memory that holds a secret and may be changed."""
        return list(self._redactions)

    def protected_secrets(self) -> list[dict[str, object]]:
        """As JSON, the memories that hold a secret but may not be changed, and so get no proposal."""
        return list(self._protected)

    def rewrites(self, settings: ConsolidateSettings, taken: Collection[str]) -> list[Proposal]:
        """A few rewordings, of memories that are not among the ids `taken`."""
        return [proposal for proposal in self._rewordings if proposal.keep not in taken][: settings.max_rewrites]

    def quality(self) -> pd.DataFrame:
        """Each live memory's words, facts, voice and category."""
        return self._quality.copy()

    def targets(self) -> pd.DataFrame:
        """How many live memories meet each of Dream's quality targets."""
        return quality.targets(self._quality)

    def rewritable(self) -> pd.DataFrame:
        """The memories whose wording dreamkit may propose to change."""
        memories = self.memories
        # A file's "I" may be its agent or its owner, and an assistant's "I" is not the user.
        is_users = memories["file"].isna() & (memories["actor"].isna() | (memories["actor"] == "user"))
        allowed = (is_users & ~memories["locked"]).to_numpy(bool) & self._prunable & self.can_rewrite
        return memories.take(np.flatnonzero(allowed).tolist())

    @cached_property
    def _quality(self) -> pd.DataFrame:
        return quality.measure(self.memories[self.memories["status"] == "live"])

    @cached_property
    def _redactions(self) -> list[Proposal]:
        holders = self.memories[self._redactable]
        found = zip(cite(holders), holders["secrets"], strict=True)
        return [_redaction(memory, kinds, self.can_rewrite) for memory, kinds in found]

    @cached_property
    def _protected(self) -> list[dict[str, object]]:
        holders = self.memories.loc[self._holds_secret & ~self._redactable, ["id", "secrets", "status", "pinned"]]
        return [
            {"id": id, "kinds": list(kinds), "state": status if status != "live" else "pinned" if pinned else "locked"}
            for id, kinds, status, pinned in holders.itertuples(index=False)
        ]

    @cached_property
    def _rewordings(self) -> list[Proposal]:
        if not _opens_in_first_person(self.memories).any():
            return []
        memories = self.rewritable()
        reworded = ((m, third_person.reword(m.text)) for m in cite(memories[_opens_in_first_person(memories)]))
        why = "Is in the first person, so an agent that recalls it may take it to be about itself."
        return [rewording(memory, text, "first person", why) for memory, text in reworded if text]

    def _junk_down_to(self, threshold: float) -> list[Proposal]:
        """Proposals are built as the threshold first reaches them, since most never are."""
        if threshold < self._junk_from:
            due = self._prunable & (self._scores >= threshold) & (self._scores < self._junk_from)
            memories, kinds, scores = self.memories[due], self._kinds[due], self._scores[due]
            disposable = ((memories["owner"] != "person") & ~memories["metadata"].map(bool)).to_numpy()
            for positions, copies in _copies(memories):
                kind, score = kinds[positions[0]], scores[positions[0]]
                safe = score == 1 and disposable[positions].all() and junk_shapes.holds_nothing(copies[0].text)
                prune = _prune(copies, "vague" if kind == "vague" else "junk", score, *junk.KINDS[kind])
                self._junk.append(replace(prune, safe=True) if safe else prune)
            self._junk.sort(key=lambda proposal: (-proposal.score, proposal.id))
            self._junk_from = threshold
        return self._junk

    def _echoes_of(self, boot_files: tuple[str, ...]) -> list[Proposal]:
        if boot_files and boot_files not in self._echoes:
            memories = self.memories[self._prunable]
            found = echoes.find(memories, boot_files)
            self._echoes[boot_files] = [
                _echo(copies, found[positions[0]])
                for positions, copies in _copies(memories.iloc[list(found)], list(found))
            ]
        return self._echoes.get(boot_files, [])


def rewording(memory: Cited, text: str, reason: str, why: str) -> Proposal:
    id = proposal_id("rewrite", reason, [memory])
    return Proposal(id, "rewrite", reason, (memory,), why, memory.id, text, details={"group": "Wording"})


def _opens_in_first_person(memories: pd.DataFrame) -> np.ndarray:
    return np.array([text.startswith(third_person.OPENINGS) for text in listed(memories["text"])], dtype=bool)


def _copies(memories: pd.DataFrame, positions: Sequence[int] | None = None) -> list[tuple[list[int], list[Cited]]]:
    """Identical memories of one scope, which a person need judge only once."""
    groups: dict[tuple[str, ...], tuple[list[int], list[Cited]]] = defaultdict(lambda: ([], []))
    places = zip(
        memories["context"].tolist(), memories["owner"].fillna("").tolist(), memories["form"].tolist(), strict=True
    )
    for position, memory, place in zip(positions or range(len(memories)), cite(memories), places, strict=True):
        at, copies = groups[memory.scope, memory.text, *place]
        at.append(position)
        copies.append(memory)
    return list(groups.values())


def _prune(copies: list[Cited], reason: str, score: float, group: str, why: str, **details: object) -> Proposal:
    id = proposal_id("prune", reason, copies)
    return Proposal(id, "prune", reason, tuple(copies), why, score=float(score), details={"group": group, **details})


def _echo(copies: list[Cited], echo: echoes.Echo) -> Proposal:
    why = f"Repeats {echo.file.name}, which the agent loads anyway."
    evidence = [{"quote": echo.passage, "date": None, "source": str(echo.file)}]
    return _prune(copies, "junk", echo.score, "Echoes of boot files", why, evidence=evidence)


def _redaction(memory: Cited, kinds: tuple[str, ...], can_rewrite: bool) -> Proposal:
    where = "" if secrets.MASK.search(memory.text) else " in its metadata"
    why = f"Holds a secret{where} ({', '.join(kinds)}); the rest of the memory stays."
    warning = "Rotate it: redacting cannot take it back from the prompts, logs and backups that it has reached."
    if not can_rewrite:
        warning += " The embedder is unknown, so the vector stays that of the old text."
    id, details = proposal_id("rewrite", "secret", [memory]), {"group": "Secrets", "warning": warning}
    return Proposal(id, "rewrite", "secret", (memory,), why, memory.id, secrets.redact(memory.text), details=details)
