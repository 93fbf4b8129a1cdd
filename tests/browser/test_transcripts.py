"""The Transcripts notebook in real JupyterLab."""

from playwright.sync_api import expect

from tests.transcripts.logs import NOW, Talk, write

RULE = "Never put <img src=x onerror=window.hacked=1> or prices like $5 and $10 in templates."


def test_a_mined_rule_is_shown_as_text_applied_and_undone(lab, tmp_path):
    memory = tmp_path / "MEMORY.md"
    memory.write_text("# Project memory\n")
    yesterday = (NOW - NOW.now(NOW.tzinfo)).days + 2
    write("claude", tmp_path, [Talk("one", [RULE], yesterday)], tmp_path)
    notebook = lab.open("transcripts", tmp_path)
    notebook.button("Approve", exact=True).last.click()
    assert memory.read_text() == "# Project memory\n"

    notebook.button("Apply 1 change").dblclick()
    expect(notebook.text("Applied 1 change.")).to_be_visible()
    assert memory.read_text().count("$5 and $10") == 1

    notebook.button("Undo", exact=True).click()
    expect(notebook.text("Undone.")).to_be_visible()
    assert memory.read_text() == "# Project memory\n"
    assert notebook.errors() == []
    assert notebook.page.locator(".dk :is(img, script, mjx-container)").count() == 0
