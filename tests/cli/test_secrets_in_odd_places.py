import json

from dreamkit.cli import main

FIRST, SECOND = ("ghp_" + word * 9 for word in ("Fake", "Mock"))


def planned(capsys, path, text):
    path.write_text(text)
    assert main(["plan", str(path), "--json"]) == 0
    out, err = capsys.readouterr()
    assert FIRST not in out + err
    return json.loads(out), err


def test_users_known_by_their_keys_are_masked_and_kept_apart(tmp_path, capsys):
    users = {"a": FIRST, "b": FIRST, "c": SECOND}
    rows = [{"id": id, "memory": "Owns a red kayak", "user_id": key, "actor_id": key} for id, key in users.items()]
    plan, _ = planned(capsys, tmp_path / "memories.json", json.dumps(rows))
    assert [sorted(proposal["memory_ids"]) for proposal in plan["proposals"]] == [["a", "b"]]


def test_a_secret_that_no_proposal_can_reach_is_reported(tmp_path, capsys):
    text = f"---\ntoken: {FIRST}\n---\n## Deploy with {FIRST}\n\n- [PINNED] The spare is {FIRST}\n"
    plan, err = planned(capsys, tmp_path / "MEMORY.md", text)
    assert [found["place"] for found in plan["secrets_outside_entries"]] == ["MEMORY.md, line 2", "MEMORY.md, line 4"]
    assert [found["state"] for found in plan["protected_secrets"]] == ["pinned"]
    assert len(err.splitlines()) == 3


def test_an_entry_of_a_linked_file_is_within_reach(tmp_path, capsys):
    (tmp_path / "CLAUDE.md").write_text(f"- Deploys with {FIRST}\n")
    (tmp_path / "AGENTS.md").symlink_to("CLAUDE.md")
    assert main(["plan", str(tmp_path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["secrets_outside_entries"] == []
