"""Which project a conversation, a memory file or a skills folder belongs to."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from dreamkit.errors import DreamkitError
from dreamkit.transcripts.records import Conversation

_MANIFESTS = (".git", "pyproject.toml", "package.json", "Cargo.toml", "go.mod", "pom.xml", "build.gradle", "Gemfile")
_SLUG_LENGTH = 200


@dataclass(frozen=True)
class Project:
    root: Path
    id: str = ""
    """MiMo's and opencode's name for it, which covers worktrees that no longer exist."""
    _held: dict[str, bool] = field(default_factory=dict, repr=False, compare=False)

    def holds(self, conversation: Conversation) -> bool:
        """Whether it took place here: in the root, a folder below it or a worktree, but not in a nested repository."""
        if self.id and self.id == conversation.project_id:
            return True
        if conversation.directory not in self._held:
            self._held[conversation.directory] = self._holds_folder(conversation.directory)
        return self._held[conversation.directory]

    def _holds_folder(self, directory: str) -> bool:
        folder = folder_of(directory)
        repository = repository_root(folder)
        if self.root in (folder, repository):
            return bool(directory)
        nested = repository is not None and repository.is_relative_to(self.root)
        return folder.is_relative_to(self.root) and not nested and not _holds_everything(self.root)


def folder_of(directory: str | Path) -> Path:
    """A folder as a log names it, which may be on another machine."""
    folder = Path(str(directory).replace("\\", "/").replace("\0", ""))
    return Path(os.path.realpath(folder)) if folder.is_absolute() else folder


def named_project(directory: str | Path) -> Project:
    """The project that a user names."""
    given = Path(directory).expanduser()
    return Project(folder_of(given if PureWindowsPath(given).drive else given.absolute()))


def repository_root(folder: Path) -> Path | None:
    """The checkout that holds `folder`; for a worktree, the main one."""
    for above in (folder, *folder.parents) if folder.is_absolute() else ():
        marker = above / ".git"
        if marker.exists() and not _holds_everything(above):
            pointer = marker.read_text(errors="replace") if marker.is_file() else ""
            main, linked, _ = pointer.removeprefix("gitdir:").strip().partition("/.git/worktrees/")
            return (above / main).resolve() if linked else above
    return None


def is_project(folder: Path) -> bool:
    return any((folder / name).exists() for name in _MANIFESTS)


def projects_in(conversations: Sequence[Conversation]) -> list[Path]:
    """The roots of the projects that the conversations took place in."""
    folders = {folder_of(directory) for directory in {c.directory for c in conversations} if directory}
    repositories = {root for folder in folders if (root := repository_root(folder))}
    loose = {folder for folder in folders if not repository_root(folder)}
    holders = {folder for folder in loose if not _holds_everything(folder)}
    return sorted(repositories | {folder for folder in loose if holders.isdisjoint(folder.parents)})


def project_of(target: Path, conversations: Sequence[Conversation]) -> Project:
    """The project that holds `target`, or that an agent keeps it for, or else the only one in the transcripts."""
    target = Path(os.path.abspath(target))  # noqa: PTH100 - a linked file belongs where the link is
    above = [folder_of(folder) for folder in (target, *target.parents) if not folder.is_file()]
    roots = projects_in(conversations)
    if kept := _kept_for(target, conversations, roots):
        return kept
    inside = (folder for folder in above if not _holds_everything(folder))
    marked = (folder for folder in inside if folder in roots or is_project(folder))
    if root := repository_root(above[0]) or next(marked, None):
        return Project(root)
    if len(roots) > 1:
        listed = ", ".join(map(str, roots[:3])) + (", …" if len(roots) > 3 else "")
        raise DreamkitError(
            f"{target} is in no project, and the transcripts cover {len(roots)} ({listed}). "
            "Choose one with --project DIR, or pass --all-projects."
        )
    return Project(roots[0] if roots else above[0])


def _kept_for(target: Path, conversations: Sequence[Conversation], roots: list[Path]) -> Project | None:
    """MiMo keeps `memory/projects/<id>/`, and Claude Code `projects/<slug>/memory/`."""
    names = re.search(r"/memory/projects/([^/]+)|/projects/([^/]*-[^/]*)/memory(?:/|$)", target.as_posix())
    if not names or names[1] == "global":
        return None
    if names[1]:
        own = [c for c in conversations if c.project_id == names[1]]
    else:
        own = [c for c in conversations if names[2][:_SLUG_LENGTH] in (c.file.parent.name, _slug(c.directory))]
        if root := next((root for root in roots if _slug(str(root)) == names[2][:_SLUG_LENGTH]), None):
            return Project(root)
    if own:
        return Project(min(projects_in(own), key=lambda root: len(root.parts), default=Path()), names[1] or "")
    if names[1] or re.match(r"-|[A-Za-z]--", names[2]):
        raise DreamkitError(f"No transcript is of the project that {target} is kept for. Name it with --project DIR.")
    return None


def _slug(directory: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", directory)[:_SLUG_LENGTH]


def _holds_everything(folder: Path) -> bool:
    """A conversation started in the home folder, or dotfiles kept in git, do not make all of it one project."""
    return Path.home().resolve().is_relative_to(folder)
