"""The files by which Pi's mem0 plugin times and locks its own dream, shared so that the two never dream at once."""

import json
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError, StoreBusyError
from dreamkit.files import write_text
from dreamkit.presence import exists
from dreamkit.settings.unattended import UnattendedSettings
from dreamkit.stores.mem0.pi import config_file, read_config

LOCK_SECONDS = 3600
RENEW_SECONDS = 600.0
# Pi creates its lock and then fills it, so an unreadable one may be only a moment old.
_UNREADABLE_SECONDS = 10
_SWITCHES = ("enabled", "auto")
_NUMBERS = {"minHours": "min_hours", "minSessions": "min_sessions", "minMemories": "min_memories"}
_LATEST_MS = 1e14
_held: ContextVar[tuple[Path, ...]] = ContextVar("held", default=())


@dataclass(frozen=True)
class Pi:
    config: Path

    @classmethod
    def of(cls, source: str) -> Pi | None:
        """Pi's files, if the source is Pi's store."""
        return cls(config) if (config := config_file(source)) else None

    @property
    def state_file(self) -> Path:
        return self.config.with_name("mem0-dream-state.json")

    @property
    def lock_file(self) -> Path:
        return self.config.with_name("mem0-dream.lock")

    def settings(self, own: UnattendedSettings) -> UnattendedSettings:
        """Pi's numbers take the place of dreamkit's, and either can switch the dream off."""
        dream = read_config(self.config).get("dream") or {}
        if not isinstance(dream, dict):
            raise DreamkitError(f'"dream" in {self.config} is not a JSON object. Correct it.')
        try:
            numbers = {name: dream[key] for key, name in _NUMBERS.items() if dream.get(key) is not None}
            return own.change({**numbers, **{name: False for name in _SWITCHES if not dream.get(name, True)}})
        except DreamkitError as error:
            raise DreamkitError(f"{self.config}: {error}") from None

    def last_run(self) -> datetime | None:
        at = _number(_read(self.state_file), "lastConsolidatedAt")
        return datetime.fromtimestamp(at / 1000, UTC) if at else None

    def sessions(self) -> int:
        return int(_number(_read(self.state_file), "sessionsSince"))

    def count_session(self, id: str) -> None:
        if _read(self.state_file).get("lastSessionId") != id:
            self._update(sessionsSince=self.sessions() + 1, lastSessionId=id)

    def record_run(self, at: datetime) -> None:
        self._update(lastConsolidatedAt=int(at.timestamp() * 1000), sessionsSince=0, lastSessionId=None)

    def locked_until(self) -> datetime | None:
        """When the lock expires, if it is held."""
        try:
            written = self.lock_file.stat().st_mtime
        except FileNotFoundError:
            return None
        started, now = _number(_read(self.lock_file), "startedAt") / 1000, time.time()
        if 0 < started <= now + LOCK_SECONDS:
            end = started + LOCK_SECONDS
        else:
            end = written + _UNREADABLE_SECONDS if written <= now + _UNREADABLE_SECONDS else now
        return datetime.fromtimestamp(end, UTC) if end > now else None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Holds Pi's lock, renewing it through a run that outlasts its hour. Its holder may take it again."""
        if self.config.parent.resolve() in _held.get():
            yield
            return
        self._acquire()
        outer = _held.set((*_held.get(), self.config.parent.resolve()))
        finished = threading.Event()
        renewer = threading.Thread(target=self._renew, args=[finished], daemon=True)
        renewer.start()
        try:
            yield
        finally:
            _held.reset(outer)
            finished.set()
            renewer.join()
            if self._is_ours():
                self.lock_file.unlink(missing_ok=True)

    def _acquire(self) -> None:
        self.config.parent.mkdir(parents=True, exist_ok=True)
        if exists(self.lock_file) and not self.locked_until():
            self.lock_file.unlink(missing_ok=True)
        try:
            with self.lock_file.open("x", encoding="utf-8") as stream:
                stream.write(_stamp())
        except FileExistsError:
            raise StoreBusyError(f"A dream holds {self.lock_file}. Try again when it ends, within an hour.") from None

    def _renew(self, finished: threading.Event) -> None:
        while not finished.wait(RENEW_SECONDS) and self._is_ours():
            write_text(self.lock_file, _stamp())

    def _is_ours(self) -> bool:
        return _read(self.lock_file).get("pid") == os.getpid()

    def _update(self, **values: Any) -> None:
        state = {"lastConsolidatedAt": 0, **_read(self.state_file), **values}
        write_text(self.state_file, json.dumps(state, indent=2))


def _stamp() -> str:
    return json.dumps({"pid": os.getpid(), "startedAt": int(time.time() * 1000)})


def _read(path: Path) -> dict[str, Any]:
    """As in Pi, a missing or damaged file is an empty one."""
    try:
        data = json.loads(path.read_bytes())
    except OSError, ValueError, RecursionError:
        return {}
    return data if isinstance(data, dict) else {}


def _number(data: dict[str, Any], name: str) -> float:
    value = data.get(name)
    return value if isinstance(value, int | float) and 0 < value < _LATEST_MS else 0
