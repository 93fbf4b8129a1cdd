"""Locks between dreamkit's own processes. The system drops them when a process dies, so none goes stale."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from dreamkit.errors import StoreBusyError
from dreamkit.home import state_folder

WAIT_SECONDS = 120
_BUSY = "Another dreamkit run is changing this store. Try again when it ends."


@contextmanager
def locking(names: Iterable[str], *, wait: bool = True, busy: str = _BUSY) -> Iterator[None]:
    from filelock import FileLock, Timeout

    seconds = WAIT_SECONDS if wait else 0
    with ExitStack() as stack:
        try:
            for name in sorted(names):
                stack.enter_context(FileLock(state_folder("locks") / f"{name}.lock", seconds, mode=0o600))
        except Timeout:
            raise StoreBusyError(busy) from None
        yield
