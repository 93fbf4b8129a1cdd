"""The one line in the user's crontab that wakes dreamkit.

It runs every few minutes and leaves the timing to the gates, since cron knows neither a random time nor, in many
versions, a time zone, and skips or repeats a job when the clocks change.
"""

import os
import shlex
import shutil
import subprocess
import sys

from dreamkit.errors import DreamkitError
from dreamkit.home import digest, home

TICK = (sys.executable, "-P", "-m", "dreamkit.cli", "schedule", "tick")
# Cron starts with an empty environment. These say where things are, and none holds a credential.
_CARRIED = ("DREAMKIT_MODELS", "HF_HOME", "MEM0_DIR", "TZ")


def line() -> str:
    variables = {"DREAMKIT_HOME": str(home()), **{name: os.environ[name] for name in _CARRIED if os.environ.get(name)}}
    command = shlex.join(["env", *(f"{name}={value}" for name, value in variables.items()), *TICK])
    if "\n" in command or "%" in command:
        raise DreamkitError("Cron cannot take a path with % or a line break. Use --no-cron and another scheduler.")
    return f"*/5 * * * * {command} {_mark()}"


def is_available() -> bool:
    return shutil.which("crontab") is not None


def set_installed(wanted: bool) -> None:
    """Every other line stays as it is."""
    listed = _crontab("-l")
    if listed.returncode and (listed.stdout or b"no crontab" not in listed.stderr.lower()):
        raise DreamkitError(f"Cannot read the crontab: {_complaint(listed)}. Fix that, or use --no-cron.")
    old = listed.stdout.splitlines()
    new = [text for text in old if not text.endswith(_mark().encode())] + ([os.fsencode(line())] if wanted else [])
    if sorted(new) != sorted(old) and (written := _crontab("-", b"".join(text + b"\n" for text in new))).returncode:
        raise DreamkitError(f"Cannot write the crontab: {_complaint(written)}. Fix that, or use --no-cron.")


def _mark() -> str:
    return f"# dreamkit {digest(str(home()))}"


def _crontab(argument: str, text: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(["crontab", argument], input=text, capture_output=True, env=environment, check=False)


def _complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(result.stderr.decode(errors="replace").split()).rstrip(".") or f"status {result.returncode}"
