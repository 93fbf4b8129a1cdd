from playwright.sync_api import expect

from dreamkit.runs import snapshots

NOTES = "# Notes\n\n## Health\n- Is allergic to peanuts\n- Runs on Mondays\n"


def test_a_fact_that_another_tool_lost_is_restored_and_the_restore_undone(lab, tmp_path):
    (path := tmp_path / "MEMORY.md").write_text(NOTES)
    snapshots.take(path)
    path.write_text(damaged := NOTES.replace("- Is allergic to peanuts\n", ""))
    notebook = lab.open("history", path)
    expect(notebook.text("No remaining memory covers 1 fact.")).to_be_visible()
    assert path.read_text() == damaged
    notebook.button("Approve", exact=True).click()
    notebook.button("Apply 1 change").dblclick()
    expect(notebook.button("Undo this run")).to_be_visible()
    assert path.read_text() == NOTES
    notebook.button("Undo this run").click()
    expect(notebook.text("No remaining memory covers 1 fact.")).to_be_visible()
    assert path.read_text() == damaged and notebook.errors() == []
