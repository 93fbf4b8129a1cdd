"""Masking the secrets in a memory's names and metadata."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from dreamkit.home import digest
from dreamkit.language import secrets


@lru_cache(maxsize=1 << 12)
def masked_name(name: str) -> str:
    """Some programs know a user by their API key. A fingerprint keeps two such users apart."""
    masked = secrets.mask(name)
    return name if masked == name else f"{masked} {digest(name)}"


def labelled_texts(value: Any, key: str = "") -> Iterable[tuple[str, str]]:
    """Every string inside some JSON, with the key that it stands under."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from labelled_texts(item, str(name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from labelled_texts(item, key)


def mask_field(key: str, text: str) -> str:
    """Masks a field's value, which its name alone may show to be a secret: `{"password": "…"}`."""
    prefix = f"{key}: " if key else ""
    masked = secrets.mask(prefix + text)
    return masked.removeprefix(prefix) if masked.startswith(prefix) else secrets.mask(text)


def map_texts(value: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """Some JSON with `change(key, text)` in place of every string."""
    if isinstance(value, str):
        return change(key, value)
    if isinstance(value, dict):
        return {name: map_texts(item, change, str(name)) for name, item in value.items()}
    if isinstance(value, list | tuple):
        items = [map_texts(item, change, key) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def hidden_kinds(value: Any, masked: Any) -> tuple[str, ...]:
    """The kinds of secret by which some JSON differs from its masked form."""
    pairs = zip(labelled_texts(value), labelled_texts(masked), strict=True)
    labels = (label for (_, old), (_, new) in pairs if new != old for label in secrets.MASK.findall(new))
    return tuple(dict.fromkeys(label.removeprefix("[hidden ")[:-1].split(" #")[0] for label in labels))
