import pytest

from dreamkit.consolidate import tuning
from dreamkit.consolidate.audit import audit
from dreamkit.settings import Settings
from tests.pairs.stores import NOW, Listed, ago

AGES = {"Keeps bees": 100, "Owns a kayak": 150, "Plays the oboe": 200, "Works in radio": 250}
AGES |= {"Was born in Quito": 300, "Has a twin sister": 350, "Collects old maps": 400}


@pytest.fixture
def result(warm_cache):
    aged = [(text, {"created_at": ago(days)}) for text, days in AGES.items()]
    return audit(Listed(*aged, "Has a parrot", "Has a parrot named Quill"), now=NOW)


def stale(result, days):
    return result.plan(Settings().change(consolidate={"stale_days": days}))


def test_the_cases_nearest_the_cut_come_from_both_sides(result):
    near = tuning.nearest(result, "stale_days", 200, count=2)
    assert near[["score", "proposed"]].to_numpy().tolist() == [[250, True], [200, False]]


def test_a_pairs_score_is_that_of_its_proposal(result):
    best = tuning.nearest(result, "merge_threshold", 1).iloc[0]
    (merge,) = result.plan().safe()
    assert (best["score"], sorted(best["memory_ids"])) == (merge.score, merge.memory_ids)


def test_moving_a_cut_shows_what_entered_and_left(result):
    entered, left = tuning.moved(stale(result, 180), stale(result, 120))
    assert ([p.memory_ids for p in entered], len(left)) == ([["m1"]], 0)
    counts = tuning.counts({"before": stale(result, 180), "after": stale(result, 3000)})
    assert counts.loc["stale"].tolist() == [5, 0]


def test_the_suggested_cut_reproduces_the_labels(result):
    labels = {p.id: p.details["idle_days"] >= 300 for p in stale(result, 90) if p.reason == "stale"}
    curve = tuning.curve(result, "stale_days", labels)
    assert (curve["recall"].iloc[0], curve["precision"].iloc[0]) == (1, 3 / 7)
    proposed = {p.id for p in stale(result, round(tuning.suggest(curve))) if p.reason == "stale"}
    assert proposed == {id for id, approved in labels.items() if approved}


def test_a_ceiling_proposes_below_the_cut_and_its_suggestion_reproduces_the_labels(result):
    def short(least):
        plan = result.plan(Settings().change(consolidate={"rules": "pi", "min_words": least, "stale_days": 3000}))
        return {p.id: p.memories[0].text for p in plan if p.reason == "vague"}

    near = tuning.nearest(result, "min_words", 3, count=2)
    assert near[["score", "proposed"]].to_numpy().tolist() == [[3, False], [2, True]]
    patient = audit(result.store, now=NOW, settings=Settings().change(consolidate={"stale_days": 3000}))
    labels = {id: id in short(3) for id in short(20)}
    assert tuning.suggest(tuning.curve(patient, "min_words", labels), digits=0) == 3


def test_an_overlap_on_the_cut_is_not_proposed(warm_cache):
    result = audit(Listed(*((text, {"category": "pets"}) for text in ("Has a parrot", "Has a parrot named Quill"))))
    (case,) = tuning.nearest(result, "keyword_overlap", 1.0, count=1).itertuples()
    assert (case.score, case.proposed, sorted(case.memory_ids)) == (1, False, ["m0", "m1"])


def test_an_echo_is_shown_with_its_passage_and_is_no_label_for_junk(tmp_path, warm_cache):
    (tmp_path / "AGENTS.md").write_text("- Run the linter before every commit.\n")
    settings = Settings().change(consolidate={"boot_files": str(tmp_path / "AGENTS.md")})
    result = audit(Listed("The assistant must run the linter before every commit", "Keeps bees"), settings=settings)
    (echo,) = result.plan()
    (case,) = tuning.nearest(result, "echo_threshold", 0.8).itertuples()
    assert (case.score, case.texts[1]) == (echo.score, "Run the linter before every commit.")
    curves = (tuning.curve(result, name, {echo.id: True}) for name in ("echo_threshold", "junk_threshold"))
    assert [curve["threshold"].tolist() for curve in curves] == [[echo.score], []]


def test_nothing_is_suggested_without_both_kinds_of_label(result):
    assert tuning.suggest(tuning.curve(result, "merge_threshold", {})) is None
    assert tuning.suggest(tuning.curve(result, "stale_days", {p.id: True for p in stale(result, 90)})) is None
