"""Reading a text file exactly, and replacing one in a single step."""

import contextlib
import os
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path

from dreamkit.errors import DreamkitError
from dreamkit.home import digest
from dreamkit.presence import unreadable

MAX_FILE_BYTES = 1 << 30


def read_text(path: Path) -> str:
    """The file's text with its byte order mark and line endings untouched."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise DreamkitError(f"{path} is over the limit of 1 GiB. Split it by user or project.")
        text = path.read_bytes().decode()
    except FileNotFoundError:
        raise DreamkitError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise unreadable(path, error) from None
    except UnicodeDecodeError as error:
        raise DreamkitError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from None
    if "\0" in text:
        raise DreamkitError(f"{path} holds NUL bytes, so it is damaged or UTF-16. Restore it or save it as UTF-8.")
    return text


def write_text(
    path: Path, text: str | bytes, *, new_mode: int = 0o600, last_check: Callable[[], None] | None = None
) -> None:
    """Replace the file atomically, through symlinks, keeping its permissions and owner.

    `last_check` runs just before the new file takes the old one's place, and may raise to prevent that.
    """
    target = path.resolve()
    try:
        existing = target.stat() if target.exists() else None
        check_writable(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        handle, scratch = tempfile.mkstemp(dir=target.parent, prefix=_scratch_prefix(target))
        try:
            with os.fdopen(handle, "wb") as stream:
                stream.write(text.encode() if isinstance(text, str) else text)
                stream.flush()
                os.fsync(stream.fileno())
            Path(scratch).chmod(stat.S_IMODE(existing.st_mode) if existing else new_mode)
            if existing and hasattr(os, "chown"):
                with contextlib.suppress(PermissionError):
                    os.chown(scratch, existing.st_uid, existing.st_gid)
            if last_check:
                last_check()
            Path(scratch).replace(target)
        finally:
            Path(scratch).unlink(missing_ok=True)
        _sync_folder(target.parent)
    except OSError as error:
        raise DreamkitError(f"Cannot write {path}: {error.strerror}. Fix that and try again.") from None


def drop_scratch(path: Path) -> None:
    """Removes the copy that a killed `write_text` left beside the file. Call it only with the file held."""
    target = path.resolve()
    for file in target.parent.glob(f"{_scratch_prefix(target)}*"):
        file.unlink(missing_ok=True)


def _scratch_prefix(target: Path) -> str:
    return f".dreamkit-{digest(target.name)}-"


def check_writable(path: Path) -> None:
    """A rename would replace a read-only file, so its permissions are honoured here."""
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise DreamkitError(f"{path} is read-only. Make it writable and try again.")


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
