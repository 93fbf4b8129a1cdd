"""Fits the junk and category models to the labelled memories, and measures them on stores left out of the fit."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from dreamkit.files import read_text
from dreamkit.language import categories, junk, junk_cues, linear, models
from dreamkit.language.words import is_english

JUNK_SHARE = 0.15
"""The share of junk that the scores assume in a store, whatever its share among the labels."""
_FILES = ("categories", "groups", "junk", "written")
"""Not lookalikes.jsonl: its many plain facts would drown the few that look like junk."""
_FOLDS = 5
_KEEP, _ANY_JUNK = "keep", "junk"
_Fit = Callable[[np.ndarray, np.ndarray], linear.Fitted]


def refit(labelled: Path, *, into: Path = junk.WEIGHTS.parent) -> dict[str, float]:
    """Write new weights from the files in `labelled`, and return the held-out figures."""
    examples = pd.DataFrame(_read(labelled), columns=["store", "kind", "category", "text"]).drop_duplicates("text")
    examples["english"] = examples["text"].map(is_english)
    junk_models, category_models = {}, {}
    figures: dict[str, float] = {}
    # The multilingual model learns from the English examples too.
    for language, model, used in (
        ("English", models.ENGLISH, examples[examples["english"]]),
        ("Chinese", models.MULTILINGUAL, examples),
    ):
        rows, kinds = junk.features(used["text"].tolist(), model), used["kind"].to_numpy(str)
        judged = used["english"].to_numpy() == (model == models.ENGLISH)
        junk_models[model] = _fit_junk(rows, kinds)
        scores = _held_out(_fit_junk, junk.predict, rows, kinds, used["store"])[:, 1]
        figures |= _junk_figures(language, scores[judged] >= junk.THRESHOLD, kinds[judged] != _KEEP)

        filed = (used["category"].isin(categories.NAMES) & (used["kind"] == _KEEP)).to_numpy()
        rows, names = models.embed(used["text"][filed].tolist(), model=model), used["category"][filed].to_numpy(str)
        category_models[model] = _fit_categories(rows, names)
        best = _held_out(_fit_categories, linear.logits, rows, names, used["store"][filed]).argmax(axis=1)
        figures[f"{language} category accuracy"] = (np.array(categories.NAMES)[best] == names)[judged[filed]].mean()
    linear.save(
        into / junk.WEIGHTS.name, format=junk.FORMAT, kinds=junk.LEARNT, cues=junk_cues.NAMES, models=junk_models
    )
    linear.save(
        into / categories.WEIGHTS.name, format=categories.FORMAT, kinds=categories.NAMES, models=category_models
    )
    return {name: round(float(value), 3) for name, value in figures.items()}


def _read(labelled: Path) -> Iterator[tuple[str, str, str, str]]:
    """The junk examples, and the groups written for merges and conflicts, most of which are facts to keep."""
    for path in filter(Path.exists, (labelled / f"{name}.jsonl" for name in _FILES)):
        for row in map(json.loads, read_text(path).splitlines()):
            kind = row["kind"] if row["kind"] in (*junk.LEARNT, _ANY_JUNK) else _KEEP
            for text in row.get("texts") or [row["text"]]:
                yield row["store"], kind, row.get("category", ""), text


def _regress(rows: np.ndarray, labels: np.ndarray, order: tuple[str, ...], looseness: float) -> np.ndarray:
    """One row of weights for each label in `order`, with its bias last."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(alpha=1 / looseness, max_iter=500).fit(rows, labels)
    return np.column_stack([model.coef_, model.intercept_])[[list(model.classes_).index(name) for name in order]]


def _plain(weights: np.ndarray) -> linear.Fitted:
    return {"weights": weights[:, :-1].round(3).tolist(), "bias": weights[:, -1].round(3).tolist()}


def _fit_categories(rows: np.ndarray, names: np.ndarray) -> linear.Fitted:
    return _plain(_regress(rows, names, categories.NAMES, 8.0))


def _fit_junk(rows: np.ndarray, kinds: np.ndarray) -> linear.Fitted:
    if (unnamed := kinds == _ANY_JUNK).any():
        # Junk whose kind is not labelled takes the kind that the rest suggests.
        guesses = junk.predict(rows, _fit_junk(rows[~unnamed], kinds[~unnamed]))[:, 0].astype(int)
        kinds = np.where(unnamed, np.array(junk.LEARNT)[guesses], kinds)
    weights = _regress(rows, kinds, (*junk.LEARNT, _KEEP), 1.5)
    odds = weights[:-1] - weights[-1]
    odds[:, -1] += np.log(JUNK_SHARE / (1 - JUNK_SHARE)) - np.log((kinds != _KEEP).sum() / (kinds == _KEEP).sum())
    return _plain(odds)


def _held_out(
    fit: _Fit,
    predict: Callable[[np.ndarray, linear.Fitted], np.ndarray],
    rows: np.ndarray,
    labels: np.ndarray,
    stores: pd.Series,
) -> np.ndarray:
    folds = pd.factorize(stores, sort=True)[0] % _FOLDS
    parts = [predict(rows[folds == k], fit(rows[folds != k], labels[folds != k])) for k in np.unique(folds)]
    return np.concatenate(parts)[np.argsort(np.argsort(folds, kind="stable"))]


def _junk_figures(language: str, flagged: np.ndarray, is_junk: np.ndarray) -> dict[str, float]:
    right = (flagged & is_junk).sum()
    return {
        f"{language} junk F1": 2 * right / (flagged.sum() + is_junk.sum()),
        f"{language} junk recall": right / is_junk.sum(),
        f"{language} facts flagged per 100": 100 * flagged[~is_junk].mean(),
    }
