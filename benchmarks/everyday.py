"""Starting up, loading each kind of store, and a night's plan, apply and undo through every interface."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import dreamkit as dk
from benchmarks import corpus
from benchmarks.apply import filled_memory
from benchmarks.timing import Row, command, seconds


def measure(large: bool) -> list[Row]:
    size = 10_000 if large else 500
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        return [*([] if large else _starting()), *_loading(folder, size), *_night(folder / "memories.json", size)]


def _starting() -> list[Row]:
    importing = partial(subprocess.run, [sys.executable, "-c", "import dreamkit"], check=True)
    return [
        ("`import dreamkit`, with Python's start", "library", median(seconds(importing) for _ in range(7))),
        ("`dreamkit --help`", "command", median(command("--help") for _ in range(7))),
    ]


def _loading(folder: Path, size: int) -> list[Row]:
    texts = corpus.texts(size)
    frame = corpus.frame(texts)
    frame.to_json(folder / "memories.json", orient="records", date_format="iso", indent=1)
    frame.to_csv(folder / "memories.csv", index=False)
    (folder / "MEMORY.md").write_text(
        "".join(f"## Part {n}\n" * (n % 50 == 0) + f"- {t}\n" for n, t in enumerate(texts))
    )
    sources = {"JSON": "memories.json", "CSV": "memories.csv", "Markdown": "MEMORY.md", "a Qdrant folder": "qdrant"}
    with filled_memory("qdrant", {"path": str(folder / "qdrant"), "embedding_model_dims": 384}, size):
        return [
            (
                f"Load {size:,} memories from {kind}",
                "library",
                seconds(lambda path=folder / name: dk.open(path).memories()),
            )
            for kind, name in sources.items()
        ]


def _night(source: Path, size: int) -> list[Row]:
    rows = [
        (f"Plan {size:,} memories, {when}", "command", command("plan", source, "--json"))
        for when in ("first time", "scores cached")
    ]
    plan = dk.audit(dk.open(source)).plan().safe()
    (saved := source.with_name("plan.json")).write_text(plan.to_json(), encoding="utf-8")
    review = dk.review(plan)
    timed = {
        "library": (seconds(lambda: dk.apply(plan)), seconds(dk.undo)),
        "command": (command("apply", saved, "--safe"), command("undo")),
        "widget": (seconds(review.apply_button.click), seconds(review.undo_button.click)),
    }
    if review.error:
        raise review.error
    what = f"{len(plan):,} safe proposals in an export of {size:,}"
    return rows + [
        (f"{verb} {what}", way, times[n]) for n, verb in enumerate(("Apply", "Undo")) for way, times in timed.items()
    ]
