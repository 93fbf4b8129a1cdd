"""A store's comparable memories, with the copies of each text gathered into one statement."""

import re
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dreamkit.consolidate.pairs.safety.proof import plain
from dreamkit.language import secrets
from dreamkit.language.cache import text_keys
from dreamkit.plan import Cited
from dreamkit.stores.memories import PIN_PREFIX, cite, listed

_INDEX_LINK = re.compile(r"\W{0,4}\[[^\[\]\n]{0,300}\]\(([^()\s]{1,500})\)|\W{0,4}\[\[([^\[\]\n]{1,300})\]\]")
_LITERAL_FORMS = ("code", "row")


class Memory(NamedTuple):
    """What the rules need of one row."""

    cited: Cited
    time: int
    """When it was last written, in microseconds; the lowest number if unknown."""
    pinned: bool
    locked: bool
    by_hand: bool
    actor: str
    metadata: dict[str, Any]
    context: str
    form: str


class Place(NamedTuple):
    """Statements are compared within a place."""

    scope: str
    context: str
    seal: str
    """Set for entries that only a twin can repeat: code, table rows, and index lines that link to a file."""


class Statements:
    """Numbered in the order of their texts' fingerprints, so that nothing depends on the order of the rows.

    Memories that are not live, or that hold a secret (two masks look alike), are in no statement.
    """

    def __init__(self, memories: pd.DataFrame) -> None:
        self.frame, self.ids = memories, listed(memories["id"])
        whole = listed(memories["text"])
        texts = [_without_pin(text) if "[" in text else text for text in whole]
        places = _places(memories, texts)
        firsts, self._copies = _gathered(memories, texts, places)
        fullest = [max(self._copies[row], key=texts.__getitem__) if row in self._copies else row for row in firsts]
        self.row_keys = text_keys(whole)
        """The fingerprint of each row's text, pin and all."""
        keys = self.row_keys[fullest]
        unpinned = [at for at, row in enumerate(fullest) if texts[row] is not whole[row]]
        keys[unpinned] = text_keys(texts[fullest[at]] for at in unpinned)
        order = np.argsort(keys, kind="stable")
        self.keys: np.ndarray = keys[order]
        self.first_rows: np.ndarray = np.array(firsts, np.int64)[order]
        self.texts = [texts[fullest[at]] for at in order.tolist()]
        self.places = [places[row] for row in self.first_rows.tolist()]

    def __len__(self) -> int:
        return len(self.texts)

    def rows(self, number: int) -> list[int]:
        """Where a statement's copies are in the frame."""
        first = self.first_rows.item(number)
        return self._copies.get(first) or [first]

    @cached_property
    def number_of(self) -> dict[str, int]:
        numbers = {self.ids[row]: number for number, row in enumerate(self.first_rows.tolist())}
        return numbers | {self.ids[row]: number for number in self.repeated for row in self.rows(number)}

    @cached_property
    def by_hand(self) -> np.ndarray:
        return np.asarray((self.frame["owner"] == "person").to_numpy()[self.first_rows])

    @cached_property
    def repeated(self) -> list[int]:
        return [number for number, row in enumerate(self.first_rows.tolist()) if row in self._copies]

    @cached_property
    def pinned(self) -> frozenset[int]:
        ids = self.frame["id"][self.frame["pinned"]].tolist()
        return frozenset(self.number_of[id] for id in ids if id in self.number_of)

    @cached_property
    def cited(self) -> list[Cited]:
        """Each row as proposals hold it."""
        return cite(self.frame)

    @cached_property
    def _columns(self) -> list[list[Any]]:
        frame = self.frame
        times = frame["date"].dt.tz_localize(None).to_numpy().astype(np.int64)
        columns = (frame["pinned"], frame["locked"], frame["owner"] == "person", frame["actor"].fillna(""))
        return [
            self.cited,
            times.tolist(),
            *map(listed, (*columns, frame["metadata"], frame["context"], frame["form"])),
        ]

    def memories(self, number: int) -> list[Memory]:
        """A statement's memories, oldest first, with one pinned memory at most: the others are left alone."""
        found = [Memory._make(map(itemgetter(row), self._columns)) for row in self.rows(number)]
        if len(found) == 1:
            return found
        found.sort(key=age_order)
        pinned = next((memory for memory in found if memory.pinned), None)
        return [memory for memory in found if not memory.pinned or memory is pinned]


def age_order(memory: Memory) -> tuple[int, int, str]:
    """Without dates, a later line of a file is taken to be newer."""
    line = memory.cited.place.rpartition("line ")[2]
    return memory.time, int(line or 0), memory.cited.id


def _without_pin(text: str) -> str:
    return text[pin.end() :] if (pin := PIN_PREFIX.match(text)) else text


def _places(memories: pd.DataFrame, texts: list[str]) -> list[Place]:
    seals = [
        "" if form == "text" else _seal(text, form) for text, form in zip(texts, listed(memories["form"]), strict=True)
    ]
    return list(map(cache(Place), listed(memories["scope"]), listed(memories["context"]), seals, strict=True))


def _gathered(memories: pd.DataFrame, texts: list[str], places: list[Place]) -> tuple[list[int], dict[int, list[int]]]:
    """The first row of each statement and, by that row, all the rows of those that have several."""
    usable = (memories["status"] == "live").to_numpy() & ~memories["secrets"].to_numpy().astype(bool)
    forms = listed(memories["form"])
    firsts: dict[tuple[Place, str], int] = {}
    copies: dict[int, list[int]] = {}
    for row in np.flatnonzero(usable).tolist():
        text = texts[row]
        name = text if forms[row] in _LITERAL_FORMS else plain(text)
        if not name or ("[" in text and secrets.MASK.search(text)):
            continue
        if (first := firsts.setdefault((places[row], name), row)) != row:
            copies.setdefault(first, [first]).append(row)
    return list(firsts.values()), copies


def _seal(text: str, form: str) -> str:
    if form in _LITERAL_FORMS:
        return f"{form} {text}"
    link = _INDEX_LINK.match(text)
    return f"link {link[1] or link[2]}" if link else ""
