"""Refits `weights.json` from labelled sentences: `python -m dreamkit.transcripts.wording.fitting FILE.jsonl`."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from dreamkit.files import read_text, write_text
from dreamkit.transcripts.wording import scoring
from dreamkit.transcripts.wording.prose import plain
from dreamkit.transcripts.wording.statements import Reading

_CUE_SCALE = 2.0
"""Cues are held back less than words, since they carry over to sentences about anything."""
_TELLING_CUES = {"#standing", "#rule", "#decision", "#requirement", "#remember", "#lasting order"}
_LEAST_WEIGHT = 0.03


def fit(labelled: Path) -> dict[str, list[float]]:
    """Each feature's weight for each label, with the intercepts under the empty name."""
    examples = [json.loads(line) for line in read_text(labelled).splitlines()]
    found = [Reading(example["text"], plain(example["text"])).features() for example in examples]
    # New wording often escapes the cues, so each sentence is also learnt from its words alone.
    found += [names - _TELLING_CUES for names in found]
    labels = [scoring.LABELS.index(example["label"]) for example in examples] * 2
    vectoriser = DictVectorizer()
    rows = vectoriser.fit_transform([{name: _scale(name) for name in names} for names in found])
    model = LogisticRegression(C=0.3, max_iter=1000).fit(rows, labels)
    weights = {
        name: column * _scale(name) for name, column in zip(vectoriser.feature_names_, model.coef_.T, strict=True)
    }
    kept = {name: column for name, column in weights.items() if np.abs(column).max() >= _LEAST_WEIGHT}
    return {name: np.round(column, 2).tolist() for name, column in {"": model.intercept_, **kept}.items()}


def _scale(name: str) -> float:
    return _CUE_SCALE if name.startswith("#") else 1.0


if __name__ == "__main__":
    fitted = {"format": scoring.FORMAT, "labels": scoring.LABELS, "weights": fit(Path(sys.argv[1]))}
    write_text(scoring.WEIGHTS, json.dumps(fitted, ensure_ascii=False, separators=(",", ":")) + "\n", new_mode=0o644)
