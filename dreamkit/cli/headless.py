"""Executing notebooks with nobody watching."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from dreamkit.cli.printing import shown
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text, write_text
from dreamkit.home import bundled, home
from dreamkit.language import secrets
from dreamkit.runs.unattended.jobs import check_exists, located
from dreamkit.settings.section import known

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_CHOOSER = re.compile(r"<([A-Z][a-z ]+: [^\n]+)>")


def run_notebooks(source: str | None, names: Sequence[str], folder: str | None) -> bool:
    """Whether all of them ran to the end. Each is named with what it read, since one may fall back on the demo."""
    environment = {**os.environ, "DREAMKIT_HOME": str(home())}
    if source is not None:
        check_exists(located(source))
        path = Path(source).expanduser()
        environment["DREAMKIT_SOURCE"] = str(path.absolute()) if path.exists() else source
    shipped = {file.stem: file for file in sorted(bundled("notebooks").glob("*.ipynb"))}
    files = [Path(n).expanduser() if n.endswith(".ipynb") else shipped[known(n, shipped, "notebook")] for n in names]
    succeeded = True
    for file in files or shipped.values():
        notebook = _read(file)
        failure = execute(notebook, environment)
        if folder:
            write_text(Path(folder).expanduser() / f"{file.stem}.executed.ipynb", nbformat.writes(notebook) + "\n")
        if failure:
            print(f"{file.stem}: failed: {shown(secrets.mask(failure), 500)}", file=sys.stderr)
        else:
            print(shown(" ".join([f"{file.stem}: ran.", *_inputs(notebook)]), 1000))
        succeeded = succeeded and not failure
    return succeeded


def execute(notebook: nbformat.NotebookNode, environment: dict[str, str]) -> str | None:
    """Fills in the outputs, and gives the cause if a cell fails. The kernel is always this interpreter."""
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=manager, timeout=None, store_widget_state=False, record_timing=False)
    client.extra_arguments = ["--log-level=ERROR"]
    try:
        client.execute(env=environment, cleanup_kc=True)
    except CellExecutionError as error:
        return error.evalue if error.ename == "DreamkitError" else f"{error.ename}: {error.evalue}"
    except DeadKernelError:
        return "its kernel died"
    finally:
        notebook.metadata.pop("widgets", None)
        for output in _outputs(notebook):
            output.get("data", {}).pop(_WIDGET_VIEW, None)
    return None


def _read(file: Path) -> nbformat.NotebookNode:
    text = read_text(file).removeprefix("\ufeff")
    try:
        notebook: nbformat.NotebookNode = nbformat.reads(text, as_version=4)
    except ValueError, AttributeError, nbformat.ValidationError:
        raise DreamkitError(f"{file} is not a notebook. Save it again from JupyterLab.") from None
    return notebook


def _outputs(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def _inputs(notebook: nbformat.NotebookNode) -> list[str]:
    texts = (output.get("data", {}).get("text/plain", "") for output in _outputs(notebook))
    return [f"{match[1]}." for text in texts if (match := _CHOOSER.fullmatch(text))]
