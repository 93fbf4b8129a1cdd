"""Putting queries to a store or to daily notes: through mem0's own search, or else the local embeddings."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.language import models
from dreamkit.promote.entities import entities
from dreamkit.promote.signals import Hit, Recall, plain, scope_of, unknown_scope
from dreamkit.settings.promote import PromoteSettings
from dreamkit.stores import opening
from dreamkit.stores.markdown.entries import SEPARATOR
from dreamkit.stores.memories import SCOPE_IDS, unpinned

LEAST_SIMILARITY = 0.12
"""Below this, a memory is no hit however few others there are."""
_NOT_NOTES = re.compile(
    r"/(dreams|memory|agents|claude|soul|user|identity|tools|heartbeat|bootstrap|readme)\.md$"
    r"|\.archive\.md$|/memory/(dreaming|\.dreams)/",
    re.IGNORECASE,
)
_DREAM_BLOCK = re.compile(r"<!-- openclaw:dreaming:\w+:(start|end) -->")
_DATED = re.compile(r"\d{4}-\d\d-\d\d")
Ranking = list[tuple[int, float]]
"""Positions of memories with their scores."""


def ask(source: Any, into: Path, queries: Sequence[str], at: datetime, settings: PromoteSettings) -> Recall:
    """Scores are relative to each query's best result, since no two search engines share a scale."""
    store = opening.open(source)
    memories = _recallable(store.memories(), into, Path(store.name), settings.scope)
    name = plain(Path(store.name).name)
    if memories.empty:
        return Recall(name, notes=(f"{name} holds no live memories or notes to recall.",))
    is_live = callable(getattr(source, "search", None))
    texts = [_worded(text, context) for text, context in zip(memories["text"], memories["context"], strict=True)]
    rankings = _searched(source, memories, queries, settings) if is_live else _embedded(texts, queries)
    hits = []
    for query, ranking in zip(queries, rankings, strict=True):
        best = _best(ranking, texts, settings.hits_per_query)
        for position, score in best:
            hits.append(_hit(query, memories.iloc[position], texts[position], score / best[0][1], at, name))
    return Recall(name, tuple(hits))


def _recallable(memories: pd.DataFrame, into: Path, source: Path, scope: str) -> pd.DataFrame:
    """Statements that are meant to last, less the target and what earlier dreams wrote, which would recall itself."""
    if scope:
        wanted = memories[list(SCOPE_IDS)].eq(scope).any(axis=1)
        if len(memories) and not wanted.any():
            raise unknown_scope(scope)
        memories = memories[wanted]
    lasting = (memories["status"] == "live") & memories["expires_at"].isna()
    usable = lasting & memories["form"].isin(["text", "bullet", "paragraph"])
    for file, own in memories.groupby("file"):
        path = Path(str(file))
        if path == into or (path != source and _NOT_NOTES.search(path.as_posix())):
            usable[own.index] = False
        else:
            usable[own.index] &= ~own["line_start"].isin(list(_dreamt_lines(read_text(path))))
    return memories[usable & memories["text"].str.strip().astype(bool)]


def _dreamt_lines(text: str) -> Iterator[int]:
    inside = False
    for number, line in enumerate(text.split("\n") if "openclaw:dreaming" in text else (), 1):
        inside = marker[1] == "start" if (marker := _DREAM_BLOCK.search(line)) else inside
        if inside:
            yield number


def _worded(text: str, context: str) -> str:
    """A note with the headings that it stands under, which are part of its meaning."""
    titles = [title for title in context.split(SEPARATOR) if title and not _DATED.match(title)]
    return ": ".join([*titles, unpinned(text)])


def _embedded(texts: Sequence[str], queries: Sequence[str]) -> Iterator[Ranking]:
    vectors = models.embed([*map(plain, queries), *texts])
    for similarities in vectors[: len(queries)] @ vectors[len(queries) :].T:
        close = np.flatnonzero(similarities >= LEAST_SIMILARITY)
        yield list(zip(close.tolist(), similarities[close].tolist(), strict=True))


def _searched(client: Any, memories: pd.DataFrame, queries: Sequence[str], settings: PromoteSettings) -> list[Ranking]:
    positions = {id: position for position, id in enumerate(memories["id"])}
    # mem0 searches one scope at a time, so each memory is reached through its first id.
    owners = memories[["user_id", "agent_id", "run_id"]].stack().dropna().groupby(level=0).head(1)
    scopes = sorted(set(zip(owners.index.get_level_values(1), owners, strict=True)))
    rankings = []
    for query in queries:
        try:
            replies = [client.search(query, filters={key: id}, top_k=settings.hits_per_query) for key, id in scopes]
        except Exception as error:
            raise DreamkitError(f"mem0's search failed: {plain(error)}. Check its embedder and store.") from None
        scores = {found["id"]: found.get("score") or 0 for reply in replies for found in reply["results"]}
        rankings.append([(positions[id], score) for id, score in scores.items() if id in positions and score > 0])
    return rankings


def _best(ranking: Ranking, texts: Sequence[str], count: int) -> Ranking:
    """Copies of one note take one place, so that they cannot crowd the others out."""
    best: dict[str, tuple[int, float]] = {}
    for position, score in sorted(ranking, key=lambda found: -found[1]):
        if len(best) == count:
            break
        best.setdefault(texts[position], (position, score))
    return list(best.values())


def _hit(query: str, memory: pd.Series, text: str, score: float, at: datetime, name: str) -> Hit:
    in_file = pd.notna(memory["file"])
    return Hit(
        query=plain(query),
        id=plain(memory["id"]),
        text=plain(text),
        score=round(score, 4),
        entities=entities(text),
        at=at,
        source=plain(f"{Path(memory['file']).name}:{memory['line_start']}") if in_file else name,
        scope=plain(scope_of(memory[list(SCOPE_IDS)].dropna().to_dict())),
        written=f"{memory['date']:%Y-%m-%d}" if pd.notna(memory["date"]) else "",
    )
