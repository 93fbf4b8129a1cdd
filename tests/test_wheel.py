"""What an installed copy has: the wheel's files, and only the dependencies that it declares."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def files(*folders):
    found = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())
    return {
        path.relative_to(ROOT).as_posix() for path in found if not {"__pycache__", ".ipynb_checkpoints"} & {*path.parts}
    }


def test_the_wheel_holds_the_notebooks_demo_templates_and_weights():
    shipped = {file.distribution_path for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    wanted = files("dreamkit") | {f"dreamkit/_bundled/{name}" for name in files("notebooks", "data/demo")}
    assert wanted - shipped == set()
    assert {".ipynb", ".html", ".css", ".js", ".json", ".jsonl"} <= {Path(name).suffix for name in wanted}


def names(requirements):
    return {canonicalize_name(Requirement(requirement).name) for requirement in requirements}


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_import_is_declared_so_that_none_works_only_beside_the_development_tools():
    extras = PROJECT["optional-dependencies"]
    optional = [requirement for extra in extras.keys() - {"test", "dev"} for requirement in extras[extra]]
    declared, providers = names([*PROJECT["dependencies"], *optional]), packages_distributions()
    modules = {
        name for file in (ROOT / "dreamkit").rglob("*.py") for name in imported(ast.walk(ast.parse(file.read_bytes())))
    }
    # fastembed is used only where the user's own mem0 has it, and its import is guarded.
    foreign = modules - sys.stdlib_module_names - {"dreamkit", "fastembed"}
    assert {name for name in foreign if not names(providers.get(name, ())) & declared} == set()
