from pathlib import Path

import pytest

from dreamkit.errors import DreamkitError
from dreamkit.progress import progress
from dreamkit.widgets import choose_store
from dreamkit.widgets.base import Panel
from dreamkit.widgets.sources import Source, SourceKind
from tests.widgets.helpers import markup, shown


@pytest.fixture
def kind(made_up_home, monkeypatch):
    monkeypatch.delenv("DREAMKIT_SOURCE", raising=False)
    demo = made_up_home / "dreamkit" / "demo.log"
    return SourceKind("Log", "Give a log", lambda: demo, lambda path: path if path.suffix == ".log" else None)


def test_the_environment_names_the_source_and_else_it_is_the_demo(kind, tmp_path, monkeypatch):
    assert repr(Source(kind)) == "<Log: the demo>"
    (tmp_path / "a.log").touch()
    monkeypatch.setenv("DREAMKIT_SOURCE", str(tmp_path / "a.log"))
    assert Source(kind).value == str(tmp_path / "a.log")


def test_a_source_of_another_kind_gives_the_demo_with_a_warning_but_a_missing_one_does_not(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("DREAMKIT_SOURCE", str(tmp_path / "a.md"))
    assert Source(kind).value == str(tmp_path / "a.md")
    (tmp_path / "a.md").touch()
    assert "Showing the demo" in shown(Source(kind))


def test_a_choice_reaches_later_notebooks_but_not_the_next_jupyterlab(kind, monkeypatch):
    monkeypatch.setenv("JPY_PARENT_PID", "1")
    source, loads = Source(kind), []
    source.follow(lambda: loads.append(source.value))
    source.path.value = "/logs/b.log"
    assert loads == [Source(kind).value] == ["/logs/b.log"]
    monkeypatch.setenv("JPY_PARENT_PID", "2")
    assert Source(kind).is_demo


def test_stores_in_the_agents_folders_are_offered(made_up_home):
    file = made_up_home / ".claude/projects/shop/memory/MEMORY.md"
    file.parent.mkdir(parents=True)
    file.touch()
    source = choose_store(Path("elsewhere.json"))
    source.menu.label = "~/.claude/projects/shop/memory/MEMORY.md"
    assert source.value == str(file)


def test_a_handlers_progress_shows_while_it_runs():
    panel, seen = Panel(), []

    def work():
        with progress("Comparing pairs", 2000) as advance:
            advance(500)
            seen.append(shown(panel.status))

    panel.button("Go", work).click()
    assert seen == ["Comparing pairs… 500 of 2,000"]
    assert shown(panel.status) == ""


@pytest.mark.parametrize("error", [DreamkitError, RuntimeError])
def test_a_handlers_error_shows_as_masked_text(error):
    def fail():
        raise error("<b>Bad</b>: the password is Fake-pass-1")

    panel = Panel()
    panel.button("Go", fail).click()
    assert "<b>Bad</b>" in shown(panel.status)
    assert "<b>Bad" not in markup(panel.status)
    assert "Fake-pass-1" not in markup(panel.status)


def test_a_relative_path_starts_where_the_lab_did_unless_it_is_only_beside_the_notebook(kind, tmp_path, monkeypatch):
    started, notebooks = tmp_path / "started", tmp_path / "notebooks"
    for file in (started / "both.log", notebooks / "both.log", notebooks / "uploaded.log"):
        file.parent.mkdir(exist_ok=True)
        file.touch()
    monkeypatch.chdir(notebooks)
    monkeypatch.setenv("DREAMKIT_START", str(started))
    source = Source(kind)
    for typed, meant in {
        "both.log": started / "both.log",
        "uploaded.log": notebooks / "uploaded.log",
        "pi": f"pi:project={started}",
        "platform:all": "platform:all",
        "http://127.0.0.1:9/banks/a": "http://127.0.0.1:9/banks/a",
    }.items():
        source.choose(typed)
        assert source.value == str(meant)


def test_the_chosen_store_serves_the_other_notebooks_where_it_can(kind, tmp_path):
    (tmp_path / "a.log").touch()
    choose_store("elsewhere.json").choose(tmp_path / "a.log")
    assert Source(kind).value == str(tmp_path / "a.log")
