"""What every benchmark measures with."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from time import perf_counter
from typing import Any
from unittest import mock

Row = tuple[str, str, float]
"""What was done, through which interface, and in how many seconds."""


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def in_new_process[T](work: Callable[..., T], *arguments: Any) -> T:
    """So that it inherits no loaded model and nothing memoised."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def command(*arguments: str | Path) -> float:
    return command_with_peak(*arguments)[0]


def command_with_peak(*arguments: str | Path) -> tuple[float, int]:
    """Seconds for `dreamkit` in a new process, and its peak memory in megabytes."""
    start = perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "dreamkit.cli", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, process.args)
    return perf_counter() - start, usage.ru_maxrss // (1 << 20 if sys.platform == "darwin" else 1 << 10)


@contextmanager
def empty_home() -> Iterator[None]:
    """No cached score, and none of the user's runs or settings."""
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, DREAMKIT_HOME=home):
        yield


def measured(area: str, large: bool, peers: str | None) -> list[Row]:
    module = import_module(f"benchmarks.{area}")
    with empty_home():
        rows: list[Row] = module.measure(large)
    return rows + (module.measure_peers(peers, large) if peers and hasattr(module, "measure_peers") else [])
