"""The fitted classifiers: small networks whose weights are plain JSON."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import orjson

from dreamkit.errors import DreamkitError
from dreamkit.home import digest

FORMAT = 1
WEIGHTS = Path(__file__).with_name("weights.json")
RELATIONS = ("same", "first_covers", "second_covers", "overlap", "conflict", "distinct")
SAME, FIRST_COVERS, SECOND_COVERS, OVERLAP, CONFLICT, DISTINCT = range(len(RELATIONS))
MIRROR = [SAME, SECOND_COVERS, FIRST_COVERS, OVERLAP, CONFLICT, DISTINCT]


@dataclass(frozen=True)
class Network:
    """One hidden layer. The last row of each matrix is its bias."""

    hidden: np.ndarray
    output: np.ndarray

    def chances(self, rows: np.ndarray) -> np.ndarray:
        """A column for each of `RELATIONS`, rounded so that a row's result does not depend on its batch."""
        scores = np.maximum(rows @ self.hidden[:-1] + self.hidden[-1], 0) @ self.output[:-1] + self.output[-1]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: np.ndarray = (odds / odds.sum(axis=1, keepdims=True)).round(4)
        return chances


@dataclass(frozen=True)
class Weights:
    english: Network
    """From the words alone. It decides which pairs are worth the entailment model's time."""
    entailment: Network
    multilingual: Network

    @cached_property
    def digest(self) -> str:
        matrices = (matrix for network in self.networks().values() for matrix in vars(network).values())
        return digest(*(matrix.tobytes().hex() for matrix in matrices))

    def networks(self) -> dict[str, Network]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def save(self, path: Path) -> None:
        networks = {
            name: {part: matrix.round(4).tolist() for part, matrix in vars(network).items()}
            for name, network in self.networks().items()
        }
        path.write_bytes(orjson.dumps({"format": FORMAT, **networks}, option=orjson.OPT_APPEND_NEWLINE))


@cache
def shipped() -> Weights:
    data = orjson.loads(WEIGHTS.read_bytes())
    if data.pop("format") != FORMAT:
        raise DreamkitError(f"{WEIGHTS} is of another format. Reinstall dreamkit.")
    return Weights(**{name: Network(*map(np.array, parts.values())) for name, parts in data.items()})
