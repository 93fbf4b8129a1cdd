"""The skills, commands and subagents that exist already, and where each agent wants new ones."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from dreamkit import folders
from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.language import secrets
from dreamkit.presence import exists, is_dir, is_file
from dreamkit.transcripts.evidence import stems
from dreamkit.transcripts.projects import is_project
from dreamkit.transcripts.reading import Transcripts

FileForm = Literal["skill", "command", "subagent"]
MAX_ASSET_BYTES = 1_000_000
_FORMS: dict[str, FileForm] = {
    **{"skill": "skill", "skills": "skill", "agent": "subagent", "agents": "subagent"},
    **{"command": "command", "commands": "command", "prompts": "command"},
}


class _Layout(NamedTuple):
    folder: str
    subfolders: dict[FileForm, str]


_LAYOUTS = {
    "mimo": _Layout(".mimocode", {"skill": "skills", "command": "command", "subagent": "agent"}),
    "claude": _Layout(".claude", {"skill": "skills", "command": "commands", "subagent": "agents"}),
    "opencode": _Layout(".opencode", {"skill": "skills", "command": "commands", "subagent": "agents"}),
    "codex": _Layout(".agents", {"skill": "skills"}),
    "pi": _Layout(".pi", {"skill": "skills", "command": "prompts"}),
}
_AGENT_OF = {**{layout.folder: agent for agent, layout in _LAYOUTS.items()}, ".codex": "codex"}
_AGENT_OF |= {"mimocode": "mimo", "opencode": "opencode"}


@dataclass(frozen=True)
class Asset:
    name: str
    form: FileForm
    path: Path
    text: str
    """Masked."""

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems(self.text)


@dataclass(frozen=True)
class Target:
    """The folder that new files must stay in, and the agent that will read them."""

    folder: Path
    agent: str
    places: dict[FileForm, Path]

    def path(self, form: FileForm, name: str) -> Path:
        return self.places[form] / (f"{name}/SKILL.md" if form == "skill" else f"{name}.md")

    def available(self, form: FileForm) -> FileForm:
        """`form`, or what can stand in for it here."""
        return form if form in self.places else next(iter(self.places))


def target(folder: Path, chosen: str, transcripts: Transcripts) -> Target:
    """`folder` is an agent's own folder, its skills or commands folder, a project's root, or any other."""
    if exists(folder) and not is_dir(folder):
        raise DreamkitError(f"{folder} is a file. Give --into a folder, such as .claude or .mimocode.")
    named = next((_AGENT_OF[part] for part in reversed(folder.parts[-3:]) if part in _AGENT_OF), None)
    agent = named or (chosen if chosen != "auto" else transcripts.main_agent) or "mimo"
    layout = _LAYOUTS[agent]
    if folder.name in _FORMS and folder.parts[-2:] != (".pi", "agent"):
        return Target(folder, agent, {_FORMS[folder.name]: folder})
    is_root = is_project(folder) or folder.resolve() == transcripts.root
    base = folder / layout.folder if is_root and not named else folder
    return Target(folder, agent, {form: base / name for form, name in layout.subfolders.items()})


def inventory(project: Path | None, into: Path | None = None) -> list[Asset]:
    """Everything in the target folder, and in each agent's folder in the project and in the user's home."""
    own = [base / name for base in (project, into, Path.home()) if base for name in _AGENT_OF if name.startswith(".")]
    own += [folders.claude(), folders.codex(), folders.pi(), folders.config("opencode"), folders.config("mimocode")]
    places = [base / name for base in (*filter(None, [into]), *own) for name in _FORMS]
    places += [into] if into and into.name in _FORMS else []
    files = {os.path.realpath(file): (file, _FORMS[f.name]) for f in reversed(places) for file in _files(f)}
    return [asset for file, form in sorted(files.values()) if (asset := _asset(file, form))]


def _files(folder: Path) -> Iterator[Path]:
    if not os.path.isdir(folder):  # noqa: PTH112 - never raises, whatever the name
        return
    patterns = ("*/SKILL.md", "*/*/SKILL.md") if _FORMS[folder.name] == "skill" else ("*.md", "*/*.md")
    for pattern in patterns:
        yield from folder.glob(pattern)


def _asset(file: Path, form: FileForm) -> Asset | None:
    if not is_file(file):
        return None
    try:
        text = read_text(file) if file.stat().st_size <= MAX_ASSET_BYTES else ""
    except DreamkitError:
        # Its name is taken all the same.
        text = ""
    return Asset(file.parent.name if form == "skill" else file.stem, form, file, secrets.mask(text))
