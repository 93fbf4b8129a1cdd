"""What is remembered about a command's runs on one store or project, and about that store's sessions."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.files import write_text
from dreamkit.home import digest, home, state_folder
from dreamkit.presence import exists
from dreamkit.runs.locks import locking
from dreamkit.runs.unattended.pi import Pi
from dreamkit.stores.mem0.pi import CONFIG_NAME, platform_name

FORMAT = 1
_FOLDER = "gates"


@dataclass
class Job:
    """One command on one target. Times are seconds since the epoch."""

    id: str
    name: str
    """The command; `promote --auto` and `promote` are two jobs, since only one of them does the work."""
    target: str
    """The store, or the project's file or folder, with any secret masked once saved."""
    preset: str | None = None
    settings_file: str | None = None
    done_at: float | None = None
    sessions_at: int = 0
    """The target's session count when the job was last done."""
    tried_at: float | None = None
    failure: str = ""
    memories: int | None = None
    counted_in: list[int] = field(default_factory=list)
    """The size and time of the file in which `memories` were counted; empty for any other store."""
    oldest_at: float | None = None
    """When the project began."""
    arguments: list[str] = field(default_factory=list)
    """The command line, if the job is scheduled."""
    folder: str = ""
    variables: dict[str, str] = field(default_factory=dict)
    """Those of the shell that scheduled it which choose whose memories it works on."""

    @classmethod
    def load(cls, name: str, target: str | Path, project: str | Path | None = None) -> Job:
        place = located(target)
        id = digest(name, place, located(project) if project else "")[:10]
        return cls(**{**_known_fields(_read(f"job-{id}")), "id": id, "name": name, "target": place})

    @property
    def command(self) -> str:
        return self.name.split()[0]

    @property
    def writes(self) -> bool:
        return self.name == "dream" or self.name.endswith("--auto")

    @property
    def pi(self) -> Pi | None:
        """Only a dream shares Pi's files: a plan must not pass for one."""
        return Pi.of(self.target) if self.name == "dream" else None

    @property
    def is_known(self) -> bool:
        return exists(_path(f"job-{self.id}"))

    def sessions(self) -> int | None:
        """Sessions since the last run, or None while no hook reports them."""
        if self.pi:
            return self.pi.sessions()
        if (total := session_total(self.target)) is None:
            return None
        # A count that has fallen was started afresh.
        return total - self.sessions_at if total >= self.sessions_at else total

    def record_run(self, started: datetime, ended: datetime, sessions_at: int) -> None:
        # To the minute, so that a daily scheduler that is a second early does not lose a whole day.
        self.done_at = started.replace(second=0, microsecond=0).timestamp()
        self.sessions_at, self.failure = sessions_at, ""
        self.save()
        if self.pi:
            self.pi.record_run(ended)

    def save(self) -> None:
        from dreamkit.language.secrets import mask

        _write(f"job-{self.id}", {**asdict(self), "target": mask(self.target), "failure": mask(self.failure)})

    @contextmanager
    def running(self) -> Iterator[None]:
        """Holds the job, and Pi's lock for Pi's store. What another run saved meanwhile is read in."""
        busy = f"`{self.name}` is already running on {self.target}. Wait until it ends."
        with locking([f"job-{self.id}"], wait=False, busy=busy), self.pi.lock() if self.pi else nullcontext():
            vars(self).update(_known_fields(_read(f"job-{self.id}")), target=self.target)
            yield


def list_jobs() -> list[Job]:
    saved = (_known_fields(_read(file.stem)) for file in (home() / _FOLDER).glob("job-*.json"))
    jobs = (Job(**state) for state in saved if {"id", "name", "target"} <= set(state))
    return sorted(jobs, key=lambda job: (job.target, job.name))


def located(target: str | Path) -> str:
    """One spelling for each target, from any folder."""
    if named := platform_name(target):
        scope, _, folder = (named[1] or "project").partition("=")
        is_project = (named[0], scope) == ("pi", "project")
        return f"pi:project={Path(folder).expanduser().resolve()}" if is_project else str(target)
    if "://" in str(target):
        return str(target)
    path = Path(target).expanduser()
    # Pi keeps its state beside its config, even where that is a link.
    return str(path.parent.resolve() / path.name if path.name == CONFIG_NAME else path.resolve())


def check_exists(target: str) -> None:
    if not (platform_name(target) or "://" in target or exists(Path(target))):
        raise DreamkitError(f"{target} does not exist. Check the path.")


def session_total(target: str) -> int | None:
    count = _read(f"sessions-{digest(target)}").get("count")
    return count if isinstance(count, int) else None


def count_session(target: str | Path, id: str | None = None) -> None:
    """As in Pi, an id counts unless it is the same as the one before."""
    place, id = located(target), id or uuid.uuid4().hex
    check_exists(place)
    name = f"sessions-{digest(place)}"
    with locking([name], busy="Another hook is counting a session. Try again."):
        if _read(name).get("last") != digest(id):
            _write(name, {"count": (session_total(place) or 0) + 1, "last": digest(id)})
        if pi := Pi.of(place):
            pi.count_session(id)


def _known_fields(state: dict[str, Any]) -> dict[str, Any]:
    return {spec.name: state[spec.name] for spec in fields(Job) if spec.name in state}


def _path(name: str) -> Path:
    return home() / _FOLDER / f"{name}.json"


def _read(name: str) -> dict[str, Any]:
    """A damaged file costs one early run, which is better than none ever again."""
    try:
        state = dict(json.loads(_path(name).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}
    if (version := state.pop("format", FORMAT)) != FORMAT:
        raise DreamkitError(f"{_path(name)} is of format {version}, not {FORMAT}. Upgrade dreamkit.")
    return state


def _write(name: str, state: dict[str, Any]) -> None:
    state_folder(_FOLDER)
    write_text(_path(name), json.dumps({"format": FORMAT, **state}))
