import json
import re
from collections import Counter
from datetime import timedelta

import pytest

import dreamkit as dk
from dreamkit import demo
from dreamkit.clock import moment
from dreamkit.home import home
from dreamkit.language import models
from tests import mem0_stores


def test_mem0_itself_reads_searches_and_updates_the_demo(tmp_path):
    folder = demo.create(tmp_path / "demo")
    with mem0_stores.live_memory(mem0_stores.config(folder)) as memory:
        hit = memory.search("drug allergies", filters={"user_id": "noor"})["results"][0]
        assert hit["memory"] == "[PINNED] Allergic to penicillin"
        memory.update(hit["id"], "Allergic to penicillin and latex")
        assert [event["event"] for event in memory.history(hit["id"])] == ["ADD", "UPDATE"]


def test_the_demo_shows_every_finding_years_from_now_with_the_english_models_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "MULTILINGUAL", "no/such-model")
    later = moment() + timedelta(days=900)
    folder = demo.create(tmp_path / "demo", now=later)
    store = dk.open(folder / "mem0.json")
    audit = dk.audit(store, now=later, settings=dk.Settings.load(folder / "settings.toml"))
    plan = audit.plan()
    reasons = Counter(proposal.reason for proposal in plan)
    assert store.can_rewrite
    assert all(reasons[name] >= 2 for name in ("duplicate", "contradiction", "junk", "vague", "secret", "stale"))
    assert reasons["stale"] < 20
    assert "Echoes of boot files" in {proposal.details.get("group") for proposal in plan}
    assert max(Counter(id for proposal in plan for id in proposal.memory_ids).values()) == 1
    assert (audit.memories["pinned"].sum(), (audit.memories["status"] == "expired").sum()) == (4, 2)
    assert set(audit.memories["text"]) == set(dk.open(folder / "memories.json").memories()["text"])


def test_placeholders_are_filled_in_names_and_contents(tmp_path):
    folder = demo.copy_files(tmp_path / 'my "演示" folder', now="2031-05-20T12:00Z")
    for path in (path for path in folder.rglob("*") if path.is_file()):
        text = path.read_text(encoding="utf-8")
        assert not re.search(r"\{\{(date|time|ms|workspace)|/dot-", f"{path} {text}")
    assert dk.Settings.load(folder / "settings.toml").consolidate.boot_files == (f"{folder}/AGENTS.md",)
    assert (
        max(row["created_at"] for row in json.loads((folder / "memories.json").read_bytes())["results"])[:9]
        == "2031-05-1"
    )


def test_the_scratch_copy_is_private_and_is_kept_until_its_dates_grow_old():
    first = demo.workspace(now="2031-05-20")
    (first / "AGENTS.md").write_text("mine")
    assert [path for path in (first, *first.rglob("*")) if path.stat().st_mode & 0o077] == []
    assert demo.workspace(now="2031-05-22") == first
    assert demo.workspace(now="2031-05-30") != first
    assert (first / "AGENTS.md").read_text() == "mine"


def test_a_folder_in_use_is_refused(tmp_path):
    (tmp_path / "AGENTS.md").write_text("mine")
    with pytest.raises(dk.DreamkitError, match="not an empty folder"):
        demo.create(tmp_path)
    assert (tmp_path / "AGENTS.md").read_text() == "mine"


def test_a_failure_leaves_no_half_of_a_demo(monkeypatch):
    def fail(*_, **__):
        raise dk.DreamkitError("No model.")

    monkeypatch.setattr(models, "embed", fail)
    with pytest.raises(dk.DreamkitError):
        demo.workspace()
    assert [path for path in (home() / "demo").iterdir() if path.is_dir()] == []
