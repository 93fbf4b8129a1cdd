"""The fitted classifiers: small networks whose weights are plain JSON."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

WEIGHTS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Network:
    """One hidden layer. The last row of each matrix is its bias."""

    hidden: np.ndarray
    output: np.ndarray

    def chances(self, rows: np.ndarray) -> np.ndarray:
        """A column for each relation, rounded so that a row's result does not depend on its batch."""
        scores = np.maximum(rows @ self.hidden[:-1] + self.hidden[-1], 0) @ self.output[:-1] + self.output[-1]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: np.ndarray = (odds / odds.sum(axis=1, keepdims=True)).round(4)
        return chances


@dataclass(frozen=True)
class Classifier:
    """What was fitted for one language's models."""

    words: Network
    """From the words alone. It tells which pairs are worth the entailment model's time."""
    meaning: Network
    probe: np.ndarray
    """Reads the relations off the entailment model's last state, which knows more than its three answers tell."""


@dataclass(frozen=True)
class Probes:
    """The safe test's readings of both English entailment models. The last weight of each is its bias."""

    same: np.ndarray
    detail: np.ndarray


@dataclass(frozen=True)
class Weights:
    english: Classifier
    multilingual: Classifier
    probes: Probes

    def save(self, path: Path) -> None:
        path.write_bytes(orjson.dumps(asdict(self), lambda array: array.round(4).tolist(), orjson.OPT_APPEND_NEWLINE))


@cache
def shipped() -> Weights:
    saved = orjson.loads(WEIGHTS.read_bytes())
    probes = Probes(**{name: np.array(weights) for name, weights in saved["probes"].items()})
    return Weights(_classifier(saved["english"]), _classifier(saved["multilingual"]), probes)


def _classifier(saved: dict[str, Any]) -> Classifier:
    words, meaning = (Network(*map(np.array, saved[name].values())) for name in ("words", "meaning"))
    return Classifier(words, meaning, np.array(saved["probe"]))
