"""Gives a verdict on pairs of texts: at a glance from their words, or in full with the entailment model."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from dreamkit.consolidate.pairs import columns, features, likeness, network, patterns
from dreamkit.consolidate.pairs.columns import CONFLICT, DISTINCT, MIRROR, OVERLAP, PROVEN, merge_scores
from dreamkit.consolidate.pairs.network import Network
from dreamkit.consolidate.pairs.safety import proof
from dreamkit.language import entailment, models
from dreamkit.language.entailment import ENTAILS, entail
from dreamkit.language.terms import read
from dreamkit.language.words import is_english
from dreamkit.progress import watching

_SURE, _NEAR_COPY = 0.97, 0.85
"""Near copies that their words already show to agree need the model only for the safe test."""
_MAY_FOLLOW = 0.1
"""The entailment from which the other direction is worth asking."""
_LIKELY, _IMPLIES, _MAY_RESTATE = 0.5, 0.7, 0.03
"""What the safe test asks first: a merge score, and entailment one way or the weaker of two."""
_CONFLICT_SHARE = 0.3
"""The words cry conflict far more often than the entailment model bears them out."""
_CLASH_ODDS = 0.02
Pair = tuple[str, str]


class Language(NamedTuple):
    """The models that read it."""

    vectors: str
    entailment: str


ENGLISH = Language(models.ENGLISH, entailment.QUICK)
MULTILINGUAL = Language(models.MULTILINGUAL, entailment.MULTILINGUAL)


def glance(pairs: Sequence[Pair]) -> np.ndarray:
    return _verdicts(pairs, lambda hearing: hearing.verdicts)


def judge(pairs: Sequence[Pair]) -> np.ndarray:
    return _verdicts(pairs, _Hearing.in_full)


def described(pairs: Sequence[Pair], language: Language) -> np.ndarray:
    vectors = likeness.vectors([text for pair in pairs for text in pair], language.vectors).astype(np.int32)
    return features.describe(pairs, (vectors[::2] * vectors[1::2]).sum(axis=1) / models.SCALE**2, language.vectors)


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


def promise(found: np.ndarray, rows: np.ndarray) -> np.ndarray:
    chance = np.maximum(1 - found[:, CONFLICT] - found[:, DISTINCT], found[:, CONFLICT] * _CONFLICT_SHARE)
    return np.asarray(chance * np.where(patterns.tells_of_change(rows), 4, 1) * ~patterns.is_one_slot(rows))


def entailments(pairs: Sequence[Pair], language: Language, unsure: np.ndarray, needed: np.ndarray) -> np.ndarray:
    """For each pair and direction, `entail`'s row; NaN where not asked.

    For an `unsure` pair the longer text is tried as the premise, then the other if the first may follow from it.
    Directions that the safe test has `needed` are always tried.
    """
    sizes = np.array([[len(read(text).content) + len(text) / 1e4 for text in pair] for pair in pairs]).reshape(-1, 2)
    leads = sizes.argmax(axis=1)[:, None] == np.arange(2)

    def ask(wanted: np.ndarray) -> np.ndarray:
        sentences = [(read(premise).sentence, read(claim).sentence) for premise, claim in _directed(pairs, wanted)]
        return entail(sentences, language.entailment)

    answers = ask(first_round := needed | (leads & unsure[:, None]))
    found = np.full((len(pairs), 2, answers.shape[1]), np.nan, np.float32)
    found[first_round] = answers
    second_round = (unsure & (found[leads][:, ENTAILS] >= _MAY_FOLLOW))[:, None] & ~first_round
    found[second_round] = ask(second_round)
    return found


class _Hearing:
    """Pairs in one language, with the verdicts that their words give."""

    def __init__(self, pairs: Sequence[Pair], language: Language) -> None:
        self.pairs, self.language, weights = pairs, language, network.shipped()
        self.classifier = weights.english if language == ENGLISH else weights.multilingual
        self.rows = described(pairs, language)
        found, (similarity, unmatched) = chances(self.classifier.words, self.rows), features.closeness(self.rows)
        self.held = np.array([(proof.holds(a, b), proof.holds(b, a)) for a, b in pairs])
        self.is_plain = (found[:, :OVERLAP].sum(axis=1) >= _SURE) & (similarity >= _NEAR_COPY)
        self.verdicts = verdicts = np.zeros((len(pairs), columns.WIDTH))
        verdicts[:, : len(columns.RELATIONS)] = found
        verdicts[:, columns.SIMILARITY], verdicts[:, columns.UNMATCHED] = similarity, unmatched
        verdicts[:, columns.ENTAILMENT] = self.is_plain
        verdicts[:, columns.MULTILINGUAL] = language != ENGLISH
        # Near copies that hold each other's every term leave the model nothing to add.
        is_twin = self.is_plain & self.held.all(axis=1)
        verdicts[:, PROVEN] = [(proof.repeats(a, b), proof.repeats(b, a)) for a, b in pairs] | is_twin[:, None]
        self.is_open = np.asarray(~verdicts[:, PROVEN].any(axis=1))
        verdicts[:, columns.PROMISE] = self.is_open * np.maximum(promise(found, self.rows), self.held.any(axis=1))

    def in_full(self) -> np.ndarray:
        verdicts, twins = self.verdicts, self.held & (self.held.all(axis=1) & self.is_open)[:, None]
        unsure = self.is_open & ~self.is_plain & ~patterns.is_one_slot(self.rows)
        entailed = entailments(self.pairs, self.language, unsure, twins)
        informed = unsure & ~np.isnan(entailed[:, :, ENTAILS]).all(axis=1)
        rows = features.with_entailment(self.rows[informed], entailed[informed], self.classifier.probe)
        verdicts[informed, : len(columns.RELATIONS)] = chances(self.classifier.meaning, rows)
        implied = np.nan_to_num(entailed[:, :, ENTAILS])
        verdicts[unsure, columns.ENTAILMENT], verdicts[:, columns.IN_FULL] = implied[unsure].max(axis=1), True
        verdicts[:, PROVEN] += self._confirmed(twins, implied)
        self._admit(np.where(self.is_plain[:, None], 1, implied))
        return verdicts

    def _confirmed(self, twins: np.ndarray, implied: np.ndarray) -> np.ndarray:
        """Where all the words agree and the model does not, it is asked again in plainer words."""
        confirmed = twins & (implied >= _IMPLIES)
        if (doubted := twins & ~confirmed).any():
            plainer = [proof.plainly(*pair) for pair in _directed(self.pairs, doubted)]
            confirmed[doubted] = entail(plainer)[:, ENTAILS] >= _IMPLIES
        return np.asarray(confirmed)

    def _admit(self, implied: np.ndarray) -> None:
        """Marks the likely duplicates that may go on to the safe test's last step."""
        likely = (merge_scores(self.verdicts) >= _LIKELY) & ~self.verdicts[:, PROVEN].any(axis=1)
        follows, is_mutual = likely[:, None] & (implied >= _IMPLIES), likely & (implied.min(axis=1) >= _MAY_RESTATE)
        self.verdicts[:, columns.HOLDS] = follows & self.held
        for sides, allows, tried in (
            (columns.MAY_IMPLY, proof.may_imply, follows & ~self.held),
            (columns.MAY_RESTATE, proof.may_restate, np.column_stack([is_mutual, is_mutual])),
        ):
            self.verdicts[:, sides][tried] = [allows(*pair) for pair in _directed(self.pairs, tried)]


def _verdicts(pairs: Sequence[Pair], decide: Callable[[_Hearing], np.ndarray]) -> np.ndarray:
    rows = np.zeros((len(pairs), columns.WIDTH))
    english = np.array([is_english(first) and is_english(second) for first, second in pairs], bool)
    for chosen, language in ((english, ENGLISH), (~english, MULTILINGUAL)):
        if chosen.any():
            with watching(lambda *_: None):  # The caller shows the progress of all this work.
                rows[chosen] = decide(_Hearing(list(compress(pairs, chosen)), language))
    return _trusting_proofs(rows)


def _directed(pairs: Sequence[Pair], wanted: np.ndarray) -> list[Pair]:
    """The pairs that `wanted` marks, turned round where the mark is in its second column."""
    return [(pairs[row][side], pairs[row][1 - side]) for row, side in np.argwhere(wanted).tolist()]


def _trusting_proofs(rows: np.ndarray) -> np.ndarray:
    """A proof outweighs the classifier, which may never have seen so plain a case."""
    first, second = (rows[:, PROVEN] > 0).T
    proven = np.flatnonzero(first | second)
    relation = np.where(first & second, columns.SAME, np.where(first, columns.FIRST_COVERS, columns.SECOND_COVERS))
    rows[proven, : len(columns.RELATIONS)] *= 0.1
    rows[proven, relation[proven]] += 0.9
    return rows
