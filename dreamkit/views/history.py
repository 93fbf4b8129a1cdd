"""The History notebook's parts: changes since a snapshot, past runs, and the gates."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from markupsafe import Markup

from dreamkit.plan import Cited
from dreamkit.runs.comparison import Comparison
from dreamkit.runs.differences import Difference
from dreamkit.runs.journal import Change
from dreamkit.runs.past import file_versions
from dreamkit.runs.run import Run
from dreamkit.runs.unattended.gates import Gate, Verdict
from dreamkit.stores.snapshots import Snapshot
from dreamkit.views import pieces
from dreamkit.views.diffs import file_diff, word_diff
from dreamkit.views.display import view
from dreamkit.views.pieces import Tile
from dreamkit.views.plan import group_title, moves
from dreamkit.views.runs import outcome, purge_offer, verb
from dreamkit.views.wording import count, listed, short_path, shorten

MAX_FILES = 10
MAX_CHARACTERS = 600
_COVERAGE: dict[str, pieces.Tone] = {"lost": "bad", "probably covered": "warn", "covered": "good", "no fact": "plain"}
_KINDS = {"promote": "promotion", "conflict": "settled conflict", "distill": "distilled file"}


def minute(at: datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}"


def snapshot_label(snapshot: Snapshot) -> str:
    return f"{minute(snapshot.taken)} · {count(snapshot.size, 'memory')} · {snapshot.cause}"


@view.register
def _comparison(comparison: Comparison) -> Markup:
    shown = comparison.differences[:20]
    more = len(comparison.differences) - len(shown)
    return pieces.stack(
        summary(comparison),
        difference_table(shown) if shown else "",
        pieces.muted(f"And {more:,} more: see frame().") if more else "",
    )


def summary(comparison: Comparison) -> Markup:
    counts, lost, files = comparison.counts, len(comparison.lost), len(comparison.deleted_files)
    since = minute(comparison.snapshot.taken)
    if not (counts or files):
        return pieces.empty(f"Nothing has changed since {since}", "Come back after the next dream.")
    ours = sum(difference.run is not None for difference in comparison.differences)
    others = len(comparison.differences) - ours
    authors = listed([f"{ours:,} by dreamkit"] * bool(ours) + [f"{others:,} by something else"] * bool(others))
    detail = f"{count(len(comparison.differences), 'change')} since {since}: {authors}." if counts else ""
    unsure = sum(difference.coverage == "probably covered" for difference in comparison.differences)
    detail += f" Check the {unsure:,} marked probably covered." if unsure else ""
    all_well = "No fact seems to be lost." if unsure else "No fact was lost."
    lead = f"No remaining memory covers {count(lost, 'fact')}." if lost else all_well
    return pieces.stack(
        pieces.notice(detail, "warn" if lost else "good", title=lead),
        pieces.tiles(
            Tile(lost, "Facts lost", "nothing covers them", "bad" if lost else "good"),
            *([Tile(files, "Files deleted", "restored whole", "bad")] if files else []),
            Tile(counts["removed"], "Removed", f"of {count(comparison.snapshot.size, 'memory')}"),
            *([Tile(counts["edited"], "Edited", "other words, same id")] if counts["edited"] else []),
            Tile(counts["moved"] + counts["retagged"], "Moved or retagged", "the same words"),
            Tile(counts["added"], "Added", f"{comparison.loaded:,} now"),
        ),
    )


def difference_table(differences: Sequence[Difference]) -> Markup:
    def cells(difference: Difference) -> list[str]:
        old, new = difference.before, None if difference.change == "removed" else difference.after
        coverage = difference.coverage
        return [
            pieces.badge(difference.change.capitalize()),
            _words(old and old.cited.text, new and new.cited.text),
            pieces.badge(coverage.capitalize(), _COVERAGE[coverage]) if coverage else "",
            pieces.muted(_where(new.cited if new else difference.memory)),
            pieces.muted("dreamkit" if difference.run else "other"),
        ]

    return pieces.table(["Change", "Memory", "Fact", "Where", "By"], map(cells, differences))


def _where(memory: Cited) -> str:
    return shorten(f"{Path(memory.file).name}: {memory.place}" if memory.file else memory.scope, 60)


def _words(before: str | None, after: str | None) -> Markup:
    """One text if it stayed as it was, and otherwise the old above the new."""
    old, new = (text[:MAX_CHARACTERS] + "…" * (len(text) > MAX_CHARACTERS) for text in (before or "", after or ""))
    parts = [old or new] if old == new or not (old and new) else word_diff(old, new)
    return Markup("<br>").join(pieces.verbatim(part) for part in parts if part)


def run_count(shown: int, total: int) -> Markup:
    others = f", and {total - shown:,} on other stores" if total > shown else ""
    return pieces.muted(f"{count(shown, 'run')}{others}. Undo keeps whatever others have written since.")


def run_table(runs: Sequence[Run], opened: Run | None) -> Markup:
    def cells(run: Run) -> list[str]:
        kinds = [count(number, _KINDS.get(kind, kind)) for kind, number in run.counts.items()]
        kinds += [f"{len(ids):,} {what}" for what, ids in (("undone", run.undone), ("refused", run.refused)) if ids]
        return [
            Markup('<span class="dk-nowrap">{}</span>').format(minute(datetime.fromisoformat(run.started))),
            shorten(short_path(run.source["location"]), 40),
            ", ".join(kinds),
            _state(run),
            pieces.action("Show", "open", run.id, pressed=opened is not None and run.id == opened.id),
        ]

    return pieces.table(["When", "Store", "Changes", "State", ""], map(cells, runs), numeric=[""])


def _state(run: Run) -> Markup:
    if run.interrupted:
        return pieces.badge("Interrupted", "bad")
    if run.state == "undone":
        return pieces.badge("Undone")
    if run.holds_secrets:
        return pieces.badge("Secret not purged", "warn")
    return pieces.badge("Partly undone", "info") if run.undone else pieces.badge("In effect", "good")


def run_details(run: Run) -> Markup:
    """How a run stands, with a button for each thing that can be done about it."""
    buttons = [
        pieces.action("Finish this run", "finish", run.id) if run.interrupted else "",
        pieces.action("Undo this run", "undo", run.id) if run.active or run.state == "applying" else "",
    ]
    versions = list(file_versions(run).items())
    diffs = [file_diff(before, after, path) for path, (before, after) in versions[:MAX_FILES]]
    more = pieces.muted(f"And {len(versions) - MAX_FILES:,} more.") if len(versions) > MAX_FILES else ""
    return pieces.stack(
        pieces.heading(f"Run {run.id}"),
        outcome(run),
        pieces.bar(*buttons) if any(buttons) else "",
        purge_offer(run) if run.holds_secrets else "",
        pieces.folded(f"Line by line, in {count(len(versions), 'file')}", pieces.stack(*diffs, more)) if diffs else "",
    )


def worth_listing(run: Run) -> list[Change]:
    """The run's changes, with one row for a move and none for the heading above a new entry."""
    proposals = {proposal.id: proposal for proposal in run.proposals}

    def is_incidental(change: Change) -> bool:
        proposal = proposals[change.proposal]
        is_heading = proposal.kind != "restore" and bool(re.fullmatch(r"#{1,6} .*", (change.after or "").strip()))
        return change.before is None and (is_heading or moves(proposal))

    return [change for change in run.changes() if not is_incidental(change)]


def change_table(run: Run, changes: Sequence[Change]) -> Markup:
    proposals, active = {proposal.id: proposal for proposal in run.proposals}, set(run.active)

    def cells(change: Change) -> list[str]:
        proposal = proposals[change.proposal]
        undoable = change.proposal in active and not run.interrupted
        waiting = "Pending" if run.interrupted and change.proposal in active else "Undone"
        kept = proposal.survivor if change.after is None and not proposal.text else None
        return [
            pieces.badge("Moved" if moves(proposal) else verb(change)),
            _words(change.before, change.after)
            + (Markup("<br>") + pieces.muted(f"Kept: {shorten(kept.text, 200)}") if kept else ""),
            pieces.muted(shorten(group_title(proposal), 40)),
            pieces.action("Undo", "undo_one", f"{run.id} {change.proposal}")
            if undoable
            else pieces.muted("In effect" if change.in_effect else waiting),
        ]

    return pieces.table(["Change", "Memory", "Why", ""], map(cells, changes), numeric=[""])


def gates(verdict: Verdict) -> Markup:
    """When a job is next due, and why not now."""
    job = verdict.job
    last = f"Last done {verdict.local(verdict.last)}." if verdict.last else "It has not run yet."
    start = "Scheduled nightly." if job.arguments else "Not scheduled: it runs when something calls it with --if-due."
    why = "" if verdict.due else f"Why not now — {verdict.reason}."
    rows = [[gate.name, _gate_state(gate), gate.detail] for gate in verdict.gates]
    return pieces.stack(
        pieces.heading(f"dreamkit {job.name}", f"{last} {start}"),
        pieces.notice(why, "good" if verdict.due else "info", title=f"Next run: {verdict.outlook}."),
        pieces.notice(job.failure, "warn", title="The last attempt failed.") if job.failure else "",
        pieces.table(["Gate", "State", "Reading"], rows),
    )


def _gate_state(gate: Gate) -> Markup:
    if gate.passed is None:
        return pieces.badge("Not counted")
    return pieces.badge("Open", "good") if gate.passed else pieces.badge("Shut", "warn")
