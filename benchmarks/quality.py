"""How well plans match labelled stores, beside the `pi` preset and SemHash.

python -m benchmarks.quality [FOLDER] [--peers PYTHON] [--mistakes]
"""

import argparse
import json
import random
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from benchmarks import peers
from dreamkit.consolidate.audit import audit
from dreamkit.consolidate.pairs import labelled
from dreamkit.consolidate.pairs.columns import CONFLICT, FIRST_COVERS, OVERLAP, SAME, SECOND_COVERS
from dreamkit.consolidate.pairs.labelled import Labelled
from dreamkit.settings import Settings

DATA = Path(__file__).parent.parent / "data"
Pair = tuple[int, int]


class Call(NamedTuple):
    """A proposal, with memories named by their position in the store."""

    reason: str
    members: list[int]
    lost: list[int]
    """What unattended use would remove or reword."""


Planner = Callable[[Labelled], list[Call]]


class Tally(Counter[str]):
    def __init__(self) -> None:
        super().__init__()
        self.mistakes: list[str] = []

    def add(self, store: Labelled, calls: list[Call]) -> None:
        self["memories"] += len(store.texts)
        merged, opposed = (_pairs(calls, reason) for reason in ("duplicate", "contradiction"))
        redundant = _labelled(store, SAME, FIRST_COVERS, SECOND_COVERS)
        self._compare("merge", store, merged, redundant, allowed=_labelled(store, OVERLAP))
        self._compare("conflict", store, opposed, _labelled(store, CONFLICT))
        flagged = {(member,) for call in calls if call.reason in ("junk", "vague") for member in call.members}
        self._compare("junk", store, set() if store.extracted else flagged, {(member,) for member in store.junk})
        self._count_safe(store, calls)

    def figures(self, extracted: bool) -> dict[str, float]:
        if extracted:
            sound = self["merge right"] + self["merge allowed"]
            figures = {
                "merge precision": _share(sound, sound + self["merge false"]),
                "merge recall": _share(self["merge right"], self["merge right"] + self["merge missed"]),
                "false conflicts per 100": _share(100 * self["conflict false"], self["memories"]),
            }
        else:
            figures = {f"{name} F1": self._f1(name) for name in ("merge", "conflict", "junk")}
            figures["safe coverage"] = _share(self["safely removed"], self["redundant"])
        return {**figures, "facts lost": self["fact lost"], "memories": self["memories"]}

    def _f1(self, name: str) -> float:
        right = 2 * self[f"{name} right"]
        return _share(right, right + self[f"{name} false"] + self[f"{name} missed"])

    def _compare(
        self,
        name: str,
        store: Labelled,
        found: Iterable[Sequence[int]],
        wanted: Iterable[Sequence[int]],
        allowed: Iterable[Sequence[int]] = (),
    ) -> None:
        found, wanted, allowed = set(found), set(wanted), set(allowed)
        self.update({f"{name} right": len(found & wanted), f"{name} allowed": len(found & allowed)})
        self._miss(f"{name} false", store, found - wanted - allowed)
        self._miss(f"{name} missed", store, wanted - found)

    def _count_safe(self, store: Labelled, calls: list[Call]) -> None:
        """After the safe proposals, whatever is gone must be junk or be covered by a survivor."""
        gone = {member for call in calls for member in call.lost}
        covers = _labelled(store, SAME, FIRST_COVERS) | {(b, a) for a, b in _labelled(store, SAME, SECOND_COVERS)}
        covered = {member for survivor, member in covers if survivor not in gone}
        self["safely removed"] += len(gone & covered)
        self["redundant"] += len({first for first, _ in _labelled(store, SAME, SECOND_COVERS)})
        self._miss("fact lost", store, [(member,) for member in gone - covered - store.junk])

    def _miss(self, what: str, store: Labelled, cases: Iterable[Sequence[int]]) -> None:
        lines = sorted(f"{what}: " + "  |  ".join(store.texts[member] for member in case) for case in cases)
        self[what] += len(lines)
        self.mistakes += lines


def planner(settings: Settings, *, literally: bool = False) -> Planner:
    """With `literally`, every merge and prune counts as unattended, as under Pi's `--auto`."""

    def plan(store: Labelled) -> list[Call]:
        frame = _export(store)
        at = {id: position for position, id in zip(frame.index, frame["id"], strict=True)}
        calls = []
        for p in audit(frame, settings=settings).plan():
            unattended = p.safe or (literally and p.kind != "conflict")
            lost = [at[m.id] for m in p.memories if m.id != p.keep or (p.text and not literally)]
            calls.append(Call(p.reason, sorted(at[id] for id in p.memory_ids), lost if unattended else []))
        return calls

    return plan


def semhash(python: str, stores: Sequence[Labelled]) -> Planner:
    found = peers.run(python, "duplicates", [store.texts for store in stores])
    groups = {store.name: groups for store, groups in zip(stores, found, strict=True)}
    return lambda store: [Call("duplicate", sorted(group), group[1:]) for group in groups[store.name]]


def wrongly_safe(pairs: Sequence[Sequence[str]], settings: Settings) -> list[Sequence[str]]:
    """Those of some pairs of different claims that are merged unattended, each pair being a store of its own."""
    rows = [(f"{at}.{side}", text, str(at)) for at, pair in enumerate(pairs) for side, text in enumerate(pair)]
    plan = audit(pd.DataFrame(rows, columns=["id", "memory", "user_id"]), settings=settings).plan()
    return [pairs[int(float(p.memory_ids[0]))] for p in plan.safe() if p.kind == "merge"]


def traps(folder: Path) -> list[list[str]]:
    file = folder / "traps.jsonl"
    return [json.loads(line)["texts"] for line in file.read_text("utf-8").splitlines()] if file.exists() else []


def score(stores: Sequence[Labelled], plan: Planner) -> dict[str, Tally]:
    """A tally for each set of stores."""
    tallies: dict[str, Tally] = {}
    for store in stores:
        tallies.setdefault(_set_of(store), Tally()).add(store, plan(store))
    return tallies


def _set_of(store: Labelled) -> str:
    if store.extracted:
        return "extracted"
    return "written, English" if store.english else "written, Chinese" if "zh" in store.name else "written, other"


def _export(store: Labelled) -> pd.DataFrame:
    """Random ids, random order and no categories: only the text and the dates can help."""
    rng, now, size = random.Random(0), datetime.now(UTC), len(store.texts)
    ages = [120 * (1 - at / size) if store.extracted else rng.uniform(1, 120) for at in range(size)]
    for first, second in _labelled(store, CONFLICT):
        ages[second], ages[first] = sorted((ages[first], ages[second]))
    ids = [str(uuid.UUID(int=rng.getrandbits(128), version=4)) for _ in ages]
    dates = [now - timedelta(days=age) for age in ages]
    frame = pd.DataFrame({"id": ids, "memory": store.texts, "user_id": "u", "created_at": dates})
    return frame.sample(frac=1, random_state=0)


def _pairs(calls: list[Call], reason: str) -> set[Pair]:
    return {pair for call in calls if call.reason == reason for pair in combinations(call.members, 2)}


def _labelled(store: Labelled, *relations: int) -> set[Pair]:
    return {pair for pair, relation in store.relations.items() if relation in relations}


def _share(part: int, whole: int) -> float:
    return round(part / whole, 2) if whole else 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA / "unseen")
    parser.add_argument("--peers", metavar="PYTHON", help="an interpreter that has SemHash")
    parser.add_argument("--mistakes", action="store_true", help="print every wrong call")
    options = parser.parse_args()
    stores = labelled.load(options.folder)
    planners = {"dreamkit": planner(Settings())}
    planners["pi preset"] = planner(Settings.preset("pi"))
    planners["pi preset, all applied"] = planner(Settings.preset("pi"), literally=True)
    if options.peers:
        planners["SemHash"] = semhash(options.peers, stores)
    for method, plan in planners.items():
        for name, tally in score(stores, plan).items():
            print(
                *tally.mistakes * options.mistakes, f"{method}; {name}: {tally.figures(name == 'extracted')}", sep="\n"
            )
    if pairs := traps(options.folder):
        wrong = [" | ".join(pair) for pair in wrongly_safe(pairs, Settings())]
        print(*wrong * options.mistakes, f"dreamkit; traps wrongly safe: {len(wrong)} of {len(pairs)}", sep="\n")


if __name__ == "__main__":
    main()
