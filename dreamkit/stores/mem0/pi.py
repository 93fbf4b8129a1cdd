"""Pi's view of the Platform: its config file, its user and its three scopes. Imports nothing heavy."""

import getpass
import hashlib
import json
import os
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text
from dreamkit.presence import exists, is_dir, is_file

CONFIG_NAME = "mem0-config.json"


def default_config() -> Path:
    return Path.home() / ".pi" / "agent" / CONFIG_NAME


def platform_name(source: object) -> tuple[str, str | None] | None:
    """`pi` or `platform`, and the scope after a colon, where the source is such a name and not a file's."""
    if not isinstance(source, str):
        return None
    name, _, scope = source.strip().partition(":")
    return (name, scope or None) if name in ("pi", "platform") and not exists(Path(source)) else None


def config_file(source: object) -> Path | None:
    """Pi's config, beside which lie its state and lock, if the source is Pi's store. It need not exist."""
    if named := platform_name(source):
        return default_config() if named[0] == "pi" else None
    if not (isinstance(source, str | os.PathLike) and Path(source).name == CONFIG_NAME):
        return None
    path = Path(source).expanduser().absolute()
    if not is_file(path):
        return None
    # A config for self-hosted mem0 may well have the same name.
    return None if any(f'"{key}"' in read_text(path) for key in ("vector_store", "embedder")) else path


def read_config(path: Path) -> dict[str, Any]:
    """The file's settings, with the environment's key and user over them, as Pi has it."""
    try:
        config = json.loads(read_text(path).removeprefix("\ufeff")) if exists(path) else {}
    except ValueError, RecursionError:
        config = None
    if not isinstance(config, dict):
        raise DreamkitError(f"{path} is not a JSON object. Correct it.")
    user = os.environ.get("MEM0_USER_ID") or config.get("userId") or system_user()
    return {**config, "apiKey": os.environ.get("MEM0_API_KEY") or config.get("apiKey"), "userId": str(user)}


def system_user() -> str:
    return os.environ.get("USER") or getpass.getuser()


def scope_ids(scope: str, user: str) -> dict[str, str] | None:
    """The ids behind `project[=FOLDER]`, `session=FILE` or `global`; None for any other scope."""
    name, _, value = scope.partition("=")
    path = Path(value).expanduser().absolute()
    match name.strip().lower():
        case "global":
            # Pi itself also asks for any app id, and so misses the global memories that it writes without one.
            return {"user_id": user}
        case "project" if is_dir(path):
            return {"user_id": user, "app_id": _app_id(path.resolve())}
        case "session" if is_file(path):
            return {"user_id": user, "run_id": hashlib.sha256(str(path).encode()).hexdigest()[:12]}
        case "project":
            raise DreamkitError(f"The project folder {path} does not exist. Check the path.")
        case "session":
            raise DreamkitError("The session scope needs a session file of Pi's that exists. Write session=FILE.")
    return None


def _app_id(folder: Path) -> str:
    return next((root for root in (folder, *folder.parents) if exists(root / ".git")), folder).name
