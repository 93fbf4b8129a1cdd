"""Taking back a run."""

from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.runs.run import Run, list_runs, load_run


def undo(run: Run | str | None = None, *proposal_ids: str, source: Any = None) -> Run:
    """Take back a run, by default the last one still in effect, or only the named proposals of it.

    Parameters
    ----------
    source
        The store to look for the last run in, and to write to. Needed only where the journal cannot reopen
        the store, as it holds no credentials.
    """
    store = None
    if source is not None:
        from dreamkit.stores.opening import open

        store = open(source)
    if run is None:
        run = next((found for found in list_runs(store.key if store else None) if found.state != "undone"), None)
        if run is None:
            raise DreamkitError("There is no run to undo. See `dreamkit runs`.")
    run = load_run(run) if isinstance(run, str) else run
    run.store = store or run.store
    return run.undo(*proposal_ids)
