import pytest

import dreamkit as dk
from dreamkit.home import home


def test_saved_settings_come_back():
    assert dk.Settings.load() == dk.Settings()
    assert not home().exists()
    tuned = dk.Settings.preset("pi").change(consolidate={"stale_days": 90, "boot_files": ["AGENTS.md"]})
    tuned.save()
    assert dk.Settings.load() == tuned != dk.Settings()


def test_a_file_as_typed_by_hand(tmp_path):
    (path := tmp_path / "s.toml").write_bytes("\ufeff\r\n[Consolidate]\r\nStale-Days = 90.0\r\n".encode())
    assert dk.Settings.load(path).consolidate.stale_days == 90


def test_a_preset_brings_its_numbers_and_keeps_the_users_names_and_paths():
    own = {"threshold": 0.2, "scope": "ana", "queries": ["Who is Ola?"]}
    settings = dk.Settings().change(promote=own, consolidate={"boot_files": ["AGENTS.md"]})
    promote = settings.with_preset("openclaw").promote
    assert (promote.threshold, promote.scope, promote.queries) == (0.75, "ana", ("Who is Ola?",))
    assert settings.with_preset("pi").consolidate.boot_files == ("AGENTS.md",)


def test_the_library_plans_with_the_saved_settings(tmp_path):
    dk.Settings().change(budget={"limit": 77}).save()
    (file := tmp_path / "MEMORY.md").write_text("- Likes tea.\n")
    (log := tmp_path / "recalls.jsonl").touch()
    for found in (dk.measure_budget(file), dk.score_recalls(log, file)):
        assert found.plan().extras["budget"] == [{"unit": "bytes", "used": 13, "limit": 77}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[consolidate]\nstale_day = 9", "Did you mean 'stale_days'"),
        ("[consolidat]\nstale_days = 9", "Did you mean 'consolidate'"),
        ("stale_days = 9", r"under \[consolidate\]"),
        ("[consolidate]\nstale_days = 'soon'", "whole number"),
        ("[consolidate]\njunk_threshold = nan", "must be from"),
        ("preset = 'pie'", "Did you mean 'pi'"),
        ("format = 2", "Upgrade dreamkit"),
        (f"[promote]\nfrequency = {10**400}", "too large"),
        ('[consolidate]\nboot_files = "a\\u0000b"', "NUL"),
        ("self = 1", "Unknown settings section"),
        ("[consolidate", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (path := tmp_path / "s.toml").write_text(text)
    with pytest.raises(dk.DreamkitError, match=message):
        dk.Settings.load(path)
