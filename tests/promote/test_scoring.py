import math

import pytest

from dreamkit.promote import dsh
from dreamkit.runs.apply import apply
from dreamkit.settings import Settings
from tests.promote.helpers import FACTS, dsh_section, gates, hits, promoted, read, scored, write

WORKED = [
    (1.1, 2, 3, 0.641144, "signal-candidate"),
    (0.5, 2, 2, 0.399477, None),
    (0.68, 2, 0, 0.447144, None),
    (0.69, 2, 0, 0.451644, "signal-candidate"),
    (0.6, 3, 1, 0.464770, "signal-recalls"),
    (1.2, 4, 8, 0.756772, "signal-recalls"),
    (0, 4, 6, 0.306772, None),
]


@pytest.mark.parametrize("preset", ["dsh", "default"])
@pytest.mark.parametrize(("score", "queries", "entities", "confidence", "rule"), WORKED)
def test_the_worked_confidence_values(tmp_path, preset, score, queries, entities, confidence, rule):
    plan = scored(tmp_path, hits(FACTS[0], score=score, queries=queries, entities=entities), preset=preset).plan()
    (candidate,) = plan.extras["candidates"]
    assert candidate["score"] == pytest.approx(confidence, abs=1e-6)
    assert sum(candidate["parts"].values()) == pytest.approx(candidate["score"])
    assert candidate["blocked_by"] == (None if rule else "score")
    assert [proposal.details["rule"] for proposal in plan] == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("night", "nacht", 0.25),
        ("Hello", "hello", 0.75),
        ("😀😁", "😀😂", 0.6667),
        ("a", "b", 0),
        ("", "", 1),
        ("", "ab", 0),
    ],
)
def test_similarity_is_dice_over_utf16_pairs(first, second, expected):
    assert dsh.similarity(first, second) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("好的。用户每周三晚上去游泳馆游泳！再见", "用户每周三晚上去游泳馆游泳"),
        ("aaaaaaaa;bbbbbbbb", "aaaaaaaa"),
        ("短句。也短。", "短句。也短。"),
        ("x" * 130, "x" * 120 + "…"),
        ("x" + "😀" * 70, "x" + "😀" * 59 + "…"),
    ],
)
def test_dsh_takes_the_longest_sentence(text, expected):
    assert dsh.insight(text) == expected


def test_one_query_is_not_enough_however_high_the_score(tmp_path):
    groups = [
        hits(text, score=score, queries=queries, entities=entities)
        for text, (score, queries, entities) in zip(FACTS, [(1.1, 2, 3), (0.95, 1, 2), (0.5, 1, 2)], strict=False)
    ]
    promotion = scored(tmp_path, *groups, preset="dsh")
    assert promoted(promotion.plan()) == [FACTS[0]]
    assert list(gates(promotion).values()) == [None, "queries", "queries"]


@pytest.mark.parametrize("preset", ["dsh", "default"])
def test_an_insight_stored_less_two_characters_is_not_promoted_again(tmp_path, preset):
    insight = "用户决定把家里的网络存储从群晖迁移到自建的服务器，并且每周日凌晨做一次完整备份"
    write(tmp_path / "MEMORY.md", "# 记忆\n" + dsh_section("2026-08-01", insight[2:]))
    assert not len(scored(tmp_path, hits(insight), preset=preset).plan())


def test_dsh_writes_its_own_section_to_the_byte(tmp_path):
    memory = write(tmp_path / "MEMORY.md", "# 记忆\n")
    plan = scored(tmp_path, hits("用户每周三晚上去游泳馆游泳。", id="0123456789", entities=1), preset="dsh").plan()
    apply(plan.safe())
    assert read(memory) == "# 记忆\n" + dsh_section("2026-09-01", "用户每周三晚上去游泳馆游泳").replace("#7", "#0")
    assert plan.proposals[0].details["summary"] == "来源=01234567 命中=2个查询 实体=entity 0 置信=0.56"


def test_five_a_night_best_first_even_over_two_runs(tmp_path):
    groups = [hits(text, score=0.99 - n / 100) for n, text in enumerate(FACTS)]
    plan = scored(tmp_path, *groups).plan()
    assert promoted(plan) == list(FACTS[:5])
    apply(plan.safe())
    assert promoted(scored(tmp_path, *groups).plan()) == []
    assert promoted(scored(tmp_path, *groups, now="2026-09-02T03:00Z").plan()) == list(FACTS[5:])


def test_openclaws_six_signals_from_a_log(tmp_path):
    days = [
        hits(FACTS[0], score=0.8, queries=[f"q{day}"], entities=3, at=f"2026-08-{day}T03:00Z") for day in (14, 16, 18)
    ]
    (candidate,) = scored(tmp_path, *days, preset="openclaw").plan().extras["candidates"]
    spacing = 0.55 * math.log(3) / math.log(5) + 0.45 * 4 / 7
    expected = {
        **{"relevance": 0.3 * 0.8, "frequency": 0.24 * math.log(4) / math.log(11), "diversity": 0.15 * 3 / 5},
        **{"recency": 0.15 * 0.5, "consolidation": 0.1 * spacing, "entities": 0.06 * 0.5, "phase": 0},
    }
    assert candidate["parts"] == pytest.approx(expected)
    assert candidate["blocked_by"] == "score"


def test_sliders_change_what_is_proposed_but_not_what_is_safe(tmp_path):
    promotion = scored(tmp_path, hits(FACTS[0]), hits(FACTS[1], score=0.3), hits(FACTS[2], queries=1))
    loose = promotion.plan(Settings().change(promote={"threshold": 0.1, "min_queries": 1}))
    assert {proposal.text: proposal.safe for proposal in loose} == {FACTS[0]: True, FACTS[1]: False, FACTS[2]: False}
    assert promoted(promotion.plan()) == [FACTS[0]]


def test_hits_after_now_are_left_out_and_said_to_be(tmp_path):
    plan = scored(tmp_path, hits(FACTS[0], queries=["a"]), hits(FACTS[0], queries=["b"], at="2026-09-20")).plan()
    assert plan.extras["candidates"][0]["blocked_by"] == "queries"
    assert "left out" in plan.extras["notes"][0]


def test_the_backtest_scores_on_earlier_hits_and_counts_later_queries(tmp_path):
    early = [hits(FACTS[0]), hits(FACTS[1]), hits(FACTS[2], score=0.2), hits(FACTS[3], queries=1)]
    later = [hits(text, queries=[text], at="2026-09-10") for text in (FACTS[0], FACTS[2], FACTS[4], FACTS[5])]
    curve = scored(tmp_path, *early, *later).backtest().set_index("threshold")
    assert curve.loc[0.45].tolist() == [2, 0.5, 0.25]
    assert curve.loc[0.1].tolist() == [3, pytest.approx(2 / 3), 0.5]
    assert scored(tmp_path, *early).backtest() is None
