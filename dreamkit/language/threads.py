"""Shares the cores between pieces of work that each run on one thread."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

WORKERS = min(16, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
_controller = cache(ThreadpoolController)


@contextmanager
def threads_for(workers: int) -> Iterator[ThreadPoolExecutor]:
    """A pool that drops its waiting work when interrupted."""
    threads = ThreadPoolExecutor(workers)
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)


@contextmanager
def plain_blas() -> Iterator[None]:
    """Keeps NumPy to one thread: its idle ones spin, and starve the models."""
    with _controller().limit(limits=1, user_api="blas"):
        yield
