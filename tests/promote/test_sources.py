import json
import math
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from dreamkit.errors import DreamkitError
from dreamkit.promote.entities import entities
from dreamkit.runs import ledger
from dreamkit.runs.promoting import run_night, score_recalls
from dreamkit.settings import Settings
from tests.mem0_stores import config, live_memory, remember
from tests.promote.helpers import FACTS, NOW, gates, hits, promoted, write, write_log

WORKSPACES = Path(__file__).parents[3] / "shared/data/real/openclaw-workspaces"
OPENCLAW = Settings.preset("openclaw")
ABOUT_GHENT = Settings().change(promote={"queries": ["Where is the warehouse?", "When are orders shipped?"]})


def score(source, folder, settings=None):
    return score_recalls(source, folder / "MEMORY.md", now=NOW, settings=settings)


def entry(snippet, **fields):
    return {
        **{"path": "memory/2026-08-20.md", "startLine": 3, "endLine": 3, "snippet": snippet, "maxScore": 0.95},
        **{"recallCount": 10, "dailyCount": 0, "totalScore": 9.0, "queryHashes": list("abcde")},
        **{"recallDays": ["2026-08-31"], "lastRecalledAt": NOW, "conceptTags": list("uvwxyz"), **fields},
    }


def write_store(workspace, entries, name="short-term-recall.json"):
    return write(workspace / "memory/.dreams" / name, json.dumps({"version": 1, "entries": entries}))


def write_database(folder, *rows):
    (folder / "state").mkdir()
    with closing(sqlite3.connect(folder / "state/openclaw.sqlite")) as database, database:
        database.execute("CREATE TABLE plugin_state_entries (plugin_id, namespace, entry_key, value_json)")
        for namespace, workspace, key, value in rows:
            row = json.dumps({"version": 1, "workspaceDir": str(workspace), "key": key, "value": value})
            database.execute("INSERT INTO plugin_state_entries VALUES ('memory-core', ?, 'hash', ?)", (namespace, row))
    return folder / "state/openclaw.sqlite"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace('"query"', '"Query"').replace("0.9", '"0,9"'),
        lambda text: text.replace('"2026-08-31T10:00:00Z"', "1788170400000"),
        lambda text: json.dumps([json.loads(line) for line in text.splitlines()], indent=2),
        lambda text: text * 2,
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(tmp_path, saved):
    log = write_log(tmp_path, hits(FACTS[0], entities=2), hits(FACTS[1], queries=1))
    clean = score(log, tmp_path).plan().to_json()
    assert score(write(log, saved(log.read_text())), tmp_path).plan().to_json() == clean


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"query": "q", "id": "a", "te\n', "line 3, is not valid JSON"),
        ('{"query": "q", "id": "a", "score": 1}', 'line 3: it has no "text"'),
        ('{"query": "q", "text": "t", "score": NaN}', "line 3: the score 'nan' is not a number"),
        ('{"query": "q", "text": "t", "score": 1, "at": "soon"}', "line 3: 'soon' is not a date"),
        ("[1]", 'line 3: it has no "query"'),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    log = write_log(tmp_path, hits(FACTS[0]))
    with pytest.raises(DreamkitError, match=message):
        score(write(log, log.read_text() + line), tmp_path)


def test_a_dataframe_of_hits_is_a_log(tmp_path):
    assert promoted(score(pd.DataFrame(hits(FACTS[0])), tmp_path).plan()) == [FACTS[0]]


def test_openclaws_json_store_with_its_phase_signals(tmp_path):
    write_store(tmp_path, {"k": entry(f"- {FACTS[0]}")})
    write_store(
        tmp_path,
        {"k": {"lightHits": 6, "lastLightAt": NOW, "remHits": 1, "lastRemAt": "2026-08-18T03:00Z"}},
        "phase-signals.json",
    )
    plan = score(tmp_path, tmp_path, OPENCLAW).plan()
    boost = 0.06 + 0.09 * math.log(2) / math.log(7) / 2
    assert plan.proposals[0].score == pytest.approx(0.27 + 0.24 + 0.15 + 0.15 + 0.02 + 0.06 + boost)
    assert promoted(plan.safe()) == [FACTS[0]]


def test_openclaws_gates(tmp_path):
    entries = [
        entry(FACTS[0], recallCount=0, dailyCount=10),
        entry(FACTS[1], recallCount=2, totalScore=2),
        entry(FACTS[2], userQueryHashes=["a", "b"]),
        entry(FACTS[3], lastRecalledAt="2026-07-01T00:00Z"),
        entry(FACTS[4], promotedAt=NOW),
        entry(FACTS[5], provenance={"originClass": "untrusted"}),
    ]
    found = gates(score(write_store(tmp_path, dict(enumerate(entries))), tmp_path, OPENCLAW))
    assert [found[text] for text in FACTS[:6]] == ["recalls", "hits", "queries", "age", "promoted", "untrusted"]


def test_openclaws_database_gives_only_this_workspace_and_outranks_the_old_json(tmp_path):
    mine, other = tmp_path / "workspace", tmp_path / "other"
    write_store(mine, {"old": entry(FACTS[2])})
    rows = [("short-term-recall", folder, "k", entry(text)) for folder, text in zip((mine, other), FACTS, strict=False)]
    database = write_database(tmp_path, *rows)
    for source in (database, tmp_path, mine):
        assert promoted(score(source, mine).plan()) == [FACTS[0]]
    with pytest.raises(DreamkitError, match="several workspaces"):
        score(database, tmp_path)


def test_a_damaged_recall_store_is_named(tmp_path):
    with pytest.raises(DreamkitError, match="not a readable OpenClaw recall store"):
        score(write_store(tmp_path, {"k": {"path": "x"}}), tmp_path)


@pytest.mark.skipif(not WORKSPACES.is_dir(), reason="needs the public workspaces")
@pytest.mark.parametrize(("name", "count"), [("ws1", 225), ("ws2", 7), ("ws3", 2)])
def test_real_workspaces_promote_no_debris_and_say_why(tmp_path, name, count):
    workspace = shutil.copytree(WORKSPACES / name, tmp_path / name)
    for settings in (Settings(), OPENCLAW):
        plan = score(workspace, workspace, settings).plan()
        assert promoted(plan) == []
        assert sum(bool(found["blocked_by"]) for found in plan.extras["candidates"]) == count
        assert "No threshold can help" in plan.extras["notes"][0]


def test_daily_notes_are_recalled_under_their_headings_without_earlier_dreams(tmp_path):
    dreamt = f"<!-- openclaw:dreaming:light:start -->\n- Staged: {FACTS[0]}\n<!-- openclaw:dreaming:light:end -->\n"
    write(
        tmp_path / "memory/2026-08-30.md", f"# 2026-08-30\n\n- {FACTS[3]}\n\n## Logistics\n\n- {FACTS[0]}\n\n{dreamt}"
    )
    for name in ("DREAMS.md", "MEMORY.archive.md", "memory/dreaming/light/2026-08-30.md"):
        write(tmp_path / name, "- The warehouse ships orders by boat.\n")
    promotion = score(tmp_path, tmp_path, ABOUT_GHENT)
    assert gates(promotion) == {f"Logistics: {FACTS[0]}": None}
    assert promotion.fragments()[0].source == "2026-08-30.md:7"


def test_asking_twice_in_a_night_adds_no_hits_and_planning_adds_none_at_all(tmp_path):
    notes, memory = write(tmp_path / "notes.md", f"- {FACTS[0]}\n"), tmp_path / "MEMORY.md"
    run_night(notes, memory, now="2026-08-30", auto=False)
    for now in ("2026-09-01T02:00Z", "2026-09-01T04:00Z", "2026-09-02T02:00Z"):
        run_night(notes, memory, now=now, settings=ABOUT_GHENT)
    assert ledger.records(memory).statistics[["hits", "distinct_queries"]].to_numpy().tolist() == [[4, 2]]


@pytest.mark.parametrize("id", ["user_id", "agent_id", "app_id", "project"])
@pytest.mark.parametrize("kind", ["store", "log"])
def test_several_scopes_are_never_promoted_unattended_until_one_is_chosen(tmp_path, kind, id):
    owned = {FACTS[0]: "a", "The warehouse in Lyon sends parcels by rail.": "b"}
    if kind == "store":
        source = pd.DataFrame({"memory": list(owned), id: list(owned.values())})
    else:
        source = write_log(tmp_path, [{**hit, id: owner} for text, owner in owned.items() for hit in hits(text)])
    assert not len(score(source, tmp_path, ABOUT_GHENT).plan().safe())
    assert promoted(score(source, tmp_path, ABOUT_GHENT.change(promote={"scope": "a"})).plan().safe()) == [FACTS[0]]
    with pytest.raises(DreamkitError, match="Check the scope"):
        score(source, tmp_path, ABOUT_GHENT.change(promote={"scope": "c"}))


def test_a_memory_that_is_set_to_expire_is_not_kept_for_good(tmp_path):
    texts = [FACTS[0], "The warehouse in Lyon sends parcels by rail."]
    store = pd.DataFrame({"memory": texts, "expiration_date": [None, "2099-01-01"]})
    assert list(gates(score(store, tmp_path, ABOUT_GHENT))) == [FACTS[0]]


def test_reading_a_database_leaves_no_log_beside_it(tmp_path):
    file = write_database(tmp_path, ("short-term-recall", tmp_path, "k", entry(FACTS[0])))
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode = WAL")
    assert promoted(score(file, tmp_path).plan()) == [FACTS[0]]
    assert list(file.parent.iterdir()) == [file]


def test_entities_are_names_and_code():
    assert entities("The warehouse in Den Haag runs `make ship` on PostgreSQL.") == (
        "Den Haag",
        "make ship",
        "PostgreSQL",
    )
    assert entities("用户明年要搬到杭州") == ("杭州",)


def test_a_live_mem0_store_is_asked_through_its_own_search_and_left_as_it_is(tmp_path):
    with live_memory(config(tmp_path)) as memory:
        ids = [remember(memory, fact) for fact in FACTS[:4]]
        before = memory.get_all(filters={"user_id": "ana"})
        plan = score(memory, tmp_path, ABOUT_GHENT).plan()
        assert memory.get_all(filters={"user_id": "ana"}) == before
    assert (plan.proposals[0].memory_ids, plan.proposals[0].safe) == (ids[:1], True)
