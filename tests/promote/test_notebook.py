import pytest

from dreamkit import demo
from dreamkit.runs.promoting import measure_budget, score_recalls
from dreamkit.settings import Settings
from dreamkit.views import budget as budget_views
from dreamkit.views import promote as promote_views
from dreamkit.widgets import BudgetView, DiaryView, PromoteView, choose_memory_file, choose_recalls
from tests.llm_mock import MockLlm
from tests.promote.helpers import FACTS, PASSWORD, dsh_section, hits, promoted, write, write_log
from tests.widgets.helpers import markup, shown


def opened(recalls, folder):
    view = PromoteView(choose_recalls(recalls), choose_memory_file(folder / "MEMORY.md"))
    view.reload()
    assert view.error is None
    return view


@pytest.fixture
def view(tmp_path):
    groups = (
        hits(FACTS[0]),
        hits(FACTS[1], score=0.5),
        hits(f"<script>x</script> The password is {PASSWORD}", score=0.2),
    )
    return opened(write_log(tmp_path, *groups), tmp_path)


def test_sliders_and_presets_plan_again_and_can_be_saved(view):
    view.form.controls["threshold"].value = 0.3
    assert promoted(view.plan) == list(FACTS[:2])
    view.preset.value = "openclaw"
    assert (view.form.controls["threshold"].value, promoted(view.plan)) == (0.75, [])
    assert "No threshold can help" in shown(view)
    view.save_button.click()
    assert (Settings.load().promote, view.error) == (Settings.preset("openclaw").promote, None)


def test_memory_text_stays_text_and_secrets_stay_masked(view):
    view.ranking.act("explain", "2")
    assert "<script>x</script> The password is [hidden password]" in shown(view.breakdown)
    assert "<script>" not in markup(view)
    assert PASSWORD not in markup(view) + markup(DiaryView(view))


def test_dream_now_writes_and_lists_an_entry(view):
    diary = DiaryView(view)
    assert "set base_url and model under [llm]" in shown(diary)
    with MockLlm(lambda *_: "I watched the orders leave the warehouse in Ghent. " * 20) as mock:
        Settings(llm=mock.settings).save()
        diary.dream_button.click()
    assert (diary.error, len(diary.records.dreams)) == (None, 1)
    assert "I watched the orders" in shown(diary.diary)


def test_edited_queries_recall_again(tmp_path):
    view = opened(write(tmp_path / "notes.md", f"- {FACTS[0]}\n- {FACTS[3]}\n"), tmp_path)
    view.queries.value = "Who plays the cello?\nWhat does Oskar's daughter do?"
    view.recall_button.click()
    assert promoted(view.plan) == [FACTS[3]]


def test_budget_follows_the_chosen_host_and_names_what_is_never_seen(tmp_path):
    view = BudgetView(
        choose_memory_file(write(tmp_path / "MEMORY.md", "".join(f"- Note {n}\n" for n in range(1, 204))))
    )
    view.reload()
    assert "The file fits" in shown(view)
    assert "this limit is a guess" in shown(view)
    view.form.controls["host"].value = "claude-code"
    assert "this limit is a guess" not in shown(view)
    assert "stops reading at line 201. It never sees 3 entries whole. Never seen Line Note 201" in shown(view)
    assert view.entries["seen"].sum() == 200


def test_the_demo_shows_every_outcome_and_can_be_drawn_without_its_words(tmp_path):
    demo.copy_files(tmp_path)
    promotion, budget = score_recalls(tmp_path / "recalls.jsonl", tmp_path), measure_budget(tmp_path)
    assert {"queries", "score", "secret", "fragment", "junk", "known", "conflict"} <= set(promotion.outcome().funnel())
    assert (len(promoted(promotion.plan().safe())), budget.is_over()) == (5, True)
    assert "Tidepool" in promotion._repr_html_()
    assert "Tidepool" in budget._repr_html_()
    assert "Tidepool" not in promote_views.overview(promotion, text=False) + budget_views.overview(budget, text=False)


def test_keeping_both_sides_of_a_conflict_offers_the_recall_by_itself(tmp_path):
    write(tmp_path / "MEMORY.md", "- Ingrid lives in Oslo.\n")
    view = opened(write_log(tmp_path, hits("Ingrid lives in Madrid.")), tmp_path)
    view.review.list.act("reject", view.plan.proposals[0].id)
    assert [(proposal.kind, proposal.safe) for proposal in view.plan] == [("promote", False), ("conflict", False)]


def test_rejecting_a_reclaim_brings_up_the_next(tmp_path):
    memory = write(tmp_path / "MEMORY.md", dsh_section("2026-01-01", *FACTS))
    view = BudgetView(choose_memory_file(memory))
    view.reload()
    view.form.controls["limit"].value = len(memory.read_bytes()) - 1
    view.review.list.act("reject", view.plan.proposals[0].id)
    assert [proposal.memories[0].text for proposal in view.review.approved] == [FACTS[1]]


def test_the_demos_recalls_are_never_offered_for_a_persons_own_file(tmp_path):
    view = opened(demo.workspace() / "recalls.jsonl", tmp_path)
    view.review.apply_button.click()
    assert "do not belong in your memory file" in shown(view)
    assert not (tmp_path / "MEMORY.md").exists()


@pytest.mark.parametrize(("chooser", "name"), [("recalls", "recalls.jsonl"), ("recalls", ""), ("into", "MEMORY.md")])
def test_one_choice_takes_both_inputs_from_the_demo_to_a_workspace(tmp_path, chooser, name):
    write(tmp_path / "MEMORY.md", "# Memory\n")
    write_log(tmp_path, hits(FACTS[0]))
    view = opened(demo.workspace() / "recalls.jsonl", demo.workspace())
    getattr(view, chooser).choose(tmp_path / name)
    assert (promoted(view.plan), view.promotion.file.path) == ([FACTS[0]], tmp_path / "MEMORY.md")


def test_the_view_appears_first_and_the_other_candidates_are_judged_afterwards(tmp_path):
    texts = [f"The spare key to room {n} is with the porter." for n in range(60)]
    view = opened(write_log(tmp_path, *(hits(text, score=0.01) for text in texts)), tmp_path)
    view.judging.join()
    assert set(view.promotion.judge.verdicts) == set(texts)


def test_the_budgets_settings_can_be_saved(tmp_path):
    view = BudgetView(choose_memory_file(write(tmp_path / "MEMORY.md", "- Note\n")))
    view.reload()
    view.form.controls["limit"].value = 500
    view.save_button.click()
    assert Settings.load().budget.limit == 500
