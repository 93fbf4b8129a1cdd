"""A floor under the figures in docs/scoring.md, on a few of the stores."""

import pytest

from benchmarks import quality
from dreamkit.consolidate.pairs import features, fit, labelled, network
from dreamkit.settings import Settings

pytestmark = pytest.mark.usefixtures("warm_cache")
STORES = {store.name: store for store in labelled.load(quality.LABELLED)}


@pytest.mark.parametrize(
    ("name", "floor"),
    [
        ("assistant", {"merge F1": 0.82, "conflict F1": 0.8, "safe coverage": 0.38}),
        ("ops", {"merge F1": 0.82, "conflict F1": 0.8}),
        ("zh", {"merge F1": 0.75, "conflict F1": 0.6}),
        ("gamer", {"merge precision": 0.8, "merge recall": 0.5}),
    ],
)
def test_a_labelled_store_is_planned_well_and_loses_no_fact(name, floor):
    (tally,) = quality.score([STORES[name]], quality.planner(Settings())).values()
    figures = tally.figures(STORES[name].extracted)
    assert figures["facts lost"] == 0
    assert {name: figures[name] for name in floor if figures[name] < floor[name]} == {}


def test_weights_fitted_on_one_store_find_duplicates_in_another():
    weights = fit.fit(fit.examples([STORES["ops"]]))
    with quality.using(weights):
        (tally,) = quality.score([STORES["assistant"]], quality.planner(Settings())).values()
    assert tally.figures(False)["merge F1"] > 0.6


def test_the_shipped_weights_match_the_features():
    assert len(network.shipped().english.hidden) == features.WIDTH + 1
