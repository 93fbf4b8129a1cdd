"""Everything that a report says, as data. Nothing is written, and the slow parts wait until they are asked for."""

from __future__ import annotations

import hashlib
import os
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from dreamkit.budget.memory_file import locate
from dreamkit.budget.report import Budget
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.language import secrets
from dreamkit.language.erasing import Eraser
from dreamkit.plan import Plan
from dreamkit.presence import exists, is_file
from dreamkit.runs.snapshots import with_topic_files
from dreamkit.settings import Settings
from dreamkit.stores.base import Store
from dreamkit.stores.markdown import MarkdownStore

if TYPE_CHECKING:
    from dreamkit.consolidate.audit import Audit
    from dreamkit.promote.promotion import Promotion

_LEAK_COLUMNS = ("id", "secrets", "text", "file", "line_start", "line_end")


class Input(NamedTuple):
    role: str
    name: str
    sha256: str
    of: str
    """What was hashed."""


class Leak(NamedTuple):
    place: str
    """A memory's id, or a file and line."""
    kinds: tuple[str, ...]
    text: str
    """Masked."""


class Findings:
    """A store at one moment, under some settings.

    Parameters
    ----------
    into
        The memory file to measure and promote into, if the store is not one.
    """

    def __init__(
        self,
        store: Store,
        now: datetime,
        settings: Settings,
        *,
        recalls: Any = None,
        into: str | Path | None = None,
        audit: Audit | None = None,
    ) -> None:
        self.store, self.now, self.settings, self.recalls, self._audit = store, now, settings, recalls, audit
        self.memory_file = _memory_file(store, into)
        if recalls is not None and self.memory_file is None:
            raise DreamkitError("Promotion scores need a memory file. Name one with --into.")
        if into and recalls is None and not exists(locate(into)):
            raise DreamkitError(f"{locate(into)} does not exist. Check the path.")

    @cached_property
    def audit(self) -> Audit:
        from dreamkit.consolidate.audit import audit

        return self._audit or audit(self.store, now=self.now, settings=self.settings)

    @cached_property
    def plan(self) -> Plan:
        return self.audit.plan(self.settings)

    @cached_property
    def memories(self) -> pd.DataFrame:
        """The audit's own, if there is one; a check alone needs no model."""
        audit = self._audit or vars(self).get("audit")
        return audit.memories if audit else self.store.memories(now=self.now)

    @cached_property
    def budget(self) -> Budget | None:
        from dreamkit.runs.promoting import measure_budget

        file = self.memory_file
        return measure_budget(file, now=self.now, settings=self.settings) if file and exists(file) else None

    @cached_property
    def promotion(self) -> Promotion | None:
        from dreamkit.runs.promoting import score_recalls

        if self.recalls is None or self.memory_file is None:
            return None
        return score_recalls(self.recalls, self.memory_file, now=self.now, settings=self.settings)

    @cached_property
    def leaks(self) -> list[Leak]:
        """Every secret: in pinned and hidden memories too, and in a file's headings, front matter and topic files."""
        holders = self.memories[self.memories["secrets"].astype(bool)]
        files = set(with_topic_files(self.store).files()) if isinstance(self.store, MarkdownStore) else set()
        files |= {self.memory_file} if self.budget and self.memory_file else set()
        in_files = {leak.place: leak for file in sorted({f.resolve() for f in files}) for leak in self._leaks_in(file)}
        leaks = []
        for id, kinds, text, file, start, end in holders[list(_LEAK_COLUMNS)].to_numpy().tolist():
            if pd.isna(file):
                leaks.append(Leak(f"memory {secrets.mask(id)}", kinds, text))
            elif not any(self._line(file, line) in in_files for line in range(start, end + 1)):
                leaks.append(Leak(self._line(file, start), kinds, text))
        return [*leaks, *in_files.values()]

    @property
    def leaks_outside_entries(self) -> list[Leak]:
        """Secrets in the store's headings, comments and front matter, which no proposal can reach."""
        if not isinstance(self.store, MarkdownStore):
            return []
        spans = self.memories.loc[self.memories["secrets"].astype(bool), ["file", "line_start", "line_end"]]
        held = {self._line(file, line) for file, start, end in spans.to_numpy() for line in range(start, end + 1)}
        leaks = (leak for file in self.store.files() for leak in self._leaks_in(file.resolve()))
        return [leak for leak in leaks if leak.place not in held]

    @property
    def models(self) -> dict[str, str]:
        """The models that compared pairs, each with the digest of its converted weights."""
        from dreamkit.language.conversion import model_folder

        weights = {name: _file_input("", model_folder(name) / "model.bin") for name in self.audit.models}
        return {name: f"int8, SHA-256 {found.sha256[:16]}" for name, found in weights.items()}

    @property
    def files(self) -> list[Path]:
        """Every file that is read."""
        named: list[Any] = [self.store.address.get(name) for name in ("location", "config", "history", "pi")]
        named += [self.memory_file, self.recalls, *self.settings.consolidate.boot_files]
        named += self.store.files() if isinstance(self.store, MarkdownStore) else []
        return [Path(name).expanduser() for name in named if _is_file(name)]

    def relative(self, path: str | Path) -> str:
        """A path as seen from the source's folder, so that moving the folder changes no report."""
        root, path = Path(self.store.address["location"]), Path(path)
        return path.relative_to(root).as_posix() if root in path.parents else path.name

    def inputs(self) -> list[Input]:
        found = [self._source()]
        if self.budget and self.memory_file and str(self.memory_file) != self.store.address["location"]:
            found.append(_file_input("Memory file", self.memory_file))
        if self.promotion and _is_file(self.recalls):
            found.append(_file_input("Recalls", Path(self.recalls).expanduser()))
        elif self.promotion:
            rows = self.promotion.candidates()[["id", "text", "hits", "queries"]].to_csv(lineterminator="\n")
            found.append(Input("Recalls", "recalled memories", _sha256(rows), "the candidates and their counts"))
        boot_files = (Path(name).expanduser() for name in self.settings.consolidate.boot_files)
        return found + [_file_input("Boot file", path) for path in boot_files if is_file(path)]

    def _source(self) -> Input:
        address = self.store.address
        if _is_file(address["location"]) and address["kind"] in ("markdown", "export"):
            return _file_input("Source", Path(address["location"]))
        name = "a DataFrame" if address["kind"] == "frame" else Path(address.get("config") or address["location"]).name
        if isinstance(self.store, MarkdownStore):
            lines = [f"{_file_input('', file).sha256}  {self.relative(file)}\n" for file in self.store.files()]
            return Input("Source", name, _sha256("".join(lines)), "every file’s name and bytes")
        lines = sorted(f"{id} {revision}\n" for id, revision in self.memories[["id", "revision"]].to_numpy().tolist())
        return Input("Source", secrets.mask(name), _sha256("".join(lines)), "every memory’s id and fields")

    def _leaks_in(self, file: Path) -> list[Leak]:
        text, line, counted = read_text(file), 1, 0
        found = secrets.find(text)
        on_line: dict[int, list[secrets.Secret]] = {}
        for secret in found:
            line, counted = line + text.count("\n", counted, secret.start), secret.start
            on_line.setdefault(line, []).append(secret)
        lines = Eraser(text[secret.start : secret.end] for secret in found)(text).split("\n") if found else []
        return [
            Leak(self._line(file, line), tuple(dict.fromkeys(s.kind for s in own)), secrets.mask(lines[line - 1]))
            for line, own in on_line.items()
        ]

    def _line(self, file: str | Path, line: int) -> str:
        return f"{self.relative(file)}, line {line}"


def _memory_file(store: Store, into: str | Path | None) -> Path | None:
    if into:
        return locate(into)
    own = locate(store.path) if isinstance(store, MarkdownStore) else None
    return own if own and exists(own) else None


def _is_file(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and os.path.isfile(os.path.expanduser(name))  # noqa: PTH111, PTH113


def _file_input(role: str, path: Path) -> Input:
    with path.open("rb") as stream:
        return Input(role, path.name, hashlib.file_digest(stream, "sha256").hexdigest(), "the file’s bytes")


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
