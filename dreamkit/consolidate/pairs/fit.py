"""Fits the classifiers of pairs on labelled stores."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dreamkit.consolidate.pairs import features, fit_probes, judge, labelled, likeness, neighbours
from dreamkit.consolidate.pairs.columns import DISTINCT, MIRROR
from dreamkit.consolidate.pairs.labelled import Labelled
from dreamkit.consolidate.pairs.network import Classifier, Network, Weights
from dreamkit.language.cache import text_keys
from dreamkit.language.entailment import STATE
from dreamkit.progress import progress, watching

_HIDDEN, _NETWORKS, _PENALTY, _STEPS = 16, 8, 18.0, 120
_PROBE_FREEDOM = 0.05
_LEAST_PROMISE = 0.004
_ENGLISH_SHARE = 5
"""The multilingual classifier learns from one English store in this many, for the languages that resemble English."""


def fit(folder: Path) -> Weights:
    stores, claims = labelled.load(folder), labelled.claims(folder)
    english = [store for store in stores if store.english]
    others = [*(store for store in stores if not store.english), *english[::_ENGLISH_SHARE]]
    probes = fit_probes.fit(stores, claims)
    return Weights(classifier(english, judge.ENGLISH), classifier(others, judge.MULTILINGUAL), probes)


def classifier(stores: Sequence[Labelled], language: judge.Language) -> Classifier:
    parts = []
    with progress("Reading the labelled stores", len(stores)) as advance, watching(lambda *_: None):
        for store in stores:
            parts.append(_examples(store, language))
            advance(1)
    rows, entailed, relations = map(np.concatenate, zip(*parts, strict=True))
    words, probe = _fit(rows, relations), _probe(entailed, relations)
    asked = judge.promise(judge.chances(words, rows), rows) >= _LEAST_PROMISE
    return Classifier(
        words, _fit(features.with_entailment(rows[asked], entailed[asked], probe), relations[asked]), probe
    )


def _examples(store: Labelled, language: judge.Language) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Features, entailments and relations of the pairs that an audit would compare, and of any other labelled one."""
    keys = text_keys(store.texts)
    order = np.argsort(keys)
    vectors = likeness.vectors(store.texts, language.vectors)
    links = neighbours.links(keys[order], vectors[order], language.vectors)
    near = neighbours.distinct(order[links.first], order[links.second])
    linked = {*zip(near.first.tolist(), near.second.tolist(), strict=True), *store.relations}
    pairs = sorted(pair for pair in linked if store.junk.isdisjoint(pair))
    texts = [(store.texts[first], store.texts[second]) for first, second in pairs]
    entailed = judge.entailments(texts, language, np.ones(len(texts), bool), np.zeros((len(texts), 2), bool))
    relations = np.array([store.relations.get(pair, DISTINCT) for pair in pairs])
    return judge.described(texts, language), entailed, relations


def _probe(entailed: np.ndarray, relations: np.ndarray) -> np.ndarray:
    """The last row is the bias."""
    from sklearn.linear_model import LogisticRegression

    asked = ~np.isnan(entailed[:, :, 0])
    directed = np.column_stack([relations, np.take(MIRROR, relations)])[asked]
    model = LogisticRegression(alpha=1 / _PROBE_FREEDOM, max_iter=1000).fit(entailed[asked][:, STATE:], directed)
    probe = np.zeros((model.n_features_in_ + 1, len(MIRROR)))
    probe[:, model.classes_] = np.vstack([model.coef_.T, model.intercept_])
    return probe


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
