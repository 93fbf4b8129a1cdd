"""What apply would make of the files, without writing."""

from dreamkit.language import secrets
from dreamkit.plan import Plan
from dreamkit.runs.limits import stage_within_limits
from dreamkit.stores.staging import file_stager


def preview(plan: Plan) -> dict[str, tuple[str, str]]:
    """Each Markdown file that the plan touches, as it is and as apply would leave it, with secrets masked."""
    stager = file_stager(plan)
    files = stager.files(stage_within_limits(stager, stager.plan.proposals))
    return {path: (secrets.mask(before or ""), secrets.mask(after or "")) for path, (before, after) in files.items()}
