"""What the views of mining and distilling share: what was read, and the quotes behind a finding."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from markupsafe import Markup

from dreamkit.plan import Plan
from dreamkit.views import pieces
from dreamkit.views.wording import count, shorten


def reading(plan: Plan) -> Markup:
    """One line on the conversations that were read, and a notice if there were none."""
    read = plan.extras["transcripts"]
    project = Path(read["project"]).name if read["project"] else "all projects"
    passed = "; ".join(f"{what}: {number:,}" for what, number in read["passed_over"].items())
    line = f"{count(read['conversations'], 'conversation')} of the last {read['days']:g} days in {project}."
    notices = (pieces.notice(note, "warn") for note in read["notes"])
    return pieces.stack(pieces.muted(f"{line} Passed over: {passed}." if passed else line), *notices)


def quotes(evidence: Sequence[Mapping[str, str]], *, most: int = 2) -> Markup:
    if not evidence:
        return pieces.muted("None found")
    shown = (
        Markup('<div class="dk-evidence">{} {}</div>').format(
            pieces.verbatim(shorten(said["quote"], 160)),
            pieces.muted(" · ".join(filter(None, [said["date"], said["source"][:12]]))),
        )
        for said in evidence[:most]
    )
    return pieces.stack(*shown, pieces.muted(f"and {len(evidence) - most} more") if len(evidence) > most else "")
