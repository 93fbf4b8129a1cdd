"""What a run did, taken from its journal."""

from collections.abc import Sequence

from markupsafe import Markup

from dreamkit.runs.journal import Change, Entry
from dreamkit.views import pieces
from dreamkit.views.diffs import word_diff
from dreamkit.views.display import view
from dreamkit.views.plan import effect
from dreamkit.views.wording import count

MAX_REFUSALS = 5


def outcome(run: Entry) -> Markup:
    """How the run stands, with its refusals and notes."""
    refusals = list(run.refused.values()) if run.state != "undone" else []
    more = [f"And {len(refusals) - MAX_REFUSALS:,} more."] if len(refusals) > MAX_REFUSALS else []
    refused = _points(f"Refused {count(len(refusals), 'proposal')}.", [*refusals[:MAX_REFUSALS], *more])
    skipped = f"Left {count(len(run.skipped), 'conflict')} undecided." if run.skipped else ""
    return pieces.stack(
        _headline(run),
        refused if refusals else "",
        pieces.notice(skipped) if skipped else "",
        notes(run),
    )


def notes(run: Entry) -> Markup:
    return _points("A secret was removed." if run.holds_secrets else "", run.notes)


def purge_offer(run: Entry) -> Markup:
    warning = pieces.muted("This is final: Undo will then restore everything but the secret.")
    return pieces.bar(pieces.action("Purge the secret from the journal", "purge", run.id), warning)


def purged(copies: Sequence[str]) -> tuple[str, pieces.Tone]:
    """What to say after a purge, given the places that it could not reach."""
    remaining = "".join(f" A copy remains in {place}." for place in copies)
    return f"Purged from the journal and the snapshots, for good.{remaining}", "warn" if copies else "good"


def _headline(run: Entry) -> Markup:
    if run.interrupted:
        return pieces.notice(f"Finish it with “dreamkit finish {run.id}”, or undo it.", "bad", title="Interrupted.")
    if run.state == "empty":
        return pieces.notice("Nothing was changed.")
    if run.state == "undone":
        return pieces.notice(f"Run {run.id} was taken back.", "good", title="Undone.")
    title = f"Applied {count(len(run.active), 'change')}."
    return pieces.notice(f"Run {run.id} {effect(run.applied, past=True) or 'is in effect'}.", "good", title=title)


def _points(title: str, points: list[str]) -> Markup:
    items = Markup().join(Markup("<div>{}</div>").format(point) for point in points)
    return pieces.notice(items, "warn", title=title) if points else Markup()


def verb(change: Change) -> str:
    if change.before == change.after:
        return "Fields only"
    return "Removed" if change.after is None else "Added" if change.before is None else "Updated"


def change_table(changes: list[Change]) -> Markup:
    """Each change as it really happened, word by word."""

    def cells(change: Change) -> list[str]:
        before, after = word_diff(change.before or "", change.after or "")
        state = pieces.badge(verb(change)) if change.in_effect else pieces.badge("Undone", "info")
        return [state, pieces.verbatim(before), pieces.verbatim(after)]

    return pieces.table(["Change", "Before", "After"], map(cells, changes))


@view.register
def run_view(run: Entry) -> Markup:
    changes = run.changes()
    title = count(len(changes), "change") + (", the first 50" if len(changes) > 50 else "")
    return pieces.stack(outcome(run), pieces.folded(title, change_table(changes[:50])) if changes else "")
