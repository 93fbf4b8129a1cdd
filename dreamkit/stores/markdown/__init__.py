"""MEMORY.md and its kin, as people and agents write them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.home import digest
from dreamkit.language import secrets
from dreamkit.plan import Address
from dreamkit.presence import exists, inside, is_dir, is_file
from dreamkit.stores.base import Store
from dreamkit.stores.markdown import changes, markers
from dreamkit.stores.markdown.entries import Document, Entry, day_in
from dreamkit.stores.markdown.escaping import one_line
from dreamkit.stores.markdown.parsing import parse, split
from dreamkit.stores.markdown.restoring import Restorer
from dreamkit.stores.memories import Row
from dreamkit.stores.pieces import Pieces
from dreamkit.stores.textfile import FileWriter
from dreamkit.stores.writing import Edit, Insertion, Part, Restoration, Step, Write, Writer

__all__ = ["Document", "Entry", "MarkdownStore", "MarkdownWriter", "address", "check_size", "entry_rows", "parse"]

SUFFIXES = (".md", ".markdown", ".txt")
MAX_MARKDOWN_BYTES = 50_000_000
MAX_FILES = 20_000


def address(path: str | Path) -> Address:
    return {"kind": "markdown", "location": str(Path(path).expanduser().resolve())}


class MarkdownStore(Store):
    """One file, or a folder of them; each file is a scope of its own."""

    def __init__(self, path: str | Path) -> None:
        self.address = address(path)
        self.path = Path(self.address["location"])

    def files(self, *, may_be_empty: bool = False) -> list[Path]:
        """In a folder: its own Markdown files, and those anywhere under its `memory` folder."""
        if not is_dir(self.path):
            return [self.path]
        found = sorted({*inside(self.path), *inside(self.path / "memory", deep=True)})
        live = (file for file in reversed(found) if file.suffix.lower() == ".md" and not file.stem.endswith(".archive"))
        files = {file.resolve(): file for file in live if is_file(file)}
        if not (files or may_be_empty):
            raise DreamkitError(f"{self.path} holds no mem0 store and no Markdown files. Check the path.")
        if len(files) > MAX_FILES:
            raise DreamkitError(f"{self.path} is over the limit of {MAX_FILES:,} files. Open a folder inside it.")
        return sorted(files.values())

    def rows(self) -> list[Row]:
        rows = []
        for file in self.files():
            check_size(file)
            own = entry_rows(parse(read_text(file), file.resolve()), file.resolve())
            if self.path not in (file, file.parent):
                for row in own:
                    row.id = f"{file.parent.relative_to(self.path).as_posix()}/{row.id}"
            rows += own
        return rows

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        yield MarkdownWriter(self.address)


def check_size(file: Path) -> None:
    if exists(file) and file.stat().st_size > MAX_MARKDOWN_BYTES:
        raise DreamkitError(f"{file} is over the limit of 50 MB for a Markdown file. Split it.")


def entry_rows(document: Document, path: Path) -> list[Row]:
    """One row for each entry, in order. Ids come from the words, so edits elsewhere in the file leave them alone."""
    sections = [entry.section for entry in document.entries]
    names = [digest(path.name, secrets.mask(f"{s}\n{e.text}")) for s, e in zip(sections, document.entries, strict=True)]
    copies, seen = Counter(names), Counter[str]()
    rows = []
    for name, section, entry in zip(names, sections, document.entries, strict=True):
        seen[name] += 1
        row = Row(
            id=name if seen[name] == 1 else f"{name}~{seen[name]}",
            text=entry.text,
            # Removing one copy renames the next, which a repeated apply must notice.
            revision=digest(section, entry.owner, str(copies[name]), *entry.source),
            created_at=entry.written or day_in(path.name),
            pinned=entry.pinned,
            file=str(path),
            section=section,
            context=entry.context,
            line_start=entry.line_start,
            line_end=entry.line_end,
            owner=entry.owner,
            form=entry.form,
        )
        rows.append(row)
    return rows


class MarkdownWriter(FileWriter):
    hermes: bool | None = None

    def expect(self, host: str | None) -> None:
        """Call it before anything is parsed: a file of one entry or none cannot show that it is Hermes's."""
        if host == "hermes" and not (self.base or "").lstrip("\ufeff").startswith("#"):
            self.hermes = True

    @cached_property
    def document(self) -> Document:
        return parse(self.base or "", self.path, hermes=self.hermes)

    @cached_property
    def _by_id(self) -> dict[str, tuple[Entry, Row]]:
        rows = entry_rows(self.document, self.path)
        return {row.id: (entry, row) for entry, row in zip(self.document.entries, rows, strict=True)}

    @cached_property
    def _written(self) -> set[str]:
        """Each entry's words, and the marker of those edited since."""
        return {words for entry in self.document.entries for words in (entry.text, entry.suffix)}

    @cached_property
    def _restorers(self) -> dict[str, Restorer]:
        return {}

    def entry(self, id: str) -> Entry:
        return self._by_id[_own_id(id)][0]

    def current(self, ids: Collection[str]) -> dict[str, Row]:
        return {id: self._by_id[_own_id(id)][1] for id in ids if _own_id(id) in self._by_id}

    def objection(self, change: Write) -> str | None:
        if isinstance(change, Edit):
            return changes.objection(self.entry(change.id), change)
        if isinstance(change, Restoration):
            if change.record["line"] is None:
                return f"{self.path} exists already" if self.base is not None else None
            return self._restorer(change.record["text"]).objection(change.record["line"])
        placement, within = change.addition.placement, change.addition.within
        if within and not self.path.is_relative_to(Path(within).resolve()):
            return f"{change.addition.path} leads outside {within}"
        if placement == "file":
            return f"{self.path} exists already" if self.base is not None else None
        if placement == "appended":
            there = " ".join(change.text.split()) in " ".join((self.base or "").split())
        else:
            words = one_line(change.text)
            there = placement != "moved" and (words in self._written or markers.own_marker(words) in self._written)
        return f"{self.path.name} has this text already" if there else None

    def steps(self, edits: Sequence[Write]) -> list[Step]:
        steps = [changes.edit_step(self.document, self.entry(e.id), e) for e in edits if isinstance(e, Edit)]
        steps += changes.insertion_steps(self.document, [e for e in edits if isinstance(e, Insertion)])
        steps += self._restoring([e for e in edits if isinstance(e, Restoration)])
        return steps + list(changes.emptied_headings(self.document, steps))

    def _restorer(self, text: str) -> Restorer:
        if text not in self._restorers:
            old = parse(text, self.path)
            if old.hermes and not self.document.hermes and not self.document.headings:
                self.document = parse(self.base or "", self.path, hermes=True)
            self._restorers[text] = Restorer(old, self.document)
        return self._restorers[text]

    def _restoring(self, restorations: list[Restoration]) -> list[Step]:
        wanted: dict[str, dict[int, tuple[str, str]]] = {}
        for each in restorations:
            if each.record["line"] is None:
                return [Step([each.proposal], each.id, [], [each.record["text"]])]
            wanted.setdefault(each.record["text"], {})[each.record["line"]] = (each.proposal, each.id)
        return [step for text, lines in wanted.items() for step in self._restorer(text).steps(lines)]

    def stage(self, changes: Sequence[Write]) -> Part:
        part = super().stage(changes)
        part.context["hermes"] = self.document.hermes
        part.context["whole"] = any(isinstance(c, Restoration) and c.record["line"] is None for c in changes)
        return part

    def split(self, text: str, part: Part) -> Pieces:
        if part.context.get("whole"):  # a restored file is one piece, so that it comes back byte for byte
            return Pieces("", [text] if text else [], [""] if text else [], "")
        return split(text, part.context["hermes"])


def _own_id(id: str) -> str:
    """Without the subfolder that tells apart files of one name."""
    return id.rpartition("/")[2]
