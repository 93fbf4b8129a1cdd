import pytest

from dreamkit.consolidate.audit import audit
from dreamkit.stores.markdown.markers import own_marker

pytestmark = pytest.mark.usefixtures("warm_cache")
FACT = "Releases are cut from the main branch every Thursday"


@pytest.fixture
def plan(tmp_path):
    def of(text):
        (tmp_path / "MEMORY.md").write_text(f"# Memory\n\n{text}", encoding="utf-8")
        return [p for p in audit(tmp_path / "MEMORY.md").plan() if p.kind in ("merge", "conflict")]

    return of


def promoted(text):
    return f"\n## Promoted by dreamkit (2027-01-05)\n\n- {text} {own_marker(text).strip()}\n"


def test_the_same_line_under_two_headings_is_two_facts(plan):
    assert not plan("## alpha\n- Port: 8080\n- User: deploy\n\n## beta\n- Port: 8080\n\n## gamma\n- Port: 9090\n")


def test_a_line_that_a_person_repeated_needs_review(plan):
    (merge,) = plan(f"## Notes\n- {FACT}\n- {FACT}\n")
    assert not merge.safe


def test_a_generated_copy_safely_yields_to_the_persons_line(plan):
    (merge,) = plan(f"## Notes\n- {FACT}\n{promoted(FACT)}")
    assert merge.safe and "Notes" in merge.survivor.place


def test_a_generated_value_may_belong_to_another_heading(plan):
    assert not any(merge.safe for merge in plan(f"## alpha\n- Port: 8080\n{promoted('Port: 8080')}"))


def test_a_generated_entry_does_not_join_two_headings(plan):
    (merge,) = plan(f"## alpha\n- {FACT}\n\n## beta\n- {FACT}\n{promoted(FACT)}")
    assert len(merge.memories) == 2 and "dreamkit" in merge.removed[0].place


def test_code_rows_and_links_to_other_files_are_not_paraphrases(plan):
    code = "```\nmake test\n```\n\n```\nmake tests\n```\n\n"
    table = "| host | port |\n|---|---|\n| web | 80 |\n| web | 443 |\n\n"
    links = "- [Deploy notes](a.md) — how to deploy\n- [Deploy notes](b.md) — how to deploy\n"
    assert not plan(code + table + links)
