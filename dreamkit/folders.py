"""Where each agent keeps its files, unless its own variable moves them. Nothing is opened or created."""

import os
from pathlib import Path

VARIABLES = (
    *("MEM0_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR", "MIMOCODE_HOME"),
    *("XDG_DATA_HOME", "XDG_CONFIG_HOME"),
)


def movable(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()


def mem0() -> Path:
    return movable("MEM0_DIR", Path.home() / ".mem0")


def claude() -> Path:
    return movable("CLAUDE_CONFIG_DIR", Path.home() / ".claude")


def codex() -> Path:
    return movable("CODEX_HOME", Path.home() / ".codex")


def pi() -> Path:
    return movable("PI_CODING_AGENT_DIR", Path.home() / ".pi" / "agent")


def mimo() -> Path:
    moved = os.environ.get("MIMOCODE_HOME")
    return Path(moved, "data").expanduser() if moved else data("mimocode")


def data(program: str) -> Path:
    """opencode and MiMo Code follow Linux's layout on every system."""
    return movable("XDG_DATA_HOME", Path.home() / ".local" / "share") / program


def config(program: str) -> Path:
    return movable("XDG_CONFIG_HOME", Path.home() / ".config") / program
