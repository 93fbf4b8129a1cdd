"""Finding sequences of steps that recur across conversations.

Each command that two conversations share seeds a routine, which grows at both ends for as long as most of its runs
agree on the next step. That takes time in proportion to the number of calls, where listing every common subsequence
would not.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from dreamkit.distill.traces import Act, Trace
from dreamkit.language.words import word_set
from dreamkit.transcripts.shell import Step

MAX_STEPS = 15
MAX_RUNS = 400
FIRST_AGREEMENT, LATER_AGREEMENT = 0.4, 0.7
"""The share of a command's runs that must agree on a second step, and then of those on each further one."""
_EVERYDAY_GIT = word_set("add commit push pull checkout switch stash restore reset")
_EVERYDAY_CHECK = re.compile(
    r"(?:\S+ )?(?:test|build|lint|check|typecheck|format|fmt|vet|install|i|ci|add|dev|start|sync|run|clippy)"
    r"|pytest|jest|vitest|tsc|eslint|prettier|mypy|black|ruff|curl"
)


class Run(NamedTuple):
    trace: int
    positions: tuple[int, ...]


class Routine(NamedTuple):
    runs: list[tuple[Trace, list[Act]]]
    """Oldest first. Every run has one act for each step."""
    agreement: float
    """The share of its rarest step's uses that were part of it."""


def find_routines(traces: Sequence[Trace], *, conversations: int, gap: int) -> list[Routine]:
    """Routines seen in at least so many conversations, with up to `gap` other commands between two steps."""
    return _Search(traces, conversations, gap).routines()


def is_everyday(name: str) -> bool:
    """Whether a step is one that follows almost any piece of work."""
    return name.removeprefix("git ") in _EVERYDAY_GIT or bool(_EVERYDAY_CHECK.fullmatch(name))


class _Search:
    def __init__(self, traces: Sequence[Trace], conversations: int, gap: int) -> None:
        self.traces, self.least, self.gap = traces, conversations, gap
        self.uses: dict[str, list[Run]] = defaultdict(list)
        for number, trace in enumerate(traces):
            for position, act in enumerate(trace.acts):
                self.uses[act.step.name].append(Run(number, (position,)))

    def routines(self) -> list[Routine]:
        seeds = (uses[-MAX_RUNS:] for uses in self.uses.values() if self._threads(uses) >= self.least)
        parts = (self._trimmed(part) for seed in seeds for part in self._parts(self._trimmed(self._grown(seed))))
        grown = {tuple(part): part for part in parts}
        ranked = sorted(filter(self._is_worthwhile, grown.values()), key=self._rank)
        kept: list[list[Run]] = []
        taken: set[tuple[int, int]] = set()
        holders: dict[str, list[list[str]]] = defaultdict(list)
        for runs in ranked:
            names = self._names(runs)
            fresh = [run for run in runs if 2 * len(taken.intersection(_places(run))) < len(run.positions)]
            if self._threads(fresh) >= self.least and not any(_within(names, whole) for whole in holders[names[0]]):
                kept.append(runs)
                taken.update(place for run in runs for place in _places(run))
                for name in set(names):
                    holders[name].append(names)
        return [self._routine(runs) for runs in kept]

    def _rank(self, runs: list[Run]) -> tuple[int, int, list[str]]:
        return -len(runs[0].positions), -len(runs), self._names(runs)

    def _threads(self, runs: Iterable[Run]) -> int:
        return len({self.traces[run.trace].conversation.thread for run in runs})

    def _acts(self, run: Run) -> list[Act]:
        return [self.traces[run.trace].acts[position] for position in run.positions]

    def _names(self, runs: list[Run]) -> list[str]:
        return [act.step.name for act in self._acts(runs[0])]

    def _grown(self, runs: list[Run]) -> list[Run]:
        while (length := len(runs[0].positions)) < MAX_STEPS:
            needed = len(runs) * (FIRST_AGREEMENT if length == 1 else LATER_AGREEMENT)
            options = [longer for longer in self._extensions(runs) if len(longer) >= needed]
            options = [longer for longer in options if self._threads(longer) >= self.least]
            if not options:
                break
            runs = max(
                options, key=lambda longer: (len(longer), -sum(r.positions[-1] - r.positions[0] for r in longer))
            )
        return runs

    def _extensions(self, runs: list[Run]) -> Iterable[list[Run]]:
        """The runs that go on with each possible step before or after. No two of them share an act."""
        longer: dict[tuple[int, str], list[Run]] = defaultdict(list)
        names = set(self._names(runs))
        for run in runs:
            acts = self.traces[run.trace].acts
            own = {acts[position].step.words: acts[position].step for position in run.positions}
            for direction, end in ((1, run.positions[-1]), (-1, run.positions[0])):
                for position in range(end + direction, end + direction * (self.gap + 2), direction):
                    if not 0 <= position < len(acts) or (step := acts[position].step).words in own:
                        break
                    # A program may be a step twice, but only with other flags or with fixed arguments each time.
                    others = longer[direction, _second_use(step, own.values()) if step.name in names else step.name]
                    positions = (*run.positions, position) if direction > 0 else (position, *run.positions)
                    if not others or others[-1].trace != run.trace or others[-1].positions[-1] < positions[0]:
                        others.append(Run(run.trace, positions))
        return longer.values()

    def _trimmed(self, runs: list[Run]) -> list[Run]:
        """Without common commands at either end that answer another request, and were there by chance."""
        uses = [min(len(self.uses[name]), MAX_RUNS) for name in self._names(runs)]
        own = [at for at, name in enumerate(self._names(runs)) if not is_everyday(name)] or list(range(len(uses)))
        own = [at for at in own if uses[at] <= 1.5 * min(uses[other] for other in own)]
        turns = self._turns(runs)
        start = max((at for at in turns if at <= own[0]), default=0)
        end = min((at for at in turns if at > own[-1]), default=len(uses))
        return [Run(run.trace, run.positions[start:end]) for run in runs]

    def _turns(self, runs: list[Run]) -> list[int]:
        """The steps before which the person said something, in every run."""
        pairs = (enumerate(pairwise(self._acts(run)), 1) for run in runs)
        return sorted(set.intersection(*({at for at, (a, b) in own if a.request != b.request} for own in pairs)))

    def _parts(self, runs: list[Run]) -> Iterator[list[Run]]:
        """Two routines that were asked for one after the other are still two."""
        length = len(runs[0].positions)
        cuts = [0]
        for cut in self._turns(runs):
            if cut - cuts[-1] >= 3 and length - cut >= 3:
                cuts.append(cut)
        for start, end in pairwise([*cuts, length]):
            yield [Run(run.trace, run.positions[start:end]) for run in runs]

    def _is_worthwhile(self, runs: list[Run]) -> bool:
        """Any agent already knows how to test and commit, so those steps alone need more to make a routine."""
        steps = [act.step for act in self._acts(runs[0])]
        work = {
            step.name for step in steps if step.role == "work" and step.name.removeprefix("git ") not in _EVERYDAY_GIT
        }
        special = [name for name in work if not is_everyday(name)]
        if len(work) >= 3:
            return bool(special) or self._agreement(runs) > LATER_AGREEMENT or self._threads(runs) > self.least + 1
        if len(steps) >= 3:
            return bool(special) and (len(work) == 2 or len(steps) >= 4)
        adjacent = all(run.positions[-1] - run.positions[0] <= 2 for run in runs)
        return len(work) == 2 and adjacent and len(special) + (self._threads(runs) > self.least) >= 2

    def _agreement(self, runs: list[Run]) -> float:
        counts = Counter(self._names(runs))
        return min(len(runs) / min(MAX_RUNS, *(len(self.uses[name]) / times for name, times in counts.items())), 1.0)

    def _routine(self, runs: list[Run]) -> Routine:
        dated = sorted(((self.traces[run.trace], self._acts(run)) for run in runs), key=lambda run: run[1][0].time)
        return Routine(dated, self._agreement(runs))


def _second_use(step: Step, earlier: Iterable[Step]) -> str:
    is_other = not is_everyday(step.name) and all(_with_flags(step) != _with_flags(own) for own in earlier)
    return f"{_with_flags(step)} again" if is_other else step.text


def _with_flags(step: Step) -> str:
    return " ".join([step.name, *(word.partition("=")[0] for word in step.words if word.startswith("-"))])


def _places(run: Run) -> Iterator[tuple[int, int]]:
    return ((run.trace, position) for position in run.positions)


def _within(part: list[str], whole: list[str]) -> bool:
    remaining = iter(whole)
    return all(name in remaining for name in part)
