"""Counting the write steps of a run where they reach the system, and breaking it at a chosen one."""

import errno
import os
import re
import signal
import sqlite3
import warnings
from contextlib import contextmanager
from functools import partial

import httpx
import psycopg
import pytest
from chromadb.api.models.Collection import Collection

from dreamkit.progress import watching

_WRITES = re.compile(r"\b(INSERT|DELETE|UPDATE .* SET|VACUUM)\b")


@contextmanager
def write_steps(on_step):
    """Calls `on_step(name)` just before and just after each write to a file, a database or a service."""

    def around(name, is_write=lambda *_: True):
        def wrapping(function):
            def wrapped(*given, **named):
                if not is_write(*given):
                    return function(*given, **named)
                on_step(f"before {name}")
                result = function(*given, **named)
                on_step(f"after {name}")
                return result

            return wrapped

        return wrapping

    def is_statement(_, statement, *__):
        return _WRITES.search(str(statement))

    class Connection(sqlite3.Connection):
        execute = around("SQLite statement", is_statement)(sqlite3.Connection.execute)
        executemany = around("SQLite statements")(sqlite3.Connection.executemany)

    def is_change(_, request):
        return request.method in ("PUT", "DELETE") or request.url.path.endswith(("/add/", "/delete"))

    # A step after a statement lies inside its transaction; the one before the next write lies after the commit.
    with pytest.MonkeyPatch.context() as patch, watching(lambda *_: None):
        patch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Connection))
        for owner, name, *is_write in [
            (os, "replace"),
            (os, "unlink", lambda path: os.path.exists(path)),  # noqa: PTH110
            (psycopg.Cursor, "execute", is_statement),
            (httpx.Client, "send", is_change),
            (Collection, "upsert"),
            (Collection, "delete"),
        ]:
            patch.setattr(owner, name, around(name, *is_write)(getattr(owner, name)))
        yield


def steps_of(work):
    names = []
    with write_steps(names.append):
        work()
    return names


def kill_at(step, work):
    """SIGKILL, in a forked copy of this process: nothing is flushed, closed or rolled back."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child:
        try:
            signal.alarm(60)
            with write_steps(_at(step, lambda: os.kill(os.getpid(), signal.SIGKILL))):
                work()
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


def fail_at(step, work):
    """This write fails, and so does every later one, the journal's included."""
    steps = iter(range(10_000))

    def fail(name):
        if next(steps) >= step and "unlink" not in name:
            raise httpx.ReadError("connection lost") if "send" in name else OSError(errno.ENOSPC, "No space left")

    with write_steps(fail):
        work()


def interrupt_at(step, interruption, work):
    with write_steps(_at(step, interruption)):
        return work()


def _at(step, action):
    steps = iter(range(10_000))
    return lambda _: action() if next(steps) == step else None
