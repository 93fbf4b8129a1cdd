"""Memory entries that speak of a workflow. They add to its evidence, and never stand in for a conversation."""

from pathlib import Path

from dreamkit.distill.forms import mentions
from dreamkit.distill.workflows import Workflow
from dreamkit.plan import Cited
from dreamkit.transcripts import notes
from dreamkit.transcripts.evidence import stems
from dreamkit.transcripts.reading import Transcripts

_MOST = 3


def memory_entries(transcripts: Transcripts) -> list[Cited]:
    written = notes.session_notes(notes.memory_tree(transcripts), transcripts.conversations)
    return notes.entries(notes.memory_files(transcripts)) + [note.entry for note in written]


def supporting(workflow: Workflow, entries: list[Cited]) -> list[dict[str, str]]:
    found = [entry for entry in entries if _speaks_of(entry.text, workflow)][:_MOST]
    return [{"quote": entry.text, "date": entry.date or "", "source": Path(entry.file or "").name} for entry in found]


def _speaks_of(text: str, workflow: Workflow) -> bool:
    if workflow.steps:
        return sum(mentions(text, name) for name in {step.name for step in workflow.steps}) >= 2
    wanted = stems(workflow.request)
    return 2 * len(wanted & stems(text)) > len(wanted)
