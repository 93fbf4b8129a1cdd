import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dreamkit.plan import Plan
from dreamkit.runs import snapshots
from dreamkit.runs.apply import apply
from dreamkit.runs.comparison import Comparison
from dreamkit.runs.differences import find_differences
from dreamkit.stores.markdown import MarkdownStore
from dreamkit.stores.opening import open
from dreamkit.stores.snapshots import Snapshots
from tests.plans import plan_of, prune

NOTES = """\
---
name: notes
---
# Notes

## Hosts

### alpha
- Port: 8080
- Runs Debian
  - since 2024

### beta

**Staging**
- Port: 9090

| Service | Owner |
|---|---|
| api | Ana |
| web | Bo |

## Habits

Walks before breakfast.

```sh
make deploy
```

Drinks tea in the afternoon.
"""


def restoring(path):
    """The plan for all that is gone, without asking the models what covers it."""
    store = snapshots.watched(path)
    snapshot = Snapshots(store.address).listed()[0]
    then, now = Snapshots(store.address).memories(snapshot.id), snapshots.read(store).memories
    differences = find_differences(then, now)
    for difference in differences:
        difference.coverage = "lost" if difference.change in ("removed", "edited") else None
    deleted = [name for name in then if name not in now] if isinstance(store, MarkdownStore) else []
    return Plan.from_json(Comparison(store, snapshot, 0, differences, deleted).plan().to_json())


def changed(path, before, after, **options):
    path.write_bytes(before.encode())
    snapshots.take(path, **options)
    path.write_bytes(after.encode())
    return path


def meanings(path):
    return sorted((row.section, row.text) for row in open(path).rows())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "gone",
    [
        "- Port: 8080\n",
        "- Runs Debian\n  - since 2024\n",
        "### alpha\n- Port: 8080\n- Runs Debian\n  - since 2024\n\n",
        "**Staging**\n- Port: 9090\n\n| Service | Owner |\n|---|---|\n| api | Ana |\n| web | Bo |\n\n",
        "| api | Ana |\n",
        "Walks before breakfast.\n\n",
        "```sh\nmake deploy\n```\n\n",
        NOTES[NOTES.index("## Hosts") : NOTES.index("## Habits")],
        NOTES[NOTES.index("\n## Habits") :],
    ],
)
def test_removed_lines_come_back_byte_for_byte_and_undo_removes_them_again(tmp_path, gone, newline):
    before, after = (text.replace("\n", newline) for text in (NOTES, NOTES.replace(gone, "")))
    path = changed(tmp_path / "MEMORY.md", before, after)
    plan = restoring(path)
    run = apply(plan)
    assert (path.read_bytes(), run.refused) == (before.encode(), {})
    assert apply(plan).state == "empty"
    run.undo()
    assert path.read_bytes() == after.encode()


def test_an_entry_finds_its_heading_in_a_reordered_file(tmp_path):
    before = "## a\n- one\n- two\n\n## b\n- three\n"
    path = changed(tmp_path / "MEMORY.md", before, "# New title\n\n## b\n- three\n\n## a\n- new\n- one\n")
    apply(restoring(path))
    assert path.read_text() == "# New title\n\n## b\n- three\n\n## a\n- new\n- one\n- two\n"


def test_a_restored_heading_captures_no_other_entry(tmp_path):
    path = changed(tmp_path / "MEMORY.md", "## a\n- one\n\n## b\n- two\n", "## a\n- one\n- new\n")
    apply(restoring(path))
    assert path.read_text() == "## a\n- one\n- new\n\n## b\n- two\n"


def test_a_lead_in_that_outlived_its_list_is_not_written_twice(tmp_path):
    path = changed(tmp_path / "MEMORY.md", before := "## a\nBackup steps:\n- one\n", "## a\nBackup steps:\n")
    apply(restoring(path))
    assert path.read_text() == before


def test_an_entry_is_not_put_inside_an_unclosed_fence(tmp_path):
    path = changed(tmp_path / "MEMORY.md", "## a\n- one\n\n## b\n- two\n", "## a\n- one\n\n```\nopen\n")
    assert list(apply(restoring(path)).refused.values()) == ["the file ends inside an unclosed fence or comment"]


def test_hermes_entries_keep_their_delimiter(tmp_path):
    path = changed(tmp_path / "MEMORY.md", before := "one\n§\ntwo\nlines\n§\nthree", "three")
    apply(restoring(path))
    assert path.read_text() == before


@settings(max_examples=30)
@given(data=st.data())
def test_any_choice_of_entries_comes_back_with_its_meaning(tmp_path_factory, data):
    forms = ["- fact {}\n", "- fact {}\n  - child\n", "\nFact number {} stands alone.\n\n", "\n```\ncode {}\n```\n\n"]
    forms += [
        "\n## part {}\n",
        "\n### sub {}\n\n",
        "\n**Label {}**\n\n",
        "\n| k{0} | v |\n|-|-|\n| a{0} | b |\n| c{0} | d |\n\n",
    ]
    blocks = data.draw(st.lists(st.sampled_from(forms), min_size=1, max_size=12))
    path = tmp_path_factory.mktemp("any") / "MEMORY.md"
    path.write_text("".join(block.format(n) for n, block in enumerate(blocks)))
    original, store = meanings(path), open(path)
    snapshots.take(path)
    doomed = [text for _, text in original if data.draw(st.booleans())]
    apply(plan_of(store, *(prune(store, text) for text in doomed)))
    if data.draw(st.booleans()):  # another tool may drop the headings that it emptied
        needed = " ".join(f"{section} " for section, _ in meanings(path))
        lines = path.read_text().splitlines(keepends=True)
        path.write_text(
            "".join(line for line in lines if not line.startswith("#") or f"{line.strip('# ')[:-1]} " in needed)
        )
    damaged, left = path.read_bytes(), meanings(path)
    plan = restoring(path).where(lambda _: data.draw(st.booleans()))
    run = apply(plan)
    chosen = {proposal.memories[0].text for proposal in plan}
    assert meanings(path) == sorted([*left, *(pair for pair in original if pair[1] in chosen)])
    run.undo()
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("source", ["memory", "memory/MEMORY.md"])
def test_deleted_files_of_a_memory_folder_come_back_exactly(tmp_path, source):
    folder = tmp_path / "memory"
    folder.mkdir()
    files = {
        "MEMORY.md": b"- [Tests](tests.md)\n",
        "tests.md": b"\xef\xbb\xbf---\r\nname: t\r\n---\nNo mocks.",
        "a.md": b"# A\n",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    snapshots.take(tmp_path / source)
    for name in files:
        (folder / name).unlink()
    run = apply(restoring(tmp_path / source))
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == files
    (folder / "a.md").write_text("# A\n\nWritten since.\n")
    run.undo()
    assert [file.name for file in folder.iterdir()] == ["a.md"]


ROWS = [{"id": name, "memory": f"Fact {name}", "user_id": "ana", "extra": n} for n, name in enumerate("abcd")]
SPELLINGS = {
    "m.json": lambda rows: json.dumps({"count": len(rows), "results": rows}, indent=2),
    "m.jsonl": lambda rows: "".join(json.dumps(row) + "\n" for row in rows),
    "m.csv": lambda rows: (
        "id,memory,user_id,extra\r\n" + "".join(",".join(map(str, r.values())) + "\r\n" for r in rows)
    ),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_removed_and_edited_rows_of_an_export_come_back_in_place(tmp_path, name):
    before, after = (SPELLINGS[name](rows) for rows in (ROWS, [ROWS[1], {**ROWS[2], "memory": "Other words"}]))
    path = changed(tmp_path / name, before, after)
    run = apply(restoring(path))
    assert path.read_bytes() == before.encode()
    assert [(change.before, change.after) for change in run.changes()] == [
        (None, "Fact a"),
        ("Other words", "Fact c"),
        (None, "Fact d"),
    ]
    run.undo()
    assert path.read_bytes() == after.encode()


def test_a_row_is_refused_once_the_columns_differ(tmp_path):
    path = changed(tmp_path / "m.csv", "id,memory\na,One\nb,Two\n", "memory,id\nOne,a\n")
    assert "columns or layout" in str(apply(restoring(path)).refused)


def test_a_row_edited_after_planning_is_refused(tmp_path):
    path = changed(tmp_path / "m.csv", "id,memory\na,One\n", "id,memory\na,Two\n")
    plan = restoring(path)
    path.write_text("id,memory\na,Three\n")
    assert list(apply(plan).refused.values()) == ["memory a has changed since planning"]


@pytest.mark.parametrize(("exact", "back"), [(True, "Fake-pass-1"), (False, "[REDACTED]")])
@pytest.mark.parametrize(("name", "shape"), [("MEMORY.md", "- Likes tea\n{}"), ("m.csv", "id,memory\na,Likes tea\n{}")])
def test_a_mask_is_never_restored(tmp_path, name, shape, exact, back):
    line = ("- " if name.endswith(".md") else "b,") + "The password is {}\n"
    path = changed(tmp_path / name, shape.format(line.format("Fake-pass-1")), shape.format(""), exact=exact)
    plan = restoring(path)
    assert "Fake-pass-1" not in plan.to_json()
    apply(plan)
    assert path.read_text() == shape.format(line.format(back))
    assert not len(restoring(path))


def test_a_plan_whose_snapshot_is_gone_is_refused(tmp_path):
    path = changed(tmp_path / "MEMORY.md", "- one\n- two\n", "- one\n")
    plan = restoring(path)
    snapshots.forget(path)
    assert list(apply(plan).refused.values()) == ["its snapshot is no longer kept"]
