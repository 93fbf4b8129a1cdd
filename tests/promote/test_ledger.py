import sqlite3
from contextlib import closing

import pytest

from dreamkit.errors import DreamkitError
from dreamkit.home import home
from dreamkit.runs import ledger
from dreamkit.runs.promoting import run_night
from tests.promote.helpers import FACTS, NOW, PASSWORD, hits, write, write_log

VERSION_1 = f"""
    CREATE TABLE dreams (id INTEGER PRIMARY KEY AUTOINCREMENT, date, content, created_at);
    CREATE TABLE promotions (id INTEGER PRIMARY KEY AUTOINCREMENT, dream_id, content, target, promoted_at);
    INSERT INTO dreams VALUES (7, '2026-09-01', 'My password is {PASSWORD}', '2026-08-31T19:00:00.000Z');
    INSERT INTO promotions VALUES (1, 7, '用户喜欢喝茶', 'MEMORY.md', '2026-08-31T19:00:00.000Z');
"""
VERSION_2 = """
    ALTER TABLE promotions ADD evidence;
    ALTER TABLE promotions ADD rule DEFAULT 'signal-recalls';
    CREATE TABLE recall_stats (
        id INTEGER PRIMARY KEY, fragment_hash, snippet, recall_count, unique_queries, first_seen, last_seen,
        last_query, promoted
    );
    INSERT INTO recall_stats VALUES (1, 'abc', '用户喜欢喝茶', 3, 2, '2026-08-30', '2026-09-01', NULL, 1);
"""


@pytest.mark.parametrize("is_second", [False, True])
def test_a_dsh_database_is_read_and_left_as_it_is(tmp_path, is_second):
    path = tmp_path / "dreaming.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(VERSION_1 + VERSION_2 * is_second)
    before = path.read_bytes()
    dreams, promotions, statistics = ledger.records(path)
    assert dreams["content"].tolist() == ["My password is [hidden password]"]
    assert promotions.loc[0, ["date", "content"]].tolist() == ["2026-09-01", "用户喜欢喝茶"]
    assert promotions["rule"].dropna().tolist() == ["signal-recalls"] * is_second
    assert statistics[["id", "hits", "distinct_queries"]].to_numpy().tolist() == [["abc", 3, 2]] * is_second
    assert path.read_bytes() == before


def test_another_file_is_not_taken_for_one(tmp_path):
    with pytest.raises(DreamkitError, match="is not a dsh"):
        ledger.records(write(tmp_path / "dreaming.db", "not a database, though long enough to look like one"))


def test_a_night_records_statistics_evidence_and_rule_but_no_secret(tmp_path):
    groups = (
        hits(FACTS[0]),
        hits(FACTS[1], queries=1),
        hits(FACTS[2], queries=[f"is the password {PASSWORD}? password: {PASSWORD}"]),
    )
    run_night(write_log(tmp_path, *groups), tmp_path / "MEMORY.md", now=NOW)
    _, promotions, statistics = ledger.records(tmp_path / "MEMORY.md")
    counts = statistics[["hits", "distinct_queries", "promoted"]].to_numpy().tolist()
    assert counts == [[2, 2, True], [1, 1, False], [1, 1, False]]
    assert promotions[["content", "rule", "evidence"]].to_numpy().tolist() == [
        [FACTS[0], "signal-candidate", "Recalled 2 times by 2 distinct queries."]
    ]
    assert not any(PASSWORD.encode() in file.read_bytes() for file in home().rglob("*") if file.is_file())
    assert (home() / ledger.FILE_NAME).stat().st_mode & 0o077 == 0
