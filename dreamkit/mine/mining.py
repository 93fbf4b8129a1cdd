"""From transcripts to proposals for a memory file."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from dreamkit.budget.memory_file import locate
from dreamkit.clock import moment
from dreamkit.display import Displayed
from dreamkit.distill.assets import Asset, inventory
from dreamkit.distill.forms import is_covered
from dreamkit.distill.workflows import find_workflows
from dreamkit.mine import existing
from dreamkit.mine.candidates import Candidate, candidates
from dreamkit.mine.filing import Shelf
from dreamkit.mine.gotchas import gotchas
from dreamkit.mine.planning import Planner
from dreamkit.mine.report import closing_report
from dreamkit.mine.sayings import Saying, noted_sayings, typed_sayings
from dreamkit.plan import Cited, Plan, Proposal
from dreamkit.presence import is_dir, may_exist
from dreamkit.settings import Settings
from dreamkit.transcripts import notes
from dreamkit.transcripts.evidence import evidence, in_focus, last_days, summary, thread_count, window_start
from dreamkit.transcripts.reading import Transcripts, read_for
from dreamkit.transcripts.repository import Repository

_PROSE = ("bullet", "paragraph")


@dataclass(frozen=True, repr=False)
class Mining(Displayed):
    """Transcripts read once. `plan` looks at the memory file afresh each time."""

    transcripts: Transcripts
    into: Path
    now: datetime
    settings: Settings
    focus: str = ""

    def __repr__(self) -> str:
        return f"<Mining: {self.transcripts.threads} conversations, into {self.into}>"

    def plan(self, settings: Settings | None = None) -> Plan:
        """New entries, superseded ones, tags and cleared notes. None of them is safe."""
        settings = settings or self.settings
        chosen = settings.transcripts
        window = last_days(self.transcripts, self.now, chosen.mine_days)
        shelf, repository = Shelf(self.into, settings), Repository(self.transcripts.root)
        found = self._candidates(window, settings, repository)
        checked = self._checked(shelf, repository)
        planner = Planner(shelf, self._global_shelf(settings), self._elsewhere(), self.now)
        proposals = tuple(planner.proposals(found, checked))
        workflows = find_workflows(window.conversations, chosen, self.focus)
        extras = {
            "transcripts": summary(self.transcripts, window, chosen.mine_days),
            "candidates": [_candidate_row(candidate, planner.proposed.get(candidate)) for candidate in found],
            "entries": [_entry_row(entry) for entry in checked],
            "workflows": [workflow.summary for workflow in workflows if not is_covered(workflow, self._assets)],
            "budget": shelf.host.usage(shelf.file.text),
            "budget_after": shelf.host.usage(planner.after()),
        }
        plan = Plan(proposals, shelf.file.address, len(shelf.file.entries), extras)
        return replace(plan, extras={**extras, "report": closing_report(plan)})

    def candidates(self, settings: Settings | None = None) -> pd.DataFrame:
        """One row a candidate, with its evidence and, if it gets no entry, why."""
        columns = ["text", "kind", "score", "conversations", "evidence", "skipped", "proposal"]
        return pd.DataFrame(self.plan(settings).extras["candidates"], columns=columns)

    def entries(self, settings: Settings | None = None) -> pd.DataFrame:
        """One row for each entry that the file has, with the quotes behind it and what the repository lacks."""
        return pd.DataFrame(
            self.plan(settings).extras["entries"], columns=["id", "text", "place", "evidence", "missing"]
        )

    @cached_property
    def _assets(self) -> list[Asset]:
        return inventory(self.transcripts.root)

    @cached_property
    def _typed(self) -> list[Saying]:
        """From all of the project's past, since an old entry's evidence is old too."""
        templates = "\n".join(asset.text for asset in self._assets if asset.form == "command")
        return [
            s for s in typed_sayings(self.transcripts.conversations, templates) if s.quote.time <= self.now.timestamp()
        ]

    def _candidates(self, window: Transcripts, settings: Settings, repository: Repository) -> list[Candidate]:
        since, least = window_start(self.now, settings.transcripts.mine_days), settings.transcripts.conversations
        noted = noted_sayings(notes.session_notes(notes.memory_tree(window, self.into), window.conversations))
        recent = [saying for saying in (*self._typed, *noted) if since <= saying.quote.time <= self.now.timestamp()]
        recent += [saying for recurring in gotchas(window.conversations, least) for saying in recurring]
        found = [
            c for c in candidates(recent, least) if not self.focus or in_focus(self.focus, (s.text for s in c.sayings))
        ]
        for candidate, missing in zip(found, repository.missing(map(_checked_words, found)), strict=True):
            candidate.missing = missing
        return sorted(found, key=Candidate.rank)

    def _checked(self, shelf: Shelf, repository: Repository) -> list[existing.Checked]:
        prose = (
            cited for cited, entry in zip(shelf.file.cited, shelf.file.entries, strict=True) if entry.form in _PROSE
        )
        entries = [entry for entry in prose if not self.focus or in_focus(self.focus, [entry.text])]
        missing = repository.missing(entry.text for entry in entries)
        # A link in an index is relative to the memory file, not to the project.
        missing = [[name for name in names if not may_exist(self.into.parent / name)] for names in missing]
        return existing.check(entries, missing, self._typed if entries else [], self.transcripts.conversations)

    def _global_shelf(self, settings: Settings) -> Shelf | None:
        named = settings.transcripts.global_file
        path = locate(named) if named else notes.global_file(self.transcripts, self.into)
        return Shelf(path.resolve(), settings, is_global=True) if path and path.resolve() != self.into else None

    def _elsewhere(self) -> list[Cited]:
        files = [*notes.memory_files(self.transcripts), *sorted(self.into.parent.glob("memory-*.md"))]
        return notes.entries(file for file in files if file.resolve() != self.into)


def _checked_words(candidate: Candidate) -> str:
    """An error may well be about a file that is not there."""
    return re.sub(r" fails with `[^`]*`", "", candidate.words)


def _candidate_row(candidate: Candidate, proposal: Proposal | None) -> dict[str, Any]:
    return {
        "text": candidate.entry,
        "kind": candidate.kind,
        "score": candidate.score,
        "conversations": thread_count(candidate.quotes),
        "evidence": evidence(candidate.quotes),
        "skipped": candidate.skipped or None,
        "proposal": proposal.id if proposal else None,
    }


def _entry_row(checked: existing.Checked) -> dict[str, Any]:
    entry = checked.entry
    shown = {"evidence": evidence(checked.quotes), "missing": checked.missing}
    return {"id": entry.id, "text": entry.text, "place": entry.place, **shown}


def _memory_file(path: Path) -> Path:
    """An agent makes its memory folder only when it first needs one."""
    folder = path.parent
    is_agents = folder.name in ("memory", ".claude", ".mimocode") or folder.parts[-3:-1] == ("memory", "projects")
    return path if is_agents and path.suffix == ".md" and is_dir(folder.parent) else locate(path)


def mine_transcripts(
    source: str | Path | Transcripts,
    into: str | Path,
    *,
    project: str | Path | None = None,
    all_projects: bool = False,
    focus: str = "",
    now: datetime | str | None = None,
    settings: Settings | None = None,
) -> Mining:
    """Find the rules, decisions, facts and gotchas in a project's transcripts. Nothing is written.

    Parameters
    ----------
    source
        A database, a log or a folder of them, or transcripts that were read already.
    into
        The memory file, which need not exist yet. Its project's transcripts are the ones read.
    project, all_projects
        Read this project's transcripts instead, or everything.
    focus
        Keep only candidates and entries that mention one of these words.
    """
    file, when = _memory_file(Path(into).expanduser().resolve()), moment(now)
    transcripts = read_for(source, Path(into).expanduser(), project, all_projects)
    return Mining(transcripts, file, when, settings or Settings.load(), focus)
