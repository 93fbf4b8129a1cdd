import json

from dreamkit.cli import main


def test_a_notebook_runs_on_the_given_source_and_stores_no_widget_state(tmp_path, capsys):
    (source := tmp_path / "MEMORY.md").write_text("- Keeps the spare key at the marina\n")
    assert main(["notebooks", str(source), "--only", "history", "-o", str(tmp_path / "out")]) == 0
    assert capsys.readouterr().out == f"history: ran. Memory store: {source}.\n"
    saved = (tmp_path / "out/history.executed.ipynb").read_text()
    assert "jupyter.widget" not in saved and "marina" not in saved
    assert all(cell["outputs"] for cell in json.loads(saved)["cells"] if cell["cell_type"] == "code")
    assert source.read_text() == "- Keeps the spare key at the marina\n"


def test_a_failing_notebook_fails_the_command_in_one_line(tmp_path, capsys):
    (source := tmp_path / "m.json").write_text("{")
    assert main(["notebooks", str(source), "--only", "history"]) == 1
    error = capsys.readouterr().err
    assert error.startswith("history: failed: ") and "not valid JSON" in error and error.count("\n") == 1


def test_a_mistyped_source_or_notebook_starts_nothing(tmp_path, capsys):
    assert main(["notebooks", str(tmp_path / "no.md")]) == main(["notebooks", "--only", "histroy"]) == 1
    assert "Did you mean 'history'?" in capsys.readouterr().err
