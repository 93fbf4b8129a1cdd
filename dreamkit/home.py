"""Where dreamkit keeps its state, and the files that it ships."""

import hashlib
import os
from pathlib import Path

import platformdirs


def state_folder(*parts: str) -> Path:
    """A folder under `$DREAMKIT_HOME`, created readable by its owner only."""
    folder = home()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    for part in parts:
        folder /= part
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def state_file(*parts: str) -> Path:
    """A file under `$DREAMKIT_HOME`, created empty and private, for libraries that would make it world-readable."""
    path = state_folder(*parts[:-1]) / parts[-1]
    if not path.exists():
        path.touch(mode=0o600)
    return path


def home() -> Path:
    """The state folder's location; nothing is created."""
    return Path(os.environ.get("DREAMKIT_HOME") or platformdirs.user_data_dir("dreamkit")).expanduser().absolute()


def bundled(*parts: str) -> Path:
    """A shipped notebook or demo file: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    root = package / "_bundled"
    return (root if root.is_dir() else package.parent).joinpath(*parts)


def digest(*parts: str) -> str:
    """A short stable name for some texts."""
    return hashlib.blake2b("\0".join(parts).encode(errors="surrogatepass"), digest_size=8).hexdigest()
