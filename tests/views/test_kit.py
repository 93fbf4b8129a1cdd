import re
from xml.etree import ElementTree

import matplotlib
import pytest

from dreamkit.plan import Addition, Cited, Plan, Proposal
from dreamkit.views import charts, pieces, plan, rendering, wording

HOSTILE = '<img src=x onerror="alert(1)">'


def svg(chart):
    return re.search("<svg.*</svg>", chart, re.DOTALL)[0]


def memory(id, text, date=None):
    return Cited(id, text, "revision", date, HOSTILE, HOSTILE, None, HOSTILE)


def test_a_chart_has_the_same_bytes_whatever_the_users_matplotlib_style():
    values = {"work": 3, "unknown": 1}
    first = charts.bars(values, "By category")
    with matplotlib.rc_context({"font.size": 30, "patch.linewidth": 9, "svg.fonttype": "path"}):
        assert charts.bars(values, "By category") == first


def test_chart_labels_stay_live_text_and_colours_follow_the_theme():
    labels = ["偏好", "$5 and $10", "<b>&", charts.BLUE, "url(#a)"]
    drawing = svg(charts.bars(dict.fromkeys(labels, 2), "Title"))
    assert set(labels) < {text.text for text in ElementTree.fromstring(drawing).iter("text")}
    assert "fill: var(--dk-blue)" in drawing
    assert "<style" not in drawing


def test_two_charts_on_a_page_share_no_id():
    first, second = (set(re.findall(' id="(.*?)"', charts.bars({"unknown": n}, "Title"))) for n in (1, 2))
    assert first
    assert first.isdisjoint(second)


def test_bars_past_the_limit_are_summed():
    drawing = charts.bars({f"scope {n}": 2 for n in range(30)}, "Title", limit=5)
    assert ">26 others<" in drawing
    assert ">52<" in drawing


def test_every_piece_keeps_text_as_text():
    evidence = [{"quote": HOSTILE, "date": HOSTILE, "source": HOSTILE}]
    details = {"group": HOSTILE, "warning": HOSTILE, "evidence": evidence}
    cited = (memory(HOSTILE, HOSTILE), memory("b", HOSTILE + " too"))
    proposals = [
        Proposal(kind, kind, HOSTILE, cited, HOSTILE, "b", HOSTILE, additions=additions, details=details)
        for kind, additions in [("merge", ()), ("conflict", ()), ("distill", (Addition(HOSTILE, "file", HOSTILE),))]
    ]
    parts = [
        *(piece(HOSTILE) for piece in (pieces.badge, pieces.notice, pieces.heading, pieces.empty, pieces.stack)),
        *(piece(HOSTILE) for piece in (pieces.columns, pieces.bar, pieces.verbatim, rendering.framed)),
        *(piece(HOSTILE, HOSTILE, HOSTILE) for piece in (pieces.action, pieces.editor)),
        pieces.tiles(pieces.Tile(HOSTILE, HOSTILE, HOSTILE)),
        pieces.table([HOSTILE], [[HOSTILE]]),
        pieces.gauge(HOSTILE, 1, 2, HOSTILE),
        charts.bars({HOSTILE: 1}, HOSTILE, note=HOSTILE),
        rendering.page(HOSTILE, HOSTILE),
        Plan(tuple(proposals), {}, 2)._repr_html_(),
    ]
    assert [part for part in parts if "<img" in part] == []


def test_a_page_fetches_nothing():
    page = rendering.page("Report", charts.bars({"a": 1}, "Title"))
    assert not re.search(r"https?:|<script|@import", page)


def test_hundreds_of_copies_take_two_lines():
    copies = tuple(memory(str(n), "Likes tea") for n in range(700))
    lines, cut = plan.sides(Proposal("p", "merge", "duplicate", copies, "", "0"))
    assert ([line.role for line in lines], lines[0].aside, cut) == (["− Remove", "= Keep"], "699 copies", False)


def test_a_conflict_is_a_timeline_with_the_changing_words_marked():
    cities = [("Oslo", "2026-05-01"), ("Rome", "2024-01-01"), ("Lima", "2025-01-01")]
    cited = tuple(memory(city, f"Lives in {city}", date) for city, date in cities)
    lines, _ = plan.sides(Proposal("p", "conflict", "contradiction", cited, "", "Oslo"))
    assert [(line.role, line.text) for line in lines] == [
        (letter, f"Lives in <mark>{city}</mark>") for letter, city in zip("ABC", ["Rome", "Lima", "Oslo"], strict=True)
    ]


@pytest.mark.parametrize(("used", "words"), [(90, "10 free"), (100, "0 free"), (1300, "1,200 over")])
def test_a_gauge_says_in_words_what_its_colour_shows(used, words):
    assert words in pieces.gauge("Bytes", used, 100)


def test_shortening_counts_chinese_as_double_width():
    assert wording.shorten("用户喜欢喝乌龙茶", 8) == "用户喜…"
    assert wording.shorten("two\n lines", 20) == "two lines"
