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
        ("[consolidate", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (path := tmp_path / "s.toml").write_text(text)
    with pytest.raises(dk.DreamkitError, match=message):
        dk.Settings.load(path)
