"""Dream's closing report, derived from the plan so that it cannot claim what is not proposed."""

from collections import Counter
from collections.abc import Iterable

from dreamkit.plan import Plan, Proposal


def closing_report(plan: Plan) -> dict[str, str]:
    """One line each for Consolidated, Updated, Deleted, Skipped, Workflow candidates and Health."""

    def of_kind(*kinds: str) -> str:
        return _tally(_label(proposal) for proposal in plan if proposal.kind in kinds)

    skipped = [row for row in plan.extras["candidates"] if row["skipped"]]
    after = zip(plan.extras["budget"], plan.extras["budget_after"], strict=True)
    workflows = plan.extras["workflows"]
    return {
        "Consolidated": of_kind("promote"),
        "Updated": of_kind("conflict", "rewrite"),
        "Deleted": of_kind("prune"),
        "Skipped": f"{len(skipped):,}" if skipped else "none",
        "Workflow candidates": f"{'; '.join(workflows[:3])} (run `dreamkit distill`)" if workflows else "none",
        "Health": ", ".join(
            f"{now['used']:,} → {then['used']:,} of {now['limit']:,} {now['unit']}" for now, then in after
        ),
    }


def _label(proposal: Proposal) -> str:
    return str(proposal.details["group"]).lower()


def _tally(labels: Iterable[str]) -> str:
    counts = Counter(labels)
    return f"{counts.total():,} ({', '.join(f'{label}: {n}' for label, n in counts.items())})" if counts else "none"
