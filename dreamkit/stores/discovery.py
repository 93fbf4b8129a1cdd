"""Looking for stores where agents usually keep them."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple


class Found(NamedTuple):
    agent: str
    path: Path


def found_stores() -> list[Found]:
    """Only looks at names; nothing is opened or created."""
    home = Path.home()
    mimo_home = os.environ.get("MIMOCODE_HOME")
    mimo = Path(mimo_home, "data") if mimo_home else _folder("XDG_DATA_HOME", home / ".local/share") / "mimocode"
    places = (
        ("mem0", _folder("MEM0_DIR", home / ".mem0"), ("*/meta.json", "*/chroma.sqlite3")),
        ("Claude Code", _folder("CLAUDE_CONFIG_DIR", home / ".claude"), ("projects/*/memory/MEMORY.md",)),
        ("OpenClaw", _folder("OPENCLAW_STATE_DIR", home / ".openclaw"), ("workspace*/MEMORY.md",)),
        ("MiMo Code", mimo, ("memory/projects/*/MEMORY.md", "memory/projects/*/memory.md", "memory/global/MEMORY.md")),
        ("Hermes", _folder("HERMES_HOME", home / ".hermes"), ("memories/MEMORY.md", "memories/USER.md")),
        ("dsh", home / ".dsh", ("MEMORY.md", "*/MEMORY.md")),
        ("Codex", _folder("CODEX_HOME", home / ".codex"), ("memories/MEMORY.md",)),
        ("Pi", home / ".pi/agent", ("mem0-config.json",)),
    )
    found = (
        Found(agent, path.parent if agent == "mem0" else path)
        for agent, folder, patterns in places
        for pattern in patterns
        for path in sorted(folder.glob(pattern))
    )
    return [store for store in dict.fromkeys(found) if not store.path.name.startswith("migrations_")]


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()
