"""Every shipped notebook, run from top to bottom without a browser."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from dreamkit import demo
from dreamkit.home import bundled
from dreamkit.runs.run import list_runs

NOTEBOOKS = sorted(path.stem for path in bundled("notebooks").glob("*.ipynb"))


def read(name):
    return nbformat.read(bundled("notebooks", f"{name}.ipynb"), as_version=4)


def run_all(name, folder):
    client = NotebookClient(read(name), timeout=600, store_widget_state=False, resources={"metadata": {"path": folder}})
    return client.execute()


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture(scope="module")
def shared_state(tmp_path_factory):
    """So that the demo is built and scored once."""
    return tmp_path_factory.mktemp("state")


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_run_all_works_on_the_demo_and_changes_nothing(name, shared_state, tmp_path, monkeypatch):
    monkeypatch.setenv("DREAMKIT_HOME", str(shared_state))
    monkeypatch.delenv("DREAMKIT_SOURCE", raising=False)
    workspace = demo.workspace()
    before = contents(workspace)
    executed = run_all(name, tmp_path)
    outputs = [output for cell in executed.cells for output in cell.get("outputs", [])]
    assert any("application/vnd.jupyter.widget-view+json" in output.get("data", {}) for output in outputs)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert "widgets" not in executed.metadata
    assert contents(workspace) == before
    assert contents(tmp_path) == {}
    assert list_runs() == []


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_notebooks_ship_without_outputs_or_widget_state(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") for cell in notebook.cells)


def test_a_mistyped_source_stops_the_notebook_with_its_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("DREAMKIT_SOURCE", str(tmp_path / "MEMROY.md"))
    with pytest.raises(CellExecutionError, match=r"MEMROY\.md does not exist"):
        run_all("audit", tmp_path)
    assert contents(tmp_path) == {}
