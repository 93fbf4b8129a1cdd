"""How a store's memories differ between two moments, and whether what is gone is still said elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from dreamkit.language import secrets
from dreamkit.language.junk_shapes import holds_nothing
from dreamkit.plan import Cited
from dreamkit.progress import progress
from dreamkit.stores.snapshots import Kept

Held = dict[str, list[Kept]]
Coverage = Literal["lost", "probably covered", "covered", "no fact"]
_PROBABLE = 0.9
"""Stricter than for a merge, since a needless flag costs a glance and a missed one costs the fact."""


@dataclass
class Difference:
    change: Literal["removed", "edited", "moved", "added", "retagged"]
    """`moved`: the same words under another heading or id. `retagged`: only its metadata, dates or scope changed."""
    before: Kept | None
    after: Kept | None
    coverage: Coverage | None = None
    """For words that are gone: whether a remaining memory still says as much."""
    nearest: Kept | None = None
    """The remaining memory that covers it, or else one that contradicts it or says part of it."""
    contradicted: bool = False
    run: str | None = None
    """The dreamkit run that made the change, if one did."""

    @property
    def memory(self) -> Cited:
        kept = self.before or self.after
        assert kept
        return kept.cited


def memory_versions(held: Held) -> Iterator[tuple[str, str, str, bool]]:
    return ((name, kept.cited.id, _words(kept), kept.live) for name, own in held.items() for kept in own)


def find_differences(then: Held, now: Held) -> list[Difference]:
    old, new = ({(name, kept.cited.id): kept for name, own in held.items() for kept in own} for held in (then, now))
    arrived: dict[tuple[str, str], list[Kept]] = {}
    for kept in (kept for key, kept in new.items() if key not in old):
        arrived.setdefault((_realm(kept), _words(kept)), []).append(kept)
    found = []
    for key, before in old.items():
        if (after := new.get(key)) is None:
            twins = arrived.get((_realm(before), _words(before)))
            found.append(Difference("moved", before, twins.pop()) if twins else Difference("removed", before, None))
        elif before.cited.revision != after.cited.revision and not before.cited.file:
            hidden, reworded = before.live and not after.live, _words(before) != _words(after)
            found.append(Difference("removed" if hidden else "edited" if reworded else "retagged", before, after))
    return found + [Difference("added", None, kept) for own in arrived.values() for kept in own]


def judge_coverage(differences: list[Difference], remaining: list[Kept]) -> None:
    """A memory is covered only from its own scope; in files, from under its own headings or by what is new."""
    groups: dict[tuple[str, str], tuple[list[Difference], list[Kept]]] = {}
    for difference in differences:
        if difference.before and difference.change in ("removed", "edited"):
            difference.coverage = "no fact" if holds_nothing(difference.memory.text) else "lost"
            if difference.coverage == "lost":
                groups.setdefault(_place(difference.before), ([], []))[0].append(difference)
    for kept in remaining:
        groups.get(_place(kept), ([], []))[1].append(kept)
    with progress("Looking for lost facts", len(groups)) as advance:
        for gone, others in groups.values():
            _cover(gone, others)
            advance(1)
    new_in_files = [d.after for d in differences if d.after and d.after.cited.file]
    _cover([difference for difference in differences if difference.coverage == "lost"], new_in_files)


def _cover(gone: list[Difference], others: list[Kept]) -> None:
    if not (gone and others):
        return
    from dreamkit.consolidate import relations

    found = relations.compare([d.memory.text for d in gone], [kept.cited.text for kept in others])
    for difference, relation in zip(gone, found, strict=True):
        near = next((n for n in (relation.same, relation.contradicts, relation.extends) if n is not None), None)
        if relation.safe or (relation.same is not None and relation.same_score >= _PROBABLE):
            difference.coverage = "covered" if relation.safe else "probably covered"
        if near is not None:
            difference.nearest = others[near]
            difference.contradicted = relation.same is None and near == relation.contradicts


def _realm(kept: Kept) -> str:
    """A dream may carry an entry to any file of the folder."""
    return "" if kept.cited.file else kept.cited.scope


def _place(kept: Kept) -> tuple[str, str]:
    return _realm(kept), kept.context


def _words(kept: Kept) -> str:
    """Redacting a secret loses no fact."""
    return secrets.MASK.sub(secrets.REDACTED, kept.cited.text)
