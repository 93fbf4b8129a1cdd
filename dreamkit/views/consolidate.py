"""The health of an audited store: what to do next, the headline numbers, and where its memories come from."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from dreamkit.consolidate.audit import Audit
from dreamkit.plan import Plan
from dreamkit.views import charts, pieces
from dreamkit.views.display import view
from dreamkit.views.pieces import Tile
from dreamkit.views.plan import effect, group_table, group_title
from dreamkit.views.rendering import render
from dreamkit.views.wording import OWNERS, UNKNOWN, count, day, listed, short_path

_FEW = 30
_AGES = {
    "under a week": 7,
    "1–4 weeks": 30,
    "1–3 months": 91,
    "3–6 months": 182,
    "6–12 months": 365,
    "over a year": np.inf,
}


class Step(NamedTuple):
    tone: pieces.Tone
    title: str
    advice: str


@view.register
def audit_view(audit: Audit) -> Markup:
    return health(audit, audit.plan())


def health(audit: Audit, plan: Plan) -> Markup:
    """Everything below, in the order in which it matters."""
    memories = audit.memories
    if memories.empty:
        return pieces.empty("This store holds no memories", "If it should, check that this is the right source.")
    return pieces.stack(
        render("next_steps.html", steps=next_steps(memories, plan)),
        headline(memories, plan),
        distributions(memories, audit.now),
        pieces.columns(findings(plan), quality(audit)),
    )


def next_steps(memories: pd.DataFrame, plan: Plan) -> list[Step]:
    rest = plan.where(lambda proposal: proposal.reason != "secret")
    safe, conflicts = rest.safe(), rest.where(lambda proposal: proposal.kind == "conflict")
    others = len(rest) - len(safe) - len(conflicts)
    steps = _secret_steps(memories)
    if len(conflicts):
        advice = "Until then the agent may recall either side. Choose in Consolidate."
        steps.append(Step("warn", f"Decide {count(len(conflicts), 'conflict')}.", advice))
    if len(safe):
        advice = f"That will {effect(safe)} and lose no fact. Press Apply in Consolidate."
        steps.append(Step("info", f"Apply {count(len(safe), 'safe proposal')}.", advice))
    if others:
        how = "read a sample of each group, then decide the group" if others > _FEW else "read before you approve"
        advice = f"A detail could be lost here. In Consolidate, {how}."
        steps.append(Step("info", f"Review {count(others, 'other proposal' if steps else 'proposal')}.", advice))
    steps += _dormancy(memories, plan)
    return steps or [Step("good", "Nothing to do.", "With these settings, no change is waiting for you.")]


def _dormancy(memories: pd.DataFrame, plan: Plan) -> list[Step]:
    """Where most of a store is stale, the agent has been idle or the setting is too low."""
    stale = sum(proposal.reason == "stale" for proposal in plan)
    if stale <= len(memories) / 2:
        return []
    advice = f"The newest memory is from {day(memories['date'].max())}. If old ones matter, raise Stale days in Tune."
    return [Step("warn", f"Think twice before pruning {stale / len(memories):.0%} of the store for age.", advice)]


def _secret_steps(memories: pd.DataFrame) -> list[Step]:
    holders = memories[memories["secrets"].map(bool)]
    if holders.empty:
        return []
    kinds = Counter(kind for found in holders["secrets"] for kind in found)
    advice = f"Found: {listed([kind for kind, _ in kinds.most_common()])}. Then approve the redactions in Consolidate."
    steps = [Step("bad", f"Rotate the secrets in {count(len(holders), 'memory')}.", advice)]
    if pinned := int(holders["pinned"].sum()):
        advice = "Nothing changes a pinned memory, so its secret stays until you unpin it and redact it."
        steps.append(Step("bad", f"Unpin {count(pinned, 'memory')} with a secret.", advice))
    if hidden := int((~holders["pinned"] & (holders["status"] != "live")).sum()):
        advice = "Expired, superseded and retired memories get no proposals, yet are still stored."
        steps.append(Step("bad", f"Remove {count(hidden, 'hidden memory')} with a secret.", advice))
    return steps


def headline(memories: pd.DataFrame, plan: Plan) -> Markup:
    def removed(*reasons: str) -> int:
        return sum(len(proposal.removed) for proposal in plan if proposal.reason in reasons)

    def share(label: str, number: int) -> Tile:
        return Tile(number, label, f"{number / len(memories):.0%} of the store")

    pinned, hidden = int(memories["pinned"].sum()), int((memories["status"] != "live").sum())
    secrets, undated = int(memories["secrets"].map(bool).sum()), int(memories["date"].isna().sum())
    conflicts = sum(proposal.kind == "conflict" for proposal in plan)
    stale = Tile(removed("stale"), "Stale", f"{undated:,} undated") if undated else share("Stale", removed("stale"))
    return pieces.tiles(
        Tile(len(memories), "Memories", f"{pinned:,} pinned" + (f", {hidden:,} hidden" if hidden else "")),
        Tile(secrets, "Secrets", "masked here" if secrets else "none found", "bad" if secrets else "good"),
        Tile(conflicts, "Conflicts", "to decide" if conflicts else "none waiting", "warn" if conflicts else "good"),
        share("Duplicates", removed("duplicate")),
        share("Junk or vague", removed("junk", "vague")),
        Tile(UNKNOWN, "Stale", "no memory is dated") if undated == len(memories) else stale,
    )


def distributions(memories: pd.DataFrame, now: datetime) -> Markup:
    """Memories by category, age and scope. A file has no categories and one scope, so owners and sections stand in."""
    in_files = memories["file"].notna().all()
    kind = "owner" if in_files and memories["category"].isna().all() else "category"
    if in_files and memories["scope"].nunique() == 1:
        place, places = "section", _sections(memories)
    else:
        short = memories["scope"].map(short_path)
        place, places = "scope", short if short.nunique() == memories["scope"].nunique() else memories["scope"]
    return pieces.columns(
        charts.bars(_tally(memories[kind].replace(OWNERS if kind == "owner" else {})), f"By {kind}", wide=340),
        charts.bars(ages(memories, now), "By age", wide=340),
        charts.bars(_tally(places), f"By {place}", wide=340),
    )


def _sections(memories: pd.DataFrame) -> pd.Series:
    """The nearest heading, less any date in brackets, so that a generator's nightly sections count as one."""
    nearest = memories["section"].str.rsplit(" › ", n=1).str[-1]
    return nearest.str.replace(r" ?\(\d{4}-\d\d-\d\d\)", "", regex=True).replace("", "(no heading)")


def ages(memories: pd.DataFrame, now: datetime) -> dict[str, int]:
    """How many memories were last written how long ago."""
    days = (pd.Timestamp(now) - memories["date"]).dt.days
    bands = pd.cut(days, [-np.inf, *_AGES.values()], labels=list(_AGES), right=False).value_counts(sort=False)
    dated = {str(band): int(size) for band, size in bands.items()} if days.notna().any() else {}
    return {**dated, UNKNOWN: int(days.isna().sum())} if days.isna().any() else dated


def _tally(values: pd.Series) -> dict[str, int]:
    sizes = Counter(values.fillna(UNKNOWN).replace("", UNKNOWN).tolist())
    return dict(sorted(sizes.items(), key=lambda item: (-item[1], item[0])))


def findings(plan: Plan) -> Markup:
    sizes = Counter(map(group_title, plan)).most_common()
    return charts.bars(dict(sizes), "Proposals by group", wide=400, limit=8)


def quality(audit: Audit) -> Markup:
    """The store against the quality targets of mem0's Dream."""
    rows = [
        (target, f"{met:,} of {total:,}", f"{share:.0%} " + pieces.meter(share))
        for target, met, total, share in audit.checks.targets().itertuples(index=False)
    ]
    table = pieces.table(["Target", "Memories", "Share"], rows, numeric=["Memories", "Share"])
    return pieces.stack(pieces.heading("Against Dream’s quality targets"), table)


def early_findings(plan: Plan) -> Markup:
    note = "Paraphrases and conflicts take longer. If you interrupt the audit, it resumes where it stopped."
    return pieces.stack(pieces.heading(f"Found so far in {count(plan.loaded, 'memory')}", note), group_table(plan))
