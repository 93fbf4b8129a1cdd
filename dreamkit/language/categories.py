"""Pi's ten categories, for memories whose store gives none."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dreamkit.language import linear, models

NAMES = (
    *("identity", "preferences", "goals", "projects", "decisions"),
    *("technical", "relationships", "routines", "lessons", "work"),
)
FORMAT = 1
WEIGHTS = Path(__file__).with_name("category_weights.json")
_DOUBT = 4.0
"""By how much, in log-odds, another category must win before a given one is overruled."""


def infer(texts: Sequence[str], given: Sequence[str] = ()) -> list[str]:
    """The likeliest category of each masked text. One of the ten that is `given` stands unless it is very unlikely."""
    logits = np.zeros((len(texts), len(NAMES)))
    for model, positions in linear.models_of(texts).items():
        vectors = models.embed([texts[at] for at in positions], model=model)
        logits[positions] = linear.logits(vectors, linear.load(WEIGHTS)[model])
    for position, name in enumerate(map(str.lower, given)):
        if name in NAMES:
            logits[position, NAMES.index(name)] += _DOUBT
    return [NAMES[best] for best in logits.argmax(axis=1)]
