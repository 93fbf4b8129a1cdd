"""Reading the journal: which runs concern a store, and what they made of its files."""

from pathlib import Path

import pandas as pd

from dreamkit.language import secrets
from dreamkit.runs.run import Run
from dreamkit.stores.base import Store, store_key
from dreamkit.stores.markdown import MarkdownWriter


def concerns(run: Run, store: Store) -> bool:
    """A folder's runs include those on any file in it."""
    if store.key in (*run.keys, store_key(run.source)):
        return True
    are_files = store.address["kind"] == run.source["kind"] == "markdown"
    return are_files and Path(run.source["location"]).is_relative_to(store.address["location"])


def file_versions(run: Run) -> dict[str, tuple[str, str]]:
    """Each Markdown file before the run and with what is in effect, or all of it once undone, with secrets masked."""
    versions = {}
    for part in (part for part in run.parts if part.address["kind"] == "markdown"):
        steps = range(len(part.steps)) if run.state == "undone" else part.landed
        before, after = part.context["base"] or "", MarkdownWriter(part.address).rendered(part, steps) or ""
        if before != after:
            versions[part.address["location"]] = secrets.mask(before), secrets.mask(after)
    return versions


def run_frame(runs: list[Run]) -> pd.DataFrame:
    """One row a run."""
    rows = [
        [run.id, run.started, run.source["location"], run.state, len(run.active), len(run.undone), len(run.refused)]
        for run in runs
    ]
    frame = pd.DataFrame(rows, columns=["id", "started", "store", "state", "in_effect", "undone", "refused"])
    return frame.assign(started=pd.to_datetime(frame["started"], utc=True, format="ISO8601"))
