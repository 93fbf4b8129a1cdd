"""Progress of long work, sent to whoever is watching."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

_DELAY_SECONDS = 2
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
        with ExitStack() as shown:
            yield _Bar(label, total, shown).advance


class _Bar:
    """Appears once the work has lasted, so that short work does not even import tqdm."""

    def __init__(self, label: str, total: int, shown: ExitStack) -> None:
        self._label, self._total, self._shown = label, total, shown
        self._start, self._done = time.monotonic(), 0
        self._update: Callable[[int], object] | None = None

    def advance(self, amount: int) -> None:
        self._done += amount
        if self._update:
            self._update(amount)
        elif time.monotonic() - self._start >= _DELAY_SECONDS:
            from tqdm import tqdm

            bar = tqdm(desc=self._label, total=self._total, initial=self._done, leave=False, mininterval=1)
            self._update = self._shown.enter_context(bar).update
