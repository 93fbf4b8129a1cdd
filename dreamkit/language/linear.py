"""Linear classifiers over sentence vectors, with weights shipped as plain JSON."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from dreamkit.files import write_text
from dreamkit.language import models

Fitted = dict[str, Any]
"""`weights`, one row a class, and `bias`."""


@cache
def load(path: Path) -> dict[str, Fitted]:
    """By the model whose vectors they read."""
    fitted: dict[str, Fitted] = json.loads(path.read_bytes())["models"]
    return fitted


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
