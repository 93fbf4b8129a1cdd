"""Promotion and the budget with what dreamkit remembers of earlier nights, and the nightly loop."""

from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple

from dreamkit.budget.memory_file import MemoryFile, locate
from dreamkit.budget.report import Budget
from dreamkit.clock import moment
from dreamkit.errors import DreamkitError
from dreamkit.language.llm import Llm
from dreamkit.plan import Plan
from dreamkit.presence import exists
from dreamkit.promote import diary
from dreamkit.promote.promotion import Promotion
from dreamkit.promote.selection import Past
from dreamkit.promote.sources import recall
from dreamkit.runs import decisions, ledger
from dreamkit.runs.apply import apply
from dreamkit.runs.run import Run
from dreamkit.settings import Settings


class Night(NamedTuple):
    plan: Plan
    diary: diary.Diary | None
    run: Run | None


def score_recalls(
    recalls: Any, into: str | Path, *, now: datetime | str | None = None, settings: Settings | None = None
) -> Promotion:
    """Score what was recalled for promotion into a memory file. Nothing is written or recorded.

    Parameters
    ----------
    recalls
        A recall log or a DataFrame of hits; OpenClaw's recall store or workspace; a Hindsight bank's URL; a folder
        of daily notes; or anything else that `dreamkit.open` takes.
    into
        The memory file, which need not exist yet.
    """
    settings, file, when = settings or Settings.load(), MemoryFile(locate(into)), _local(now)
    found = recall(recalls, file.path, when.date(), settings.promote)
    kept = [row for row in ledger.promotions(file) if row.state != "undone"]
    past = Past(
        promoted={row.content: date.fromisoformat(row.date) for row in reversed(kept)},
        rejected=_rejected(file),
        decided=set(decisions.labels(file.address)),
        hits=ledger.earlier_hits(file.path),
        dream_id=ledger.dream_id(file.path, when.date()),
    )
    return Promotion(found, file, when, settings, past)


def measure_budget(file: str | Path, *, now: datetime | str | None = None, settings: Settings | None = None) -> Budget:
    """Measure a memory file, or a folder's MEMORY.md, against its agent's limits. Nothing is written."""
    if not exists(path := locate(file)):
        raise DreamkitError(f"{path} does not exist. Check the path.")
    read = MemoryFile(path)
    return Budget(read, _local(now).date(), settings or Settings.load(), _rejected(read))


def write_diary(promotion: Promotion) -> diary.Diary:
    """Have the LLM that the settings name write tonight's entry, and keep it if it passes its checks."""
    night, path = promotion.now.date(), promotion.file.path
    chosen = promotion.fragments()
    try:
        written = diary.write(chosen, Llm.from_settings(promotion.settings.llm))
        if written.text:
            ledger.keep_dream(path, night, written.text)
            promotion.past = replace(promotion.past, dream_id=ledger.dream_id(path, night))
    except DreamkitError as error:
        return diary.Diary(chosen, problem=str(error))
    return written


def keep_records(promotion: Promotion) -> None:
    """Count this recall towards later nights, and bring the ledger in line with the journal."""
    ledger.keep_recalls(promotion.file.path, promotion.field(Settings()).candidates)
    ledger.records(promotion.file.path)


def run_night(
    recalls: Any,
    into: str | Path,
    *,
    now: datetime | str | None = None,
    settings: Settings | None = None,
    auto: bool = True,
    with_diary: bool = True,
) -> Night:
    """Recall, write the diary, then apply the safe promotions and reclaims. Without `auto`, only plan them."""
    promotion = score_recalls(recalls, into, now=now, settings=settings)
    written = write_diary(promotion) if with_diary else None
    plan = decisions.without_rejected(promotion.plan())
    if not auto:
        return Night(plan, written, None)
    run = apply(plan.safe())
    keep_records(promotion)
    return Night(plan, written, run)


def _local(now: datetime | str | None) -> datetime:
    """A night is dated by the user's own calendar, on either side of UTC."""
    return moment(now) if now else moment().astimezone()


def _rejected(file: MemoryFile) -> set[str]:
    return {id for id, made in decisions.load(file.address).items() if made.verdict == "rejected"}
