"""A memory file as planners see it, and what it would become."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import pandas as pd

from dreamkit.budget.hosts import Host, choose_host
from dreamkit.errors import DreamkitError
from dreamkit.plan import Cited, Proposal
from dreamkit.presence import is_dir, is_file
from dreamkit.settings.budget import BudgetSettings
from dreamkit.stores import markdown
from dreamkit.stores.markdown import Entry, MarkdownWriter
from dreamkit.stores.markdown.markers import PERSON
from dreamkit.stores.memories import cite, to_frame
from dreamkit.stores.writing import Edit, Insertion

INDEX = "MEMORY.md"


def locate(path: str | Path) -> Path:
    """The memory file that `path` is or holds. It need not exist yet, but its folder must."""
    file = Path(path).expanduser().resolve()
    if is_dir(file):
        return next(
            (found.resolve() for found in sorted(file.iterdir()) if found.name.upper() == INDEX.upper()), file / INDEX
        )
    if file.suffix.lower() not in markdown.SUFFIXES:
        raise DreamkitError(f"{file} is not a Markdown memory file. Name one such as {INDEX}.")
    if not is_dir(file.parent):
        raise DreamkitError(f"The folder {file.parent} does not exist. Check the path.")
    return file


class MemoryFile:
    """One reading of the file; a missing file is empty."""

    def __init__(self, path: Path) -> None:
        markdown.check_size(path)
        self.path = path
        self.address = markdown.address(path)
        self._writer = MarkdownWriter(self.address)
        self.text = self._writer.base or ""
        self.entries: list[Entry] = self._writer.document.entries

    @cached_property
    def memories(self) -> pd.DataFrame:
        """A row for each of `entries`, with secrets masked."""
        return to_frame(markdown.entry_rows(self._writer.document, self.path))

    @cached_property
    def cited(self) -> list[Cited]:
        return cite(self.memories)

    @cached_property
    def generated(self) -> list[int]:
        """Positions of the entries that a generator's marker claims and nobody has pinned."""
        pinned = self.memories["pinned"].tolist()
        return [at for at, entry in enumerate(self.entries) if entry.owner != PERSON and not pinned[at]]

    @cached_property
    def archives(self) -> list[MemoryFile]:
        paths = (self.path.with_suffix(suffix) for suffix in (".archive.md", ".archive.txt"))
        return [MemoryFile(path) for path in paths if is_file(path)]

    def host(self, settings: BudgetSettings) -> Host:
        host = choose_host(self.path, self.text, settings)
        if settings.host == "auto" and host.name == "custom" and self.archives:
            # The only signs of the host may have been reclaimed.
            return choose_host(self.path, self.archives[0].text, settings)
        return host

    def archive_path(self, host: Host) -> Path:
        """Beside the file, where no agent loads it or takes it for a daily note."""
        is_indexed = host.indexes_folder or "memory" in self.path.parts[-3:-1]
        return self.path.with_suffix(".archive.txt" if is_indexed else ".archive.md")

    def after(self, proposals: Iterable[Proposal]) -> str:
        """The text as apply would leave it, worked out by the same code but without reading anything again."""
        changes: list[Edit | Insertion] = []
        writer = self._writer
        for proposal in proposals:
            changes += [Edit(proposal.id, memory.id, remove=True) for memory in proposal.removed]
            for addition in proposal.due_additions:
                if addition.path == str(self.path):
                    changes.append(Insertion(proposal.id, addition, proposal.text or ""))
                    writer = self._hermes_writer if addition.host == "hermes" else writer
        part = writer.stage(changes)
        return writer.rendered(part, range(len(part.steps))) or ""

    @cached_property
    def _hermes_writer(self) -> MarkdownWriter:
        writer = MarkdownWriter(self.address)
        writer.base = self._writer.base
        writer.expect("hermes")
        return writer
