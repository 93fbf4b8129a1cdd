"""The Consolidate, Audit and Tune notebooks in real JupyterLab, on a real mem0 store."""

import json

import pytest
from playwright.sync_api import expect

from dreamkit.runs.run import list_runs
from dreamkit.settings import Settings
from tests.mem0_stores import config, live_memory, points, remember

MARKUP = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script> Tickets cost $5 and $10 at the door'
SECRET = "The password is Fake-pass-1"
COPY = "Ana is allergic to penicillin and carries a medical alert card"
BOAT = "Ana keeps her sailing boat at the north marina"
OLD_CITY, NEW_CITY = "Ana lives in Lisbon", "Ana lives in Toronto"


class Mem0:
    def __init__(self, folder):
        self.config, self.file = config(folder), folder / "mem0.json"
        self.file.write_text(json.dumps(self.config))
        with live_memory(self.config) as memory:
            for text in (COPY, COPY, BOAT, BOAT, OLD_CITY, NEW_CITY, f"{MARKUP}. {SECRET}"):
                remember(memory, text)

    def points(self):
        with live_memory(self.config) as memory:
            return points(memory)

    def texts(self):
        return sorted(payload["data"] for payload, _ in self.points().values())


@pytest.fixture
def mem0(tmp_path):
    return Mem0(tmp_path)


def test_a_double_click_applies_once_and_undo_restores_ids_payloads_and_vectors(lab, mem0):
    before = mem0.points()
    notebook = lab.open("consolidate", mem0.file)
    expect(notebook.text("Apply will remove 2 memories.")).to_be_visible()
    assert mem0.points() == before

    notebook.button("Keep B", exact=True).click()
    notebook.button("Apply 3 changes").dblclick()
    expect(notebook.text("Applied 3 changes.")).to_be_visible()
    assert mem0.texts() == sorted([COPY, BOAT, NEW_CITY, f"{MARKUP}. {SECRET}"])

    notebook.button("Undo", exact=True).dblclick()
    expect(notebook.text("Undone.")).to_be_visible()
    assert mem0.points() == before
    assert [run.state for run in list_runs()] == ["undone"]
    assert notebook.errors() == []

    expect(notebook.page.locator(".dk-proposal").get_by_text(MARKUP).first).to_be_visible()
    assert notebook.page.locator(".dk :is(img, script, mjx-container)").count() == 0
    assert notebook.page.evaluate("window.hacked") is None
    assert "Fake-pass-1" not in notebook.page.content()

    for dark, green in ((False, "rgb(28, 124, 74)"), (True, "rgb(95, 203, 143)")):
        notebook.set_dark(dark)
        expect(notebook.text("= Keep")).to_have_css("color", green)


def test_the_keyboard_decides_and_edits_and_a_new_kernel_remembers(lab, mem0):
    notebook = lab.open("consolidate", mem0.file)
    keys, cells = notebook.page.keyboard, notebook.page.locator(".jp-Cell").count()
    merges = notebook.page.locator('.dk-proposal[data-kind="merge"]')
    merges.first.get_by_text("Why").click()
    keys.press("r")
    expect(merges.first).to_have_attribute("data-state", "rejected")
    keys.press("e")
    expect(merges.last.locator("textarea")).to_be_focused()
    keys.press("ControlOrMeta+a")
    keys.type("Ana asked for 乌龙茶")
    keys.press("Control+Enter")
    expect(notebook.text("Apply will remove 1 memory and update 1 memory.")).to_be_visible()
    assert notebook.page.locator(".jp-Cell").count() == cells
    notebook.close()

    notebook = lab.open("consolidate", mem0.file)
    notebook.button("Apply 1 change").click()
    expect(notebook.text("Applied 1 change.")).to_be_visible()
    assert len(mem0.texts()) == 6
    assert "Ana asked for 乌龙茶" in mem0.texts()


def test_deciding_the_last_of_a_page_turns_it_and_one_key_keeps_the_suggested_side(lab, tmp_path):
    rows = [
        {"id": f"{user}{year}", "memory": text, "user_id": f"u{user}", "created_at": f"{year}-01-01"}
        for user in range(12)
        for year, text in ((2020, OLD_CITY), (2021, NEW_CITY))
    ]
    (tmp_path / "export.json").write_text(json.dumps(rows))
    notebook = lab.open("consolidate", tmp_path / "export.json")
    notebook.text("Why").click()
    for decided in range(1, 13):
        # The tenth is followed at once by a key that is too early for the next page.
        press = "keys => keys.forEach(key => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', key)))"
        notebook.page.evaluate(press, [{"key": key, "bubbles": True} for key in ("yr" if decided == 10 else "y")])
        expect(notebook.text(f"{decided} of 12 proposals approved")).to_be_visible()
        if decided == 10:
            expect(notebook.text("11–12 of 12")).to_be_visible()
    notebook.button("Apply 12 changes").click()
    expect(notebook.text("Applied 12 changes.")).to_be_visible()
    assert {row["memory"] for row in json.loads((tmp_path / "export.json").read_text())} == {NEW_CITY}


def test_a_store_chosen_in_audit_reaches_its_table_and_the_other_notebooks(lab, mem0, tmp_path):
    other = tmp_path / "MEMORY.md"
    other.write_text("- Deploys go out on Tuesday mornings\n")
    audit = lab.open("audit", other)
    audit.outputs.get_by_placeholder("Give the path").fill(str(mem0.file))
    audit.page.keyboard.press("Enter")
    audit.page.locator("tr[data-row]", has_text=OLD_CITY).get_by_role("button", name="Forget").dblclick()
    expect(audit.text("Forget this memory?")).to_be_in_viewport()
    assert OLD_CITY in mem0.texts()
    audit.button("Apply 1 change").click()
    expect(audit.page.locator("tr[data-row]")).to_have_count(6)
    assert OLD_CITY not in mem0.texts()

    tune = lab.open("tune", other)
    expect(tune.text("6 memories in 1 scope")).to_be_visible()
    tune.outputs.get_by_role("slider").first.press("ArrowRight")
    tune.button("Save settings").click()
    expect(tune.text("Saved to")).to_be_visible()
    assert Settings.load() != Settings()
    assert audit.errors() + tune.errors() == []


def test_apply_clicked_straight_after_typing_another_path_changes_neither_store(lab, tmp_path):
    copies = json.dumps([{"id": id, "memory": BOAT} for id in "ab"])
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    for file in (first, second):
        file.write_text(copies)
    notebook = lab.open("consolidate", first)
    notebook.outputs.get_by_placeholder("Give the path").fill(str(second))
    notebook.button("Apply 1 change").evaluate("button => { document.activeElement.blur(); button.click() }")
    expect(notebook.text("changed as you clicked")).to_be_visible()
    assert first.read_text() == second.read_text() == copies

    # Keys pressed beside the list are not JupyterLab's, for which "r" would drop the view.
    notebook.text("Apply will").click()
    notebook.page.keyboard.type("rjs")
    expect(notebook.page.locator(".dk-proposal")).to_have_attribute("data-state", "skipped")


def test_running_a_cell_again_lets_go_of_its_earlier_view(lab, tmp_path):
    (tmp_path / "MEMORY.md").write_text("- Deploys go out on Tuesday mornings\n")
    notebook = lab.open(
        [
            "import gc, weakref\nfrom dreamkit.widgets import *\nviews = globals().get('views', [])",
            "source = globals().get('source') or choose_memory_file()",
            "view = BudgetView(source)\nview.show()\nviews.append(weakref.ref(view))",
            "gc.collect()\nprint('Alive:', [ref() is not None for ref in views])",
        ],
        tmp_path,
    )
    notebook.run_all()
    expect(notebook.text("Alive: [False, True]")).to_be_visible()
    expect(notebook.text("The file fits")).to_be_visible()
    assert notebook.errors() == []
