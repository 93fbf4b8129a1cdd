"""The terminal dialogue of `dreamkit dream`, in the words of mem0's Dream."""

from datetime import date, datetime
from string import ascii_uppercase

from dreamkit.cli.printing import print_remarks, shown
from dreamkit.clock import moment
from dreamkit.plan import Cited, Plan, Proposal
from dreamkit.runs.apply import apply
from dreamkit.runs.decisions import without_rejected

_NO_MEMORIES = "No memories found. Nothing to consolidate."
_NO_FINDINGS = "Dream complete. No duplicate, contradictory, or stale memories found."
_SHOWN_MEMBERS = 8


def unattended(plan: Plan, *, quiet: bool = False) -> None:
    run = apply(without_rejected(plan.safe()))
    print_remarks(run)
    if not quiet:
        conflicts = sum(proposal.kind == "conflict" for proposal in plan)
        counts = f"merged={run.counts['merge']} pruned={run.counts['prune']} conflicts_skipped={conflicts}"
        print(f"[mem0-dream --auto] {counts}" if plan.loaded else _NO_MEMORIES)


def attended(plan: Plan, now: str | None) -> bool:
    """False if the person cancelled."""
    plan = without_rejected(plan)
    if not len(plan):
        print(_NO_FINDINGS if plan.loaded else _NO_MEMORIES)
        return True
    kinds = {kind: [p for p in plan if p.kind == kind] for kind in ("merge", "conflict", "prune", "rewrite")}
    print(*_report(kinds, moment(now)), sep="\n")
    proposed = f"{len(kinds['merge'])} merges, {len(kinds['prune'])} prunes, {len(kinds['conflict'])} conflicts"
    if _answer(f"Proposed: {proposed}. Apply? [Y/n] ") not in ("", "y", "yes"):
        print("Cancelled. No changes made.")
        return False
    for conflict in kinds["conflict"]:
        if keep := _choice(conflict):
            plan = plan.choose(conflict.id, keep)
    run = apply(plan)
    print_remarks(run)
    counts = run.counts
    done = f"merged: {counts['merge']}, pruned: {counts['prune']}, conflicts resolved: {counts['conflict']}"
    print(f"Dream complete — {done}, skipped: {len(run.skipped) + len(run.refused)}")
    return True


def _report(kinds: dict[str, list[Proposal]], now: datetime) -> list[str]:
    sections = {
        "Merges": [f'{_tags(p, " + ")} -> "{_result(p)}"' for p in kinds["merge"]],
        "Conflicts": [f'{_tags(p, " vs ")} — "{_topic(p)}" [{_letters(p)}/skip]' for p in kinds["conflict"]],
        "Prune": [f"{_tags(p, ', ')} — {_prune_facts(p.memories[0], now)}" for p in kinds["prune"]],
        "Rewrites": [f'{_tags(p, " + ")} -> "{_result(p)}"' for p in kinds["rewrite"]],
    }
    lines = ["## dream — consolidation report", ""]
    for (title, rows), proposals in zip(sections.items(), kinds.values(), strict=True):
        if rows:
            lines.append(f"{title} ({len(rows)}):")
            for row, proposal in zip(rows, proposals, strict=True):
                lines += [f"  {row}", *_losses(proposal)]
            lines.append("")
    return lines


def _losses(proposal: Proposal) -> list[str]:
    """Dream's own lines give only ids, which nobody can approve a deletion by."""
    if proposal.safe or proposal.kind == "conflict":
        return []
    members = proposal.memories if proposal.text else proposal.removed
    return [f"      {proposal.reason}: {text}" for text in list(dict.fromkeys(shown(m.text) for m in members))[:3]]


def _tags(proposal: Proposal, joint: str) -> str:
    tags = [f"[mem0:{shown(memory.id)}]" for memory in proposal.memories[:_SHOWN_MEMBERS]]
    hidden = len(proposal.memories) - len(tags)
    return joint.join([*tags, f"{hidden} more"] if hidden else tags)


def _result(proposal: Proposal) -> str:
    return shown(proposal.text or (proposal.survivor or proposal.memories[0]).text)


def _topic(conflict: Proposal) -> str:
    return shown(conflict.details.get("topic") or conflict.memories[-1].text)


def _letters(conflict: Proposal) -> str:
    return "/".join(_options(conflict))


def _options(conflict: Proposal) -> dict[str, Cited]:
    return dict(zip(ascii_uppercase, conflict.memories[-len(ascii_uppercase) :], strict=False))


def _prune_facts(memory: Cited, now: datetime) -> str:
    age = f"{(now.date() - date.fromisoformat(memory.date)).days}d old" if memory.date else "age unknown"
    return f"{shown(memory.category) or 'uncategorized'}, {age}"


def _choice(conflict: Proposal) -> str | None:
    options = _options(conflict)
    print()
    for letter, memory in options.items():
        suggested = " (suggested)" if memory.id == conflict.keep else ""
        print(f"  {letter}: {shown(memory.text, 300)} [{memory.date or 'date unknown'}]{suggested}")
    while (answer := (_answer(f"Keep which? [{_letters(conflict)}/skip] ") or "skip").upper()) not in ("SKIP", "S"):
        if answer in options:
            return options[answer].id
    return None


def _answer(question: str) -> str | None:
    """None where nobody is there to answer, which is never a yes."""
    try:
        return input(question).strip().lower()
    except EOFError:
        print()
        return None
