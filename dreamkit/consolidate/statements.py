"""A store's comparable memories, with the copies of each text gathered into one statement."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dreamkit.consolidate.pairs.proof import plain
from dreamkit.language import secrets
from dreamkit.language.cache import text_keys
from dreamkit.plan import Cited
from dreamkit.stores.memories import PIN_PREFIX, cite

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
        self.frame = memories
        found = _copies(memories)
        names = list(found)
        texts = [max(text for _, text in copies) for copies in found.values()]
        keys = text_keys(texts)
        order = np.argsort(keys, kind="stable").tolist()
        self.keys: np.ndarray = keys[order]
        self.texts = [texts[at] for at in order]
        self.places = [Place(*names[at][:3]) for at in order]
        self.rows = [[row for row, _ in found[names[at]]] for at in order]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def ids(self) -> list[str]:
        """Each row's id."""
        return list(self.frame["id"].tolist())

    @cached_property
    def number_of(self) -> dict[str, int]:
        return {self.ids[row]: number for number, rows in enumerate(self.rows) for row in rows}

    @cached_property
    def first_rows(self) -> np.ndarray:
        return np.array([rows[0] for rows in self.rows], np.int64)

    @cached_property
    def by_hand(self) -> np.ndarray:
        return np.asarray((self.frame["owner"] == "person").to_numpy()[self.first_rows])

    @cached_property
    def repeated(self) -> list[int]:
        return [number for number, rows in enumerate(self.rows) if len(rows) > 1]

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
        columns = (times, frame["pinned"], frame["locked"], frame["owner"] == "person", frame["actor"].fillna(""))
        rest = (frame["metadata"], frame["context"], frame["form"])
        return [self.cited, *(column.tolist() for column in (*columns, *rest))]

    def memories(self, number: int) -> list[Memory]:
        """A statement's memories, oldest first, with one pinned memory at most: the others are left alone."""
        found = [Memory(*[column[row] for column in self._columns]) for row in self.rows[number]]
        if len(found) == 1:
            return found
        found.sort(key=age_order)
        pinned = next((memory for memory in found if memory.pinned), None)
        return [memory for memory in found if not memory.pinned or memory is pinned]


def age_order(memory: Memory) -> tuple[int, int, str]:
    """Without dates, a later line of a file is taken to be newer."""
    line = memory.cited.place.rpartition("line ")[2]
    return memory.time, int(line or 0), memory.cited.id


def _copies(memories: pd.DataFrame) -> dict[tuple[str, str, str, str], list[tuple[int, str]]]:
    usable = (memories["status"] == "live").to_numpy() & ~memories["secrets"].to_numpy().astype(bool)
    columns = (memories[name].tolist() for name in ("text", "scope", "context", "form"))
    found = defaultdict(list)
    for row, (wanted, text, scope, context, form) in enumerate(zip(usable.tolist(), *columns, strict=True)):
        if "[" in text:
            wanted = wanted and not secrets.MASK.search(text)
            text = text[pin.end() :] if (pin := PIN_PREFIX.match(text)) else text
        if wanted and (name := text if form in _LITERAL_FORMS else plain(text)):
            found[scope, context, "" if form == "text" else _seal(text, form), name].append((row, text))
    return found


def _seal(text: str, form: str) -> str:
    if form in _LITERAL_FORMS:
        return f"{form} {text}"
    link = _INDEX_LINK.match(text)
    return f"link {link[1] or link[2]}" if link else ""
