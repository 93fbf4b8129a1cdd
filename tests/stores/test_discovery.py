from dreamkit.stores.discovery import found_stores


def test_stores_are_found_in_the_agents_folders(made_up_home, monkeypatch):
    assert found_stores() == []
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(made_up_home / "elsewhere"))
    names = ["elsewhere/projects/app/memory/MEMORY.md", ".hermes/memories/USER.md", ".mem0/migrations_qdrant/meta.json"]
    for name in names:
        (made_up_home / name).parent.mkdir(parents=True)
        (made_up_home / name).touch()
    assert found_stores() == [("Claude Code", made_up_home / names[0]), ("Hermes", made_up_home / names[1])]


def test_profiles_and_moved_folders_are_found(made_up_home, monkeypatch):
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", str(made_up_home / "desk"))
    names = {
        "notes/MEMORY.md": "Claude Code",
        "desk/MEMORY.md": "OpenClaw",
        ".openclaw-work/workspace/MEMORY.md": "OpenClaw",
        ".hermes/profiles/coder/memories/MEMORY.md": "Hermes",
        "dsh/shop/MEMORY.md": "dsh",
    }
    for name in (*names, ".claude/settings.json"):
        (made_up_home / name).parent.mkdir(parents=True)
        (made_up_home / name).write_text('{"autoMemoryDirectory": "~/notes"}')
    assert found_stores() == [(agent, made_up_home / name) for name, agent in names.items()]
