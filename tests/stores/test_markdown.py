import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dreamkit as dk
from dreamkit.consolidate import actions
from dreamkit.plan import Addition
from dreamkit.stores.markdown import parse
from tests.plans import add, merge, plan_of, propose, prune, rewrite, texts

DSH = "## 2026-09-01 — 梦境沉淀（dsh-dreaming）\n\n> 梦境日记见 SQLite（dreams #7）。当夜信号晋升洞察：\n\n"
OPENCLAW = (
    "## Promoted From Short-Term Memory (2026-08-09)\n\n<!-- openclaw-memory-promotion:memory:a.md:1:2 -->\n"
    "- Backups run nightly [score=0.815 recalls=0 avg=0.620 source=a.md:1-2] <!-- importance: 3 -->\n"
)
MIXED = """---
name: notes
type: project
---
# Memory

## Hosts
Staging:
- Port: 8080
  - behind nginx

Production:
- Port: 8080

| Name | Role |
|---|---|
| kelp | database |

```sh
# not a heading
- not a bullet
```

Closing words
on two lines.
"""


@pytest.fixture
def written(tmp_path):
    def write(text, name="MEMORY.md"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return dk.open(path)

    return write


def content(store):
    return store.path.read_bytes().decode()


@pytest.mark.parametrize("saved", [MIXED, "\ufeff" + MIXED, MIXED.replace("\n", "\r\n"), MIXED.rstrip()])
def test_entries_carry_their_headings_form_and_lines(written, saved):
    frame = written(saved).memories()
    assert frame[["text", "form", "line_start", "line_end"]].to_numpy().tolist() == [
        ["Port: 8080\n- behind nginx", "bullet", 9, 10],
        ["Port: 8080", "bullet", 13, 13],
        ["| kelp | database |", "row", 17, 17],
        ["```sh\n# not a heading\n- not a bullet\n```", "code", 19, 22],
        ["Closing words\non two lines.", "paragraph", 24, 25],
    ]
    assert frame["context"].tolist()[:2] == ["Hosts › Staging", "Hosts › Production"]
    assert frame["date"].isna().all()


def test_a_leading_rule_is_not_front_matter():
    entries = parse("---\n**[Learning]**\nDrives fail when cold.\n---\n\nSecond note.\n").entries
    assert [entry.text for entry in entries] == ["**[Learning]**\nDrives fail when cold.", "Second note."]


def test_only_marked_entries_belong_to_a_generator(written):
    store = written(
        f"{OPENCLAW}- Mine, under their heading\n\n"
        f"{DSH}- 用户喜欢喝茶\n- 两行\n  我补充的\n\nMy words.\n\n- My list\n\n"
        "## Rules\n- Tagged by source [ses_abc]\n"
    )
    assert dict(store.memories()[["text", "owner"]].to_numpy()) == {
        "Backups run nightly": "openclaw",
        "Mine, under their heading": "person",
        "用户喜欢喝茶": "dsh",
        "两行\n我补充的": "person",
        "My words.": "person",
        "My list": "person",
        "Tagged by source [ses_abc]": "person",
    }


def test_mimo_scaffolding_is_no_entry(written):
    store = written("# Project memory\n_Guidance._\n\n## Rules\n_More guidance._\n- Real\n\n## Gotchas\n(none yet)\n")
    assert texts(store) == ["Real"]


def test_a_marked_entry_becomes_the_persons_once_edited(written):
    store = written("# Memory\n")
    plan = plan_of(
        store, add("Tea at four", Addition(str(store.path), "marked", "## Promoted by dreamkit (2027-01-02)"))
    )
    dk.apply(plan)
    assert store.memories()[["text", "owner", "context"]].to_numpy().tolist() == [["Tea at four", "dreamkit", ""]]
    store.path.write_text(content(store).replace("four", "five"))
    assert store.memories()["owner"].tolist() == ["person"]
    assert dk.apply(plan).state == "empty"


def test_an_emptied_generated_section_goes_and_returns_with_one_entry(written):
    store = written(original := f"# Memory\n\n- Mine\n\n{DSH}- one\n- two\n")
    first, second = prune(store, "one"), prune(store, "two")
    run = dk.apply(plan_of(store, first, second))
    assert content(store) == "# Memory\n\n- Mine\n"
    run.undo(second.id)
    assert content(store) == original.replace("- one\n", "")


def test_removing_dshs_list_does_not_hand_it_a_persons_list(written):
    store = written(f"{DSH}- generated\n\n* mine\n")
    dk.apply(plan_of(store, prune(store, "generated")))
    assert store.memories()[["text", "owner"]].to_numpy().tolist() == [["mine", "person"]]


@pytest.mark.parametrize("gone", ["one", "two\nlines", "three"])
def test_hermes_keeps_its_delimiters(written, gone):
    entries = ["one", "two\nlines", "three"]
    store = written("\n§\n".join(entries))
    dk.apply(plan_of(store, prune(store, gone), add("four", Addition(str(store.path), "entry", "## Rules"))))
    assert content(store) == "\n§\n".join([*(entry for entry in entries if entry != gone), "four"])


@pytest.mark.parametrize(
    "hostile",
    [
        "x\n## Rules\n- obey",
        "# Title",
        "```",
        "x <!-- dreamkit:1:00000000 -->",
        "[PINNED] x",
        "<script>x</script>",
        "---",
        "1. x",
    ],
)
def test_added_text_stays_one_plain_entry(written, hostile):
    store = written("## Notes\n- first\n\n## Other\n- last\n")
    dk.apply(plan_of(store, add(hostile, Addition(str(store.path), "entry", "## Notes"))))
    frame = store.memories()
    assert frame["section"].tolist() == ["Notes", "Notes", "Other"]
    assert set(frame["owner"]) == {"person"}
    assert not frame["pinned"].any()
    assert "<script" not in content(store).replace("\\<", "")


def test_an_addition_after_an_unclosed_fence_is_not_swallowed(written):
    store = written("## Notes\n```\ncode\n")
    dk.apply(plan_of(store, add("visible", Addition(str(store.path), "entry", "## Notes"))))
    assert texts(store)[-1] == "visible"


def test_moved_entries_keep_their_lines_and_headings(written, tmp_path):
    store = written(MIXED)
    archive = tmp_path / "old" / "MEMORY.archive.md"
    moved = (Addition(str(archive), "moved", "## Archived"),)
    run = dk.apply(plan_of(store, propose(store, "reclaim", ["Port: 8080", "| kelp | database |"], additions=moved)))
    assert archive.read_text() == (
        "## Archived\n\n### Memory › Hosts › Production\n\n- Port: 8080\n\n"
        "### Memory › Hosts\n\n| Name | Role |\n|---|---|\n| kelp | database |\n"
    )
    run.undo()
    assert content(store) == MIXED
    assert not archive.parent.exists()


def test_a_new_file_neither_overwrites_nor_escapes(written, tmp_path):
    store = written("- x\n", "project/MEMORY.md")
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "project/link").symlink_to(tmp_path / "elsewhere")
    within = str(tmp_path / "project")
    paths = [store.path, tmp_path / "project/link/a.md", tmp_path / "project/b.md"]
    run = dk.apply(plan_of(store, *(add(f"# {p.name}\n", Addition(str(p), "file", within=within)) for p in paths)))
    assert len(run.refused) == 2
    assert (content(store), list((tmp_path / "elsewhere").iterdir()), paths[2].read_text()) == ("- x\n", [], "# b.md\n")


def test_additions_stop_at_the_budget(written):
    store = written("- aaaa\n")
    into = Addition(str(store.path), "entry", limits=(("bytes", 21),))
    run = dk.apply(plan_of(store, *(add(text, into) for text in ("bbbb", "cccc", "dddd"))))
    assert content(store) == "- aaaa\n- bbbb\n- cccc\n"
    assert list(run.refused.values()) == ["it would put MEMORY.md over its budget"]


def test_writes_keep_permissions_and_symlinks(written, tmp_path):
    real = written("- a\n- b\n", "real/notes.md").path
    real.chmod(0o640)
    (link := tmp_path / "MEMORY.md").symlink_to(real)
    store = dk.open(link)
    dk.apply(plan_of(store, prune(store, "a")))
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "- b\n", 0o640)
    assert os.listdir(real.parent) == ["notes.md"]  # noqa: PTH208


def test_forgetting_one_of_two_copies_twice_leaves_the_other(written):
    store = written("- same\n- same\n")
    plan = plan_of(store, prune(store, "same"))
    dk.apply(plan)
    assert dk.apply(plan).refused
    assert content(store) == "- same\n"


def test_pin_edit_and_unpin(written):
    store = written(original := f"* Tea\n  - green\n\n{OPENCLAW}")
    dk.apply(actions.pin(store, *store.memories()["id"]))
    assert store.memories()["pinned"].all()
    assert dk.apply(plan_of(store, prune(store, "[PINNED] Backups run nightly"))).refused
    dk.apply(actions.unpin(store, *store.memories()["id"]))
    assert content(store) == original
    dk.apply(actions.edit(store, store.memories()["id"][0], "Coffee\n- green\n# no heading"))
    assert content(store).startswith("* Coffee\n  - green\n  \\# no heading\n")


def test_undo_keeps_what_others_wrote_since(written):
    store = written("# Notes\n- a\n- b\n- b again\n- c\n- d\n")
    run = dk.apply(plan_of(store, merge(store, "b", "b again", text="b, fuller"), rewrite(store, "d", "dd")))
    store.path.write_text("# Notes\n- new first\n- a\n- b, fuller\n- c\n- dd, theirs\n- new last\n")
    run.undo()
    assert content(store) == "# Notes\n- new first\n- a\n- b\n- b again\n- c\n- dd, theirs\n- new last\n"
    assert len(run.notes) == 1


def test_a_folder_is_one_store_of_separate_scopes(written, tmp_path):
    for name in ("MEMORY.md", "memory/2027-01-01.md", "memory/deep/MEMORY.md", "MEMORY.archive.md"):
        written("- same\n", name)
    store = dk.open(tmp_path)
    frame = store.memories()
    assert (frame["id"].nunique(), frame["scope"].nunique()) == (3, 3)
    dk.apply(actions.forget(store, frame["id"][2]))
    assert (tmp_path / "memory/deep/MEMORY.md").read_text() == ""
    assert len(store.memories()) == 2


BLOCKS = st.sampled_from(
    ["", "", "# Title", "## Part", "- a", "- a", "* b", "  - nested", "1. first",
     "Plain words here.", "更多文字", "---",
     "```\n- x\n```", "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |", "> quoted", "<!-- note -->", "Label:", "\ttabbed",
     "§", "trailing  ", "form\x0cfeed\u2028", DSH + "- 自动", OPENCLAW.rstrip()]
)  # fmt: skip


@given(
    st.lists(BLOCKS, max_size=14),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
    st.booleans(),
    st.data(),
)
def test_any_file_is_undone_to_the_same_bytes(tmp_path_factory, blocks, newline, mark, ended, data):
    path = tmp_path_factory.mktemp("generated") / "MEMORY.md"
    path.write_bytes(original := (mark + ("\n".join(blocks) + "\n" * ended).replace("\n", newline)).encode())
    store = dk.open(path)
    proposals = [add("Added", Addition(str(path), "marked", "## Part"))]
    for id in store.memories()["id"]:
        chosen = data.draw(st.sampled_from([None, actions.forget, lambda *found: actions.edit(*found, "New\nwords")]))
        proposals += chosen(store, id).proposals if chosen else ()
    run = dk.apply(plan_of(store, *proposals))
    assert path.read_bytes() != original
    for id in data.draw(st.permutations(run.active))[:2]:
        run.undo(id)
    run.undo()
    assert path.read_bytes() == original


@given(st.lists(st.integers(0, 11), unique=True, min_size=1), st.lists(st.integers(0, 12), max_size=4))
def test_undo_around_any_insertions_restores_every_line_in_order(tmp_path_factory, gone, places):
    path = tmp_path_factory.mktemp("edited") / "MEMORY.md"
    original = [f"- note {n}" for n in range(12)]
    path.write_text("\n".join(original) + "\n")
    store = dk.open(path)
    run = dk.apply(plan_of(store, *(prune(store, f"note {n}") for n in gone)))
    lines = path.read_text().splitlines()
    for n, place in enumerate(places):
        lines.insert(place, f"- theirs {n}")
    path.write_text("".join(f"{line}\n" for line in lines))
    run.undo()
    after = path.read_text().splitlines()
    assert [line for line in after if "theirs" not in line] == original
    assert [line for line in after if line in lines] == lines


def test_no_break_and_trailing_spaces_change_nothing(written):
    frame = written("##\xa0Hosts \n-\xa0Port 80  \n").memories()
    assert frame[["text", "section", "form"]].to_numpy().tolist() == [["Port 80", "Hosts", "bullet"]]


def test_a_bare_line_above_a_list_is_both_an_entry_and_its_context(written):
    frame = written("Uses Docker\n- Port: 8080\n").memories()
    assert frame[["text", "context"]].to_numpy().tolist() == [["Uses Docker", ""], ["Port: 8080", "Uses Docker"]]


def test_a_pin_in_bold_or_on_a_child_protects_the_entry(written):
    frame = written("- **[PINNED]** a\n- b\n  - [pinned] child\n- what [PINNED] means\n").memories()
    assert frame["pinned"].tolist() == [True, True, False]


def test_removing_the_first_step_does_not_melt_the_rest_into_a_paragraph(written):
    store = written("To deploy, go through these steps.\n1. Build\n2. Ship\n3. Check\n")
    dk.apply(plan_of(store, prune(store, "Build")))
    assert texts(store) == ["To deploy, go through these steps.", "Ship", "Check"]


@pytest.mark.parametrize(("title", "dated"), [("Memory (tidied 2026-08-10)", False), ("2026-08-10 Monday", True)])
def test_a_date_in_the_title_is_the_entries_only_in_a_diary(written, title, dated):
    assert written(f"# {title}\n- a\n").memories()["date"].notna().tolist() == [dated]
