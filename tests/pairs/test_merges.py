import pytest

from benchmarks import corpus
from dreamkit.consolidate.audit import audit
from dreamkit.consolidate.drafts import draft
from dreamkit.consolidate.grouping import best_cliques, cliques
from dreamkit.language.words import content_words
from tests.pairs.stores import ago, kinds, only, plan

pytestmark = pytest.mark.usefixtures("warm_cache")
FACT, FULLER = "Has a parrot", "Has a parrot named Quill"
OVERLAPPING = (
    "Lena adopted a puppy from a shelter in April.",
    "Lena adopted a puppy, who has brought her a lot of joy.",
)


def test_the_text_that_covers_the_rest_survives_unchanged():
    merge = only(plan(FULLER, FACT), "merge")
    assert (merge.keep, merge.text, merge.safe) == ("m0", None, True)


def test_seven_hundred_copies_are_one_safe_proposal():
    merge = only(plan(*["User prefers the window seat", "user prefers the window seat."] * 350), "merge")
    assert len(merge.memories) == 700 and merge.safe


def test_a_looser_paraphrase_does_not_hold_up_the_copies():
    merge = only(plan(*["User is afraid of heights"] * 9, "Gets dizzy and scared when high up"), "merge")
    assert merge.safe and merge.memory_ids == [f"m{at}" for at in range(9)]


def test_many_wordings_of_one_fact_are_one_proposal():
    subjects, verbs = ("User ", "The user ", ""), ("prefers", "likes", "favours", "really prefers")
    ends = ("dark mode in the editor", "a dark theme in the editor", "the editor in dark mode")
    found = plan(*(f"{subject}{verb} {end}".capitalize() for subject in subjects for verb in verbs for end in ends))
    assert max(len(proposal.memories) for proposal in found) >= 30


def test_overlapping_memories_get_a_draft_with_every_word_for_review():
    merge = only(plan(*OVERLAPPING), "merge")
    assert not merge.safe and set(content_words(merge.text)) == set(content_words(" ".join(OVERLAPPING)))


@pytest.mark.parametrize("blocked", [{"locked": True}, {"pinned": True}, None])
def test_no_draft_is_offered_where_it_could_not_be_written(blocked):
    assert not plan(*((text, blocked or {}) for text in OVERLAPPING), can_rewrite=blocked is not None)


def test_a_draft_continues_a_shared_opening_and_repeats_no_sentence():
    assert draft(["Ran a race in May", "Ran a race with Bo"]) == "Ran a race in May, and with Bo."
    assert draft(["Likes tea. Lives in Rome.", "Likes tea. Has a cat"]) == "Likes tea. Lives in Rome. Has a cat."
    assert draft(["喜欢喝茶", "每天喝两杯"]) == "喜欢喝茶。每天喝两杯。"


def test_groups_are_not_chained_through_a_middle_member():
    assert cliques([(0, 1), (1, 2)], {(0, 1), (1, 2)}.__contains__) == [(0, 1)]
    found = plan("Enjoys crosswords", "Enjoys crosswords and kayaking", "Enjoys kayaking")
    assert not any({"m0", "m2"} <= set(proposal.memory_ids) for proposal in found)


def test_a_wording_joins_its_two_likes_rather_than_a_slightly_closer_stranger():
    scores = {(0, 1): 0.99, (0, 2): 0.9, (1, 2): 0.9, (2, 3): 0.95}
    assert best_cliques(scores, 0.5) == [(0, 1, 2)]


@pytest.mark.parametrize("third", [{(1, 2): 0.9}, {(1, 2): 0.55, (0, 2): 0.1}, {(1, 2): 0.45, (0, 2): 0.45}])
def test_a_group_takes_no_member_that_is_unrelated_to_one_or_weakly_tied_to_all(third):
    assert best_cliques({(0, 1): 0.99, **third}, 0.5) == [(0, 1)]


def test_doubtful_junk_gives_way_to_a_surer_merge():
    short, fuller = "Wants to learn more", "Wants to learn more Portuguese before the move"
    assert kinds(plan(short)) == kinds(plan(short, fuller, merge_threshold=1)) == ["prune"]
    assert [(p.kind, p.keep, p.memory_ids) for p in plan(short, fuller)] == [("merge", "m1", ["m0", "m1"])]


@pytest.mark.parametrize("junk", [["Likes the idea"], ["Wants to learn more"] * 3])
def test_clear_junk_and_copies_of_doubtful_junk_stay_junk(junk):
    found = plan(*junk, "Likes the idea of a four-day week", "Wants to learn more Portuguese before the move")
    assert [(p.kind, len(p.memories)) for p in found] == [("prune", len(junk))]


def test_facts_of_one_shape_about_different_people_are_left_alone():
    assert not plan("Vaki's favourite dish is goat cheese", "Vinasa's favourite dish is goat cheese")
    assert not plan("Nasi works as an auditor and lives in Lisbon", "Nasilo, an auditor, is based in Lisbon")
    assert not plan("To study law, Motifa hopes to relocate to Turin", "To study law, Mobi hopes to relocate to Turin")
    assert not plan("Gopa wants to move to Malmö to study law", "To study law, Pifa hopes to relocate to Malmö")


@pytest.mark.parametrize(
    "other", [{"user_id": "v"}, {"agent_id": "a"}, {"run_id": "r"}, {"status": "superseded"}, {"status": "expired"}]
)
def test_other_scopes_and_hidden_rows_are_never_compared(other):
    assert not plan(FACT, (FACT, other), "Lives in Denver", ("Lives in Portland", other))


@pytest.mark.parametrize("other", [{"actor": "bo"}, {"metadata": {"ticket": 7}}])
def test_copies_that_differ_in_speaker_or_metadata_need_review(other):
    assert not only(plan(FACT, (FACT, other)), "merge").safe


def test_a_merge_that_would_lose_a_category_needs_review():
    assert not only(plan((FACT, {"category": "pets"}), (FACT, {"category": "home"})), "merge").safe
    assert only(plan((FACT, {"category": "pets"}), FACT), "merge").keep == "m0"


@pytest.mark.parametrize("text", ["Had a migraine yesterday", "Flies to Oslo next week", "明天去医院复查"])
def test_a_relative_date_written_on_two_days_is_two_facts(text):
    assert not plan(text, text).safe()


def test_a_pinned_memory_only_ever_survives_unchanged():
    merge = only(plan((f"[PINNED] {FULLER}", {"pinned": True}), FULLER, FACT), "merge")
    assert (merge.keep, merge.text, len(merge.removed)) == ("m0", None, 2)
    assert not plan((FACT, {"pinned": True}), FULLER)
    assert not plan((FACT, {"pinned": True}), (FACT, {"pinned": True}))


def test_memories_whose_secrets_are_masked_alike_are_not_merged():
    assert kinds(plan("The wifi password is Fake-pass-1", "The wifi password is Fake-pass-2")) == ["rewrite"] * 2


def test_a_difference_past_what_the_models_read_is_never_safe():
    long = "The runbook says to drain the node, wait for the pods and check the dashboards. " * 40
    assert not plan(f"{long}Then reboot it.", f"{long}Then never reboot it.", long).safe()


@pytest.mark.parametrize("settings", [{}, {"merge_threshold": 0.1, "conflict_threshold": 0.1}, {"rules": "pi"}])
def test_no_memory_is_in_two_proposals(settings):
    ids = [id for proposal in plan(*corpus.texts(120), **settings) for id in proposal.memory_ids]
    assert len(ids) == len(set(ids)) > 10


@pytest.mark.parametrize("texts", [[], [""], ["", " "], ["…", "…"], ["\ud83d lone", "x" * 100_000]])
def test_degenerate_stores_are_planned_without_losing_text(texts):
    assert all({m.text for m in p.memories} == {"…"} or not p.memories[0].text.strip() for p in plan(*texts).safe())


def test_anything_that_opens_can_be_audited():
    result = audit(corpus.frame([FACT, FULLER]))
    assert result.pairs["duplicate"].item() > 0.9 and result.plan().store is result.store


@pytest.mark.parametrize(
    ("text", "days", "safe"),
    [
        ("Aims to hire two bakers this year", (20, 5), True),
        ("Aims to hire two bakers this year", (100, 5), False),
        ("Counts stock on the last Sunday of each month", (20, 5), True),
        ("Counted stock last Sunday", (20, 5), False),
    ],
)
def test_words_of_time_block_a_safe_merge_only_where_they_mean_other_days(text, days, safe):
    assert only(plan(*((text, {"created_at": ago(age)}) for age in days)), "merge").safe == safe


def test_a_name_that_is_also_a_word_is_still_someone_else():
    assert not plan("Hope's favourite dish is ramen", "The dish that Sosidi likes best is ramen")
