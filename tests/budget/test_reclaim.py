import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dreamkit.runs import decisions
from dreamkit.runs.apply import apply
from dreamkit.runs.promoting import measure_budget
from dreamkit.settings import Settings
from dreamkit.stores.markdown.markers import own_marker
from tests.promote.helpers import FACTS, NOW, PASSWORD, dsh_section, openclaw_section, read, write


def budget(memory, **chosen):
    return measure_budget(memory, now=NOW, settings=Settings().change(budget=chosen))


def test_junk_and_repeats_go_first_then_the_oldest_and_no_more_than_needed(tmp_path):
    newer = openclaw_section("2026-05-01", FACTS[1], FACTS[0], "HEARTBEAT_OK", f"[PINNED] {FACTS[4]}")
    memory = write(tmp_path / "MEMORY.md", f"- {FACTS[0]}\n{newer}" + openclaw_section("2026-01-01", *FACTS[2:4]))
    size = len(read(memory))
    assert not len(budget(memory, limit=size).plan())
    assert [p.reason for p in budget(memory, limit=size - 1).plan()] == ["junk"]
    plan = budget(memory, limit=size - 400).plan()
    assert [(p.reason, p.memories[0].text) for p in plan] == [
        ("junk", "HEARTBEAT_OK"),
        ("duplicate", FACTS[0]),
        ("oldest", FACTS[2]),
    ]
    apply(plan.safe())
    assert FACTS[2] in read(tmp_path / "MEMORY.archive.md")
    assert not budget(memory, limit=size - 400).is_over()


def test_a_thousand_blocks_and_thirty_sections_end_within_budget_with_both_kinds_left(tmp_path):
    own = "".join(f"## 手写 {n}\n\n这是第 {n} 条手写的记录。\n\n" for n in range(1012))
    sections = "".join(dsh_section(f"2026-07-{day:02}", f"{day} 号仓库的钥匙由门卫保管") for day in range(1, 31))
    memory = write(tmp_path / "MEMORY.md", own + sections)
    limit = len(memory.read_bytes()) - 76
    apply(budget(memory, limit=limit).plan().safe())
    assert len(memory.read_bytes()) <= limit
    assert read(memory).startswith(own)
    assert read(memory).count("dsh-dreaming") == 29


def test_a_rejected_reclaim_gives_way_to_the_next(tmp_path):
    memory = write(tmp_path / "MEMORY.md", dsh_section("2026-01-01", *FACTS))
    plan = budget(memory, limit=len(memory.read_bytes()) - 1).plan()
    decisions.save(plan.source, {p.id: decisions.Decision.of(p, "rejected") for p in plan})
    assert [p.memories[0].text for p in budget(memory, limit=len(memory.read_bytes()) - 1).plan().safe()] == [FACTS[1]]


@pytest.mark.parametrize(("host", "name"), [("dsh", "MEMORY.archive.md"), ("claude-code", "MEMORY.archive.txt")])
def test_the_archive_is_a_file_that_the_agent_does_not_load(tmp_path, host, name):
    apply(budget(write(tmp_path / "MEMORY.md", dsh_section("2026-01-01", *FACTS)), host=host, limit=400).plan())
    assert FACTS[0] in read(tmp_path / name)


def test_the_smallest_sufficient_section_is_offered_as_a_linked_topic_file(tmp_path):
    sections = {"Big": FACTS[:4], "Daily ../life": FACTS[4:7], "Small": FACTS[7:]}
    text = "# Notes\n" + "".join(
        f"\n## {name}\n\n" + "".join(f"- {f}\n" for f in facts) for name, facts in sections.items()
    )
    memory = write(tmp_path / "MEMORY.md", text)
    plan = budget(memory, host="claude-code", limit=len(text) - 80).plan()
    assert [(p.reason, p.safe) for p in plan] == [("topic", False)]
    run = apply(plan)
    assert "## Daily ../life\n\n- [Daily ../life](daily-life.md)\n\n## Small" in read(memory)
    assert all(fact in read(tmp_path / "daily-life.md") for fact in FACTS[4:7])
    assert not budget(memory, host="claude-code", limit=len(text) - 80).is_over()
    run.undo()
    assert (read(memory), list(tmp_path.iterdir())) == (text, [memory])


def test_an_index_without_sections_gives_up_only_its_tail(tmp_path):
    memory = write(tmp_path / "MEMORY.md", "".join(f"- Note {n}\n" for n in range(221)))
    apply(budget(memory, host="claude-code").plan())
    assert read(memory).splitlines()[-2:] == ["- Note 198", "- [More notes](more-notes.md)"]


def test_sizes_add_up_by_section_owner_and_day(tmp_path):
    text = (
        f"# Notes\n\n## Work\n\n- {FACTS[0]}\n" + dsh_section("2026-01-01", "abc") + dsh_section("2026-02-01", "defg")
    )
    measured = budget(write(tmp_path / "MEMORY.md", text))
    assert measured.size_by("owner")["dsh"] == measured.size_by("section")["Promoted sections"] == 13
    assert sum(measured.size_by("section").values()) == len(text.encode())
    assert measured.growth().tolist() == [len(text.encode()) - 7, len(text.encode())]


def test_a_claude_folder_is_checked_for_dead_links_orphans_and_secrets(tmp_path):
    index = (
        "- [A](a%20b.md#top)\n- [Gone](gone.md)\n- [Web](https://example.com/x.md), `[code](no.md)` and `named.md`\n"
    )
    write(tmp_path / "MEMORY.md", index)
    files = {"a b.md": "[Deep](sub/deep.md)", "sub/deep.md": "\n[Up](../lost.md)", "named.md": "x"}
    for name, text in {**files, "orphan.md": f"The password is {PASSWORD}"}.items():
        write(tmp_path / name, text)
    extras = budget(tmp_path).plan().extras
    assert [tuple(link.values()) for link in extras["dead_links"]] == [
        ("MEMORY.md", 2, "gone.md"),
        ("sub/deep.md", 2, "../lost.md"),
    ]
    assert extras["orphans"] == extras["secrets_in"] == ["orphan.md"]


def test_an_index_in_a_projects_root_does_not_audit_its_dependencies(tmp_path):
    for name in ("package.json", "tea.md", "node_modules/left-pad/README.md"):
        write(tmp_path / name, "x")
    write(tmp_path / "MEMORY.md", "- [Tea](tea.md)\n- [Pad](node_modules/left-pad/LICENSE.md)\n")
    extras = budget(tmp_path).plan().extras
    assert (extras["orphans"], len(extras["dead_links"])) == ([], 1)


facts = st.lists(st.sampled_from(FACTS), min_size=1, max_size=3)
days = st.sampled_from(["2026-01-01", "2026-02-01", "2026-03-01"])
generated = st.one_of(
    st.builds(lambda day, texts: dsh_section(day, *texts) + "\n<!-- end -->\n", days, facts),
    st.builds(lambda day, texts: openclaw_section(day, *texts), days, facts),
    st.builds(
        lambda day, text: f"\n## Promoted by dreamkit ({day})\n\n- {text}{own_marker(text)}\n",
        days,
        st.sampled_from(FACTS),
    ),
)
hand_written = st.sampled_from(
    [
        "- my bullet ✍  \n",
        "\nMy paragraph, 手写。\nIts second line.\n",
        "\n### My heading\n",
        "\n# My title\n",
        "\n| my | table |\n|---|---|\n| a | b |\n",
        "\n> my quote\n",
        "\n<!-- my comment -->\n",
        f"- my edit{own_marker('what dreamkit wrote')}\n",
        "\n```\n## 2020-01-01 — 梦境沉淀（dsh-dreaming）\n> 梦境日记见 my fence\n- my fenced bullet\n```\n",
    ]
)


@settings(max_examples=50)
@given(
    st.lists(st.tuples(generated, st.lists(hand_written, max_size=3)), min_size=1, max_size=5),
    st.sampled_from(["\n", "\r\n"]),
    st.floats(0.3, 1),
)
def test_hand_written_bytes_survive_any_reclaim(blocks, newline, share):
    text = "".join(block + "".join(own) for block, own in blocks).replace("\n", newline)
    with tempfile.TemporaryDirectory() as folder:
        memory, archive = write(Path(folder) / "MEMORY.md", text), Path(folder) / "MEMORY.archive.md"
        limit = int(share * len(text.encode()))
        plan = budget(memory, host="dsh", limit=limit).plan()
        run = apply(plan.safe())
        after, at = read(memory), 0
        for piece in (piece.lstrip("\n").replace("\n", newline) for _, own in blocks for piece in own):
            at = after.index(piece, at) + len(piece)
        assert len(after.encode()) <= limit or (plan.extras["notes"] and after == text)
        kept = after + (read(archive) if archive.exists() else "")
        assert [kept.count(fact) for fact in FACTS] == [text.count(fact) for fact in FACTS]
        run.undo()
        assert read(memory) == text
