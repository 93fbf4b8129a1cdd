import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamkit.consolidate.pairs import judge, network
from dreamkit.home import home, state_file
from dreamkit.language import junk, models, provenance, shelf
from dreamkit.language.cache import Table


def doubled(table, keys):
    """The table's rows for some keys, and those that it had to compute."""
    asked = []

    def compute(items):
        asked.extend(items)
        return np.array(items)[:, None] * [1, 2]

    rows = table.rows(np.array(keys, np.int64), keys.__getitem__, compute, label="", chunk=3)
    assert rows.tolist() == [[key, 2 * key] for key in keys]
    return asked


def table(module=models.__file__):
    return Table(module, "test", 2, "<i8")


def files():
    return [file for file in (home() / "cache").rglob("*") if file.is_file()]


@given(st.lists(st.lists(st.integers(-30, 30)), max_size=5))
def test_each_row_is_computed_once_whatever_the_order_of_requests(requests):
    shutil.rmtree(home(), ignore_errors=True)
    asked = [key for keys in requests for key in doubled(table(), keys)]
    assert asked == list(dict.fromkeys(key for keys in requests for key in keys))


def test_many_small_writes_leave_few_files():
    doubled(table(), list(range(600)))
    assert len(files()) <= 8


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-8], lambda data: bytes(len(data))])
def test_a_damaged_block_is_computed_again(damage):
    doubled(table(), [1, 2, 3])
    (file,) = files()
    file.write_bytes(damage(file.read_bytes()))
    assert doubled(table(), [1, 2, 3]) == [1, 2, 3] and doubled(table(), [3, 1]) == []


def test_a_cache_that_cannot_be_written_costs_only_time():
    state_file("cache")
    assert doubled(table(), [1]) == doubled(table(), [1]) == [1]


def test_other_code_takes_the_place_of_a_table_and_of_the_first_format():
    state_file("cache", "scores-v1.sqlite")
    doubled(table(), [1, 2])
    assert doubled(table(junk.__file__), [1, 2]) == [1, 2] and len(files()) == 1


def test_a_full_cache_drops_its_oldest_blocks(monkeypatch):
    for name, size in (("MAX_BYTES", 400), ("_LARGE_BLOCK", 0), ("_FULL_BLOCK", 0)):
        monkeypatch.setattr(shelf, name, size)
    doubled(table(), list(range(60)))
    assert 0 < sum(file.stat().st_size for file in files()) <= 400


def test_a_version_follows_imported_code_and_weights():
    def names(module):
        return {file.name for file in provenance.sources(module.__file__)}

    assert {network.WEIGHTS.name, "features.py", "terms.py", "lexicon.py", "encoder.py"} <= names(judge)
    assert {junk.WEIGHTS.name, "junk_cues.py", "junk_shapes.py", "conversion.py"} <= names(junk)
    assert not {junk.WEIGHTS.name, network.WEIGHTS.name} & names(models)


def test_a_version_changes_with_the_weights_alone(tmp_path):
    def version(folder, weights):
        folder.mkdir()
        (folder / "scores.py").write_text('WEIGHTS = Path(__file__).with_name("weights.json")')
        (folder / "weights.json").write_text(weights)
        return provenance.version(str(folder / "scores.py"))

    assert version(tmp_path / "a", "[1]") == version(tmp_path / "b", "[1]") != version(tmp_path / "c", "[2]")
