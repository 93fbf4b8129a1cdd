"""The journal: every run's steps, written before the run touches a store."""

import contextlib
import json
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dreamkit.display import Displayed
from dreamkit.errors import DreamkitError
from dreamkit.files import write_text
from dreamkit.home import home, state_folder
from dreamkit.plan import Address, Proposal
from dreamkit.presence import exists
from dreamkit.stores.base import store_key
from dreamkit.stores.writing import Part, Step

FORMAT = 1
_ABANDONED_SECONDS = 3600
# The state folder may be one that the user shares with other programs, and `runs` is a common name.
RUN_FOLDERS = f"runs/{'[0-9]' * 8}-{'[0-9]' * 6}-{'[0-9a-f]' * 6}"
State = Literal["applying", "applied", "undoing", "undone", "empty"]


class Change(NamedTuple):
    """One thing that a run really did, with secrets masked."""

    proposal: str
    location: str
    memory_id: str
    before: str | None
    after: str | None
    """None for a removal; equal to `before` where only a pin, dates or metadata changed."""
    in_effect: bool


@dataclass(repr=False)
class Entry(Displayed):
    """A run as the journal holds it: small state that is rewritten, and steps that are written once."""

    id: str
    started: str
    source: Address
    state: State = "applying"
    """`applying` or `undoing` in a run that is not under way means that it was interrupted."""
    keys: list[str] = field(default_factory=list)
    """The stores and files that it touches."""
    active: list[str] = field(default_factory=list)
    """The proposals that are, or are about to be, in effect."""
    undone: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)
    """Why each proposal that could not be applied was not."""
    skipped: list[str] = field(default_factory=list)
    """Conflicts that nobody decided."""
    notes: list[str] = field(default_factory=list)
    holds_secrets: bool = False
    """The journal can still give back a secret that this run removed."""
    progress: list[dict[str, Any]] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        return home() / "runs" / self.id

    @property
    def interrupted(self) -> bool:
        return self.state in ("applying", "undoing")

    @cached_property
    def proposals(self) -> list[Proposal]:
        """All that the run set out to apply."""
        return [Proposal.from_dict(data) for data in self._read("proposals.json", "proposals")]

    @cached_property
    def parts(self) -> list[Part]:
        parts = []
        for data, done in zip(self._read("steps.json", "parts"), self.progress, strict=True):
            writing = None if done["writing"] is None else set(done["writing"])
            steps = [Step(*step) for step in data["steps"]]
            parts.append(Part(done["address"], steps, data["context"], set(done["landed"]), writing))
        return parts

    @property
    def applied(self) -> list[Proposal]:
        """The proposals in effect."""
        active = set(self.active)
        return [proposal for proposal in self.proposals if proposal.id in active]

    @property
    def addresses(self) -> dict[str, Address]:
        """The stores and files that it touches, by key."""
        return {store_key(done["address"]): done["address"] for done in self.progress}

    def with_dependants(self, ids: Iterable[str]) -> set[str]:
        """These proposals, and those in effect that cannot stand without them."""
        found, applied = set(ids), [proposal for proposal in self.applied if proposal.requires]
        while more := {p.id for p in applied if p.id not in found and found.intersection(p.requires)}:
            found |= more
        return found

    def changes(self) -> list[Change]:
        return [
            Change(step.proposals[0], part.address["location"], step.key, step.was, step.now, index in part.landed)
            for part in self.parts
            for index, step in enumerate(part.steps)
            if step.changes and (step.was or step.now or "").strip() and step.proposals[0] not in self.refused
        ]

    def begin(self, proposals: list[Proposal], parts: list[Part]) -> None:
        """Called with the stores held, so that runs are listed in the order in which they wrote."""
        self.proposals, self.parts, self.started = proposals, parts, datetime.now(UTC).isoformat()
        _drop_abandoned()
        try:
            state_folder("runs", self.id)
            _write(self.folder / "proposals.json", {"proposals": [proposal.to_dict() for proposal in proposals]})
            self.save_steps()
            self.save()
        except (DreamkitError, OSError) as error:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise DreamkitError(f"Nothing was changed, as the journal could not be written. {error}") from None

    def save_steps(self) -> None:
        names = [spec.name for spec in fields(Step)]
        parts = [
            {"context": part.context, "steps": [[getattr(step, name) for name in names] for step in part.steps]}
            for part in self.parts
        ]
        _write(self.folder / "steps.json", {"parts": parts})

    def save(self) -> None:
        """The state file is written last, so a run exists only once its steps do."""
        self.progress = [
            {
                "address": p.address,
                "landed": sorted(p.landed),
                "writing": None if p.writing is None else sorted(p.writing),
            }
            for p in self.parts
        ]
        _write(self.folder / "state.json", {spec.name: getattr(self, spec.name) for spec in fields(Entry)})

    def reload(self) -> None:
        """Another process may have finished, undone or purged the run."""
        vars(self).update(read_state(self.id))
        vars(self).pop("parts", None)

    def _read(self, name: str, key: str) -> list[Any]:
        return [] if self.state == "empty" else list(_read(self.folder / name)[key])


def new_state(source: Address) -> dict[str, Any]:
    now = datetime.now(UTC)
    return {"id": f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}", "started": now.isoformat(), "source": source}


def read_state(id: str) -> dict[str, Any]:
    return _read(home() / "runs" / id / "state.json")


def run_ids() -> list[str]:
    return [file.parent.name for file in home().glob(f"{RUN_FOLDERS}/state.json")]


def states(key: str | None = None) -> Iterator[dict[str, Any]]:
    """The state of each run, newest first; with `key`, of those that were planned on or touched that store."""
    for state in sorted(map(read_state, run_ids()), key=lambda state: state["started"], reverse=True):
        if key is None or key in state["keys"] or key == store_key(state["source"]):
            yield state


def _drop_abandoned() -> None:
    """A run killed before its state was written changed nothing, yet its steps hold unmasked text."""
    for folder in home().glob(RUN_FOLDERS):
        with contextlib.suppress(OSError):
            if not exists(folder / "state.json") and time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder)


def _write(path: Path, data: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, **data}, separators=(",", ":")))


def _read(path: Path) -> dict[str, Any]:
    try:
        data: dict[str, Any] = json.loads(path.read_bytes())
        version = data.pop("format")
    except OSError, ValueError, KeyError, TypeError, AttributeError:
        raise DreamkitError(f"The journal file {path} is damaged. Restore it, or move its folder away.") from None
    if version != FORMAT:
        raise DreamkitError(f"{path} is a journal of format {version}, not {FORMAT}. Upgrade dreamkit.")
    return data
