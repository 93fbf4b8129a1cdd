"""Every test runs in a made-up home, with telemetry off and seeded property tests."""

import os
import time

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

# Idle BLAS threads spin, which starves the other test process.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["MEM0_TELEMETRY"] = "False"
os.environ["ANONYMIZED_TELEMETRY"] = "False"
# Models stay in the real cache, so that they are downloaded and converted once.
os.environ.setdefault("HF_HOME", str(platformdirs.user_cache_path() / "huggingface"))
os.environ.setdefault("DREAMKIT_MODELS", platformdirs.user_cache_dir("dreamkit"))

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def time_zone():
    """Every test starts in UTC, and can call this with the name of another zone."""

    def move(zone):
        os.environ["TZ"] = zone
        time.tzset()

    if not hasattr(time, "tzset"):
        return lambda zone: pytest.skip("needs POSIX time zones")
    move("UTC")
    return move


@pytest.fixture(autouse=True)
def made_up_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    agents = ("MEM0_", "MIMOCODE_", "CLAUDE_", "CODEX_", "OPENCODE_", "OPENCLAW_", "OPENAI_", "HERMES_", "XDG_", "PI_")
    for name in list(os.environ):
        if name.startswith(agents) and name != "MEM0_TELEMETRY":
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("DREAMKIT_HOME", str(home / "dreamkit"))
    monkeypatch.setenv("MEM0_DIR", str(home / ".mem0"))
    return home
