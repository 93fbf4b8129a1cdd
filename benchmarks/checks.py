"""Masking secrets and finding junk."""

import json
import random

import pandas as pd

from benchmarks.timing import Row, seconds
from dreamkit.consolidate.checks import check
from dreamkit.home import bundled
from dreamkit.language import secrets
from dreamkit.settings import Settings
from dreamkit.stores import opening

_WHEN = ("Since {n} March", "As of week {n}", "Noted on call {n}", "From ticket {n}", "In the {n} o'clock review")


def measure(large: bool) -> list[Row]:
    count = 10_000 if large else 500
    texts = _texts(count)
    memories = opening.open(pd.DataFrame({"id": range(count), "text": texts})).memories()
    settings = Settings().consolidate
    echoing = settings.change({"boot_files": [str(bundled("data", "demo", "AGENTS.md"))]})
    work = {
        "Mask secrets in {} memories": lambda: [secrets.mask(text) for text in texts],
        "Find junk in {} memories, first time": lambda: check(memories).proposals(settings),
        "Find junk in {} memories, scores cached": lambda: check(memories).proposals(settings),
        "Find echoes of a boot file in {} memories, first time": lambda: check(memories).proposals(echoing),
        "Find junk and echoes in {} memories, scores cached": lambda: check(memories).proposals(echoing),
        "Measure {} memories against the quality targets": lambda: check(memories).targets(),
    }
    return [(what.format(f"{count:,}"), "library", seconds(job)) for what, job in work.items()]


def _texts(count: int) -> list[str]:
    """The demo's memories, each made distinct."""
    chance = random.Random(count)
    rows = json.loads(bundled("data", "demo", "memories.json").read_bytes())["results"]
    return [f"{chance.choice(_WHEN).format(n=n)}: {chance.choice(rows)['memory']}" for n in range(count)]
