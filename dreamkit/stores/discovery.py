"""Looking for stores where agents usually keep them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dreamkit import folders
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text

_INDEX = "MEMORY.md"


class Found(NamedTuple):
    agent: str
    path: Path


def found_stores() -> list[Found]:
    """Looks at names and at Claude Code's settings; no store is opened and nothing is created."""
    found = (
        Found(agent, path.parent if agent == "mem0" else path)
        for agent, folder, *patterns in _places(Path.home())
        for pattern in patterns
        for path in sorted(folder.glob(pattern))
    )
    return [store for store in dict.fromkeys(found) if not store.path.name.startswith("migrations_")]


def _places(home: Path) -> Iterator[tuple[str, Path, *tuple[str, ...]]]:
    """An agent, one of its folders, and the patterns of its stores there."""
    yield "mem0", folders.mem0(), "*/meta.json", "*/chroma.sqlite3"

    claude = folders.claude()
    yield "Claude Code", claude, f"projects/*/memory/{_INDEX}"
    if moved := _claude_memory_folder(claude):
        yield "Claude Code", moved, _INDEX

    openclaw = folders.movable("OPENCLAW_HOME", home)
    yield "OpenClaw", folders.movable("OPENCLAW_STATE_DIR", openclaw / ".openclaw"), f"workspace*/{_INDEX}"
    yield "OpenClaw", folders.movable("OPENCLAW_WORKSPACE_DIR", openclaw / "openclaw"), _INDEX
    yield "OpenClaw", openclaw, f".openclaw-*/workspace*/{_INDEX}"

    yield "MiMo Code", folders.mimo() / "memory", f"projects/*/{_INDEX}", "projects/*/memory.md", f"global/{_INDEX}"

    hermes = folders.movable("HERMES_HOME", home / ".hermes")
    for profile in (hermes, *sorted(hermes.glob("profiles/*"))):
        yield "Hermes", profile / "memories", _INDEX, "USER.md"

    for folder in (".dsh", "dsh"):
        yield "dsh", home / folder, _INDEX, f"*/{_INDEX}"
    yield "Codex", folders.codex(), f"memories/{_INDEX}"
    yield "Pi", home / ".pi/agent", "mem0-config.json"


def _claude_memory_folder(claude: Path) -> Path | None:
    try:
        settings = json.loads(read_text(claude / "settings.json").removeprefix("\ufeff"))
        return Path(settings["autoMemoryDirectory"]).expanduser()
    except DreamkitError, ValueError, KeyError, TypeError, RuntimeError:
        return None
