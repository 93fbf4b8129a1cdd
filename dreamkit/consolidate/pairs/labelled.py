"""The labelled stores that the weights are fitted on and judged by."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from dreamkit.consolidate.pairs.columns import CONFLICT, DISTINCT, OVERLAP, RELATIONS, SAME, SECOND_COVERS
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.language.words import is_english

GROUP_FILES = ("written.jsonl", "groups.jsonl", "lookalikes.jsonl")
PAIR_FILES = ("extracted.jsonl", "natural.jsonl")
_RELATION_OF = {
    "duplicate": SAME,
    "subsumed": SECOND_COVERS,
    "conflict": CONFLICT,
    "distinct": DISTINCT,
    "overlap": OVERLAP,
}


@dataclass
class Labelled:
    """One store, oldest text first within each conflict. Pairs that `relations` leaves out are distinct."""

    name: str
    extracted: bool
    """Whether it reads as an extractor's output, where look-alikes overlap, or as separately written notes."""
    texts: list[str] = field(default_factory=list)
    relations: dict[tuple[int, int], int] = field(default_factory=dict)
    junk: set[int] = field(default_factory=set)

    @property
    def english(self) -> bool:
        return 2 * sum(map(is_english, self.texts)) > len(self.texts)


class Claim(NamedTuple):
    """Whether `keeper` says all that `other` does, where it looks like a fuller text or like a paraphrase."""

    keeper: str
    other: str
    is_detail: bool
    is_covered: bool


def claims(folder: Path) -> list[Claim]:
    """Each triple is a text, one that covers it and one that only seems to."""
    triples = [
        Claim(keeper, line["texts"][0], line["as"] == "detail", is_covered)
        for line in _lines(folder, ("triples.jsonl",))
        for keeper, is_covered in zip(line["texts"][1:], (True, False), strict=True)
    ]
    if not triples:
        raise DreamkitError(f"{folder} holds no triples.jsonl. Name a folder such as data/labelled.")
    traps = [sorted(line["texts"], key=len, reverse=True) for line in _lines(folder, ("traps.jsonl",))]
    english = [(longer, shorter) for longer, shorter in traps if is_english(longer)]
    return triples + [Claim(*pair, is_detail, False) for pair in english for is_detail in (False, True)]


def load(folder: Path) -> list[Labelled]:
    groups = defaultdict(list)
    for group in _lines(folder, GROUP_FILES):
        groups[group["store"]].append(group)
    stores = [*(_from_groups(*named) for named in groups.items()), *map(_from_pairs, _lines(folder, PAIR_FILES))]
    if not stores:
        raise DreamkitError(f"{folder} holds no labelled stores. Name a folder with {GROUP_FILES[0]}.")
    return stores


def _lines(folder: Path, names: tuple[str, ...]) -> list[dict[str, Any]]:
    files = (folder / name for name in names if (folder / name).exists())
    return [json.loads(line) for file in files for line in read_text(file).splitlines() if line.strip()]


def _from_groups(name: str, groups: list[dict[str, Any]]) -> Labelled:
    store = Labelled(name, extracted=False)
    for group in groups:
        members = range(len(store.texts), len(store.texts) + len(group["texts"]))
        store.texts += group["texts"]
        if group["kind"] == "junk":
            store.junk.update(members)
        elif group["kind"] in _RELATION_OF:
            store.relations |= dict.fromkeys(combinations(members, 2), _RELATION_OF[group["kind"]])
    return store


def _from_pairs(line: dict[str, Any]) -> Labelled:
    relations = {(first, second): RELATIONS.index(name) for first, second, name in line["pairs"]}
    return Labelled(line["store"], True, line["memories"], relations)
