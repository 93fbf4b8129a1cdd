"""Starting JupyterLab on the user's own copies of the notebooks."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dreamkit import demo
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text, write_text
from dreamkit.home import bundled, digest, home, state_folder
from dreamkit.stores.mem0.pi import platform_name
from dreamkit.widgets.paths import START, typed_source

FORMAT = 1
MANIFEST = ".dreamkit-notebooks.json"
FIRST_NOTEBOOK = "audit.ipynb"
_RUN_ALL = {"name": "run-all", "command": "notebook:run-all-cells", "label": "▶ Run all", "rank": 35}
_DEFAULTS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    "@jupyterlab/notebook-extension:panel": {"toolbar": [_RUN_ALL]},
}


class Launch(NamedTuple):
    command: list[str]
    environment: dict[str, str]


def prepare(source: str | None, folder: str | None, extra: Sequence[str] = ()) -> Launch:
    """Put the notebooks, and the demo if there is no source, in place. A mistyped source creates nothing."""
    environment = {**os.environ, "DREAMKIT_HOME": str(home()), START: str(Path.cwd())}
    if source is None:
        source = environment.get("DREAMKIT_SOURCE") or None
    if source is None:
        print("Preparing the demo. The first time, this downloads a small language model.", file=sys.stderr)
        print(f"The demo is in {demo.workspace()}", file=sys.stderr)
    else:
        environment["DREAMKIT_SOURCE"] = _located(source)
    notebooks = Path(folder).expanduser().absolute() if folder else state_folder("notebooks")
    print(f"Your notebooks are in {notebooks}", file=sys.stderr)
    if outdated := copy_notebooks(notebooks):
        print(f"Kept your edits to {', '.join(outdated)}. Rename one to get its new version.", file=sys.stderr)
    own = str(_configure())
    for name, first in (
        ("JUPYTER_PATH", own),
        ("JUPYTER_CONFIG_PATH", own),
        ("PATH", str(Path(sys.executable).parent)),
    ):
        environment[name] = os.pathsep.join(filter(None, (first, environment.get(name))))
    return Launch([sys.executable, "-m", "jupyterlab", *_options(notebooks, extra)], environment)


def start(launch: Launch) -> int:
    if os.name == "posix":
        # In place of this process, so that Ctrl-C and signals reach JupyterLab itself.
        os.execve(launch.command[0], launch.command, launch.environment)
    return subprocess.call(launch.command, env=launch.environment)


def copy_notebooks(folder: Path) -> list[str]:
    """Add missing notebooks and refresh unedited ones. Returns the edited ones that have a newer version."""
    copied, outdated = _copied(folder), []
    for shipped in sorted(bundled("notebooks").glob("*.ipynb")):
        target, newest = folder / shipped.name, _cells(shipped)
        current = _cells(target) if target.exists() else None
        if current in (None, copied.get(shipped.name)) and current != newest:
            write_text(target, read_text(shipped))
            current = newest
        if current == newest:
            copied[shipped.name] = newest
        elif copied.get(shipped.name) != newest:
            outdated.append(shipped.name)
    _write_json(folder / MANIFEST, {"format": FORMAT, "copied": copied})
    return outdated


def _located(source: str) -> str:
    if platform_name(source):
        return typed_source(source)
    path = Path(source).expanduser().absolute()
    if not (source.strip() and path.exists()):
        raise DreamkitError(f"The source {source!r} does not exist. Check the path, or leave it out to try the demo.")
    return str(path)


def _copied(folder: Path) -> dict[str, str]:
    try:
        manifest = json.loads(read_text(folder / MANIFEST))
        return dict(manifest["copied"]) if manifest["format"] == FORMAT else {}
    except DreamkitError, ValueError, KeyError, TypeError:
        return {}


def _cells(notebook: Path) -> str:
    """A fingerprint of what was typed. Running a notebook, which adds outputs and an empty cell, is not editing it."""
    try:
        return digest(*filter(None, ("".join(cell["source"]) for cell in json.loads(read_text(notebook))["cells"])))
    except DreamkitError, ValueError, KeyError, TypeError:
        return "unreadable"


def _configure() -> Path:
    """A folder for Jupyter's search paths. Its kernel outranks any other `python3`, which may lack dreamkit."""
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": argv, "display_name": "Python 3 (dreamkit)", "language": "python"}
    parts = ("lab", digest(sys.executable))
    _write_json(state_folder(*parts, "kernels", "python3") / "kernel.json", kernel)
    _write_json(state_folder(*parts, "labconfig") / "default_setting_overrides.json", _DEFAULTS)
    return state_folder(*parts)


def _options(notebooks: Path, extra: Sequence[str]) -> list[str]:
    """Jupyter refuses an option that is given twice, so the user's replaces ours, under either of its names."""
    ours = [
        "--ServerApp.ip=127.0.0.1",
        f"--ServerApp.root_dir={notebooks}",
        "--ServerApp.allow_root=True",
        f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    given = set(map(_trait, extra))
    return [*(option for option in ours if _trait(option) not in given), *extra]


def _trait(option: str) -> str:
    name = option.partition("=")[0].lstrip("-").rpartition(".")[2].replace("-", "_")
    return "root_dir" if name == "notebook_dir" else name


def _write_json(path: Path, data: Any) -> None:
    write_text(path, json.dumps(data, indent=1) + "\n")
