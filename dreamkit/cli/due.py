"""`--if-due`, which every planning command shares."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from dreamkit.cli.options import chosen_settings
from dreamkit.cli.printing import print_plan
from dreamkit.clock import moment
from dreamkit.errors import DreamkitError, StoreBusyError
from dreamkit.plan import Plan
from dreamkit.runs.unattended.gates import OF_STORES, Facts, Verdict, file_stamp, judge, keep_facts
from dreamkit.runs.unattended.jobs import Job, located, session_total
from dreamkit.settings.unattended import UnattendedSettings

Command = Callable[[argparse.Namespace], int | None]
Oldest = Callable[[argparse.Namespace], datetime | None]
_EMPTY_EXTRAS: dict[str, dict[str, object]] = {"budget": {"budget": []}, "promote": {"candidates": []}}


def add_if_due(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--if-due", action="store_true", help="do nothing, and say why, unless the gates are open")
    parser.set_defaults(scheduled=False)


def gated(command: str, target: str, *, oldest: Oldest | None = None) -> Callable[[Command], Gated]:
    """Marks a command's `run` as one that `--if-due` may skip. A run is done unless it raises or returns non-zero.

    Parameters
    ----------
    target
        The option that names the store or project, for which the state is kept.
    oldest
        Finds when the project began. It is called only before a first run that is otherwise due.
    """
    return lambda run: Gated(run, command, target, oldest)


class DeclinedError(Exception):
    """Raised by a gated command that ended well without doing its work."""


@dataclass(frozen=True)
class Gated:
    run: Command
    command: str
    target: str
    oldest: Oldest | None

    def __call__(self, options: argparse.Namespace) -> int | None:
        try:
            return self._guarded(self.job(options), options)
        except DeclinedError:
            return None

    def job(self, options: argparse.Namespace) -> Job:
        auto = getattr(options, "auto", False)
        if self.command == "dream":
            name = "plan" if options.json and not auto else "dream"
        else:
            name = f"{self.command} --auto" if auto else self.command
        return Job.load(name, getattr(options, self.target), getattr(options, "project", None))

    def _guarded(self, job: Job, options: argparse.Namespace) -> int | None:
        if not (options.if_due or options.scheduled or job.writes):
            return self.run(options)
        settings = chosen_settings(options).unattended
        if not options.if_due:
            if settings.disable_write and getattr(options, "auto", False):
                raise DreamkitError("Unattended writes are forbidden. Turn off disable_write under [unattended].")
            with job.running():
                return self._attempt(job, options, settings)
        verdict = judge(job, settings, moment(options.now))
        if not verdict.due:
            return _not_due(verdict, options, verdict.reason)
        started = False
        try:
            with job.running():
                started = True
                return self._attempt(job, options, settings)
        except StoreBusyError:
            if started:
                raise
            return _not_due(verdict, options, "lock: another run is under way")

    def _attempt(self, job: Job, options: argparse.Namespace, settings: UnattendedSettings) -> int | None:
        started, sessions = moment(options.now), session_total(job.target) or 0
        adopt_options(job, options)
        job.tried_at = started.timestamp()
        try:
            if options.if_due and not (verdict := self._last_gates(job, options, settings)).due:
                job.save()
                return _not_due(verdict, options, verdict.reason)
            if status := self.run(options):
                _record_failure(job, f"it exited with status {status}")
                return status
        except Exception as error:
            if not isinstance(error, DeclinedError):
                _record_failure(job, str(error) or type(error).__name__)
            raise
        job.record_run(started, moment(options.now), sessions)
        return None

    def _last_gates(self, job: Job, options: argparse.Namespace, settings: UnattendedSettings) -> Verdict:
        """Judged again under the lock, since another run may just have ended, and now with the costly gates."""
        now = moment(options.now)
        verdict = judge(job, settings, now, holding=True)
        if not (verdict.due and verdict.wants_facts):
            return verdict
        stamp = file_stamp(job.target)
        if self.command in OF_STORES:
            from dreamkit.runs.unattended.counting import store_facts
            from dreamkit.stores.opening import open

            store = open(options.source)
            facts, stamp = store_facts(store, now), stamp if store.address["location"] == job.target else []
        else:
            facts = Facts(oldest=self.oldest(options) if self.oldest else None)
        keep_facts(job, facts, stamp)
        return judge(job, settings, now, facts, holding=True)


def adopt_options(job: Job, options: argparse.Namespace) -> None:
    """So that the status and the notebook judge the job as its command line does."""
    job.preset, job.settings_file = options.preset, options.settings and located(options.settings)


def _record_failure(job: Job, cause: str) -> None:
    """A mistyped path leaves no job behind."""
    if job.is_known or Path(job.target).exists():
        job.failure = cause[:500]
        job.save()


def _not_due(verdict: Verdict, options: argparse.Namespace, reason: str) -> int:
    if options.scheduled:
        return 0
    ahead = verdict.next_due
    line = f"Not due: {reason}." + (f" Next: {verdict.outlook}." if ahead else "")
    print(line, file=sys.stderr if options.json else sys.stdout)
    if options.json:
        extras = {"due": False, "reason": reason, "next_due": ahead and ahead.isoformat()}
        empty = _EMPTY_EXTRAS.get(verdict.job.command, {})
        print_plan(Plan((), {"kind": "unopened", "location": ""}, 0, {**empty, **extras}), as_json=True)
    return 0
