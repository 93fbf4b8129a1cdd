"""Past a stated limit the command refuses, within a memory cap that the work itself would exceed."""

import subprocess
import sys

import pytest

from dreamkit.stores.memories import MAX_MEMORIES, MAX_TEXT_CHARACTERS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
CAPPED = """
import resource, sys
from dreamkit.cli import main
resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
sys.exit(main(sys.argv[1:]))
"""
TOO_MANY = MAX_MEMORIES * 3


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("m.json", lambda: "[" + ",".join(['{"memory": "Likes tea"}'] * TOO_MANY) + "]", "500,000 memories"),
        ("m.jsonl", lambda: '{"text": "Likes tea"}\n' * TOO_MANY, "500,000 memories"),
        ("m.csv", lambda: "id,memory\n" + "1,Likes tea\n" * TOO_MANY, "500,000 memories"),
        ("m.csv", lambda: "memory\n" + "x" * (MAX_TEXT_CHARACTERS + 1), "1,000,000 characters"),
        ("m.md", lambda: "- Likes tea\n" * 4_200_000, "50 MB"),
    ],
)
def test_an_oversized_source_is_refused(tmp_path, name, text, limit):
    (tmp_path / name).write_text(text())
    done = subprocess.run([sys.executable, "-c", CAPPED, "plan", tmp_path / name], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert limit in done.stderr
