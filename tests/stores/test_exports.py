import json

import pandas as pd
import pytest

import dreamkit as dk
from dreamkit.consolidate import actions
from tests.plans import merge, plan_of, prune, rewrite, texts

ROWS = [
    {"id": "a", "memory": "Likes tea", "user_id": "u", "created_at": "2026-01-13T10:00:00-08:00", "extra": 1.50},
    {
        "id": "b",
        "memory": 'Enjoys "tea", a lot\n喝茶',
        "user_id": "u",
        "created_at": "2026-03-01T00:00:00Z",
        "extra": 2,
    },
    {"id": "c", "memory": "Has a cat", "user_id": "v", "created_at": None, "extra": None},
]
A, B, C = (row["memory"] for row in ROWS)
FORMS = {
    "get_all.json": json.dumps({"results": ROWS, "relations": []}, indent=2),
    "compact.json": json.dumps(ROWS, separators=(",", ":"), ensure_ascii=False),
    "cli.json": json.dumps({"status": "success", "command": "list", "count": 3, "data": ROWS}, indent=1),
    "bom.JSON": "\ufeff" + json.dumps({"results": ROWS, "count": 3}, indent=4).replace("\n", "\r\n"),
    "lines.jsonl": "\n\n".join(map(json.dumps, ROWS)),
    "plain.csv": pd.DataFrame(ROWS).to_csv(index=False),
    "indexed.csv": pd.DataFrame(ROWS).to_csv(quoting=1),
    "excel.csv": "\ufeffMy memories;;\r\n\r\n"
    + pd.DataFrame(ROWS)
    .rename(columns=lambda n: n.replace("_", " ").title())
    .to_csv(sep=";", index=False, lineterminator="\r\n")
    + ";;;;\r\n",
    "tabs.tsv": pd.DataFrame(ROWS).drop(columns="id").to_csv(sep="\t", index=False),
}


def saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return dk.open(tmp_path / name)


@pytest.mark.parametrize("name", FORMS)
def test_every_form_loads_applies_and_undoes(tmp_path, name):
    store = saved(tmp_path, name, FORMS[name])
    frame = store.memories()
    assert (frame["text"].tolist(), frame["scope"].tolist()) == ([A, B, C], ["user u", "user u", "user v"])
    assert frame["date"][0] == pd.Timestamp("2026-01-13T18:00Z")
    assert pd.isna(frame["date"][2])
    run = dk.apply(plan_of(store, merge(store, A, B, text='Loves "tea", hot'), prune(store, C)))
    after = store.memories()
    assert after["text"].tolist() == ['Loves "tea", hot']
    assert (after["date"][0], float(after["metadata"][0].popitem()[1])) == (pd.Timestamp("2026-03-01T00:00Z"), 1.5)
    run.undo()
    assert store.path.read_bytes() == FORMS[name].encode()


@pytest.mark.parametrize("name", FORMS)
def test_removing_everything_can_be_undone(tmp_path, name):
    store = saved(tmp_path, name, FORMS[name])
    run = dk.apply(plan_of(store, prune(store, A, B, C)))
    assert store.memories().empty
    run.undo()
    assert store.path.read_bytes() == FORMS[name].encode()


def test_the_envelope_keeps_its_shape_and_count(tmp_path):
    store = saved(tmp_path, "cli.json", FORMS["cli.json"])
    dk.apply(plan_of(store, prune(store, A)))
    expected = {"status": "success", "command": "list", "count": 2, "data": ROWS[1:]}
    assert store.path.read_text() == json.dumps(expected, indent=1)


def test_undo_after_another_program_rewrote_the_file(tmp_path):
    store = saved(tmp_path, "m.json", FORMS["get_all.json"])
    run = dk.apply(plan_of(store, prune(store, A), rewrite(store, C, "Has two cats")))
    rows = json.loads(store.path.read_text())["results"]
    store.path.write_text(json.dumps({"results": [{"id": "d", "memory": "New"}, *reversed(rows)]}, sort_keys=True))
    run.undo()
    restored = sorted(json.loads(store.path.read_text())["results"], key=lambda row: row["id"])
    assert restored == [*ROWS, {"id": "d", "memory": "New"}]


def test_a_survivor_takes_the_groups_metadata_and_latest_expiry(tmp_path):
    rows = [
        {"id": "a", "memory": "x", "metadata": {"tag": 1}, "categories": ["food"], "expiration_date": "2030-01-01"},
        {"id": "b", "memory": "y", "metadata": {"from": "chat"}, "categories": ["health"], "expiration_date": None},
    ]
    store = saved(tmp_path, "m.json", json.dumps(rows))
    dk.apply(plan_of(store, merge(store, "x", "y")))
    merged = {"metadata": {"tag": 1, "from": "chat"}, "categories": ["food", "health"], "expiration_date": None}
    assert json.loads(store.path.read_text()) == [{"id": "a", "memory": "x", **merged}]


def test_pins_hidden_rows_and_scopes_are_read(tmp_path):
    rows = [
        {"memory": "[PINNED] a"},
        {"memory": "b", "metadata": {"pinned": True, "project": "p"}},
        {"memory": "c", "expiration_date": "2027-01-01", "session_id": "s"},
        {"memory": "d", "expiration_date": "2027-01-02", "user_id": "a, agent b"},
        {"memory": "e", "replaced_by": "d", "user_id": "a", "agent_id": "b"},
    ]
    frame = saved(tmp_path, "m.json", json.dumps(rows)).memories(now="2027-01-02T12:00")
    assert frame["pinned"].tolist() == [True, True, False, False, False]
    assert frame["status"].tolist() == ["live", "live", "expired", "live", "superseded"]
    assert frame["scope"].nunique() == 5


@pytest.mark.parametrize(
    "spelt",
    [
        "13/01/2026",
        "01/13/2026",
        "13.01.2026",
        "Jan 13, 2026",
        "13 January 2026",
        "2026/1/13",
        "2026年1月13日",
        "1768262400",
        "1768262400000",
        "46035",
    ],
)
def test_dates_in_any_clear_spelling(tmp_path, spelt):
    store = saved(tmp_path, "m.csv", f'memory,created_at\nx,"{spelt}"\n')
    assert store.memories()["date"][0] == pd.Timestamp("2026-01-13T00:00Z")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("m.json", "", "is empty"),
        ("m.json", '{"results": [{"memory": "cut', "not valid JSON"),
        ("m.json", '{"count": 250, "next": "page 2", "results": [{"memory": "x"}]}', "one page"),
        ("m.json", '{"name": "package"}', "no list of memories"),
        ("m.json", "[" * 100_000, "nested too deeply"),
        ("m.jsonl", '{"memory": "x"}\n7\n', "Line 2"),
        ("m.jsonl", '{"id": 1, "memory": "x"}\n{"id": 1, "memory": "y"}', "different memory"),
        ("m.csv", "a,b\n1,2\n", "no column headed"),
        ("m.csv", "id,memory\n1,tea, coffee\n", "Line 2"),
        ("m.csv", 'id,memory\n1,"open\n2,x\n', "not valid CSV"),
        ("m.csv", "memory,created_at\nx,01/02/2026\n", "day first or month first"),
        ("m.csv", f"memory,created_at\nx,2026-01-13T10:0{'1' * 30}8:00\n", "not a date"),
        ("m.md", "a\0b", "NUL"),
        ("m.docx", "x", "no known kind"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, name, text, cause):
    with pytest.raises(dk.DreamkitError, match=cause):
        saved(tmp_path, name, text).memories()
    assert (tmp_path / name).read_bytes() == text.encode()


def test_a_mistyped_path_creates_nothing(tmp_path):
    (tmp_path / "MEMORY.md").touch()
    with pytest.raises(dk.DreamkitError, match=r"Did you mean MEMORY\.md"):
        dk.open(tmp_path / "memroy.md")
    assert [path.name for path in tmp_path.iterdir()] == ["MEMORY.md"]


def test_new_text_in_a_csv_is_no_formula(tmp_path):
    store = saved(tmp_path, "m.csv", "id,memory\n1,x\n")
    dk.apply(actions.edit(store, "1", "=SUM(A1)"))
    assert store.path.read_text() == "id,memory\n1,'=SUM(A1)\n"


def test_a_dataframe_keeps_its_index_columns_and_types():
    original = pd.DataFrame(ROWS, index=[7, 7, 9]).assign(
        created_at=lambda f: pd.to_datetime(f["created_at"], utc=True)
    )
    untouched = original.copy()
    store = dk.open(original)
    run = dk.apply(plan_of(store, merge(store, A, B, text="Loves tea")))
    assert texts(store) == store.frame["memory"].tolist() == ["Loves tea", C]
    assert store.frame.dtypes.equals(original.dtypes)
    assert store.frame["created_at"].iloc[0] == original["created_at"].iloc[1]
    run.undo()
    pd.testing.assert_frame_equal(store.frame, untouched)
    pd.testing.assert_frame_equal(original, untouched)


def test_dreamkits_own_frame_opens_again(tmp_path):
    first = saved(tmp_path, "m.json", FORMS["get_all.json"]).memories()
    columns = ["id", "text", "scope", "date", "status", "metadata"]
    pd.testing.assert_frame_equal(dk.open(first).memories()[columns], first[columns])


def test_a_footer_outlives_the_row_above_it(tmp_path):
    store = saved(tmp_path, "m.csv", "id,memory,category\n1,x, Food.\n# checked\n2,y,ＦＯＯＤ\n\nExported by hand\n")
    assert store.memories()["category"].tolist() == ["food", "food"]
    dk.apply(plan_of(store, prune(store, "x", "y")))
    assert store.path.read_text() == "id,memory,category\n# checked\nExported by hand\n"
