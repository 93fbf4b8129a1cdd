from dataclasses import replace

import dreamkit as dk
from dreamkit.home import home
from dreamkit.language import secrets
from dreamkit.runs.run import list_runs
from tests.widgets.conftest import TEXTS, TOKEN
from tests.widgets.helpers import click_on_its_way, markup, shown


def ids(plan):
    return [proposal.id for proposal in plan]


def test_only_safe_proposals_start_approved_and_nothing_is_written(desk):
    review = dk.review(desk.everything)
    assert ids(review.approved) == [desk.safe.id]
    assert "Apply will remove 1 memory. 1 of 4 proposals approved · 3 to decide" in shown(review)
    assert desk.texts() == TEXTS
    assert not home().exists()


def test_apply_does_what_was_decided_and_undo_gives_the_same_bytes(desk):
    before = desk.path.read_bytes()
    review = dk.review(desk.everything)
    review.list.act("save", desk.draft.id, "Runs in the park each Monday")
    review.list.act("choose", f"{desk.conflict.id} job1")
    assert "Apply will remove 3 memories and update 1 memory." in shown(review)
    review.apply_button.click()
    assert set(TEXTS) - set(desk.texts()) == {"tea1", "run1", "job2"}
    assert desk.texts()["run2"] == "Runs in the park each Monday"
    assert "removed 3 memories and updated 1 memory" in shown(review)
    review.undo_button.click()
    assert desk.path.read_bytes() == before
    assert len(review.approved) == 3
    assert review.error is None


def test_a_double_click_does_not_apply_the_plan_that_the_first_click_brought(desk):
    following = desk.plan(desk.proposal("prune", "junk", "old", safe=True))
    review = dk.review(desk.everything, on_change=lambda event: review.swap(following))
    review.apply_button.click()
    review.apply_button.click()
    assert "old" in desk.texts()
    assert len(list_runs()) == 1
    review.result.act("continue", "")
    review.apply_button.click()
    assert "old" not in desk.texts()


def test_apply_does_not_pass_to_a_plan_that_arrived_while_the_click_waited(desk):
    review = dk.review(desk.everything)
    click = click_on_its_way(review.apply_button, "click")
    review.swap(desk.plan(desk.proposal("prune", "junk", "old", safe=True)))
    click()
    assert desk.texts() == TEXTS
    assert "changed as you clicked" in shown(review.status)


def test_apply_waits_behind_the_persons_own_decisions_and_behind_an_equal_plan(desk):
    review = dk.review(desk.everything)
    click = click_on_its_way(review.apply_button, "click")
    review.list.act("approve", desk.stale.id)
    review.swap(desk.plan(*desk.everything))
    click()
    click()
    assert set(TEXTS) - set(desk.texts()) == {"tea1", "old"}
    assert review.error is None


def test_a_bulk_decision_covers_only_the_selection_that_was_on_screen(desk):
    review = dk.review(desk.everything)
    review.list.search.value = "park"
    click = click_on_its_way(review.list, "approve_all")
    review.list.search.value = ""
    click()
    assert ids(review.approved) == [desk.safe.id]


def test_a_double_click_undoes_one_run_only(desk):
    review = dk.review(desk.everything)
    review.apply_button.click()
    review.list.act("approve", desk.stale.id)
    review.apply_button.click()
    review.undo_button.click()
    review.undo_button.click()
    assert set(TEXTS) - set(desk.texts()) == {"tea1"}
    review.result.act("continue", "")
    review.undo_button.click()
    assert desk.texts() == TEXTS


def test_bulk_approval_decides_no_conflict_and_lifts_no_rejection(desk):
    review = dk.review(desk.everything)
    review.list.act("reject", desk.stale.id)
    review.list.act("approve_all", "")
    review.list.act("approve_page", " ".join(ids(desk.everything)))
    assert ids(review.approved) == [desk.safe.id, desk.draft.id]
    assert "passed over 2" in shown(review)


def test_a_bulk_decision_covers_only_the_group_and_can_be_taken_back(desk):
    review = dk.review(desk.everything)
    review.list.act("group", "Duplicates")
    review.list.act("reject_all", "")
    assert list(review.ballot.states.values()) == ["rejected", "rejected", "open", "open"]
    review.list.act("take_back", "")
    assert ids(dk.review(desk.everything).approved) == [desk.safe.id]


def test_a_bulk_approval_that_removes_much_of_the_store_says_so(desk):
    desk.write({f"n{n}": f"Note {n}" for n in range(40)})
    review = dk.review(replace(desk.plan(*(desk.proposal("prune", "stale", f"n{n}") for n in range(30))), loaded=40))
    assert "of the store" not in shown(review.tally)
    review.list.act("approve_all", "")
    assert "75% of the store" in shown(review.tally)


def test_decisions_survive_a_restart(desk):
    first = dk.review(desk.everything)
    first.list.act("reject", desk.safe.id)
    first.list.act("choose", f"{desk.conflict.id} job1")
    first.list.act("save", desk.draft.id, "每周一在公园跑步")
    draft, conflict = dk.review(desk.everything).approved
    assert (draft.text, conflict.keep, conflict.decided) == ("每周一在公园跑步", "job1", True)


def test_a_rejection_in_another_notebook_stops_apply(desk):
    review = dk.review(desk.everything)
    dk.review(desk.everything).list.act("reject", desk.safe.id)
    review.apply_button.click()
    assert desk.texts() == TEXTS
    assert "changed in another notebook" in shown(review)


def test_a_proposal_waits_for_the_unsafe_one_that_it_requires(desk):
    needy = replace(desk.safe, requires=(desk.stale.id,))
    review = dk.review(desk.plan(needy, desk.stale))
    review.list.act("approve", needy.id)
    assert len(review.approved) == 0
    assert "waits for 1 other proposal" in shown(review)
    review.list.act("approve", desk.stale.id)
    assert len(review.approved) == 2


def test_a_memory_changed_during_the_review_is_refused_and_named(desk):
    review = dk.review(desk.everything)
    desk.write({**TEXTS, "tea1": "Drinks black tea"})
    review.apply_button.click()
    assert desk.texts()["tea1"] == "Drinks black tea"
    assert "Refused 1 proposal" in shown(review)
    assert review.undo_button.disabled


def test_a_failure_shows_in_the_widget_and_apply_can_be_tried_again(desk):
    review = dk.review(desk.everything)
    desk.path.unlink()
    review.apply_button.click()
    assert "does not exist" in shown(review.status)
    desk.write(TEXTS)
    review.apply_button.click()
    assert "tea1" not in desk.texts()
    assert shown(review.status) == ""


def test_a_redaction_asks_for_rotation_and_purge_clears_the_journal(desk):
    def copies():
        return [file for file in home().rglob("*") if file.is_file() and TOKEN.encode() in file.read_bytes()]

    redaction = desk.proposal("rewrite", "secret", "key", keep="key", text=secrets.redact(TEXTS["key"]))
    review = dk.review(desk.plan(redaction))
    review.list.act("approve", redaction.id)
    review.apply_button.click()
    assert "Rotate the secret" in shown(review)
    assert TOKEN not in markup(review)
    assert copies()
    review.result.act("purge", review.runs[0].id)
    assert copies() == []
    assert "Purge the secret" not in shown(review)


def test_an_edit_that_holds_a_secret_is_refused_and_not_stored(desk):
    review = dk.review(desk.everything)
    review.list.act("save", desk.draft.id, f"Runs with {TOKEN}")
    assert "looks like a secret" in shown(review.status)
    assert ids(review.approved) == [desk.safe.id]


def test_an_edit_that_leaves_a_mask_in_place_never_writes_the_mask(desk):
    rewrite = desk.proposal("rewrite", "wording", "key", keep="key", text="Key")
    review = dk.review(desk.plan(rewrite))
    review.list.act("save", rewrite.id, rewrite.memories[0].text.replace(" for now", ""))
    review.apply_button.click()
    assert desk.texts()["key"] == f"The staging key is {TOKEN}"


def test_filters_search_and_pages(desk):
    many = [replace(desk.stale, id=f"p{n}", why=f"Note {n:03}", score=n / 100) for n in range(95)]
    review = dk.review(desk.plan(desk.safe, *many))
    review.list.act("page", "99")
    assert "91–96 of 96" in shown(review)
    review.list.search.value = "NOTE 04"
    assert "p42" in ids(review.list.matching)
    assert "p52" not in ids(review.list.matching)
    review.list.search.value = ""
    review.list.order.value = "Highest score first"
    review.list.state.value = "open"
    assert ids(review.list.matching)[:2] == ["p94", "p93"]
    review.list.score.value = 0.9
    review.list.act("approve_all", "")
    assert ids(review.approved) == [desk.safe.id, "p90", "p91", "p92", "p93", "p94"]
    review.list.state.value = "rejected"
    assert "No proposal matches" in shown(review)


def test_memory_text_stays_text_and_out_of_the_saved_notebook(desk):
    review = dk.review(desk.everything)
    assert "<img" not in markup(review)
    assert TEXTS["old"] in shown(review)
    assert "tea" not in str(review._repr_mimebundle_())


def test_file_changes_show_before_anything_is_written(tmp_path):
    from dreamkit.consolidate.actions import forget

    file = tmp_path / "MEMORY.md"
    file.write_text("# Notes\n\n- Likes tea\n- Likes rain\n")
    store = dk.open(file)
    review = dk.review(forget(store, store.memories()["id"][1]))
    review.list.act("approve_all", "")
    review.preview_button.click()
    assert "0 lines added, 1 removed" in shown(review.files)
    assert "rain" in file.read_text()


def test_an_empty_plan_says_so(desk):
    review = dk.review(desk.plan())
    assert "Nothing to review" in shown(review)
    assert review.apply_button.disabled


def test_an_approval_of_one_draft_does_not_pass_to_a_redraft(desk):
    review = dk.review(desk.plan(desk.draft))
    review.list.act("approve", desk.draft.id)
    review.swap(desk.plan(desk.draft.edit("On Mondays, runs in the park")))
    assert (review.ballot.states, len(review.approved)) == ({desk.draft.id: "open"}, 0)
