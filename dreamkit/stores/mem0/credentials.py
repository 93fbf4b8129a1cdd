"""Keeping passwords and keys out of addresses and messages."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.stores.masking import labelled_texts

_SECRET_NAME = re.compile(r"password|secret|token|key$|credential", re.IGNORECASE)
_INLINE = re.compile(r"://[^/:@]*:(.+)@|password\s*=\s*(?:'([^']+)'|([^\s&]+))")


def credentials_in(config: Mapping[str, Any]) -> list[str]:
    found: list[str] = []
    for name, text in labelled_texts(dict(config)):
        inline = [value for groups in _INLINE.findall(text) for value in groups]
        # A driver that fails to parse a password quotes the piece that it stumbled on.
        pieces = [piece for value in inline for piece in re.split(r"[@/\s]", value) if len(piece) > 3]
        found += [text] if _SECRET_NAME.search(name) else [*inline, *map(unquote, inline), *pieces]
    return [value for value in found if value]


def server_name(url: str) -> str:
    """The URL without a user, password or query, and with one name for this machine."""
    parts = urlsplit(url)
    host = re.sub(r"^localhost(?=:|$)", "127.0.0.1", parts.netloc.rpartition("@")[2].lower())
    return f"{parts.scheme}://{host}{parts.path.rstrip('/')}"


@contextmanager
def reporting(what: str, credentials: Iterable[str] = (), remedy: str = "Check it and try again.") -> Iterator[None]:
    """Turns a driver's failure into one line, which holds none of the credentials."""
    try:
        yield
    except DreamkitError:
        raise
    except Exception as error:  # each driver raises its own kinds
        cause = str(error) or type(error).__name__
        for value in sorted(credentials, key=len, reverse=True):
            cause = cause.replace(value, "[hidden]")
        cause = " ".join(secrets.mask(cause).split())[:300].rstrip(".")
        raise DreamkitError(f"{what} failed: {cause}. {remedy}") from None
