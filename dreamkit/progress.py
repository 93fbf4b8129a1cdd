"""Progress of long work, sent to whoever is watching."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, int, int], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send `(label, done, total)` to `watcher` instead of drawing a terminal bar."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], object]]:
    """Yields a function to call with the amount just done. Short work shows nothing."""
    if watcher := _watcher.get():
        done = 0

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            watcher(label, done, total)

        yield advance
    else:
        from tqdm import tqdm

        with tqdm(desc=label, total=total, delay=2, leave=False, mininterval=1) as bar:
            yield bar.update
