"""Checking the paths and symbols that a text mentions against the project's files."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from dreamkit.language.words import word_set

MAX_FILES = 200_000
MAX_SOURCE_BYTES = 2_000_000
_SKIPPED_FOLDERS = word_set(".git .hg node_modules .venv venv __pycache__ .tox .mypy_cache .next target dist build")
_EXTENSIONS = word_set(
    """py pyi js jsx mjs cjs ts tsx vue svelte go rs java kt rb php c h cc cpp hpp cs swift sh sql md rst txt json yaml
    yml toml ini cfg xml html css scss proto prisma tf lock csv ipynb"""
)
# Memory files and logs repeat a name without showing that the code has it.
_NOT_SOURCE = (".md", ".txt", ".jsonl", ".db", ".log", ".db-wal")
_SOURCE_FOLDERS = word_set("src lib app apps packages tests test docs scripts config internal cmd pkg services")
_NOT_FILES = re.compile(r"(?i)(?:node|next|vue|nuxt|express|three|chart|d3|nest|react|ember|alpine)\.js$|\.env")
_CODE = re.compile(r"`([^`\n]{1,400})`")
_PATH = re.compile(r"(?<![\w@:/~$<{*.\\-])(?:\./|/)?[\w.-]{1,100}+(?:/[\w.-]{1,100}+){0,20}+/?(?![<{*$@]|:/)", re.ASCII)
_CALLED = re.compile(r"(?<![\w`])(?:\w+\.)?([A-Za-z_]\w{2,80})\(\)", re.ASCII)
_SYMBOL = re.compile(r"(?:\w+(?:\.|::))*([A-Za-z_]\w{2,80})(\([^()]*\))?", re.ASCII)
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]")
_NAMES_OF_THINGS = word_set("snake_case camelCase PascalCase UPPER_CASE UPPER_SNAKE_CASE node_modules")
_BUILT_IN = word_set("print console log eval exec len open input alert")


class Repository:
    """A project's files, listed once and only if something needs checking."""

    def __init__(self, root: Path | None) -> None:
        self.root = root if root and root.is_absolute() and os.path.isdir(root) else None  # noqa: PTH112

    def missing(self, texts: Iterable[str]) -> list[list[str]]:
        """For each text, the paths and symbols in it that the project lacks. Without its files, none is missing."""
        texts = list(texts)
        named = [(list(self._paths(text)), list(_symbols(text))) if self.root else ([], []) for text in texts]
        if not any(paths or symbols for paths, symbols in named) or self._files is None:
            return [[] for _ in texts]
        absent = self._absent({symbol for _, symbols in named for symbol in symbols})
        return [
            list(dict.fromkeys([*(p for p in paths if not self._has(p)), *(s for s in symbols if s in absent)]))
            for paths, symbols in named
        ]

    @cached_property
    def _files(self) -> list[str] | None:
        """None where there are too many, or none, to conclude anything from."""
        found: list[str] = []
        for folder, below, names in os.walk(self.root or ""):
            below[:] = sorted(set(below) - _SKIPPED_FOLDERS)
            found += [f"{folder}/{name}".replace(os.sep, "/") for name in names]
            if len(found) > MAX_FILES:
                return None
        return found

    @cached_property
    def _listing(self) -> str:
        start = len(str(self.root))
        return "".join(f"{file[start:]}/\n" for file in self._files or ())

    def _paths(self, text: str) -> Iterator[str]:
        for found in _PATH.findall(text.replace(f"{self.root}/", "./")):
            path = found.rstrip(".").removeprefix("./")
            first, slash, _ = path.partition("/")
            is_file = path.rpartition(".")[2] in _EXTENSIONS and "." in path.lstrip(".")
            is_folder = bool(slash) and (path.endswith("/") or first in _SOURCE_FOLDERS or found.startswith("./"))
            elsewhere = first in ("", "..", *_SKIPPED_FOLDERS) or (bool(slash) and "." in first[1:])
            if (is_file or is_folder) and not elsewhere and not _NOT_FILES.match(path):
                yield path

    def _has(self, path: str) -> bool:
        """A path may be given from any folder of the project."""
        return os.path.lexists(f"{self.root}/{path}") or f"/{path.rstrip('/')}/" in self._listing

    def _absent(self, symbols: Collection[str]) -> set[str]:
        wanted = {symbol.encode() for symbol in symbols if f"/{symbol}." not in self._listing and not self._has(symbol)}
        for file in self._files or ():
            if not wanted:
                break
            if not file.endswith(_NOT_SOURCE):
                source = _source(Path(file))
                wanted -= {name for name in wanted if name in source and re.search(rb"\b%b\b" % name, source)}
        return {symbol.decode() for symbol in wanted}


def _source(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.is_file() and file.stat().st_size <= MAX_SOURCE_BYTES else b""
    except OSError:
        return b""


def _symbols(text: str) -> Iterator[str]:
    """Calls, and compound names in code spans. A plain word in backticks may be a tool or a branch."""
    spans = filter(None, map(_SYMBOL.fullmatch, _CODE.findall(text)))
    names = [span[1] for span in spans if span[2] or _COMPOUND.search(span[1])] + _CALLED.findall(text)
    return (name for name in names if name not in _NAMES_OF_THINGS and name not in _BUILT_IN)
