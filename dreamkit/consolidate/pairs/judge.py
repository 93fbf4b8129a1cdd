"""Scores pairs of texts: first from their words, then by the entailment model where that can change the verdict."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from dreamkit.consolidate.pairs import features, network, patterns, proof
from dreamkit.consolidate.pairs.network import CONFLICT, DISTINCT, MIRROR, OVERLAP, RELATIONS, SAME, Network, Weights
from dreamkit.language import models
from dreamkit.language.cache import Table, pair_keys, text_keys
from dreamkit.language.terms import read
from dreamkit.language.threads import threads_for
from dreamkit.language.words import is_english
from dreamkit.progress import watching

COLUMNS = (*RELATIONS, "first_proven", "second_proven", "similarity", "unmatched", "entailment")
FIRST_PROVEN, SECOND_PROVEN, SIMILARITY, UNMATCHED, ENTAILMENT = range(len(RELATIONS), len(COLUMNS))
"""A text is proven when the safe test finds that it says all that the other does."""
_GATE = 0.1
"""Pairs whose words give a merge less chance than this, and a conflict less than twice this, go no further."""
_SURE, _NEAR_COPY = 0.97, 0.85
"""Near copies that their words already show to agree need the model only for the safe test."""
_CLASH_ODDS = 0.02
_VERDICTS = Table(__file__, "pairs", len(COLUMNS))
Pair = tuple[str, str]


def verdicts(
    texts: Sequence[str], keys: np.ndarray, first: np.ndarray, second: np.ndarray, executor: Executor | None = None
) -> np.ndarray:
    """A row of `COLUMNS` for each pair of positions in `texts`, whose fingerprints are `keys`."""
    turned = keys[first] > keys[second]
    low, high = np.where(turned, second, first), np.where(turned, first, second)
    # One thread reads words while the other waits for the entailment model.
    with threads_for(2) as threads:
        rows = _VERDICTS.rows(
            pair_keys(pair_keys(keys[low], keys[high]), text_keys([network.shipped().digest])),
            lambda at: (texts[low[at]], texts[high[at]]),
            judge,
            label="Comparing look-alikes",
            chunk=512,
            executor=executor or threads,
        )
    rows[turned] = rows[turned][:, [*MIRROR, SECOND_PROVEN, FIRST_PROVEN, SIMILARITY, UNMATCHED, ENTAILMENT]]
    return rows


def merge_scores(rows: np.ndarray) -> np.ndarray:
    """The chance that the two state one fact, in whole or in part."""
    scores: np.ndarray = (1 - rows[:, CONFLICT] - rows[:, DISTINCT]).astype(float).round(3).clip(0, 1)
    return scores


def judge(pairs: Sequence[Pair]) -> np.ndarray:
    """`verdicts` without the cache of pairs."""
    weights, rows = network.shipped(), np.zeros((len(pairs), len(COLUMNS)))
    english = np.array([is_english(first) and is_english(second) for first, second in pairs], bool)
    with watching(lambda *_: None):
        for chosen, decide in ((english, _english), (~english, _multilingual)):
            if chosen.any():
                rows[chosen] = decide([pairs[at] for at in np.flatnonzero(chosen).tolist()], weights)
    rows[[proof.repeats(first, second) for first, second in pairs], FIRST_PROVEN] = 1
    rows[[proof.repeats(second, first) for first, second in pairs], SECOND_PROVEN] = 1
    return _trusting_proofs(rows)


def described(pairs: Sequence[Pair], model: str) -> np.ndarray:
    vectors = models.whole_vectors([text for pair in pairs for text in pair], model).astype(np.int32)
    return features.describe(pairs, (vectors[::2] * vectors[1::2]).sum(axis=1) / models.SCALE**2, model)


def chances(classifier: Network, rows: np.ndarray) -> np.ndarray:
    """The same whichever text comes first."""
    mean: np.ndarray = (classifier.chances(rows) + classifier.chances(features.mirrored(rows))[:, MIRROR]) / 2
    mean[patterns.are_apart(rows), CONFLICT] *= _CLASH_ODDS
    mean[:, CONFLICT] *= patterns.replacing_odds(rows)
    # However sure the classifier is, a clash leaves a merge next to no chance.
    clashing = patterns.clashes(rows)
    merge, rest = mean[:, :CONFLICT].sum(axis=1), mean[:, CONFLICT:].sum(axis=1)
    mean[:, DISTINCT] += np.where(clashing, merge * _CLASH_ODDS, 0)
    ceiling = np.where(clashing, np.minimum(1, _CLASH_ODDS * rest / merge.clip(1e-9)), 1)
    mean[:, :CONFLICT] *= ceiling[:, None]
    mean /= mean.sum(axis=1, keepdims=True)
    return mean


def passes_gate(found: np.ndarray, share: float | np.ndarray) -> np.ndarray:
    passed: np.ndarray = np.maximum(merge_scores(found), found[:, CONFLICT] / 2) >= _GATE * share
    return passed


def entailments(pairs: Sequence[Pair], unsure: np.ndarray, needed: np.ndarray) -> np.ndarray:
    """For each pair and direction, `entail`'s chances; NaN where not asked.

    For an `unsure` pair the longer text is tried as the premise, then the other if it could imply the first too.
    Directions that the safe test has `needed` are always tried.
    """
    found = np.full((len(pairs), 2, 3), np.nan)
    sizes = np.array([[len(read(text).content) + len(text) / 1e4 for text in pair] for pair in pairs]).reshape(-1, 2)
    leads = sizes.argmax(axis=1)[:, None] == np.arange(2)

    def ask(wanted: np.ndarray) -> None:
        asked = [(pairs[row][side], pairs[row][1 - side]) for row, side in np.argwhere(wanted).tolist()]
        found[wanted] = models.entail([(read(premise).sentence, read(claim).sentence) for premise, claim in asked])

    first_round = needed | (leads & unsure[:, None])
    ask(first_round)
    again = unsure & (found[leads][:, models.NEUTRAL] < 0.5) & (sizes.min(axis=1) >= 0.6 * sizes.max(axis=1))
    ask(again[:, None] & ~first_round)
    return found


def _multilingual(pairs: Sequence[Pair], weights: Weights) -> np.ndarray:
    rows = described(pairs, models.MULTILINGUAL)
    found = chances(weights.multilingual, rows)
    return np.column_stack([found, np.zeros((len(rows), 2)), *features.closeness(rows), np.full(len(rows), np.nan)])


def _english(pairs: Sequence[Pair], weights: Weights) -> np.ndarray:
    rows = described(pairs, models.ENGLISH)
    found = chances(weights.english, rows)
    needed = np.array([(proof.entailment_needed(a, b), proof.entailment_needed(b, a)) for a, b in pairs])
    allowed = (needed < proof.NEVER) | (needed[:, ::-1] == proof.RECAST)
    similarity, unmatched = features.closeness(rows)
    is_plain = (found[:, :OVERLAP].sum(axis=1) >= _SURE) & (similarity >= _NEAR_COPY)
    is_open = passes_gate(found, np.where(patterns.tells_of_change(rows), 0.25, 1)) & ~patterns.is_one_slot(rows)
    unsure = is_open & ~is_plain
    # Near copies that hold each other's every term leave the model nothing to add.
    is_twin = is_plain & (needed == proof.ALIGNED).all(axis=1)
    entailed = entailments(pairs, unsure, allowed & ~is_twin[:, None])
    informed = unsure & ~np.isnan(entailed).all(axis=(1, 2))
    found[informed] = chances(weights.entailment, features.with_entailment(rows, entailed)[informed])
    implied = np.nan_to_num(entailed[:, :, models.ENTAILS])
    proven = _proven(pairs, needed, implied, allowed & ~is_twin[:, None]) | is_twin[:, None]
    return np.column_stack([found, proven, similarity, unmatched, np.maximum(implied.max(axis=1), is_plain)])


def _proven(pairs: Sequence[Pair], needed: np.ndarray, implied: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Where the words agree and the model does not, it is asked again in plainer words, if there are any."""
    doubted = asked & (implied < np.where(needed < proof.NEVER, needed, proof.RECAST))
    plain = [proof.plainly(pairs[row][side], pairs[row][1 - side]) for row, side in np.argwhere(doubted).tolist()]
    again = implied.copy()
    again[doubted] = np.nan_to_num(models.entail(plain)[:, models.ENTAILS])
    return proof.proven(needed, again)


def _trusting_proofs(rows: np.ndarray) -> np.ndarray:
    """A proof outweighs the classifier, which may never have seen so plain a case."""
    first, second = rows[:, FIRST_PROVEN] > 0, rows[:, SECOND_PROVEN] > 0
    proven = np.flatnonzero(first | second)
    relation = np.where(first & second, SAME, np.where(first, network.FIRST_COVERS, network.SECOND_COVERS))
    rows[proven, :FIRST_PROVEN] *= 0.1
    rows[proven, relation[proven]] += 0.9
    return rows
