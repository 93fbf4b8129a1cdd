"""A fingerprint of everything that a module's numbers depend on."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from dreamkit.home import digest

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"from dreamkit\.([\w.]+) import (\([^)]*|.*)")
_WEIGHTS = re.compile(r'with_name\("(\w+\.json)"\)')
_STORAGE = {Path(__file__).with_name(f"{name}.py") for name in ("cache", "shelf", "provenance", "threads")}
_LIBRARY = re.compile(r"(?i)(?:cn2an|ctranslate2|onnxruntime|pystemmer|rapidfuzz|rjieba|text2num|tokenizers)-.*-info")


def version(module: str) -> str:
    """Changes with the module's file, the code that it imports, their weights, and the libraries that read text."""
    return digest(*(_read(file)[0] for file in sources(module)), *_releases())


def sources(module: str) -> list[Path]:
    """The file and what it draws on, less the plumbing that only stores or schedules work."""
    found = [Path(module)]
    for file in found:
        found += [used for used in _read(file)[1] if used not in found]
    return found


@cache
def _read(file: Path) -> tuple[str, list[Path]]:
    """The digest of a file as this process first saw it, and the files that it uses."""
    text = file.read_text(encoding="utf-8")
    weights = (file.with_name(name) for name in _WEIGHTS.findall(text))
    used = dict.fromkeys([*_imported(text), *weights])
    return digest(text), [each for each in used if each.exists() and each.parent != _PACKAGE and each not in _STORAGE]


def _imported(code: str) -> Iterator[Path]:
    for module, names in _IMPORT.findall(code):
        path = _PACKAGE.joinpath(*module.split("."))
        inside = [path / name for name in ("__init__", *re.findall(r"\w+", names))] if path.is_dir() else [path]
        yield from (each.with_suffix(".py") for each in inside)


@cache
def _releases() -> list[str]:
    """Read off the names of their folders, since `importlib.metadata` takes twenty times as long."""
    installed = (file.name for folder in map(Path, sys.path) if folder.is_dir() for file in folder.glob("*.dist-info"))
    return sorted(set(filter(_LIBRARY.fullmatch, installed)))
