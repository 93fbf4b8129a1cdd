"""Fits the classifiers of pairs on labelled stores."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dreamkit.consolidate.pairs import features, judge, neighbours
from dreamkit.consolidate.pairs.labelled import Labelled
from dreamkit.consolidate.pairs.network import DISTINCT, MIRROR, Network, Weights
from dreamkit.language import models
from dreamkit.language.cache import text_keys

_HIDDEN, _NETWORKS, _PENALTY, _STEPS = 16, 4, 18.0, 120


class Examples(NamedTuple):
    """One store's pairs as one model reads them. English rows include the entailment model's answers."""

    store: Labelled
    model: str
    pairs: list[tuple[int, int]]
    rows: np.ndarray
    relations: np.ndarray


def examples(stores: Sequence[Labelled]) -> list[Examples]:
    """The multilingual classifier learns from the English notes too."""
    english = [_examples(store, models.ENGLISH) for store in stores if store.english]
    return english + [_examples(store, models.MULTILINGUAL) for store in stores if not store.extracted]


def fit(found: Sequence[Examples]) -> Weights:
    english = [part for part in found if part.model == models.ENGLISH]
    rows, relations = np.vstack([part.rows for part in english]), np.concatenate([part.relations for part in english])
    gate = _fit(rows[:, : features.WIDTH], relations)
    passed = judge.passes_gate(judge.chances(gate, rows[:, : features.WIDTH]), share=0.15)
    # Stores in other languages count twice, as they are what this classifier is for.
    others = [part for part in found if part.model != models.ENGLISH for _ in range(1 if part.store.english else 2)]
    multilingual = _fit(np.vstack([part.rows for part in others]), np.concatenate([part.relations for part in others]))
    return Weights(gate, _fit(rows[passed], relations[passed]), multilingual)


def _examples(store: Labelled, model: str) -> Examples:
    """The pairs that an audit would compare, and the labelled ones that it might miss."""
    keys = text_keys(store.texts)
    order = np.argsort(keys)
    links = neighbours.links(keys[order], models.whole_vectors(store.texts, model)[order], model)
    near = neighbours.distinct(order[links.first], order[links.second])
    linked = {*zip(near.first.tolist(), near.second.tolist(), strict=True), *store.relations}
    pairs = sorted(pair for pair in linked if store.junk.isdisjoint(pair))
    texts = [(store.texts[first], store.texts[second]) for first, second in pairs]
    rows = judge.described(texts, model)
    if model == models.ENGLISH:
        rows = features.with_entailment(
            rows, judge.entailments(texts, np.ones(len(texts), bool), np.zeros((len(texts), 2), bool))
        )
    return Examples(store, model, pairs, rows, np.array([store.relations.get(pair, DISTINCT) for pair in pairs]))


def _fit(rows: np.ndarray, relations: np.ndarray) -> Network:
    """Several small networks, averaged into one, with the scaling of their inputs folded in."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    rows, relations = np.vstack([rows, features.mirrored(rows)]), np.append(relations, np.take(MIRROR, relations))
    mean, spread = rows.mean(axis=0), rows.std(axis=0).clip(0.25)
    hidden, output, bias = [], [], np.full(len(MIRROR), -20.0)
    bias[np.unique(relations)] = 0
    for seed in range(_NETWORKS):
        model = MLPClassifier((_HIDDEN,), solver="lbfgs", alpha=_PENALTY, max_iter=_STEPS, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(((rows - mean) / spread).astype(np.float32), relations)
        inputs = model.coefs_[0] / spread[:, None]
        hidden.append(np.vstack([inputs, model.intercepts_[0] - mean @ inputs]))
        output.append(np.zeros((_HIDDEN, len(MIRROR))))
        output[-1][:, model.classes_] = model.coefs_[1] / _NETWORKS
        bias[model.classes_] += model.intercepts_[1] / _NETWORKS
    return Network(np.hstack(hidden), np.vstack([*output, bias]))
