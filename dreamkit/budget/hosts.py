"""Each agent's limits on a memory file, and its way of counting."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypedDict

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.settings.budget import BudgetSettings

UTF16 = "UTF-16 characters"
_COUNTERS: dict[str, Callable[[str], int]] = {
    "bytes": lambda line: len(line.encode()),
    "characters": lambda line: len(line.removeprefix("\ufeff")) - line.endswith("\r\n"),
    UTF16: lambda line: len(line.encode("utf-16-le")) // 2,
    "lines": lambda line: 1,
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FIELD = re.compile(r"[\w-]+:(\s|$)")
# Links into `topics` are left by dreamkit, and say nothing about the host.
_INDEX_LINE = re.compile(r"^[-*] +\**\[[^\]\n]{1,300}\]\((?!topics/)[^)\n]{1,300}\.md\)", re.MULTILINE)
_MIMO_HEADING = re.compile(
    r"^## (Project context|Architecture decisions|Discovered durable knowledge)\s*?$", re.MULTILINE | re.IGNORECASE
)


class Limit(NamedTuple):
    unit: str
    size: int
    cut: int | None = None
    """The size past which the agent stops reading, for agents that do."""
    kept: tuple[float, float] = (1.0, 0.0)
    """The shares of `cut` that it then takes from the start and from the end of the file."""


class Usage(TypedDict):
    unit: str
    used: int
    limit: int


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    limits: tuple[Limit, ...]
    """The last one measures size; one before it counts lines."""
    overflow: str
    """What happens to a file that is over budget."""
    indexes_folder: bool = False
    """Whether the agent may read any Markdown file that lies beside its memory."""

    @property
    def unit(self) -> str:
        return self.limits[-1].unit

    @property
    def sizes(self) -> tuple[tuple[str, int], ...]:
        """The limits as `Addition.limits` holds them."""
        return tuple((limit.unit, limit.size) for limit in self.limits)

    def usage(self, text: str) -> list[Usage]:
        return [{"unit": unit, "used": measure(text, unit, self.name), "limit": size} for unit, size in self.sizes]

    def fits(self, text: str) -> bool:
        return all(measure(text, unit, self.name) <= size for unit, size in self.sizes)


HOSTS = {
    host.name: host
    for host in (
        Host("dsh", "dsh", (Limit("bytes", 25 * 1024),), "dsh deletes its oldest sections, with any notes under them."),
        Host(
            "mimo",
            "MiMo Code",
            (Limit("lines", 200), Limit("bytes", 10_000)),
            "MiMo's next dream prunes the file without asking.",
            indexes_folder=True,
        ),
        Host(
            "claude-code",
            "Claude Code",
            (Limit("lines", 200, 200), Limit("bytes", 25_000, 25_000)),
            "Claude Code stops reading at the limit.",
            indexes_folder=True,
        ),
        Host(
            "openclaw",
            "OpenClaw",
            (Limit(UTF16, 10_000, 20_000, (0.75, 0.24)),),
            "OpenClaw drops its oldest promotions, and past 20,000 characters it skips the middle of the file.",
        ),
        Host("hermes", "Hermes", (Limit("characters", 2_200),), "Hermes loads the file but can add nothing to it."),
        Host("custom", "Custom budget", (Limit("bytes", 25 * 1024),), ""),
    )
}
_HERMES_USER_LIMIT = Limit("characters", 1_375)
_FOLDERS = {".claude": "claude-code", ".hermes": "hermes", ".openclaw": "openclaw", "mimocode": "mimo", ".dsh": "dsh"}


def measure(text: str, unit: str, host: str | None = None) -> int:
    """The size of `text` in `unit`, as the named host counts it."""
    return sum(line_sizes(text, unit, host))


def line_sizes(text: str, unit: str, host: str | None = None) -> list[int]:
    """What each line, with its ending, adds to the size."""
    if not (count := _COUNTERS.get(unit)):
        raise DreamkitError(f"Unknown unit {unit!r}. Choose from {', '.join(_COUNTERS)}.")
    lines = _LINE.findall(text)
    free = set(_unloaded_lines(lines)) if host == "claude-code" else set()
    return [0 if number in free else count(line) for number, line in enumerate(lines)]


def choose_host(path: Path, text: str, settings: BudgetSettings) -> Host:
    """The host that the settings name or the file shows, with the user's own limit if there is one."""
    host = HOSTS[detect(path, text) if settings.host == "auto" else settings.host]
    if host.name == "hermes":
        host = replace(host, limits=(_hermes_limit(path),))
    if not settings.limit:
        return host
    unit = {"auto": host.unit, "utf16": UTF16}.get(settings.unit, settings.unit)
    own = next((limit for limit in host.limits if limit.unit == unit), Limit(unit, 0))
    others = [] if host.name == "custom" else [limit for limit in host.limits if limit.unit != unit]
    limits = sorted([*others, own._replace(size=settings.limit)], key=lambda limit: limit.unit != "lines")
    return replace(host, limits=tuple(limits))


def _hermes_limit(path: Path) -> Limit:
    """The limit in the config.yaml beside Hermes's `memories` folder, or else its default."""
    is_user = path.name.lower() == "user.md"
    limit = _HERMES_USER_LIMIT if is_user else HOSTS["hermes"].limits[0]
    config = path.parent.parent / "config.yaml"
    if path.parent.name != "memories" or not config.is_file():
        return limit
    import yaml

    try:
        size = int(yaml.safe_load(read_text(config))["memory"]["user_char_limit" if is_user else "memory_char_limit"])
    except KeyError, TypeError, ValueError, yaml.YAMLError:
        return limit
    return limit._replace(size=size) if size > 0 else limit


def detect(path: Path, text: str) -> str:
    """The name of the agent that reads this file: by its folder, then by what the file holds, else `custom`."""
    text = text.removeprefix("\ufeff")
    parts = (re.sub(r"(?<=^\.openclaw)-.*", "", part) for part in reversed(path.absolute().parts))  # its profiles
    folder = next((_FOLDERS[part] for part in parts if part in _FOLDERS), None)
    if folder:
        return folder
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    titled = bool(lines) and lines[0] in ("# Project memory", "# Global memory")
    signs = {
        "hermes": "§" in lines,
        "openclaw": "<!-- openclaw" in text or "## Promoted From Short-Term Memory" in text,
        "dsh": "（dsh-dreaming）" in text,
        "mimo": titled + len(_MIMO_HEADING.findall(text)) >= 2 or "[ses_" in text,
        "claude-code": len(_INDEX_LINE.findall(text)) >= min(3, max(1, len(lines) // 2)),
    }
    in_workspace = (path.parent / "memory" / ".dreams").is_dir() or (path.parent / "SOUL.md").is_file()
    return next((name for name, found in signs.items() if found), "openclaw" if in_workspace else "custom")


def _unloaded_lines(lines: list[str]) -> Iterator[int]:
    """Front matter and block comments, which Claude Code removes before it counts."""
    bare = [line.removeprefix("\ufeff").strip() for line in lines]
    start = 0
    if bare[:1] == ["---"] and "---" in bare[1:] and _FIELD.match(bare[1]):
        start = bare.index("---", 1) + 1
        yield from range(start)
    fence, opened = "", None
    for number, line in enumerate(bare[start:], start):
        if opened is None and line.startswith(fence or ("```", "~~~")):
            fence = "" if fence else line[:3]
        elif opened is None and not fence and line.startswith("<!--"):
            opened = number
        if opened is not None and "-->" in line:
            if not line.partition("-->")[2]:
                yield from range(opened, number + 1)
            opened = None
