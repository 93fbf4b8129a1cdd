"""Recall hits, and the candidates that they add up to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from dreamkit.errors import DreamkitError
from dreamkit.home import digest
from dreamkit.language import secrets
from dreamkit.language.words import normal
from dreamkit.stores.masking import masked_name


class Hit(NamedTuple):
    """One query finding one memory. Secrets are masked."""

    query: str
    id: str
    text: str
    score: float
    entities: tuple[str, ...] = ()
    at: datetime | None = None
    source: str = ""
    """Where the memory lives, for display."""
    scope: str = ""
    """The user and project that it belongs to."""
    written: str = ""
    """The day that the memory is about, if known."""


class Phase(NamedTuple):
    """How often one of OpenClaw's sleep phases, `light` or `rem`, has seen a candidate."""

    name: str
    hits: int
    last: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """One memory with all that is known of its recalls."""

    id: str
    text: str
    source: str
    best_score: float
    mean_score: float
    hits: int
    """Signals of any kind. OpenClaw counts one for merely reading a daily note."""
    recalls: int
    """Hits that came from a search."""
    queries: int
    days: tuple[str, ...]
    first_seen: datetime | None
    last_seen: datetime | None
    entities: tuple[str, ...]
    scope: str = ""
    written: str = ""
    evidence: tuple[Hit, ...] = ()
    grounded: int = 0
    phases: tuple[Phase, ...] = ()
    promoted: bool = False
    """Whether the recall store says that its own agent has promoted it."""
    untrusted: bool = False

    @property
    def day(self) -> str:
        """The day that it is about, or else that of its last recall; empty if unknown."""
        return self.written or (self.last_seen.date().isoformat() if self.last_seen else "")


@dataclass(frozen=True)
class Recall:
    """What a source gave: single hits, or candidates that it has already counted."""

    name: str
    hits: tuple[Hit, ...] = ()
    counted: tuple[Candidate, ...] = ()
    notes: tuple[str, ...] = ()
    is_asked: bool = False
    """Whether the hits answer the settings' queries, and not recorded ones."""


@lru_cache(maxsize=1 << 16)
def statement(text: str) -> str:
    """What copies of a statement share, whatever their case, spacing and final stop."""
    return " ".join(normal(text).casefold().split()).rstrip(".!。 ")


def fingerprint(scope: str, text: str) -> str:
    """Names a statement across nights, in which its id may change."""
    return digest(scope, statement(text))


def scope_of(ids: Mapping[Any, object]) -> str:
    """Whose memory it is, and of which project. One user's agents and sessions may share a memory file."""
    parts = (ids.get("user_id") or ids.get("agent_id"), ids.get("app_id"), ids.get("project"))
    return ", ".join(masked_name(str(part)) for part in parts if part)


def unknown_scope(scope: str) -> DreamkitError:
    return DreamkitError(f"No memory has the user, agent or project {masked_name(scope)!r}. Check the scope.")


def plain(value: object) -> str:
    """Text from outside, masked and on one line. Masking comes first, since a private key is told by its lines."""
    return " ".join(secrets.mask(str(value).encode(errors="replace").decode().replace("\0", " ")).split())


def tally(hits: Iterable[Hit], *, join_copies: bool) -> list[Candidate]:
    """One candidate for each id, in order of first appearance; with `join_copies`, one for each statement."""
    by_id: dict[tuple[str, str], list[Hit]] = defaultdict(list)
    for hit in hits:
        by_id[hit.scope, hit.id].append(hit)
    if not join_copies:
        return [_candidate(found) for found in by_id.values()]
    joined: dict[tuple[str, str], list[Hit]] = defaultdict(list)
    for (scope, _), found in by_id.items():
        joined[scope, statement(_latest(found).text)] += found
    return [_candidate(found) for found in joined.values()]


def _latest(hits: Sequence[Hit]) -> Hit:
    return max(reversed(hits), key=lambda hit: hit.at.timestamp() if hit.at else 0.0)


def _candidate(found: Sequence[Hit]) -> Candidate:
    # One search that finds three copies, or is logged twice, is one hit.
    searches = {(statement(hit.query), hit.at): hit for hit in sorted(found, key=lambda hit: hit.score)}
    hits = sorted(searches.values(), key=lambda hit: -hit.score)
    times = sorted(hit.at for hit in hits if hit.at)
    latest = _latest([hit for hit in found if hit.id == found[0].id])
    return Candidate(
        id=latest.id,
        text=latest.text,
        source=latest.source,
        best_score=hits[0].score,
        mean_score=sum(min(1.0, max(0.0, hit.score)) for hit in hits) / len(hits),
        hits=len(hits),
        recalls=len(hits),
        queries=len({query for query, _ in searches}),
        days=tuple(sorted({time.date().isoformat() for time in times})),
        first_seen=times[0] if times else None,
        last_seen=times[-1] if times else None,
        entities=tuple({statement(entity): entity for hit in found for entity in hit.entities}.values()),
        scope=latest.scope,
        written=latest.written,
        evidence=tuple(hits),
    )
