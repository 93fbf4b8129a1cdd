"""Removing a run's secrets from everything that dreamkit keeps."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.files import write_text
from dreamkit.home import home
from dreamkit.language.erasing import Eraser
from dreamkit.runs import leftovers
from dreamkit.runs.holding import locking
from dreamkit.runs.run import Run, list_runs

_SQLITE = b"SQLite format 3\0"
# The scratch demo and the notebooks are the user's own files, which only apply may change.
_NOT_STATE = ("demo", "notebooks", "lab", "locks")


def purge(run: Run) -> list[str]:
    """Forget the secrets that `run` removed, so that no undo can bring them back.

    Returns the files under `$DREAMKIT_HOME` that are not dreamkit's to change and still hold one.
    """
    if run.state == "empty":
        return []
    with locking({key for other in list_runs() for key in other.keys}):
        run.reload()
        if run.interrupted:
            raise DreamkitError(f"Run {run.id} was interrupted. Run `dreamkit finish {run.id}` first.")
        eraser = leftovers.eraser_for(run)
        if not eraser:
            return []
        files = sorted(file for file in home().rglob("*") if file.is_file() and not file.is_symlink())
        # The run's own steps go last: until then, an interrupted purge can be repeated.
        for file in files:
            if file.relative_to(home()).parts[0] not in _NOT_STATE and file != run.folder / "steps.json":
                _erase_file(file, eraser)
        _erase_steps(run, eraser)
    return [str(file) for file in files if eraser.is_in(file)]


def _erase_steps(run: Run, eraser: Eraser) -> None:
    for part in run.parts:
        own = {id(step) for step in leftovers.secret_steps(run, part)}
        part.context = _erased(part.context, eraser)
        for step in part.steps:
            for name in ("before", "after", "was", "now"):
                setattr(step, name, _erased(getattr(step, name), eraser))
            if id(step) in own:
                step.secrets = []
                if step.after and isinstance(step.after, dict):
                    step.before = step.after  # the old hash and vector were made from the secret too
    run.save_steps()
    run.holds_secrets = False
    run.notes = [note for note in run.notes if "dreamkit purge" not in note]
    run.save()


def _erase_file(file: Path, eraser: Eraser) -> None:
    if not file.exists():  # a write-ahead log goes with its database
        return
    with file.open("rb") as stream:
        is_database = stream.read(len(_SQLITE)) == _SQLITE
    if is_database:
        eraser.database(file)
    elif file.suffix == ".json":
        data = json.loads(file.read_bytes())
        if (cleared := _erased(data, eraser)) != data:
            write_text(file, json.dumps(cleared))
    elif file.name.startswith(".dreamkit-"):  # half written by a process that was killed
        file.unlink()


def _erased(value: Any, eraser: Eraser) -> Any:
    if isinstance(value, str):
        return eraser(value)
    if isinstance(value, list):
        return [_erased(item, eraser) for item in value]
    if isinstance(value, dict):
        return {
            key: item if key in ("vector", "address") else _erased_field(key, item, eraser)
            for key, item in value.items()
        }
    return value


def _erased_field(key: str, value: Any, eraser: Eraser) -> Any:
    """A field's name can be what shows its value to be a secret."""
    return eraser(f"{key}: {value}").removeprefix(f"{key}: ") if value in eraser else _erased(value, eraser)
