"""Proposals and plans: what every planner produces, and what review and apply consume."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from dreamkit.display import Displayed
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.home import digest

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_PATH = re.compile("[^\0\ud800-\udc7f\udd00-\udfff]+")  # the other surrogates stand for a name's odd bytes
Kind = Literal["merge", "conflict", "prune", "rewrite", "promote", "reclaim", "distill", "restore"]
Placement = Literal["entry", "marked", "moved", "file", "appended"]
Address = dict[str, Any]
"""Where a store lives, as JSON without credentials: `kind`, `location` and whatever else reopens it."""


class Cited(NamedTuple):
    """A memory as the reviewer saw it, with secrets masked."""

    id: str
    text: str
    revision: str | None = None
    """Fingerprint of the stored record. None for a candidate, which is in no store and is never written."""
    date: str | None = None
    scope: str = ""
    category: str = ""
    file: str | None = None
    """The Markdown file that holds it, which may lie outside the plan's source."""
    place: str = ""
    """Headings and line, for display."""


class Addition(NamedTuple):
    """Text that a proposal adds to a file. Additions are written before anything is removed."""

    path: str
    placement: Placement
    """`entry`: the proposal's text as one entry. `marked`: the same with dreamkit's marker. `moved`: the cited
    memories' own lines, under their headings. `file`: a new file. `appended`: verbatim, at the end of a file."""
    heading: str | None = None
    """A heading line such as `## Rules`, created at the end of the file if missing."""
    intro: str = ""
    """Markdown that stands under the heading; a section that lacks it is not reused."""
    within: str | None = None
    """A folder that the path must stay inside once symlinks are resolved."""
    limits: tuple[tuple[str, int], ...] = ()
    """Units and sizes that the file may not exceed afterwards."""
    host: str | None = None
    """The agent whose layout and way of counting apply, where the file cannot show it."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """One change. Every stored memory cited, other than `keep`, is removed.

    `text` goes to the additions if there are any, and otherwise replaces the text of `keep`.
    """

    id: str
    kind: Kind
    reason: str
    memories: tuple[Cited, ...]
    why: str
    keep: str | None = None
    text: str | None = None
    score: float = 1.0
    safe: bool = False
    additions: tuple[Addition, ...] = ()
    requires: tuple[str, ...] = ()
    """Proposals that must be applied in the same run, such as the reclaim that makes room."""
    decided: bool = False
    """Whether a person chose `keep`. An undecided conflict is never applied."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """JSON for the views. Review shows `group` (a title), `warning` and `evidence` (quote, date, source)."""
    snapshot: str | None = None
    """For a restore, which puts back the last memory cited as this snapshot holds it, over `keep` if there is one."""

    def __post_init__(self) -> None:
        if self.safe and (self.kind in ("conflict", "distill", "restore") or self.reason in ("stale", "vague")):
            raise DreamkitError(f"Proposal {self.id} is marked safe, which its kind never is. Plan again.")

    @property
    def memory_ids(self) -> list[str]:
        return [memory.id for memory in self.memories]

    @property
    def removed(self) -> list[Cited]:
        return [memory for memory in self.memories if memory.id != self.keep and memory.revision]

    @property
    def survivor(self) -> Cited | None:
        return next((memory for memory in self.memories if memory.id == self.keep), None)

    @property
    def due_additions(self) -> tuple[Addition, ...]:
        """A candidate that lost its conflict with a stored memory is not added."""
        lost = self.kind == "conflict" and self.survivor is not None and self.survivor.revision is not None
        return () if lost else self.additions

    def choose(self, keep: str) -> Proposal:
        """This conflict, decided in favour of one memory."""
        if self.kind != "conflict" or keep not in self.memory_ids:
            raise DreamkitError(f"Proposal {self.id} is not a conflict that includes {keep}. Check both ids.")
        return replace(self, keep=keep, decided=True)

    def edit(self, text: str) -> Proposal:
        """This proposal with other words, which no check has seen and so are not safe."""
        if not text.strip():
            raise DreamkitError("The new text is empty. Forget the memory instead, or reject the proposal.")
        if self.snapshot or (self.keep is None and self.text is None):
            raise DreamkitError(f"Proposal {self.id} writes no text, so there is nothing to edit.")
        return replace(self, text=text, safe=False)

    def to_dict(self) -> dict[str, Any]:
        plain = ("keep", "text", "score", "safe", "why", "decided", "snapshot")
        return {
            **{"id": self.id, "kind": self.kind, "reason": self.reason, "memory_ids": self.memory_ids},
            **{name: getattr(self, name) for name in plain},
            "memories": [memory._asdict() for memory in self.memories],
            "additions": [addition._asdict() for addition in self.additions],
            "requires": list(self.requires),
            "details": dict(self.details),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Proposal:
        """For dreamkit's own records. `Plan.from_json` checks what a person may have edited."""
        fields = {name: value for name, value in data.items() if name != "memory_ids"}
        fields["memories"] = tuple(Cited(**memory) for memory in data["memories"])
        fields["additions"] = tuple(
            Addition(**{**added, "limits": tuple(map(tuple, added["limits"]))}) for added in data["additions"]
        )
        return cls(**{**fields, "requires": tuple(data["requires"])})


def _checked(entries: list[Any]) -> tuple[Proposal, ...]:
    from pydantic import TypeAdapter, ValidationError

    try:
        proposals = TypeAdapter(tuple[Proposal, ...]).validate_python(entries)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, ('proposals', *first['loc'])))}: {first['msg']}") from None
    for proposal, entry in zip(proposals, entries, strict=True):
        if fault := _fault(proposal, entry["memory_ids"]):
            raise ValueError(f"proposal {proposal.id} {fault}")
    return proposals


def _fault(proposal: Proposal, listed: list[str]) -> str | None:
    if listed != proposal.memory_ids or proposal.keep not in (None, *listed):
        return "has memories that do not agree with its memory_ids and keep"
    if proposal.keep is None and proposal.kind in ("merge", "conflict", "rewrite"):
        return "keeps nothing"
    if (proposal.kind == "restore") != bool(proposal.snapshot and listed):
        return "restores nothing"
    paths = [memory.file for memory in proposal.memories]
    paths += [path for new in proposal.additions for path in (new.path, new.within)]
    if not all(path is None or _PATH.fullmatch(path) for path in paths):
        return "has a path that is empty or not plain text"
    words = (proposal.text or "").replace("\0", " ")
    if any(_UNWRITABLE.search(f"{new.heading}{new.intro}{words}") for new in proposal.additions):
        return "adds something that is not plain text"
    return None


def proposal_id(kind: Kind, reason: str, memories: Iterable[Cited], *more: str) -> str:
    """The same for the same finding in every run, so that a rejection lasts until the memories' words change."""
    return digest(kind, reason, *sorted(f"{memory.id}\0{memory.text}" for memory in memories), *more)


@dataclass(frozen=True, repr=False)
class Plan(Displayed):
    """Proposals for one source. Every method returns a new plan."""

    proposals: tuple[Proposal, ...]
    source: Address
    loaded: int
    extras: Mapping[str, Any] = field(default_factory=dict)
    """Further top-level JSON, such as `budget` and `candidates`."""
    store: Any = field(default=None, compare=False)
    """The open store, if at hand; apply otherwise reopens `source`."""

    def __len__(self) -> int:
        return len(self.proposals)

    def __iter__(self) -> Iterator[Proposal]:
        return iter(self.proposals)

    def __getitem__(self, id: str) -> Proposal:
        if id not in self._by_id:
            raise DreamkitError(f"The plan has no proposal {id}. Copy an id from the plan.")
        return self._by_id[id]

    def __repr__(self) -> str:
        return f"<Plan: {len(self)} proposals ({len(self.safe())} safe) for {self.loaded} memories>"

    @cached_property
    def _by_id(self) -> dict[str, Proposal]:
        return {proposal.id: proposal for proposal in self.proposals}

    def where(self, wanted: Callable[[Proposal], bool]) -> Plan:
        return replace(self, proposals=tuple(filter(wanted, self.proposals)))

    def safe(self) -> Plan:
        """The proposals that can lose no fact."""
        return self.where(lambda proposal: proposal.safe)

    def only(self, *ids: str) -> Plan:
        """The named proposals. Naming a conflict accepts its `keep`."""
        named = (self[id] for id in dict.fromkeys(ids))
        return replace(self, proposals=tuple(replace(p, decided=p.kind == "conflict") for p in named))

    def choose(self, id: str, keep: str) -> Plan:
        """Decide a conflict in favour of the memory `keep`."""
        return self._swap(self[id].choose(keep))

    def edit(self, id: str, text: str) -> Plan:
        """Change the text that a proposal writes."""
        return self._swap(self[id].edit(text))

    def _swap(self, changed: Proposal) -> Plan:
        return replace(self, proposals=tuple(changed if p.id == changed.id else p for p in self.proposals))

    def frame(self) -> pd.DataFrame:
        """One row a proposal."""
        import pandas as pd

        columns = ["id", "kind", "reason", "memory_ids", "keep", "text", "score", "safe", "why"]
        rows = [[*(getattr(p, name) for name in columns), [m.text for m in p.memories]] for p in self]
        return pd.DataFrame(rows, columns=[*columns, "before"]).astype({"score": float, "safe": bool})

    def to_json(self) -> str:
        head = {"format": FORMAT, "loaded": self.loaded, "source": self.source}
        return json.dumps({**head, "proposals": [p.to_dict() for p in self], **self.extras}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str, *, name: str = "The text") -> Plan:
        try:
            data = json.loads(text.removeprefix("\ufeff")) if text.strip() else None
            if not isinstance(data, dict):
                raise ValueError("it is a list or a single value" if text.strip() else "it is empty")
            if (version := data.pop("format")) not in (FORMAT, str(FORMAT)):
                raise DreamkitError(f"{name} is a plan of format {version}, not {FORMAT}. Upgrade dreamkit.")
            proposals = _checked(data.pop("proposals"))
            source = data.pop("source")
            source = {**source, "kind": str(source["kind"]), "location": str(source["location"])}
            if proposals and not _PATH.fullmatch(source["location"]):
                raise ValueError("its source is not a path")
            return cls(proposals, source, data.pop("loaded"), data)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise DreamkitError(f"{name} is not a dreamkit plan: {cause}. Make one with `plan --json`.") from None

    @classmethod
    def load(cls, path: str | Path) -> Plan:
        return cls.from_json(read_text(Path(path).expanduser()), name=str(path))
