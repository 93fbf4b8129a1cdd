"""OpenClaw's short-term recall store, in the JSON of older releases or the SQLite of newer ones."""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from dreamkit.database import foreign_database
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.presence import is_dir, is_file
from dreamkit.promote.signals import Candidate, Phase, Recall, plain
from dreamkit.stores.dates import read_date
from dreamkit.stores.markdown.entries import day_in

Entries = dict[str, Any]
STORE, PHASES, DATABASE = "short-term-recall.json", "phase-signals.json", "state/openclaw.sqlite"
_LARGEST = 1e9
_RECALLS, _PHASES = "short-term-recall", "short-term-phase-signals"
_ROWS = """
    SELECT namespace, entry_key, value_json FROM plugin_state_entries
    WHERE plugin_id = 'memory-core' AND namespace IN (?, ?) ORDER BY rowid
"""


def read(source: Path, workspace: Path, scope: str) -> Recall | None:
    """The recall store that `source` is or holds, if any. One database serves several workspaces."""
    try:
        found = _in_folder(source, workspace, scope) if is_dir(source) else _in_file(source, workspace, scope)
        if found is None:
            return None
        entries, phases = found
        candidates = (_candidate(key, entry, phases.get(key) or {}) for key, entry in entries.items())
        return Recall("OpenClaw's recall store", counted=tuple(filter(lambda found: found.text, candidates)))
    except (ValueError, TypeError, KeyError, AttributeError, ArithmeticError, RecursionError, sqlite3.Error) as error:
        cause = f"an entry lacks {error}" if isinstance(error, KeyError) else plain(error)
        remedy = "Check the path, or repair the store with `openclaw memory status --fix`."
        raise DreamkitError(f"{source} is not a readable OpenClaw recall store: {cause}. {remedy}") from None


def _in_folder(folder: Path, workspace: Path, scope: str) -> tuple[Entries, Entries] | None:
    if is_file(folder / DATABASE):
        return _in_file(folder / DATABASE, workspace, scope)
    # An upgrade leaves the JSON behind, so the database beside a workspace comes first.
    beside = folder.resolve().parent / DATABASE
    if is_file(beside) and (own := _workspaces(beside).get(folder.resolve())):
        return own[_RECALLS], own[_PHASES]
    stores = [path for path in (folder / "memory" / ".dreams" / STORE, folder / STORE) if is_file(path)]
    return _in_file(stores[0], workspace, scope) if stores else None


def _in_file(path: Path, workspace: Path, scope: str) -> tuple[Entries, Entries] | None:
    if path.suffix.lower() in (".sqlite", ".sqlite3", ".db"):
        return _chosen(_workspaces(path), Path(scope).expanduser().resolve() if scope else workspace, path)
    if path.suffix.lower() != ".json":
        return None
    text = read_text(path)
    if path.name != STORE and not ('"entries"' in text and '"snippet"' in text):
        return None
    phases = path.with_name(PHASES)
    return _entries(text), _entries(read_text(phases)) if is_file(phases) else {}


def _entries(text: str) -> Entries:
    store = json.loads(text.removeprefix("\ufeff"))
    if str(store.get("version", 1)) not in ("1", "1.0"):
        raise DreamkitError(f"The recall store is of version {store['version']}, not 1. Upgrade dreamkit.")
    return dict(store["entries"].items())


def _workspaces(path: Path) -> dict[Path, dict[str, Entries]]:
    found: dict[Path, dict[str, Entries]] = defaultdict(lambda: {_RECALLS: {}, _PHASES: {}})
    with foreign_database(path) as database:
        for namespace, row_key, value in database.execute(_ROWS, (_RECALLS, _PHASES)):
            row = json.loads(value)
            found[Path(row["workspaceDir"])][namespace][row.get("key", row_key)] = row["value"]
    return {folder.resolve(): entries for folder, entries in found.items()}


def _chosen(workspaces: Mapping[Path, dict[str, Entries]], wanted: Path, path: Path) -> tuple[Entries, Entries]:
    if wanted not in workspaces and len(workspaces) > 1:
        names = ", ".join(map(str, workspaces))
        raise DreamkitError(f"{path} serves several workspaces, but not {wanted}. Set --scope to one of {names}.")
    own = workspaces.get(wanted) or next(iter(workspaces.values()), None)
    return (own[_RECALLS], own[_PHASES]) if own else ({}, {})


def _candidate(key: str, entry: Mapping[str, Any], phase: Mapping[str, Any]) -> Candidate:
    recalls, daily, grounded = (_count(entry, f"{kind}Count") for kind in ("recall", "daily", "grounded"))
    hits = recalls + daily + grounded
    # Reading a daily note leaves a query hash too, so an older entry's hashes count only if all were searches.
    hashes = entry.get("userQueryHashes", None if daily or grounded else entry.get("queryHashes"))
    written, snippet = day_in(entry.get("path") or ""), plain(entry["snippet"] or "")
    return Candidate(
        id=plain(key),
        text=snippet if " - " in snippet else snippet.removeprefix("- "),
        source=plain(f"{entry.get('path', '')}:{entry.get('startLine', '')}").strip(":"),
        best_score=_number(entry, "maxScore"),
        mean_score=_number(entry, "totalScore") / max(hits, 1),
        hits=hits,
        recalls=recalls,
        queries=min(recalls, len(set(entry.get("queryHashes") or ()))) if hashes is None else len(set(hashes)),
        days=tuple(sorted({_day(day) for day in entry.get("recallDays") or ()})),
        first_seen=read_date(entry.get("firstRecalledAt")),
        last_seen=read_date(entry.get("lastRecalledAt")),
        entities=tuple(map(plain, entry.get("conceptTags") or ())),
        written=written.date().isoformat() if written else "",
        grounded=grounded,
        phases=tuple(
            Phase(name, _count(phase, f"{name}Hits"), read_date(phase.get(f"last{name.title()}At")))
            for name in ("light", "rem")
        ),
        promoted=bool(entry.get("promotedAt")),
        untrusted=(entry.get("provenance") or {}).get("originClass") in ("untrusted", "system"),
    )


def _number(entry: Mapping[str, Any], key: str) -> float:
    number = float(entry.get(key) or 0)
    return min(max(number, 0.0), _LARGEST) if math.isfinite(number) else 0.0


def _count(entry: Mapping[str, Any], key: str) -> int:
    return int(_number(entry, key))


def _day(text: str) -> str:
    return (read_date(text) or date.min).isoformat()[:10]
