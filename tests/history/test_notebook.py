import pandas as pd
import pytest

import dreamkit as dk
from dreamkit.cli import main
from dreamkit.runs import snapshots
from dreamkit.settings import Settings
from dreamkit.stores.textfile import FileWriter
from dreamkit.views import history
from dreamkit.widgets import HistoryView, choose_store
from tests.history.conftest import FACTS
from tests.plans import merge, plan_of, prune
from tests.promote.helpers import dsh_section
from tests.widgets.helpers import markup, shown


def opened(source):
    view = HistoryView(choose_store(source))
    view.reload()
    assert view.error is None
    return view


def applied(export):
    store = dk.open(export.path)
    return dk.apply(plan_of(store, merge(store, FACTS["tea2"], FACTS["tea"]), prune(store, FACTS["seat"])))


def test_the_first_visit_takes_a_snapshot_and_the_next_restores_from_it(export):
    assert "The first snapshot has just been taken" in shown(opened(export.path))
    export.drop("nuts", "job")
    view = opened(export.path)
    assert "No remaining memory covers 2 facts." in shown(view) and "nuts" not in export.texts()
    view.changes.tabs.act("tab", "Every change")
    assert "Removed Is allergic to peanuts ✕ Lost user ana other" in shown(view)
    review = view.changes.review
    review.list.act("approve", review.plan.proposals[0].id)
    review.apply_button.click()
    review.apply_button.click()
    assert list(export.texts()) == ["tea", "tea2", "nuts", "seat"]
    assert "covers 1 fact." in shown(view) and view.runs["in_effect"].tolist() == [1]
    review.undo_button.click()
    assert "nuts" not in export.texts() and view.runs["state"].tolist() == ["undone"]


def test_one_change_or_a_whole_run_is_undone_once(export):
    snapshots.take(export.path)
    run = applied(export)
    view = opened(export.path)
    assert "1 merge, 1 prune" in shown(view) and "<img" not in markup(view)
    for _ in range(2):
        view.run_list.changes.act("undo_one", f"{run.id} {run.active[1]}")
    assert set(export.texts()) == set(FACTS) - {"tea"} and "Partly undone" in shown(view)
    for _ in range(2):
        view.run_list.details.act("undo", run.id)
    assert export.texts() == FACTS and view.run_list.error is None and "Nothing has changed" in shown(view)


def test_an_interrupted_run_is_opened_and_can_be_finished(export, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(dk.DreamkitError):
        patch.setattr(FileWriter, "write", lambda *_: 1 / 0)
        applied(export)
    view = opened(export.path)
    assert "Interrupted" in shown(view) and "Pending" in shown(view)
    view.run_list.details.act("finish", view.run_list.opened.id)
    assert set(export.texts()) == {"tea2", "nuts", "job"} and "Interrupted" not in shown(view)


def test_a_files_run_shows_its_real_lines_masked_and_can_be_purged(tmp_path, made_up_home):
    (path := tmp_path / "MEMORY.md").write_text("- Likes tea\n- The password is Fake-pass-1\n")
    store = dk.open(path)
    run = dk.apply(plan_of(store, prune(store, "The password is [hidden password]")))
    view = opened(tmp_path)
    assert "0 lines added, 1 removed" in shown(view) and "Fake-pass-1" not in markup(view)
    view.run_list.details.act("purge", run.id)
    assert "Purged" in shown(view) and "Secret not purged" not in shown(view)
    assert not any(b"Fake-pass-1" in file.read_bytes() for file in made_up_home.rglob("*") if file.is_file())


def test_other_stores_runs_are_one_choice_away(export):
    applied(export)
    view = opened(pd.DataFrame({"text": ["Likes tea"]}))
    assert "0 runs, and 1 on other stores" in shown(view) and view.comparison is None
    view.run_list.which.value = True
    assert len(view.runs) == 1


def test_the_gates_panel_says_when_and_why_not_now(export):
    assert "Why not now — memories: 5 < 20." in shown(opened(export.path))
    export.write({str(n): f"Keeps boat {n} at the pier" for n in range(20)}, {str(n): f"u{n}" for n in range(20)})
    assert "Next run: due now." in shown(opened(export.path))
    main(["dream", str(export.path), "--auto"])
    text = shown(opened(export.path))
    assert "Why not now — time: 0.0h < 24h." in text and "Next run: 20" in text


def test_a_deleted_file_still_has_a_history(tmp_path):
    (path := tmp_path / "MEMORY.md").write_text("- Likes tea\n")
    snapshots.take(path)
    path.unlink()
    assert "Files deleted" in shown(opened(path)) and not path.exists()


def test_a_reclaim_is_listed_as_one_move_without_the_archives_headings(tmp_path):
    memory = tmp_path / "MEMORY.md"
    memory.write_text(dsh_section("2026-01-01", *FACTS.values()))
    tight = Settings().change(budget={"limit": memory.stat().st_size - 1})
    run = dk.apply(dk.measure_budget(memory, settings=tight).plan())
    table = history.change_table(run, history.worth_listing(run))
    assert (table.count("Moved"), "Added" in table, "Removed" in table) == (len(run.active), False, False)
