"""Whether a path is there. `Path.exists` also says no when it may not look, and that must not pass for an absence."""

import errno
import stat
from pathlib import Path

from dreamkit.errors import DreamkitError

_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG, errno.EINVAL)


def exists(path: Path) -> bool:
    return bool(_mode(path))


def may_exist(path: Path) -> bool:
    """For a path that a memory only mentions: one that we may not look at is not known to be gone."""
    try:
        return exists(path)
    except DreamkitError:
        return True


def is_file(path: Path) -> bool:
    return stat.S_ISREG(_mode(path))


def is_dir(path: Path) -> bool:
    return stat.S_ISDIR(_mode(path))


def inside(folder: Path, *, deep: bool = False) -> list[Path]:
    """What a folder holds. `glob` would pass over one that it may not list. Links to folders below are not followed."""
    if not is_dir(folder):
        return []
    try:
        found = list(folder.iterdir())
    except OSError as error:
        raise unreadable(folder, error) from None
    return found + [path for below in found if deep and not below.is_symlink() for path in inside(below, deep=True)]


def unreadable(path: Path, error: OSError) -> DreamkitError:
    return DreamkitError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.")


def _mode(path: Path) -> int:
    try:
        return path.stat().st_mode
    except ValueError:  # a NUL in the name
        return 0
    except OSError as error:
        if error.errno in _NOT_THERE:
            return 0
        raise unreadable(path, error) from None
