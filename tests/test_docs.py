"""The manual's examples run, its links lead somewhere, and it names every command and setting."""

import pkgutil
import re
from pathlib import Path

import pytest

import dreamkit as dk
from dreamkit import demo
from dreamkit.cli import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run_on_the_demo(page, tmp_path, monkeypatch):
    monkeypatch.chdir(demo.create(tmp_path / "demo"))
    names = {}
    for example in EXAMPLE.findall(page.read_text()):
        exec(compile(example, page.name, "exec"), names)
    assert len(names) > 1


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([\w./-]+\.\w+)", page.read_text())]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_command_public_name_and_setting_is_in_the_reference():
    reference = (ROOT / "docs/reference.md").read_text()
    wanted = [f"dreamkit {module.name}" for module in pkgutil.iter_modules(commands.__path__)]
    wanted += [f"dk.{name}" for name in dk.__all__]
    assert [name for name in wanted if name not in reference] == []
    manual = "".join(page.read_text() for page in PAGES)
    names = [name for section in dk.Settings().sections().values() for name in section.values()]
    assert [name for name in names if f"`{name}`" not in manual] == []
