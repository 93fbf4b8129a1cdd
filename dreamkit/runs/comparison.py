"""What happened to a store since a snapshot, whoever did it, and the plan that puts back what was lost."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import pandas as pd

from dreamkit.display import Displayed
from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.plan import Cited, Plan, Proposal, proposal_id
from dreamkit.runs.differences import Coverage, Difference, Held, find_differences, judge_coverage, memory_versions
from dreamkit.runs.past import concerns
from dreamkit.runs.run import list_runs
from dreamkit.runs.snapshots import read, watched
from dreamkit.stores.base import Store
from dreamkit.stores.markdown import MarkdownStore
from dreamkit.stores.markdown.escaping import one_line
from dreamkit.stores.snapshots import WHOLE_FILE, Kept, Snapshot, Snapshots

_GROUPS: dict[Coverage, str] = {
    "lost": "Facts that nothing covers",
    "probably covered": "Probably covered",
    "covered": "Covered",
    "no fact": "Held no fact",
}
_ORDER = (*_GROUPS, None)
_BRINGS_SECRET = "This brings back a secret."
_COMES_REDACTED = "It comes back with [REDACTED] for its secret."


@dataclass(repr=False)
class Comparison(Displayed):
    store: Store
    snapshot: Snapshot
    loaded: int
    differences: list[Difference]
    """Lost facts first."""
    deleted_files: list[str]

    def __repr__(self) -> str:
        return f"<Comparison with snapshot {self.snapshot.id}: {len(self.differences)} changes, {len(self.lost)} lost>"

    @property
    def lost(self) -> list[Difference]:
        """The facts that no remaining memory covers."""
        return [difference for difference in self.differences if difference.coverage == "lost"]

    @property
    def counts(self) -> Counter[str]:
        return Counter(difference.change for difference in self.differences)

    def frame(self) -> pd.DataFrame:
        """One row a change."""
        rows = [
            [d.change, d.coverage, d.memory.id, d.memory.scope, *map(_text, (d.before, d.after, d.nearest)), d.run]
            for d in self.differences
        ]
        return pd.DataFrame(rows, columns=["change", "coverage", "id", "scope", "before", "after", "nearest", "run"])

    def plan(self) -> Plan:
        """One proposal for each deleted file, and for each other memory that was removed or edited. None is safe."""
        gone = [d for d in self.differences if d.coverage and not (d.after and d.after.pinned)]
        in_file: dict[str | None, list[Difference]] = {name: [] for name in self.deleted_files}
        for difference in self.differences:
            if difference.before and difference.memory.file in in_file:
                in_file[difference.memory.file].append(difference)
        files = [self._file(name, in_file[name]) for name in self.deleted_files]
        memories = [self._memory(difference) for difference in gone if difference.memory.file not in in_file]
        return Plan((*files, *memories), self.store.address, self.loaded, store=self.store)

    def _file(self, name: str, own: list[Difference]) -> Proposal:
        lost = sum(difference.coverage == "lost" for difference in own)
        why = f"{Path(name).name} was deleted. Of its entries, nothing covers {lost:,} of {len(own):,}."
        memories = [d.memory for d in own] or [
            Cited(Path(name).name, "(a file without entries)", scope=name, file=name)
        ]
        return self._proposal(WHOLE_FILE, memories, None, why, {"group": "Deleted files"})

    def _memory(self, difference: Difference) -> Proposal:
        assert difference.coverage
        details: dict[str, Any] = {"group": _GROUPS[difference.coverage]}
        if difference.nearest and difference.nearest is not difference.after:
            near = difference.nearest.cited
            details["evidence"] = [{"quote": near.text, "date": near.date, "source": near.file}]
        reason = difference.coverage.replace(" ", "_")
        present = difference.after.cited if difference.after else None
        return self._proposal(reason, [difference.memory], present, _why(difference), details)

    def _proposal(
        self, reason: str, lost: list[Cited], present: Cited | None, why: str, details: dict[str, Any]
    ) -> Proposal:
        if any(secrets.MASK.search(memory.text) for memory in lost):
            details["warning"] = _BRINGS_SECRET if self.snapshot.exact else _COMES_REDACTED
        memories = (*([present] if present else []), *(memory._replace(revision=None) for memory in lost))
        id = proposal_id("restore", "", memories, lost[0].file or "")
        keep = present.id if present else None
        return Proposal(id, "restore", reason, memories, why, keep, details=details, snapshot=self.snapshot.id)


def compare(source: Any, snapshot: str | None = None) -> Comparison:
    """Compare a store with a snapshot. Nothing is written.

    Parameters
    ----------
    snapshot
        An id, or its beginning or end. By default the last one taken by hand, or a routine one since then.
    """
    store = watched(source)
    now = read(store).memories
    chosen, then = _baseline(store, snapshot, now)
    differences = find_differences(then, now)
    judge_coverage(differences, [kept for own in now.values() for kept in own if kept.live])
    _attribute(differences, store, chosen)
    differences.sort(key=lambda difference: _ORDER.index(difference.coverage))
    deleted = [name for name in then if name not in now] if store.address["kind"] == "markdown" else []
    return Comparison(store, chosen, sum(map(len, now.values())), differences, deleted)


def _baseline(store: Store, wanted: str | None, now: Held) -> tuple[Snapshot, Held]:
    """A routine snapshot taken the morning after must not hide the night, so the last day's worst case is shown."""
    snapshots = Snapshots(store.address)
    if not (listed := snapshots.listed()):
        raise DreamkitError(f"{store.name} has no snapshot yet. Take one with `dreamkit snapshot`.")
    if wanted:
        listed = [found for found in listed if found.id.startswith(wanted) or found.id.endswith(wanted)]
        if len(listed) != 1:
            cause = "Several snapshots match" if listed else "There is no snapshot"
            raise DreamkitError(f"{cause} {wanted}. See `dreamkit snapshot --list`.")
    yesterday = datetime.now(UTC) - timedelta(days=1)
    end = next((n for n, found in enumerate(listed, 1) if found.exact or found.taken < yesterday), len(listed))
    present = set(memory_versions(now))

    def interest(option: tuple[Snapshot, Held]) -> tuple[int, bool]:
        versions = set(memory_versions(option[1]))
        return len(versions - present), versions != present

    return max(((found, snapshots.memories(found.id)) for found in listed[:end]), key=interest)


def _attribute(differences: list[Difference], store: Store, snapshot: Snapshot) -> None:
    made: dict[tuple[str | None, str | None], str] = {}
    for run in reversed(list_runs() if differences else []):
        if datetime.fromisoformat(run.started) >= snapshot.taken and concerns(run, store):
            pairs = [(change.before, change.after) for change in run.changes() if change.in_effect]
            if isinstance(store, MarkdownStore):  # where a rewritten entry is one removed and one added
                pairs = [half for old, new in pairs if old != new for half in ((old, None), (None, new))]
                pairs += [(None, one_line(proposal.text)) for proposal in run.applied if proposal.text]
            made.update(dict.fromkeys(pairs, run.id))
    for difference in differences:
        after = None if difference.change == "removed" else _text(difference.after)
        difference.run = made.get((_text(difference.before), after))


def _why(difference: Difference) -> str:
    done = f"It was {difference.change}" + (f" by run {difference.run}" if difference.run else "")
    if difference.coverage == "no fact":
        return f"{done}, and was only a way of saying that there was nothing to say."
    if difference.contradicted:
        return f"{done}, and a remaining memory says otherwise."
    if difference.coverage == "lost":
        return f"{done}, and no remaining memory says {'all of ' if difference.nearest else ''}this."
    return f"{done}, but a remaining memory {'says' if difference.coverage == 'covered' else 'seems to say'} as much."


def _text(kept: Kept | None) -> str | None:
    return kept.cited.text if kept else None
