"""A floor under the figures in docs/scoring.md, on a few of the stores."""

import json

import pytest

from benchmarks import quality
from dreamkit.consolidate.pairs import features, fit, labelled, network
from dreamkit.settings import Settings

LABELLED = quality.DATA / "labelled"
STORES = {store.name: store for folder in (LABELLED, quality.DATA / "unseen") for store in labelled.load(folder)}
ENGLISH = [store.name for store in labelled.load(quality.DATA / "unseen") if store.english]


def figures(*names):
    (tally,) = quality.score([STORES[name] for name in names], quality.planner(Settings())).values()
    return tally.figures(STORES[names[0]].extracted)


@pytest.mark.parametrize(
    ("names", "floor"),
    [
        (ENGLISH, {"merge F1": 0.86, "conflict F1": 0.8, "junk F1": 0.8, "safe coverage": 0.5}),
        (("zh-tea-wholesale",), {"merge F1": 0.75, "conflict F1": 0.6}),
        (("gamer",), {"merge precision": 0.8, "merge recall": 0.5}),
    ],
)
def test_labelled_stores_are_planned_well_and_lose_no_fact(names, floor):
    found = figures(*names)
    assert found["facts lost"] == 0
    assert {name: found[name] for name in floor if found[name] < floor[name]} == {}


def test_weights_fitted_on_one_store_find_duplicates_in_another(tmp_path, monkeypatch):
    groups, triples = ((LABELLED / f"{name}.jsonl").read_text("utf-8").splitlines() for name in ("groups", "triples"))
    (tmp_path / "groups.jsonl").write_text("\n".join(line for line in groups if json.loads(line)["store"] == "ops"))
    (tmp_path / "triples.jsonl").write_text("\n".join(triples[::120]))
    fit.fit(tmp_path).save(tmp_path / "weights.json")
    monkeypatch.setattr(network, "WEIGHTS", tmp_path / "weights.json")
    monkeypatch.setattr(network, "shipped", network.shipped.__wrapped__)
    assert figures("assistant")["merge F1"] > 0.6


def test_the_shipped_weights_match_the_features():
    assert len(network.shipped().english.words.hidden) == features.WIDTH + 1
