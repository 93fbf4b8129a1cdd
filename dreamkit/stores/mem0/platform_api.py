"""The calls that dreamkit makes to the hosted Platform: each names one memory or lists them."""

import logging
import math
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from itertools import count
from typing import Any

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential, wait_random

from dreamkit.errors import DreamkitError
from dreamkit.progress import progress
from dreamkit.stores.mem0.credentials import reporting
from dreamkit.stores.memories import check_count
from dreamkit.stores.schema import Fields

PAGE_SIZE = 200
ATTEMPTS = 6
BACKOFF = wait_exponential(0.5, max=30) + wait_random(0, 0.5)
_LONGEST_WAIT = 120
_LOADS = 3
# The write itself is unwelcome, as for an immutable memory; the service is well.
_DECLINED = (400, 403, 405, 409, 422, 423)


class DeclinedError(DreamkitError):
    """The Platform will not change this memory."""


class PlatformApi:
    """Every call is safe to repeat, so each is retried after a rate limit, a server error or a lost connection."""

    def __init__(self, client: Any) -> None:
        self.client = client

    @classmethod
    def connect(cls, key: str, host: str) -> PlatformApi:
        from mem0 import MemoryClient

        with reporting("Signing in to the mem0 Platform", [key], "Check the API key and the host."):
            return cls(_retried(lambda: MemoryClient(api_key=key, host=host)))

    def listing(self, filters: Mapping[str, Any]) -> dict[str, Fields]:
        """Every memory, expired and merged ones included.

        Pages shift while others write. So each pass must add up to its count, and the second, which leaves out
        merged memories and thereby shows which they are, must hold nothing that the first lacked.
        """
        with self._reporting("Listing memories"):
            for _ in range(_LOADS):
                every = self._pass(filters, include_merged=True)
                shown = None if every is None else self._pass(filters)
                if every is not None and shown is not None and shown.keys() <= every.keys():
                    return {id: shown.get(id) or {**row, "lifecycle_state": "merged"} for id, row in every.items()}
        raise DreamkitError("The Platform's pages did not add up to its count of memories. Try again when it is quiet.")

    def get(self, id: str) -> Fields | None:
        with self._reporting(f"Reading memory {id}"):
            return self._unless_gone(lambda: self.client.get(id))

    def update(self, id: str, **fields: Any) -> None:
        self._write(f"update memory {id}, which may be immutable", lambda: self.client.update(id, **fields))

    def add(self, text: str, **fields: Any) -> list[str]:
        """The new id, if the Platform gives one. It drops a repeat itself, as a duplicate."""
        answer = self._write("add this memory", lambda: self.client.add(text, infer=False, **fields))
        return [str(result["id"]) for result in answer.get("results") or ()]

    def delete(self, id: str) -> None:
        self._write(f"delete memory {id}", lambda: self.client.delete(id))

    def _write(self, doing: str, call: Callable[[], Fields]) -> Fields:
        with self._reporting("Writing"):
            try:
                return self._unless_gone(call) or {}
            except Exception as error:
                if (status := _status(error)) in _DECLINED:
                    raise DeclinedError(f"the Platform will not {doing} (status {status})") from None
                raise

    def _pass(self, filters: Mapping[str, Any], **options: bool) -> dict[str, Fields] | None:
        def page(number: int) -> Fields | None:
            paging = {"page": number, "page_size": PAGE_SIZE, "show_expired": True}
            call = partial(self.client.get_all, filters=dict(filters), **paging, **options)
            return _retried(call) if number == 1 else self._unless_gone(call)

        rows: dict[str, Fields] = {}
        found = page(1) or {}
        check_count(total := found["count"])
        with progress("Loading", total) as advance:
            for number in count(2):
                known = len(rows)
                rows.update({str(row["id"]): row for row in found["results"]})
                advance(len(rows) - known)
                if not found["next"] or len(rows) == known or len(rows) > total:
                    break
                found = page(number) or {}
                if found.get("count") != total:
                    return None
        return rows if len(rows) == total else None

    def _unless_gone(self, call: Callable[[], Fields]) -> Fields | None:
        try:
            return dict(_retried(call))
        except Exception as error:
            if _status(error) == httpx.codes.NOT_FOUND:
                return None
            raise

    def _reporting(self, doing: str) -> AbstractContextManager[None]:
        return reporting(f"{doing} on the mem0 Platform", [self.client.api_key], "Check the service, key and scope.")


def pages_for(memories: int) -> int:
    return math.ceil(memories / PAGE_SIZE)


def _retried(call: Callable[[], Any]) -> Any:
    def quiet(record: logging.LogRecord) -> bool:
        return False

    # mem0 logs each failed request, although most are expected here and the rest are reported.
    logger = logging.getLogger("mem0.client.utils")
    logger.addFilter(quiet)
    try:
        stop = stop_after_attempt(ATTEMPTS)
        return Retrying(retry=retry_if_exception(_passes), wait=_wait, stop=stop, reraise=True)(call)
    finally:
        logger.removeFilter(quiet)


def _passes(error: BaseException) -> bool:
    """Whether the failure may be over soon. A quota that is spent for hours is not waited for."""
    if (status := _status(error)) is None:
        return isinstance(_http_error(error), httpx.TransportError)
    return (status in (408, 429) or status >= 500) and _asked_wait(error) <= _LONGEST_WAIT


def _wait(state: RetryCallState) -> float:
    return max(BACKOFF(state), _asked_wait(state.outcome.exception() if state.outcome else None))


def _asked_wait(error: BaseException | None) -> int:
    found = _http_error(error)
    seconds = found.response.headers.get("Retry-After", "") if isinstance(found, httpx.HTTPStatusError) else ""
    return int(seconds) if seconds.isdecimal() else 0


def _status(error: BaseException) -> int | None:
    found = _http_error(error)
    return found.response.status_code if isinstance(found, httpx.HTTPStatusError) else None


def _http_error(error: BaseException | None) -> httpx.HTTPError | None:
    """mem0 wraps it in kinds of its own, and on signing in, in a `ValueError`."""
    while error is not None and not isinstance(error, httpx.HTTPError):
        error = error.__context__
    return error
