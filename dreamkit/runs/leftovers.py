"""After a run removes a secret: clearing the store's other copies, and naming those that remain."""

from collections.abc import Iterator, Mapping

from dreamkit.language.erasing import Eraser
from dreamkit.runs.journal import Entry
from dreamkit.stores.base import store_key
from dreamkit.stores.writing import Part, Step, Writer


def clear(run: Entry, writers: Mapping[str, Writer]) -> None:
    eraser = eraser_for(run)
    if not eraser or run.state != "applying":
        return
    places = [
        place
        for part in run.parts
        for place in writers[store_key(part.address)].erase(eraser, [step.key for step in secret_steps(run, part)])
    ]
    run.holds_secrets = True
    run.notes.append("Rotate the secret: it has been in the agent's prompts, and may be in backups and transcripts.")
    run.notes += [f"A copy of the secret remains in {place}." for place in places]
    run.notes.append(f"The journal keeps a copy for undo. Remove it with Purge or `dreamkit purge {run.id}`.")


def secret_steps(run: Entry, part: Part) -> Iterator[Step]:
    """The steps in effect that redact a secret, or drop one along with its memory."""
    moved = {p.id for p in run.proposals if any(addition.placement == "moved" for addition in p.additions)}
    steps = (part.steps[index] for index in sorted(part.landed))
    return (step for step in steps if step.secrets and step.proposals[0] not in moved)


def eraser_for(run: Entry) -> Eraser:
    return Eraser(secret for part in run.parts for step in secret_steps(run, part) for secret in step.secrets)
