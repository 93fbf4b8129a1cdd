"""The Audit, Consolidate and Tune views, with the real models."""

import json
import re
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pandas as pd
import pytest

from dreamkit import demo
from dreamkit.settings import Settings
from dreamkit.widgets import AuditView, ConsolidateView, HistoryView, TuneView, choose_store
from tests.llm_mock import MockLlm
from tests.widgets.conftest import TOKEN
from tests.widgets.helpers import markup, open_widgets, shown

ROWS = {
    "allergy1": ("Ana is allergic to penicillin and carries an alert card", 3),
    "allergy2": ("Ana is allergic to penicillin and carries an alert card", 2),
    "lisbon": ("Ana lives in Lisbon", 90),
    "toronto": ("Ana lives in Toronto", 1),
    "boat": ("Ana keeps her sailing boat at the north marina", 400),
    "piano": ("Ana takes piano lessons with Mr Okafor", 200),
    "key": (f"[PINNED] The staging key is {TOKEN}", None),
}


@pytest.fixture
def export(tmp_path):
    def row(id, text, days):
        dated = {} if days is None else {"created_at": (datetime.now(UTC) - timedelta(days)).isoformat()}
        return {"id": id, "memory": text, "user_id": "ana", **dated}

    path = tmp_path / "export.json"
    path.write_text(json.dumps({"results": [row(id, *fields) for id, fields in ROWS.items()]}))
    return path


def loaded(kind, source):
    view = kind(choose_store(source))
    view.reload()
    assert view.error is None
    return view


def test_the_audit_leads_with_secrets_and_says_what_is_unknown(export):
    view = loaded(AuditView, export)
    health = shown(view.health)
    order = ["Rotate the secrets in 1 memory", "Unpin 1 memory", "Decide 1 conflict", "Apply 1 safe proposal"]
    assert [health.index(step) for step in order] == sorted(health.index(step) for step in order)
    assert "over a year 1 unknown 1" in health
    assert "Not in the first person" in health
    assert TOKEN not in markup(view)
    assert view.audit._repr_html_().count("What to do next") == 1


def test_the_table_searches_and_filters(export):
    table = loaded(AuditView, export).table
    table.search.value = "LIVES ana"
    assert table.matching["id"].tolist() == ["toronto", "lisbon"]
    table.search.value = "(["
    assert "No memory matches" in shown(table)
    table.search.value, table.kind.value = "", "With a secret"
    assert table.matching["id"].tolist() == ["key"]


@pytest.mark.parametrize(
    ("act", "holds"),
    [
        (("pin", "boat"), lambda rows: rows.at["boat", "pinned"]),
        (("unpin", "key"), lambda rows: not rows.at["key", "pinned"]),
        (("forget", "boat"), lambda rows: "boat" not in rows.index),
        (("save", "boat", "Ana sold her boat"), lambda rows: rows.at["boat", "text"] == "Ana sold her boat"),
    ],
)
def test_a_change_from_the_table_waits_for_apply_and_can_be_undone(export, act, holds):
    before, view = export.read_bytes(), loaded(AuditView, export)
    view.table.rows.act(*act)
    assert export.read_bytes() == before
    view.table.review.apply_button.click()
    assert holds(view.memories.set_index("id"))
    view.table.review.undo_button.click()
    assert export.read_bytes() == before
    assert not holds(view.memories.set_index("id"))


def test_what_was_applied_to_a_dataframe_survives_another_audit():
    view = loaded(ConsolidateView, pd.DataFrame({"id": ["a", "b"], "text": [ROWS["boat"][0]] * 2}))
    view.review.apply_button.click()
    view.again_button.click()
    assert len(view.audit.memories) == 1


@pytest.mark.parametrize("kind", [AuditView, ConsolidateView, TuneView])
def test_a_bad_choice_hides_the_previous_store_until_a_good_one(export, tmp_path, kind):
    view = loaded(kind, export)
    view.source.path.value = str(tmp_path / "gone.json")
    assert shown(view).endswith("gone.json does not exist. Check the path. Try again")
    (tmp_path / "MEMORY.md").write_text("# Notes\n")
    view.source.path.value = f' "{tmp_path / "MEMORY.md"}" '
    assert "0 memories" in shown(view)
    assert view.error is None


def test_the_llm_is_asked_only_at_the_press_of_its_button(export):
    with MockLlm(lambda system, user: "distinct") as mock:
        Settings(llm=mock.settings).save()
        view = loaded(ConsolidateView, export)
        assert mock.requests == []
        view.llm_button.click()
    assert "The LLM has answered" in shown(view.status)


def test_a_slider_plans_again_and_save_is_read_by_the_other_notebooks(export):
    before, view = export.read_bytes(), loaded(TuneView, export)
    view.form.controls["stale_days"].value = 300
    assert view.threshold == "stale_days"
    assert "0 entered and 1 left. Stale −1" in shown(view.summary)
    assert "piano" in shown(view.left)
    assert "cut 300" in shown(view.charts)
    Settings().change(promote={"threshold": 0.7}).save()
    view.save_button.click()
    assert Settings.load() == Settings().change(consolidate={"stale_days": 300}, promote={"threshold": 0.7})
    assert [p.memory_ids for p in loaded(ConsolidateView, export).review.plan if p.reason == "stale"] == [["boat"]]
    assert export.read_bytes() == before


def test_every_slider_can_go_to_both_ends(export):
    view = loaded(TuneView, export)
    for control in view.form.controls.values():
        for end in ("min", "max") if hasattr(control, "min") else ():
            control.value = getattr(control, end)
            assert view.error is None
    view.presets.act("preset", "pi")
    assert view.tuned.consolidate == Settings.preset("pi").consolidate
    view.reset_button.click()
    assert view.tuned == Settings()


def test_decisions_become_curves_and_a_suggestion_that_separates_them(tmp_path):
    hobbies = ["chess", "rowing", "pottery", "archery", "beekeeping", "astronomy", "fencing", "origami"]
    dates = [datetime.now(UTC) - timedelta(days) for days in (190, 200, 210, 220, 500, 600, 700, 800)]
    texts = [f"Goes to the {hobby} club in the old town hall" for hobby in hobbies]
    frame = pd.DataFrame({"id": hobbies, "text": texts, "user_id": hobbies, "created_at": dates})
    frame.to_csv(tmp_path / "export.csv", index=False)
    review = loaded(ConsolidateView, tmp_path / "export.csv").review
    for proposal in review.plan:
        review.list.act("reject" if proposal.memory_ids[0] in hobbies[:4] else "approve", proposal.id)
    view = loaded(TuneView, tmp_path / "export.csv")
    view.tabs.act("tab", "stale_days")
    assert "Recall" in shown(view.charts)
    view.suggestion.act("use", re.search(r'data-value="(.*?)"', markup(view.suggestion))[1])
    assert sorted(proposal.memory_ids[0] for proposal in view.plan) == sorted(hobbies[4:])
    assert "agree with this cut" in shown(view.suggestion)


def name_boot_files(view, *names):
    view.boot_files.toggle_button.click()
    view.boot_files.paths.value = "\n".join(names)
    view.boot_files.save_button.click()


def echoes(plan):
    return [proposal.memory_ids for proposal in plan if "boot files" in proposal.details.get("group", "")]


def test_a_boot_file_named_in_the_notebook_is_saved_by_its_full_path_and_its_echoes_are_proposed(
    export, tmp_path, monkeypatch
):
    monkeypatch.setenv("DREAMKIT_START", str(tmp_path))
    (tmp_path / "AGENTS.md").write_text(f"- {ROWS['piano'][0]}.\n")
    view = loaded(ConsolidateView, export)
    name_boot_files(view, "AGNETS.md")
    assert "AGNETS.md does not exist" in shown(view)
    assert Settings.load() == Settings()
    name_boot_files(view, "AGENTS.md")
    assert Settings.load().consolidate.boot_files == (str(tmp_path / "AGENTS.md"),)
    assert echoes(view.review.plan) == [["piano"]]


def test_a_boot_file_that_has_gone_can_be_struck_off_in_the_notebook(export, tmp_path):
    Settings().change(consolidate={"boot_files": str(tmp_path / "gone.md")}).save()
    view = AuditView(choose_store(export))
    view.reload()
    assert "Save and audit again" in shown(view)
    name_boot_files(view)
    assert "What to do next" in shown(view)


def test_the_demo_shows_its_echoes_and_its_boot_file_is_never_saved(monkeypatch):
    monkeypatch.delenv("DREAMKIT_SOURCE", raising=False)
    view = loaded(TuneView, demo.workspace() / demo.CONFIG)
    view.presets.act("preset", "default")
    view.form.controls["stale_days"].value = 300
    view.save_button.click()
    assert echoes(view.plan)
    assert Settings.load() == Settings().change(consolidate={"stale_days": 300})


def test_only_the_sliders_that_the_rules_use_are_shown(export):
    view = loaded(TuneView, export)
    assert ("Echo threshold" in shown(view.form), "Keyword overlap" in shown(view.form)) == (True, False)
    view.presets.act("preset", "pi")
    assert ("Echo threshold" in shown(view.form), "Keyword overlap" in shown(view.form)) == (False, True)


def test_every_slider_in_sight_has_its_chart_and_its_nearest_cases():
    view, charted = loaded(TuneView, demo.workspace() / demo.CONFIG), set()
    for preset in ("default", "pi"):
        view.presets.act("preset", preset)
        for name in re.findall(r'data-value="(.*?)"', markup(view.tabs)):
            view.tabs.act("tab", name)
            assert f"cut {getattr(view.tuned.consolidate, name):g}" in shown(view.charts)
            assert "Nearest the cut" in shown(view.nearest)
            charted.add(name)
    assert {name for name, control in view.form.controls.items() if hasattr(control, "min")} - charted == {
        "max_rewrites"
    }


def test_the_echo_chart_asks_for_a_boot_file(export):
    view = loaded(TuneView, export)
    view.form.controls["echo_threshold"].value = 0.5
    assert "No boot file is named" in shown(view.charts)


@pytest.mark.parametrize("kind", [AuditView, ConsolidateView, TuneView])
def test_half_an_emoji_does_not_stop_a_view_from_being_sent(kind, tmp_path):
    rows = [{"id": str(n), "memory": "Ana loves the sea \ud83d", "user_id": user} for n, user in enumerate("aa\ud83d")]
    (tmp_path / "cut.json").write_text(json.dumps(rows))
    before = set(open_widgets())
    view = loaded(kind, tmp_path / "cut.json")
    states = [widget.get_state() for id, widget in open_widgets().items() if id not in before]
    assert (
        "the sea \ufffd" in json.dumps(states, ensure_ascii=False).encode().decode() + view.audit.plan()._repr_html_()
    )
    assert view.audit._repr_html_().encode()


def test_closed_confirmations_leave_no_widget_behind(export):
    table = loaded(AuditView, export).table
    before = set(open_widgets())
    for act in ("pin", "forget"):
        table.rows.act(act, "boat")
    table.close_button.click()
    assert set(open_widgets()) == before


def test_pressing_open_after_typing_a_path_reads_it_once(export):
    source, loads = choose_store("elsewhere.json"), []
    source.follow(lambda: loads.append(source.value))
    source.path.value = str(export)
    source.open_button.click()
    assert loads == [str(export)]


def test_an_interrupted_audit_offers_to_try_again(export, monkeypatch):
    view = AuditView(choose_store(export))
    monkeypatch.setattr(view, "load", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        view.reload()
    assert shown(view) == "Try again"


def test_a_store_that_is_mostly_stale_comes_with_a_caution(export):
    assert "Think twice" not in shown(loaded(AuditView, export))
    old = pd.DataFrame({"text": [ROWS["boat"][0], ROWS["piano"][0]], "created_at": "2020-05-01"})
    assert "100% of the store for age. The newest memory is from 2020-05-01" in shown(loaded(AuditView, old))


def test_one_stores_report_is_not_offered_under_another(export, tmp_path):
    view = loaded(AuditView, export)
    view.export.path.value = str(tmp_path / "report.html")
    view.export.export_button.click()
    assert "Download" in shown(view)
    (tmp_path / "MEMORY.md").write_text("# Notes\n")
    view.source.choose(tmp_path / "MEMORY.md")
    assert "Download" not in shown(view)


def test_history_finds_a_run_made_elsewhere_when_it_reads_again(export):
    history = loaded(HistoryView, export)
    loaded(ConsolidateView, export).review.apply_button.click()
    history.again_button.click()
    assert len(history.runs) == 1
