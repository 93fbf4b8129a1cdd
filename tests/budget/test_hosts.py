from pathlib import Path

import pytest

from dreamkit.budget.hosts import HOSTS, UTF16, choose_host, detect, measure
from dreamkit.budget.usage import unread_lines
from dreamkit.settings.budget import BudgetSettings
from tests.promote.helpers import dsh_section, openclaw_section


@pytest.mark.parametrize(("unit", "size"), [("bytes", 13), ("characters", 5), (UTF16, 7), ("lines", 2)])
def test_each_unit_counts_its_own_way(unit, size):
    assert measure("记忆\r\n😀a", unit) == size


def test_claude_code_does_not_count_front_matter_or_block_comments():
    loaded = "- one <!-- inline -->\n```\n<!-- in code -->\n```\n"
    text = f"---\nname: index\n---\n<!-- one line -->\n<!--\nseveral\n-->\n{loaded}"
    assert (measure(text, "lines", "claude-code"), measure(text, "bytes", "claude-code")) == (4, len(loaded))
    assert measure("---\n# A rule, not front matter\n---\n", "lines", "claude-code") == 3


@pytest.mark.parametrize(
    ("path", "text", "host"),
    [
        ("MEMORY.md", "one\r\n§\r\ntwo", "hermes"),
        ("MEMORY.md", dsh_section("2026-01-01", "a"), "dsh"),
        ("MEMORY.md", openclaw_section("2026-01-01", "a"), "openclaw"),
        ("MEMORY.md", "\ufeff# Project memory\r\n\r\n## Project context\r\n", "mimo"),
        ("MEMORY.md", "# Index\n- [Testing](testing.md) — how\n", "claude-code"),
        (".claude/projects/x/memory/MEMORY.md", "", "claude-code"),
        ("MEMORY.md", "- A note\n- [Work](topics/work.md)\n", "custom"),
    ],
)
def test_the_host_is_detected(tmp_path, path, text, host):
    assert detect(tmp_path / path, text) == host


@pytest.mark.parametrize(
    ("name", "settings", "sizes"),
    [
        ("MEMORY.md", {"host": "dsh"}, [("bytes", 25_600)]),
        ("MEMORY.md", {"host": "mimo"}, [("lines", 200), ("bytes", 10_000)]),
        ("MEMORY.md", {"host": "claude-code", "limit": 900}, [("lines", 200), ("bytes", 900)]),
        ("MEMORY.md", {"host": "openclaw"}, [(UTF16, 10_000)]),
        ("MEMORY.md", {"host": "hermes"}, [("characters", 2_200)]),
        ("USER.md", {"host": "hermes"}, [("characters", 1_375)]),
        ("MEMORY.md", {"host": "custom", "limit": 50, "unit": "lines"}, [("lines", 50)]),
    ],
)
def test_limits(name, settings, sizes):
    assert list(choose_host(Path(name), "", BudgetSettings(**settings)).sizes) == sizes


@pytest.mark.parametrize(
    ("host", "text", "unread"),
    [
        ("claude-code", "- a\n" * 200, range(0)),
        ("claude-code", "- a\n" * 221, range(201, 222)),
        ("claude-code", ("x" * 299 + "\n") * 90, range(84, 91)),
        ("openclaw", ("x" * 99 + "\n") * 200, range(0)),
        ("openclaw", ("x" * 99 + "\n") * 300, range(151, 253)),
        ("hermes", "x" * 9000, range(0)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_where_each_agent_stops_reading(host, text, unread):
    assert unread_lines(text, HOSTS[host]) == unread


def test_an_openclaw_profile_is_openclaws():
    assert detect(Path("/home/ana/.openclaw-work/workspace/MEMORY.md"), "") == "openclaw"


def test_hermes_is_held_to_the_limits_in_its_config(tmp_path):
    (tmp_path / "config.yaml").write_text("memory:\n  memory_char_limit: 4000  # raised\n")
    files = (tmp_path / "memories" / name for name in ("MEMORY.md", "USER.md"))
    sizes = [choose_host(file, "a\n§\nb", BudgetSettings()).sizes for file in files]
    assert sizes == [(("characters", 4000),), (("characters", 1375),)]
