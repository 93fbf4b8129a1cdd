"""Linear classifiers over sentence vectors, with weights shipped as plain JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dreamkit.files import write_text
from dreamkit.home import digest
from dreamkit.language import models

Fitted = dict[str, Any]
"""`weights`, one row a class, and `bias`."""


class Weights(NamedTuple):
    models: dict[str, Fitted]
    digest: str


@cache
def load(path: Path) -> Weights:
    text = path.read_text(encoding="utf-8")
    return Weights(json.loads(text)["models"], digest(text))


def save(path: Path, **fields: object) -> None:
    write_text(path, json.dumps(fields, ensure_ascii=False, separators=(",", ":")) + "\n", new_mode=0o644)


def models_of(texts: Sequence[str]) -> dict[str, list[int]]:
    """The positions of the texts that each model reads, when every text is judged alone."""
    positions: dict[str, list[int]] = {}
    for position, text in enumerate(texts):
        positions.setdefault(models.model_for([text]), []).append(position)
    return positions


def logits(rows: np.ndarray, fitted: Fitted) -> np.ndarray:
    scores: np.ndarray = np.einsum("ij,kj->ik", rows, np.array(fitted["weights"])) + fitted["bias"]
    return scores
