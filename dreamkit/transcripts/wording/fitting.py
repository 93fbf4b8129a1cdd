"""Fits the sentence model to labelled sentences."""

import json
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from dreamkit.files import read_text
from dreamkit.language import linear
from dreamkit.transcripts.wording import scoring
from dreamkit.transcripts.wording.prose import plain
from dreamkit.transcripts.wording.reading import Reading

_CUE_SCALE = 2.0
"""Cues are held back less than words, since they carry over to sentences about anything."""
_TELLING_CUES = {"#standing", "#rule", "#decision", "#requirement", "#remember", "#lasting order"}
_LEAST_WEIGHT = 0.03


def refit(labelled: Path) -> None:
    """Write new weights from the sentences in the folder `labelled`."""
    weights = _fit(labelled / "statements.jsonl")
    linear.save(scoring.WEIGHTS, format=scoring.FORMAT, labels=scoring.LABELS, weights=weights)


def _fit(labelled: Path) -> dict[str, list[float]]:
    """Each feature's weight for each label, with the intercepts under the empty name."""
    examples = [json.loads(line) for line in read_text(labelled).splitlines()]
    found = [Reading(example["text"], plain(example["text"])).features() for example in examples]
    # New wording often escapes the cues, so each sentence is also learnt from its words alone.
    found += [names - _TELLING_CUES for names in found]
    labels = [scoring.LABELS.index(example["label"]) for example in examples] * 2
    vectoriser = DictVectorizer()
    rows = vectoriser.fit_transform([{name: _scale(name) for name in names} for names in found])
    model = LogisticRegression(alpha=1 / 0.3, max_iter=1000).fit(rows, labels)
    weights = {
        name: column * _scale(name) for name, column in zip(vectoriser.feature_names_, model.coef_.T, strict=True)
    }
    kept = {name: column for name, column in weights.items() if np.abs(column).max() >= _LEAST_WEIGHT}
    return {name: np.round(column, 2).tolist() for name, column in {"": model.intercept_, **kept}.items()}


def _scale(name: str) -> float:
    return _CUE_SCALE if name.startswith("#") else 1.0
