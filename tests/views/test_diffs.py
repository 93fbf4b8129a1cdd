import html
import re

from hypothesis import given
from hypothesis import strategies as st

from dreamkit.views.diffs import MAX_WORDS, differing, file_diff, word_diff


def plain(marked):
    return html.unescape(re.sub(r"</?(del|ins)>", "", str(marked)))


def test_only_the_words_that_differ_are_marked():
    before, after = word_diff("Lives in Old Town, port 8080", "Lives in Porto, port 8081")
    assert before == "Lives in <del>Old Town</del>, port <del>8080</del>"
    assert after == "Lives in <ins>Porto</ins>, port <ins>8081</ins>"


def test_chinese_is_compared_by_word():
    assert word_diff("用户住在北京", "用户住在南京") == ("用户住在<del>北京</del>", "用户住在<ins>南京</ins>")


def test_a_date_or_version_is_one_word():
    assert differing("Due 2026-03-01, v1.2", "Due 2026-04-01, v1.2") == "Due <mark>2026-03-01</mark>, v1.2"


@given(*[st.text(st.sampled_from("ab <>&\"'/del\n住在$"), max_size=30)] * 2)
def test_both_texts_survive_exactly_and_as_text(before, after):
    marked = word_diff(before, after)
    assert tuple(map(plain, marked)) == (before, after)
    assert not any("<" in re.sub(r"</?(del|ins)>", "", str(side)) for side in marked)


def test_a_huge_text_is_shown_as_wholly_replaced():
    assert word_diff("a " * MAX_WORDS + "b", "a")[1] == "<ins>a</ins>"


def test_a_file_diff_numbers_lines_skips_the_unchanged_and_masks_secrets():
    lines = [f"- note {n}" for n in range(1, 41)]
    before = "\r\n".join(lines)
    shown = file_diff(before, before.replace("note 20", "The password is Fake-pass-1 <b>"), "MEMORY.md")
    assert "1 line added, 1 removed" in shown
    assert "<i>20</i><i></i><b>−</b>" in shown
    assert re.findall(r"note (\d+)", shown) == ["18", "19", "20", "21", "22"]
    assert "Fake-pass-1" not in shown
    assert "&lt;b&gt;" in shown


def test_equal_files_say_so():
    assert "No change" in file_diff("a\n", "a\n")


def test_shared_markdown_does_not_make_two_texts_alike():
    assert differing("**Port**: none", "**Owner**: Ana") == "**Port**: none"
