"""Scheduled jobs: command lines that are kept with their gates' state and replayed by a frequent tick."""

import argparse
import contextlib
import os
import shlex
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

from dreamkit import folders
from dreamkit.cli import parser
from dreamkit.cli.due import Gated, adopt_options
from dreamkit.cli.options import chosen_settings
from dreamkit.clock import moment
from dreamkit.errors import DreamkitError
from dreamkit.runs.unattended import crontab
from dreamkit.runs.unattended.gates import judge
from dreamkit.runs.unattended.jobs import Job, check_exists, list_jobs

RETRY_SECONDS = 3600
# Without these, a job would run on another host or user, or miss an agent's moved folder.
_CHOOSING = ("MEM0_BASE_URL", "MEM0_USER_ID", *folders.VARIABLES)


def add(words: list[str], *, cron: bool) -> None:
    words = words[1:] if words[:1] in (["--"], ["dreamkit"]) else words
    options = _schedulable(words)
    job, settings = options.run.job(options), chosen_settings(options).unattended
    if options.run.target != "into":
        check_exists(job.target)
    if cron := cron and crontab.is_available():
        crontab.set_installed(True)
    with job.running():
        job.arguments, job.folder, job.variables = words, str(Path.cwd()), _variables()
        adopt_options(job, options)
        job.save()
    print(f"Scheduled job {job.id}. Next run: {judge(job, settings, moment()).outlook}.")
    if not cron:
        print("The crontab was not changed. Have your scheduler run this every 5 minutes, with the same DREAMKIT_HOME:")
        print(shlex.join(crontab.TICK))


def remove(id: str) -> None:
    (job,) = _scheduled(id)
    with job.running():
        job.arguments = []
        job.save()
    if crontab.is_available() and not _scheduled():
        crontab.set_installed(False)
    print(f"Job {job.id} is no longer scheduled.")


def run_now(id: str | None) -> int:
    if not (jobs := _scheduled(id)):
        raise DreamkitError("No job is scheduled. Add one with `dreamkit schedule add dream SOURCE --auto`.")
    return max([_replay(job, if_due=False) for job in jobs])


def tick() -> int:
    """A job that failed, or that read its source only to find it too small, rests for an hour."""
    rested = (job for job in _scheduled() if not 0 <= time.time() - (job.tried_at or 0) < RETRY_SECONDS)
    return max([_replay(job, if_due=True) for job in rested], default=0)


def _schedulable(words: list[str]) -> argparse.Namespace:
    from dreamkit.language.secrets import mask

    options = parser().parse_args(words) if words else None
    if options is None or not isinstance(options.run, Gated):
        raise DreamkitError("Only a planning command can be scheduled. Try `schedule add dream SOURCE --auto`.")
    if options.run.command == "dream" and not (options.auto or options.json):
        raise DreamkitError("Nobody is there at night to confirm a dream. Add --auto.")
    if options.now:
        raise DreamkitError("A scheduled job runs in the present. Leave out --now.")
    if mask(saved := " ".join([*words, *_variables().values()])) != saved:
        raise DreamkitError("The command or a variable holds a secret, which would be saved. Use a config file.")
    return options


def _variables() -> dict[str, str]:
    return {name: os.environ[name] for name in _CHOOSING if os.environ.get(name)}


@contextlib.contextmanager
def _as_scheduled(job: Job) -> Iterator[None]:
    before = _variables()
    os.environ.update(job.variables)
    try:
        with contextlib.chdir(job.folder):
            yield
    finally:
        for name in job.variables:
            del os.environ[name]
        os.environ.update(before)


def _scheduled(id: str | None = None) -> list[Job]:
    jobs = [job for job in list_jobs() if job.arguments and id in (None, job.id)]
    if id is not None and not jobs:
        raise DreamkitError(f"No job {id} is scheduled. See `dreamkit status`.")
    return jobs


def _replay(job: Job, *, if_due: bool) -> int:
    """One job's failure does not stop the others."""
    try:
        with _as_scheduled(job):
            options = parser().parse_args(job.arguments)
            options.if_due, options.scheduled = if_due, True
            return int(options.run(options) or 0)
    except (DreamkitError, OSError) as error:
        print(f"dreamkit: job {job.id}: {error}", file=sys.stderr)
    except Exception:
        traceback.print_exc()
    return 1
