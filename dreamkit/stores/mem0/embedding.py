"""The embedder that gives new text its vector."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from dreamkit.errors import DreamkitError
from dreamkit.language import secrets
from dreamkit.stores.mem0.backend import unpacked
from dreamkit.stores.mem0.credentials import credentials_in, reporting
from dreamkit.stores.rowwise import Record

_SAME_MODEL_COSINE = 0.95
_SAMPLES = 3
Vector = np.ndarray[Any, Any]


class LocalEmbedder:
    """dreamkit's English model in the shape of a mem0 embedder: the provider `dreamkit` in a config."""

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return self.embed_batch([text])[0]

    def embed_batch(self, texts: list[str], memory_action: str | None = None) -> list[list[float]]:
        from dreamkit.language import models

        vectors: list[list[float]] = models.embed([secrets.mask(text) for text in texts], model=models.ENGLISH).tolist()
        return vectors


class Embedder:
    """Builds the model, an object with mem0's `embed(text, action)`, only when new text needs it.

    Parameters
    ----------
    trusted
        The model is that of a live `Memory`. One from a config is first tried against stored vectors.
    """

    def __init__(self, build: Callable[[], Any], credentials: Sequence[str], *, trusted: bool = False) -> None:
        self.build, self.credentials, self.trusted = build, credentials, trusted

    @classmethod
    def from_options(cls, provider: str, options: Mapping[str, Any]) -> Embedder:
        def build() -> Any:
            if provider == "dreamkit":
                return LocalEmbedder()
            from mem0.utils.factory import EmbedderFactory

            return EmbedderFactory.create(provider, dict(options), None)

        return cls(build, credentials_in(options))

    @cached_property
    def model(self) -> Any:
        return self.build()

    def vector(self, text: str) -> Vector:
        with reporting("The store's embedder", self.credentials, "Nothing was changed. Check it."):
            return np.asarray(self.model.embed(text, "update"), dtype=np.float32)

    def check_fits(self, records: Iterable[Record]) -> None:
        """Nothing in a store records its model, and another of the same size would spoil search in silence."""
        stored = ((str(record["payload"].get("data", "")), record["vector"]) for record in records if record["vector"])
        plain = ((text, vector) for text, vector in stored if secrets.REDACTED not in secrets.redact(text))
        samples = [] if self.trusted else list(islice(plain, _SAMPLES))
        if samples and not any(_is_same_model(self.vector(text), unpacked(vector)) for text, vector in samples):
            raise wrong_model()


def wrong_model() -> DreamkitError:
    return DreamkitError(
        "The embedder does not give this store's vectors, so nothing was changed. Name the model that the agent uses."
    )


def _is_same_model(first: Vector, second: Vector) -> bool:
    lengths = np.linalg.norm(first) * np.linalg.norm(second)
    return first.shape == second.shape and bool(first @ second > _SAME_MODEL_COSINE * lengths)
