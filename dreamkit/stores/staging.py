"""Working out a plan's exact writes against the stores as they are now, without making them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.plan import Addition, Address, Cited, Plan, Proposal
from dreamkit.stores import markdown
from dreamkit.stores.base import store_key
from dreamkit.stores.markdown import MarkdownWriter
from dreamkit.stores.masking import labelled_texts
from dreamkit.stores.memories import Row
from dreamkit.stores.snapshots import Restorations
from dreamkit.stores.writing import Edit, Insertion, Part, Restoration, Write, Writer

Change = tuple[str, Write]
"""A store's key, and what is done there."""


class _RefusedError(Exception):
    pass


@dataclass
class Staged:
    parts: dict[str, Part] = field(default_factory=dict)
    accepted: list[Proposal] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)


def targets(plan: Plan) -> dict[str, Address]:
    """Every store and file that the plan touches, by key."""
    files = {memory.file for proposal in plan for memory in _touched(proposal)}
    files |= {addition.path for proposal in plan for addition in proposal.additions}
    addresses = [markdown.address(file) if file else plan.source for file in files]
    return dict(sorted((store_key(address), address) for address in addresses))


class Stager:
    """Checks proposals against open stores; `writers` holds one for each of the plan's `targets`."""

    def __init__(self, plan: Plan, writers: Mapping[str, Writer]) -> None:
        self.plan, self.writers = plan, writers
        self._keys: dict[str | None, str] = {None: store_key(plan.source)}
        wanted: dict[str, set[str]] = {}
        lost: dict[str, list[Cited]] = {}
        for proposal in plan:
            if proposal.snapshot:
                lost.setdefault(proposal.snapshot, []).append(proposal.memories[-1])
            for memory in _touched(proposal):
                wanted.setdefault(self.key(memory.file), set()).add(memory.id)
            for addition in proposal.additions:
                self._file(addition.path).expect(addition.host)
        self.rows = {key: writers[key].current(ids) for key, ids in wanted.items()}
        self._restorations = {id: Restorations(plan.source, id, memories) for id, memories in lost.items()}

    def key(self, file: str | None) -> str:
        if file not in self._keys:
            self._keys[file] = store_key(markdown.address(file or ""))
        return self._keys[file]

    def stage(self, proposals: Iterable[Proposal]) -> Staged:
        staged = Staged()
        changes: dict[str, list[Change]] = {}
        claims = _Claims()
        for proposal in proposals:
            try:
                own = self._changes(proposal)
                claims.take(own)
                changes[proposal.id] = own
            except _RefusedError as refusal:
                staged.refused[proposal.id] = str(refusal)
        while unmet := {id: need for id in changes for need in self.plan[id].requires if need not in changes}:
            for id, need in unmet.items():
                staged.refused[id] = f"it depends on proposal {need}, which is not being applied"
                del changes[id]
        grouped: dict[str, list[Write]] = {}
        for key, change in (found for own in changes.values() for found in own):
            grouped.setdefault(key, []).append(change)
        staged.accepted = [self.plan[id] for id in changes]
        staged.parts = {key: self._described(key, own) for key, own in grouped.items()}
        return staged

    def files(self, staged: Staged) -> dict[str, tuple[str | None, str | None]]:
        """Each Markdown file's text before and after, unmasked."""
        writers = ((self.writers[key], part) for key, part in staged.parts.items())
        return {
            str(writer.path): (writer.base, writer.rendered(part, range(len(part.steps))))
            for writer, part in writers
            if isinstance(writer, MarkdownWriter)
        }

    def _described(self, key: str, changes: list[Write]) -> Part:
        part = self.writers[key].stage(changes)
        edits = {(change.proposal, change.id): change for change in changes if isinstance(change, Edit)}
        for step in part.steps:
            if step.key and (step.proposals[0], step.key) not in edits:
                present, restored = self.rows[key].get(step.key), self.plan[step.proposals[0]].memories
                step.was = secrets.mask(present.text) if present and step.before else None
                step.now = "\n".join(memory.text for memory in restored if not memory.revision)
            elif step.key:
                edit = edits[step.proposals[0], step.key]
                row = self.rows[key][step.key]
                step.was = secrets.mask(row.text)
                step.secrets = _secrets_dropped(row, edit)
                step.now = None if edit.remove else step.was if edit.text is None else secrets.mask(edit.text)
            elif step.after:
                step.now = secrets.mask("\n".join(step.after))
        return part

    def _file(self, path: str) -> MarkdownWriter:
        writer = self.writers[self.key(path)]
        if not isinstance(writer, MarkdownWriter):
            raise DreamkitError(f"{path} is not a Markdown file. Plan again.")
        return writer

    def _changes(self, proposal: Proposal) -> list[Change]:
        rows = {memory.id: self._unchanged(memory) for memory in _stored(proposal)}
        changes = [self._restoration(proposal, proposal.snapshot)] if proposal.snapshot else self._edits(proposal, rows)
        for key, change in changes:
            if objection := self.writers[key].objection(change):
                raise _RefusedError(objection)
        return changes

    def _edits(self, proposal: Proposal, rows: Mapping[str, Row]) -> list[Change]:
        text = _unmasked(proposal, rows)
        changes: list[Change] = [
            (self.key(memory.file), _edit(proposal, memory, rows, text)) for memory in _stored(proposal)
        ]
        return changes + [(self.key(new.path), self._insertion(proposal, new, text)) for new in proposal.due_additions]

    def _restoration(self, proposal: Proposal, snapshot: str) -> Change:
        lost = proposal.memories[-1]
        present = None if lost.file else self.rows[self.key(None)].get(lost.id)
        if present and (proposal.keep != lost.id or present.pinned):
            raise _RefusedError(f"memory {lost.id} {'is pinned' if proposal.keep else 'is back already'}")
        if (restoration := self._restorations[snapshot].of(proposal, lost)) is None:
            raise _RefusedError("its snapshot is no longer kept")
        return self.key(lost.file), restoration

    def _unchanged(self, memory: Cited) -> Row:
        row = self.rows[self.key(memory.file)].get(memory.id)
        if row is None:
            raise _RefusedError(f"memory {memory.id} {'has changed or ' if memory.file else ''}is gone since planning")
        if row.revision != memory.revision:
            raise _RefusedError(f"memory {memory.id} has changed since planning")
        return row

    def _insertion(self, proposal: Proposal, addition: Addition, text: str | None) -> Insertion:
        if addition.placement == "moved":
            entries = [self._file(memory.file).entry(memory.id) for memory in proposal.removed if memory.file]
            return Insertion(proposal.id, addition, moved=tuple(entries))
        if not (text or "").strip():
            raise _RefusedError("it has no text to add")
        return Insertion(proposal.id, addition, text or "")


def file_stager(plan: Plan) -> Stager:
    """For those of the plan's proposals that touch only Markdown files, which need not be held to be read."""
    plan = plan.where(lambda proposal: is_decided(proposal) and all(memory.file for memory in _touched(proposal)))
    return Stager(plan, {key: MarkdownWriter(address) for key, address in targets(plan).items()})


def is_decided(proposal: Proposal) -> bool:
    return proposal.kind != "conflict" or proposal.decided


class _Claims:
    """Several proposals may rely on one memory, but only one may change it, and none may remove what another keeps."""

    def __init__(self) -> None:
        self.is_changed: dict[tuple[str, str], bool] = {}

    def take(self, changes: list[Change]) -> None:
        claims = {}
        for key, change in changes:
            if isinstance(change, Edit):
                claims[key, change.id] = change != Edit(change.proposal, change.id)
            elif isinstance(change, Restoration):
                claims[key, change.id] = True
            elif change.addition.placement != "moved":
                claims[key, "" if change.addition.placement == "file" else f"+{change.text}"] = True
        if any(name in self.is_changed and (changed or self.is_changed[name]) for name, changed in claims.items()):
            raise _RefusedError("another proposal in this run changes the same memory")
        self.is_changed.update(claims)


def _stored(proposal: Proposal) -> list[Cited]:
    return [memory for memory in proposal.memories if memory.revision]


def _touched(proposal: Proposal) -> list[Cited]:
    return list(proposal.memories) if proposal.snapshot else _stored(proposal)


def _edit(proposal: Proposal, memory: Cited, rows: Mapping[str, Row], text: str | None) -> Edit:
    row = rows[memory.id]
    edit = Edit(proposal.id, memory.id, remove=memory.id != proposal.keep)
    if proposal.reason in ("pin", "unpin"):
        pin = proposal.reason == "pin"
        return replace(edit, pin=pin) if pin != row.pinned else edit
    if not edit.remove:
        others = [rows[other.id] for other in proposal.removed] if proposal.kind == "merge" else []
        if row.pinned and row.expires_at and any(not o.expires_at or o.expires_at > row.expires_at for o in others):
            raise _RefusedError(f"the pinned memory {memory.id} expires before its copies")
        takes_text = text not in (None, row.text) and not any(a.placement != "moved" for a in proposal.additions)
        absorbs = not (row.pinned or row.locked or row.file)
        edit = replace(
            edit,
            text=text if takes_text else None,
            absorb=tuple(other.id for other in others if absorbs),
            redact=proposal.reason == "secret",
        )
    if row.pinned and edit != Edit(proposal.id, memory.id):
        raise _RefusedError(f"memory {memory.id} is pinned")
    return edit


def _secrets_dropped(row: Row, edit: Edit) -> list[str]:
    texts = [row.text] if edit.remove or edit.text is not None else []
    if edit.remove or edit.redact:
        texts += [f"{key}: {text}" for key, text in labelled_texts(row.metadata)]
    return [secret for text in texts for secret in secrets.masks(text).values() if secret not in (edit.text or "")]


def _unmasked(proposal: Proposal, rows: Mapping[str, Row]) -> str | None:
    """The proposal's text with each mask replaced by the secret behind it in the source."""
    if proposal.text is None or not secrets.MASK.search(proposal.text):
        return proposal.text
    behind: dict[str, set[str]] = {}
    for row in rows.values():
        literal = {label: label for label in secrets.MASK.findall(row.text)}
        for label, secret in (*literal.items(), *secrets.masks(row.text).items()):
            behind.setdefault(label, set()).add(secret)
    if unclear := [label for label in secrets.MASK.findall(proposal.text) if len(behind.get(label, ())) != 1]:
        raise _RefusedError(f"its text holds {unclear[0]}, which stands for no one secret in the source")
    return secrets.MASK.sub(lambda match: min(behind[match[0]]), proposal.text)
