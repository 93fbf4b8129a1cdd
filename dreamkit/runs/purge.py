"""Removing a run's secrets from everything that dreamkit keeps."""

import json
import sqlite3
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.files import write_text
from dreamkit.home import home
from dreamkit.language.erasing import Eraser
from dreamkit.presence import is_file
from dreamkit.runs import leftovers
from dreamkit.runs.journal import RUN_FOLDERS
from dreamkit.runs.locks import locking
from dreamkit.runs.run import Run, list_runs

# Whatever else lies there, such as the notebooks and the scratch demo, is the user's own.
_STATE = (
    *(f"{RUN_FOLDERS}/*", "snapshots/*.sqlite", "decisions/*.sqlite", "dreams.sqlite", "gates/*", "chosen.json"),
    *("cache/llm-v*/*", ".dreamkit-*"),
)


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
        # The run's own steps go last: until then, an interrupted purge can be repeated.
        for file in _files(*_STATE):
            if file != run.folder / "steps.json":
                _erase_file(file, eraser)
        _erase_steps(run, eraser)
    return [str(file) for file in _files("**/*") if eraser.is_in(file)]


def _files(*patterns: str) -> list[Path]:
    found = (file for pattern in patterns for file in home().glob(pattern))
    return sorted(file for file in found if is_file(file) and not file.is_symlink())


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
    try:
        if file.name.startswith(".dreamkit-"):  # half written by a process that was killed
            file.unlink()
        elif file.suffix == ".sqlite":
            eraser.database(file)
        elif file.suffix == ".json":
            data = json.loads(file.read_bytes())
            if (cleared := _erased(data, eraser)) != data:
                write_text(file, json.dumps(cleared))
    except (ValueError, sqlite3.Error) as error:
        raise DreamkitError(f"Cannot clear {file}: {error}. Delete it if it is damaged, and purge again.") from None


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
