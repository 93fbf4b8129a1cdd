"""Recall from a Hindsight bank, named by its URL. Nothing is written to the bank."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from dreamkit.errors import DreamkitError
from dreamkit.progress import progress
from dreamkit.promote import dsh
from dreamkit.promote.signals import Hit, Recall, plain
from dreamkit.settings.promote import PromoteSettings

if TYPE_CHECKING:
    import httpx

TIMEOUT_SECONDS = 20
WEAK_SCORE = 0.3
_BANK = re.compile(r"(https?://[^?#]+/v1/[^/]+/banks/([^/?#]+))(?:/memories/recall)?/?", re.IGNORECASE)


def is_bank(source: str) -> bool:
    """A URL that plainly aims at Hindsight but names no bank is an error."""
    if _BANK.fullmatch(source):
        return True
    if re.match(r"https?://[^/]*(:8888/?$|/v1/)", source):
        raise DreamkitError("Name the Hindsight bank too, as in http://127.0.0.1:8888/v1/default/banks/BANK.")
    return False


def ask(url: str, queries: Sequence[str], at: datetime, settings: PromoteSettings) -> Recall:
    """A failed query fails the whole recall: the hits of the others would be undercounted."""
    import httpx

    bank, bank_id = next(_BANK.finditer(url)).groups()
    name = plain(f"Hindsight bank {bank_id}")
    key = os.environ.get(settings.api_key_env)
    hits: list[Hit] = []
    with (
        httpx.Client(timeout=TIMEOUT_SECONDS, headers={"Authorization": f"Bearer {key}"} if key else {}) as client,
        progress("Asking Hindsight", len(queries)) as advance,
    ):
        for query in queries:
            results = _results(client, bank, query, settings)
            try:
                # The server has no limit on results, and returns them best first.
                hits += [_hit(query, result, at, name) for result in results[: settings.hits_per_query]]
            except KeyError, TypeError, ValueError, AttributeError:
                raise DreamkitError(f"{plain(bank)} did not answer as Hindsight does. Check the URL.") from None
            advance(1)
    return Recall(name, tuple(hit for hit in hits if hit.text), notes=_notes(hits))


def _results(client: httpx.Client, bank: str, query: str, settings: PromoteSettings) -> list[Any]:
    import httpx

    try:
        response = client.post(f"{bank}/memories/recall", json={"query": query})
        return list(response.raise_for_status().json()["results"])
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        needs_key = f"Put its key in ${settings.api_key_env}"
        remedy = {401: needs_key, 403: needs_key, 404: "Check the bank's name"}.get(status, "See the server's log")
        raise DreamkitError(f"Hindsight answered {status} for {plain(bank)}. {remedy}.") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise DreamkitError(f"Cannot reach {plain(bank)}: {plain(error)}. Start Hindsight or check the URL.") from None
    except ValueError, KeyError, TypeError:
        raise DreamkitError(f"{plain(bank)} did not answer as Hindsight does. Check the URL.") from None


def _hit(query: str, result: Mapping[str, Any], at: datetime, name: str) -> Hit:
    scores = result.get("scores") or {}
    score = float(next((scores[key] for key in ("final", "reranker") if scores.get(key) is not None), 0))
    return Hit(
        query=plain(query),
        id=plain(result["id"]),
        text=dsh.without_annotations(plain(result["text"])),
        score=score if math.isfinite(score) else 0.0,
        entities=tuple(map(plain, result.get("entities") or ())),
        at=at,
        source=name,
        written=plain(result.get("occurred_start") or result.get("mentioned_at") or "")[:10],
    )


def _notes(hits: Sequence[Hit]) -> tuple[str, ...]:
    best = max((hit.score for hit in hits), default=1.0)
    if best == 0:
        return ("This Hindsight server sends no scores. It does so from version 0.8.4.",)
    if best < WEAK_SCORE:
        return (f"Hindsight's best score was {best:.2f}. It rewards specific questions: name people and projects.",)
    return ()
