"""The optional LLM: an OpenAI-compatible endpoint that the user names."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text, write_text
from dreamkit.home import digest, state_folder
from dreamkit.language import secrets
from dreamkit.settings.llm import LlmSettings

FORMAT = 1
MAX_FAILURES = 3
"""After this many failures in a row, only cached replies are given."""
MAX_REPLY_BYTES = 1 << 20
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_REMEDIES = {
    401: "Check the key in the variable that api_key_env names",
    403: "Check the key in the variable that api_key_env names",
    404: "Check base_url, which usually ends in /v1, and model",
    429: "Try again later",
}


class _FailedError(Exception):
    """Says what the endpoint did, and the remedy."""


class Llm:
    """Asks one model, with secrets masked and replies cached. A failure gives None and sets `problem`."""

    def __init__(self, settings: LlmSettings) -> None:
        if not (settings.base_url and settings.model):
            raise DreamkitError("An LLM needs both base_url and model under [llm]. Set both, or neither.")
        self.settings = settings
        self.problem: str | None = None
        """One sentence on the latest failure."""
        self.requests = 0
        """Questions that the cache could not answer and that were sent."""
        self._failures = 0

    @classmethod
    def from_settings(cls, settings: LlmSettings) -> Llm | None:
        """None unless the user named an endpoint."""
        return cls(settings) if settings.base_url else None

    def __repr__(self) -> str:
        return f"<Llm: {self.settings.model} at {self.settings.base_url}>"

    def ask(self, system: str, user: str, *, cached_only: bool = False) -> str | None:
        """The model's reply. It sees these two messages and has no tools."""
        system, user = secrets.mask(system), secrets.mask(user)
        name = digest(self.settings.base_url, self.settings.model, system, user)
        saved = state_folder("cache", f"llm-v{FORMAT}") / f"{name}.json"
        if (reply := _saved_reply(saved)) or cached_only or self._failures >= MAX_FAILURES:
            return reply
        try:
            reply = secrets.mask(self._complete(system, user))
        except _FailedError as error:
            self._failures += 1
            self.problem = f"The LLM at {self.settings.base_url} {error}."
            return None
        self._failures = 0
        with suppress(DreamkitError):
            write_text(saved, json.dumps({"reply": reply}, ensure_ascii=False))
        return reply

    def _complete(self, system: str, user: str) -> str:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        request = {"model": self.settings.model, "messages": messages}
        self.requests += 1
        status, body = self._post({**request, "temperature": 0})
        if status == 400 and b"temperature" in body:
            # Reasoning models accept only their own temperature.
            status, body = self._post(request)
        if status != 200:
            raise _FailedError(f"answered with HTTP {status}. {_REMEDIES.get(status, 'See its log')}")
        return _content(body)

    def _post(self, request: dict[str, Any]) -> tuple[int, bytes]:
        # OpenAI's own client would add the account's headers from the environment, whatever the host.
        import httpx

        settings = self.settings
        deadline, body = time.monotonic() + settings.timeout, b""
        try:
            with httpx.stream(
                "POST",
                f"{settings.base_url.rstrip('/').removesuffix('/chat/completions')}/chat/completions",
                content=json.dumps(request),
                headers={"Content-Type": "application/json", **self._authorization()},
                timeout=settings.timeout,
                trust_env=urlsplit(settings.base_url).hostname not in _LOOPBACK,
            ) as response:
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > MAX_REPLY_BYTES:
                        raise _FailedError("sent a reply of over 1 MiB. Check base_url")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("The reply is still arriving.")
                return response.status_code, body
        except httpx.TimeoutException:
            raise _FailedError(f"did not answer in {settings.timeout:g} s. Raise timeout under [llm]") from None
        except httpx.HTTPError, httpx.InvalidURL, UnicodeError:
            raise _FailedError("could not be reached. Check base_url, and that it is running") from None

    def _authorization(self) -> dict[str, str]:
        if not (name := self.settings.api_key_env):
            return {}
        if not (key := os.environ.get(name, "").strip()):
            raise _FailedError("was not asked, as the variable that api_key_env names is empty. Set it to the key")
        return {"Authorization": f"Bearer {key}"}


def _saved_reply(path: Path) -> str | None:
    with suppress(DreamkitError, ValueError, LookupError, TypeError):
        return str(json.loads(read_text(path))["reply"])
    return None


def _content(body: bytes) -> str:
    try:
        choice = json.loads(body)["choices"][0]
        # Local reasoning models put their thoughts before the answer.
        reply: str = choice["message"]["content"].rpartition("</think>")[2].strip()
        reply.encode()
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        raise _FailedError("sent something other than a chat completion. Check base_url") from None
    if not reply or choice.get("finish_reason") in ("length", "content_filter"):
        raise _FailedError("sent an empty or unfinished reply. Try another model")
    return reply
