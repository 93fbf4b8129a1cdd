import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import corpus
from dreamkit.consolidate.audit import audit
from dreamkit.consolidate.pairs import agreement, judge, neighbours
from dreamkit.home import home
from dreamkit.language import models
from dreamkit.language.cache import Table
from tests.pairs.stores import NOW, Listed

TEXTS = corpus.texts(70)


def found(store, **options):
    result = audit(store, now=NOW, **options)
    return result.plan().to_json(), result.pairs.to_json()


@pytest.fixture
def forget(tmp_path, monkeypatch):
    return lambda: monkeypatch.setenv("DREAMKIT_HOME", str(tmp_path / "other"))


def test_a_warm_audit_equals_a_cold_one_and_scores_only_what_is_new(forget, monkeypatch):
    monkeypatch.setattr(neighbours, "_REMEMBER_FROM", 10)
    found(Listed(*TEXTS[:60]))
    warm = found(Listed(*TEXTS[5:]))
    with monkeypatch.context() as patch:
        patch.setattr(judge, "glance", None)
        patch.setattr(judge, "judge", None)
        patch.setattr(agreement, "_odds", None)
        patch.setattr(models, "encode", lambda *_: pytest.fail("A known text was read again."))
        assert found(Listed(*TEXTS[5:])) == warm
    forget()
    assert found(Listed(*TEXTS[5:])) == warm


def test_other_processes_give_the_same_plan(forget):
    here = found(Listed(*TEXTS[:40]))
    forget()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert found(Listed(*TEXTS[:40]), executor=executor) == here


def test_cheap_findings_come_before_pairs_are_compared():
    early = []
    result = audit(
        Listed("Keeps bees", "Keeps bees", "Lives in Denver", "Lives in Portland"), now=NOW, early=early.append
    )
    assert [[p.kind for p in plan] for plan in (*early, result.plan())] == [["merge"], ["conflict", "merge"]]


def test_interrupted_work_resumes_where_it_stopped():
    done = []

    def compute(items):
        if len(done) == 4:
            done.append("stopped")
            raise KeyboardInterrupt
        done.extend(items)
        return np.array(items)[:, None]

    def rows():
        return Table(__file__, "test", 1).rows(np.arange(6), int, compute, label="", chunk=2)

    with pytest.raises(KeyboardInterrupt):
        rows()
    assert rows().ravel().tolist() == list(range(6)) and done == [0, 1, 2, 3, "stopped", 4, 5]


def test_the_cache_is_private_holds_no_words_and_survives_damage():
    store = Listed("The vault password is Fake-pass-1", "Has a parrot", "Has a parrot named Quill")
    before = found(store)
    files = [file for file in (home() / "cache").rglob("*") if file.is_file()]
    assert files
    for file in files:
        assert not file.stat().st_mode & 0o077
        assert b"Fake-pass" not in file.read_bytes() and b"parrot" not in file.read_bytes()
        file.write_bytes(b"damaged" * 999)
    assert found(store) == before


@given(st.integers(0, 99), st.lists(st.sets(st.integers(0, 39), min_size=1), min_size=1, max_size=3))
def test_neighbours_kept_up_to_date_equal_those_found_afresh(seed, nights):
    # Few distinct values, so that there are ties to break.
    vectors = np.random.default_rng(seed).choice([0, 127], (40, 8)).astype(np.int8)
    for night in nights:
        keys = np.array(sorted(night))
        kept = neighbours._remembered(keys + 100 * seed, vectors[keys], "test")
        assert np.array_equal(kept, neighbours._search_within(vectors[keys]))


def test_neighbours_found_with_other_vectors_are_not_reused():
    for seed in range(2):
        vectors = np.random.default_rng(seed).choice([0, 127], (40, 8)).astype(np.int8)
        kept = neighbours._remembered(np.arange(40), vectors, "test")
        assert np.array_equal(kept, neighbours._search_within(vectors))
