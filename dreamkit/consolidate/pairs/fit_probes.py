"""Fits the safe test's probes on pairs that mean the same or only add detail, and on pairs that only seem to."""

from collections.abc import Callable, Sequence

import numpy as np

from dreamkit.consolidate.pairs.columns import SAME, SECOND_COVERS
from dreamkit.consolidate.pairs.labelled import Claim, Labelled
from dreamkit.consolidate.pairs.network import Probes
from dreamkit.consolidate.pairs.opinions import Opinions
from dreamkit.progress import progress

_SAME_FREEDOM, _DETAIL_FREEDOM = 0.03, 0.1
_FAR = -2.0
"""Pairs with lower log odds of entailment never reach a probe."""
_CHUNK = 128


def fit(stores: Sequence[Labelled], claims: Sequence[Claim]) -> Probes:
    known = [*claims, *(claim for store in stores if store.english and not store.extracted for claim in _of(store))]
    same, detail = ([claim for claim in known if claim.is_detail == is_detail] for is_detail in (False, True))
    return Probes(
        _fit(same, lambda found: (found.sameness(), found.implied().max(axis=1)), _SAME_FREEDOM),
        _fit(detail, lambda found: (found.detail()[:, 0], found.implied()[:, 0]), _DETAIL_FREEDOM),
    )


def _of(store: Labelled) -> list[Claim]:
    """Of each group, only a text and the next, so that large groups do not weigh more."""
    return [
        Claim(store.texts[second], store.texts[first], is_detail=relation == SECOND_COVERS, is_covered=True)
        for (first, second), relation in store.relations.items()
        if relation in (SAME, SECOND_COVERS) and second == first + 1
    ]


def _fit(claims: list[Claim], read: Callable[[Opinions], tuple[np.ndarray, np.ndarray]], freedom: float) -> np.ndarray:
    """`read` gives the probe's inputs and the odds of entailment. The last weight is the bias."""
    from sklearn.linear_model import LogisticRegression

    parts = []
    with progress("Reading the labelled pairs", len(claims)) as advance:
        for start in range(0, len(claims), _CHUNK):
            parts.append(read(Opinions.on([(claim.keeper, claim.other) for claim in claims[start : start + _CHUNK]])))
            advance(len(parts[-1][0]))
    inputs, implied = map(np.concatenate, zip(*parts, strict=True))
    covered = np.array([claim.is_covered for claim in claims])
    model = LogisticRegression(alpha=1 / freedom, max_iter=1000).fit(inputs[implied > _FAR], covered[implied > _FAR])
    return np.append(model.coef_, model.intercept_)
