import pytest

from tests.pairs.stores import ago, kinds, only, plan

pytestmark = pytest.mark.usefixtures("warm_cache")


def test_a_value_changed_three_times_is_one_timeline_with_the_newest_suggested():
    conflict = only(plan(*(f"The API listens on port {port}" for port in (8000, 8080, 9000, 7000))), "conflict")
    assert (conflict.memory_ids, conflict.keep, conflict.safe) == (["m0", "m1", "m2", "m3"], "m3", False)
    assert [step["words"] for step in conflict.details["timeline"]] == [["8000"], ["8080"], ["9000"], ["7000"]]
    assert conflict.memories[-1].date in conflict.why


def test_a_value_that_came_back_is_the_one_suggested():
    conflict = only(plan("Lives in Denver", "Lives in Portland", "Lives in Denver"), "conflict")
    assert (conflict.memory_ids, conflict.keep) == (["m0", "m1", "m2"], "m2")


@pytest.mark.parametrize(
    "texts",
    [
        ("Refunds are allowed up to 48 hours before a tour", "Refunds are allowed up to 24 hours before a tour"),
        ("Drinks coffee", "No longer drinks coffee"),
        ("用户住在苏州", "用户住在青岛"),
    ],
)
def test_a_changed_value_is_a_conflict_and_no_merge(texts):
    assert kinds(plan(*texts)) == ["conflict"]


def test_values_that_can_hold_together_are_no_conflict():
    assert not plan("Speaks Dutch", "Speaks French", "Allergic to kiwi", "Allergic to wasps")


def test_two_speakers_may_say_different_things_of_themselves():
    assert not plan(("Lives in Denver", {"actor": "al"}), ("Lives in Portland", {"actor": "bo"}))


def test_a_pinned_side_is_the_one_suggested():
    assert only(plan(("Lives in Denver", {"pinned": True}), "Lives in Portland"), "conflict").keep == "m0"


def test_missing_dates_are_said_to_be_unknown():
    undated = {"created_at": None}
    assert "unknown" in only(plan(("Lives in Denver", undated), ("Lives in Portland", undated)), "conflict").why


def test_only_old_unused_unpinned_memories_are_stale():
    found = plan(
        ("Owns a kayak", {"created_at": ago(181)}),
        ("Plays the oboe", {"created_at": ago(180)}),
        ("Keeps bees", {"created_at": ago(400), "last_used_at": ago(3)}),
        ("Was born in Quito", {"created_at": ago(400), "updated_at": ago(9)}),
        ("Has a twin sister", {"created_at": ago(400), "pinned": True}),
        ("Works in radio", {"created_at": None}),
    )
    prune = only(found, "prune")
    assert (prune.memory_ids, prune.reason, prune.safe) == (["m0"], "stale", False)
    assert prune.why == "Written 181 days ago; when it was last used is unknown."


def test_pi_merges_by_keyword_overlap_within_one_category():
    first, second = (
        "Deploys the billing service from main every Friday",
        "Deploys the search service from main every Friday",
    )
    merge = only(plan((first, {"category": "work"}), (second, {"category": "work"}), rules="pi"), "merge")
    assert not merge.safe
    assert "merge" not in kinds(plan((first, {"category": "work"}), (second, {"category": "lessons"}), rules="pi"))


def test_pi_prunes_under_five_meaningful_words_but_never_unattended():
    found = plan("Allergic to penicillin", "每年四月做一次全面体检，需要加查甲状腺彩超", rules="pi")
    assert [(p.memory_ids, p.reason, p.safe) for p in found] == [(["m0"], "vague", False)]
