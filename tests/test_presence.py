"""A file behind a closed folder is never taken for a missing one."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import dreamkit as dk
from dreamkit import presence
from dreamkit.errors import DreamkitError
from dreamkit.settings import Settings

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
NOBODY = 65534


@pytest.fixture
def folder():
    """Outside pytest's own, which only its owner may enter."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@contextmanager
def closed(folder, mode=0o444):
    """By default it can be listed but not entered. Root, whom permissions do not bind, becomes another user."""
    user = os.geteuid()
    folder.chmod(mode)
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


def test_what_is_not_there(folder):
    (folder / "file").touch()
    (folder / "loop").symlink_to("loop")
    names = ("gone", "file/below", "loop", "n" * 5000, "nul\0")
    assert not any(presence.exists(folder / name) or presence.may_exist(folder / name) for name in names)
    assert [presence.is_file(path) for path in (folder / "file", folder)] == [True, False]
    assert [presence.is_dir(path) for path in (folder / "file", folder)] == [False, True]


def test_a_mentioned_file_gets_the_benefit_of_the_doubt(folder):
    with closed(folder):
        assert presence.may_exist(folder / "notes.md")


def test_a_store_is_not_loaded_without_its_closed_part(folder):
    (folder / "memory").mkdir()
    (folder / "MEMORY.md").write_text("- Keeps bees\n")
    (folder / "memory" / "garden.md").write_text("- Grows leeks\n")
    store = dk.open(folder)
    assert len(store.memories()) == 2
    with closed(folder / "memory"), pytest.raises(DreamkitError, match=r"garden\.md: Permission denied"):
        store.memories()


@pytest.mark.parametrize("part", ["", "memory", "memory/garden"])
def test_a_store_is_not_loaded_without_a_folder_that_cannot_be_listed(folder, part):
    (folder / "memory" / "garden").mkdir(parents=True)
    (folder / "MEMORY.md").write_text("- Keeps bees\n")
    (folder / "memory" / "garden" / "beds.md").write_text("- Grows leeks\n")
    (folder / "memory" / "again").symlink_to(folder / "memory")
    store = dk.open(folder)
    assert len(store.memories()) == 2
    with closed(folder / part, 0o111), pytest.raises(DreamkitError, match=f"{(folder / part).name}: Permission denied"):
        store.memories()


def test_closed_settings_do_not_give_way_to_the_defaults(folder, monkeypatch):
    monkeypatch.setenv("DREAMKIT_HOME", str(folder))
    Settings().change(consolidate={"merge_threshold": 0.9}).save()
    with closed(folder), pytest.raises(DreamkitError, match="Permission denied"):
        Settings.load()
