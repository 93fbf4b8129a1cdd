"""The Promote and Budget notebooks in real JupyterLab."""

from playwright.sync_api import expect

from tests.promote.helpers import FACTS, hits, openclaw_section, read, write, write_log

MARKUP = "Tickets cost $5 and $10 at the <img src=x onerror=window.hacked=1> door in Ghent."


def nearly_full(spare):
    generated = openclaw_section("2026-01-01", *FACTS[2:])
    return f"# Notes\n\n<!--{'.' * (10_000 - spare - len(generated) - 17)}-->\n{generated}"


def test_promote_reclaims_to_make_room_and_undo_restores_the_bytes(lab, tmp_path):
    before = nearly_full(10)
    memory, archive = write(tmp_path / "MEMORY.md", before), tmp_path / "MEMORY.archive.md"
    write_log(tmp_path, hits(FACTS[0]), hits(MARKUP, queries=1))
    notebook = lab.open("promote", tmp_path)
    expect(notebook.text("No LLM endpoint is set")).to_be_visible()
    notebook.button("Explain").last.click()
    expect(notebook.text("Why candidate 2 scores")).to_be_visible()
    assert read(memory) == before

    notebook.button("Apply 2 changes").dblclick()
    expect(notebook.text("Applied 2 changes.")).to_be_visible()
    notebook.outputs.get_by_role("tab", name="Promotions").click()
    expect(notebook.text("signal-candidate")).to_be_visible()
    assert (read(memory).count(FACTS[0]), FACTS[2] in read(memory), FACTS[2] in read(archive)) == (1, False, True)
    assert len(read(memory)) <= 10_000

    notebook.button("Undo", exact=True).click()
    expect(notebook.text("Undone.")).to_be_visible()
    assert (read(memory), archive.exists()) == (before, False)
    assert notebook.errors() == []
    assert notebook.page.locator(".dk :is(img, script, mjx-container)").count() == 0


def test_budget_reclaims_and_undoes(lab, tmp_path):
    before = nearly_full(-10)
    memory = write(tmp_path / "MEMORY.md", before)
    notebook = lab.open("budget", memory)
    expect(notebook.text("10 over")).to_be_visible()
    notebook.button("Apply 1 change").click()
    expect(notebook.text("The file fits")).to_be_visible()
    assert FACTS[2] not in read(memory)
    notebook.button("Undo", exact=True).click()
    expect(notebook.text("Undone.")).to_be_visible()
    assert read(memory) == before
