import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest

import dreamkit as dk
from dreamkit.cli import main
from dreamkit.runs import snapshots
from dreamkit.runs.comparison import compare
from dreamkit.runs.purge import purge
from dreamkit.stores.snapshots import Snapshot, Snapshots
from tests.history.conftest import FACTS
from tests.mem0_stores import config, live_memory, points, remember
from tests.plans import plan_of, prune, rewrite
from tests.platform_mock import MockPlatform

SECRET = "Fake-Pass-1"


def outcomes(comparison):
    return {difference.memory.text: (difference.change, difference.coverage) for difference in comparison.differences}


def state_bytes(home):
    return b"".join(file.read_bytes() for file in (home / "dreamkit").rglob("*") if file.is_file()).lower()


def test_only_facts_that_nothing_covers_are_flagged(export):
    snapshots.take(export.path)
    left = {"tea2": FACTS["tea2"], "job": "Works at Globex as a designer", "chair": FACTS["seat"], "new": "Owns a cat"}
    export.write(left)
    comparison = compare(export.path)
    found = outcomes(comparison)
    assert found.pop(FACTS["tea"])[1] in ("covered", "probably covered")
    assert found == {
        FACTS["nuts"]: ("removed", "lost"),
        FACTS["job"]: ("edited", "lost"),
        FACTS["seat"]: ("moved", None),
        "Owns a cat": ("added", None),
    }
    assert [difference.memory.id for difference in comparison.lost] == ["nuts", "job"]
    assert comparison.frame().set_index("id").loc["tea", "nearest"] == FACTS["tea2"]
    assert "<img" not in comparison._repr_html_() and not len(comparison.plan().safe())


def test_a_heartbeat_is_no_lost_fact(export):
    export.write({**FACTS, "beat": "HEARTBEAT_OK"})
    snapshots.take(export.path)
    export.drop("beat")
    assert outcomes(compare(export.path)) == {"HEARTBEAT_OK": ("removed", "no fact")}


def test_another_users_copy_or_an_expired_one_covers_nothing(export):
    rows = [
        {"id": "a", "memory": FACTS["nuts"], "user_id": "ana"},
        {"id": "b", "memory": FACTS["nuts"], "user_id": "bo"},
    ]
    rows.append({**rows[0], "id": "c", "expiration_date": "2020-01-01"})
    export.path.write_text(json.dumps(rows))
    snapshots.take(export.path)
    export.path.write_text(json.dumps(rows[1:]))
    assert [difference.memory.id for difference in compare(export.path).lost] == ["a"]


def test_the_same_words_under_another_heading_cover_nothing_unless_they_moved_there(tmp_path):
    (path := tmp_path / "MEMORY.md").write_text("## alpha\n- Port: 8080\n- Runs Debian\n\n## beta\n- Port: 8080\n")
    snapshots.take(path)
    path.write_text("## beta\n- Port: 8080\n- Runs Debian\n")
    assert outcomes(compare(path)) == {"Port: 8080": ("removed", "lost"), "Runs Debian": ("moved", None)}


def test_a_deleted_topic_file_is_seen_from_the_index_and_may_be_covered_by_another(tmp_path):
    (folder := tmp_path / "memory").mkdir()
    (folder / "MEMORY.md").write_text("- [Tests](tests.md)\n")
    (folder / "tests.md").write_text("# Tests\n\n- Never mock the database\n- Run the linter before each commit\n")
    snapshots.take(folder / "MEMORY.md")
    (folder / "tests.md").unlink()
    (folder / "all.md").write_text("## Habits\n- Run the linter before each commit.\n")
    comparison = compare(folder / "MEMORY.md")
    assert [difference.memory.text for difference in comparison.lost] == ["Never mock the database"]
    assert [p.why for p in comparison.plan()] == ["tests.md was deleted. Of its entries, nothing covers 1 of 2."]


def test_dreamkits_own_changes_are_told_from_others(export):
    snapshots.take(export.path)
    store = dk.open(export.path)
    run = dk.apply(plan_of(store, prune(store, FACTS["nuts"])))
    export.drop("job")
    assert {d.memory.id: d.run for d in compare(export.path).differences} == {"nuts": run.id, "job": None}


def test_an_entry_that_dreamkit_rewrote_is_its_own_on_both_sides(tmp_path):
    (path := tmp_path / "MEMORY.md").write_text("- Likes tea\n")
    snapshots.take(path)
    store = dk.open(path)
    run = dk.apply(plan_of(store, rewrite(store, "Likes tea", "Owns a cat")))
    assert {d.change: d.run for d in compare(path).differences} == {"removed": run.id, "added": run.id}


def test_a_routine_snapshot_of_the_morning_after_does_not_hide_the_night_but_one_by_hand_starts_afresh(export):
    evening = snapshots.take_routinely(export.path)
    export.drop("nuts")
    assert snapshots.take_routinely(export.path) is None
    morning = snapshots.take_routinely(export.path, always=True)
    export.write({**export.texts(), "new": "Owns a cat"})
    assert compare(export.path).snapshot == evening
    assert compare(export.path, morning.id).counts == {"added": 1}
    assert snapshots.take(export.path) == compare(export.path).snapshot


def test_a_mem0_memory_comes_back_with_its_id_payload_and_vector(tmp_path):
    settings = config(tmp_path)
    with live_memory(settings) as memory:
        ids = [remember(memory, text, topic="t") for text in FACTS.values()]
        before = points(memory)
        snapshots.take(tmp_path / "qdrant")  # while the agent holds the folder
        memory.delete(ids[2])
        memory.update(ids[3], "Works at Globex as a designer")
        damaged = points(memory)
    run = dk.apply(compare(tmp_path / "qdrant").plan())
    with live_memory(settings) as memory:
        assert points(memory) == before and len(run.active) == 2
    run.undo()
    with live_memory(settings) as memory:
        assert points(memory) == damaged


def test_a_memory_deleted_from_the_platform_comes_back_once(monkeypatch):
    with MockPlatform() as mock:
        monkeypatch.setenv("MEM0_BASE_URL", mock.url)
        monkeypatch.setenv("MEM0_API_KEY", mock.key)
        for text in FACTS.values():
            mock.add(text, user_id="ana")
        snapshots.take(source := "platform:user_id=ana")
        del mock.rows[next(row.id for row in dk.open(source).rows() if row.text == FACTS["nuts"])]
        plan = compare(source).plan()
        assert len(dk.apply(plan).active) == 1
        dk.apply(plan)
        assert sorted(row.text for row in dk.open(source).rows()) == sorted(FACTS.values())
        assert compare(source).counts == {"moved": 1}


def test_a_routine_snapshot_holds_no_secret_nor_its_hash(tmp_path, made_up_home):
    with live_memory(config(tmp_path)) as memory:
        id = remember(memory, f"The password is {SECRET}", api_key="Fake0key" * 4)
        hashed = points(memory)[id][0]["hash"]
        assert snapshots.take_routinely(memory).size == 1
    (path := tmp_path / "MEMORY.md").write_text(f"---\npassword: {SECRET}\n---\n- Likes tea\n")
    assert snapshots.take_routinely(path).size == 1
    (path := tmp_path / "m.csv").write_text("memory,password\nLikes tea,Tr0ub\nLikes rice,Fakeword\n")
    assert dk.open(path).memories()["secrets"].all() and snapshots.take_routinely(path).size == 2
    held = state_bytes(made_up_home)
    assert b"the password is [redacted]" in held
    assert not any(secret.lower().encode() in held for secret in (SECRET, "Fake0key", "Tr0ub", "Fakeword", hashed))


def test_purging_clears_an_exact_snapshot_and_leaves_it_usable(export, made_up_home):
    export.write({**FACTS, "key": f"The password is {SECRET}"})
    snapshots.take(export.path)
    store = dk.open(export.path)
    run = dk.apply(
        plan_of(store, rewrite(store, "The password is [hidden password]", "The password is [REDACTED]", "secret"))
    )
    assert not len(compare(export.path).plan())
    assert purge(run) == [] and SECRET.lower().encode() not in state_bytes(made_up_home)
    export.drop("key")
    dk.apply(compare(export.path).plan())
    assert export.texts()["key"] == "The password is [REDACTED]"


def test_snapshots_are_private_share_what_is_unchanged_and_leave_nothing_when_forgotten(export, made_up_home):
    for n in range(13):
        export.write({**FACTS, "n": f"Has visited {n} islands"})
        snapshots.take(export.path)
    kept = Snapshots(dk.open(export.path).address)
    assert len(kept.listed()) in (10, 11) and len(kept.digests()) == len(FACTS) + len(kept.listed())
    assert kept.path.stat().st_mode & 0o077 == 0
    snapshots.forget(export.path)
    assert b"peanuts" not in state_bytes(made_up_home)


def test_pruning_keeps_each_recent_days_last_and_those_taken_by_hand():
    noon = datetime(2027, 6, 30, 12).astimezone(UTC)
    taken = [
        Snapshot(f"{d}-{m}", noon - timedelta(d, minutes=m), "", (d, m) == (9, 1), 1)
        for d in range(10)
        for m in range(12)
    ]
    kept = {snapshot.id for snapshot in taken} - snapshots.expired(taken, days=3)
    assert kept == {*(f"0-{m}" for m in range(10)), "1-0", "2-0", "9-1"}


def test_routine_snapshots_can_be_switched_off_and_never_fail(export, tmp_path):
    off = dk.Settings().change(unattended={"snapshots": False})
    frame = pd.DataFrame({"text": ["Likes tea"]})
    assert [snapshots.take_routinely(*given) for given in ((export.path, off), (frame,), (tmp_path / "no.md",))] == [
        None
    ] * 3


def test_snapshots_of_a_later_format_are_named(export):
    snapshots.take(export.path)
    with closing(sqlite3.connect(Snapshots(dk.open(export.path).address).path)) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(dk.DreamkitError, match="format 2"):
        compare(export.path)


def test_a_hook_takes_the_snapshot_and_the_commands_restore_from_it(tmp_path, capsys):
    (path := tmp_path / "MEMORY.md").write_text(before := f"- {FACTS['nuts']}\n- {FACTS['job']}\n")
    assert main(["changes", str(path)]) == 1 and "no snapshot yet" in capsys.readouterr().err
    main(["session", str(path)])
    path.write_text(f"- {FACTS['job']}\n")
    main(["changes", str(path)])
    assert "1 removed. Facts lost: 1." in capsys.readouterr().out
    main(["changes", str(path), "--lost", "--json"])
    (saved := tmp_path / "plan.json").write_text(capsys.readouterr().out)
    main(["apply", str(saved), "--safe"])
    assert path.read_text() != before
    assert main(["apply", str(saved), "--all"]) == 0 and path.read_text() == before
