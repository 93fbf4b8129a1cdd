"""Times audits: the first, the nightly one and a moved slider, beside the alternatives.

python -m benchmarks.audit [--large] [--huge] [--peers PYTHON]
"""

from __future__ import annotations

import argparse
import os
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from unittest import mock

import pandas as pd

from benchmarks import corpus, peers
from dreamkit.consolidate.audit import audit
from dreamkit.language import models
from dreamkit.settings import Settings

NEW = 25
Row = tuple[str, str, float]


def measure(large: bool) -> list[Row]:
    """The models are loaded beforehand, as the peers' are."""
    size = 10_000 if large else 500
    texts, copies = corpus.texts(size + NEW), size // 2
    with _empty_cache():
        models.embed(["Loads the model."]), models.entail([("Loads", "the model.")])
    rows = [*_nights(texts, None, "one scope"), *_nights(texts, 20, "scopes of 20")]
    for name, same in (("copies", [texts[0]] * copies), ("near-copies", corpus.near_copies(copies))):
        rows.append((f"first audit, {copies:,} {name} of one fact", "library", _first(corpus.frame(same))))
    return rows


def _nights(texts: list[str], scope_size: int | None, shape: str) -> list[Row]:
    store, name = corpus.frame(texts, scope_size), f"{len(texts) - NEW:,} memories in {shape}"
    with _empty_cache():
        first = _seconds(lambda: audit(store[:-NEW]).plan())
        nightly = _seconds(lambda: audit(store).plan())
        result = audit(store)
    result.plan()
    moves = [Settings().change(consolidate={"merge_threshold": cut}) for cut in (0.7, 0.6, 0.4, 0.3)]
    slider = max(_seconds(lambda settings=settings: result.plan(settings)) for settings in moves)  # type: ignore[misc]
    return [
        (f"first audit, {name}", "library", first),
        (f"nightly audit, {name} and {NEW} new", "library", nightly),
        (f"new plan for a moved slider, {name}", "library", slider),
    ]


def _first(store: pd.DataFrame) -> float:
    with _empty_cache():
        return _seconds(lambda: audit(store).plan())


@contextmanager
def _empty_cache() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, DREAMKIT_HOME=home):
        yield


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure_peers(python: str, large: bool) -> list[Row]:
    texts = corpus.texts((10_000 if large else 500) + NEW)
    return [
        ("sentence-transformers and CrossEncoder, one scope", "peer", peers.run(python, "usual_stack", texts[:-NEW])),
        ("SemHash with a static model, one scope", "peer", peers.run(python, "static_pass", texts)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="10,000 memories instead of 500")
    parser.add_argument("--huge", action="store_true", help="only a first audit of 100,000, with its peak memory")
    parser.add_argument("--peers", metavar="PYTHON", help="an interpreter that has the peers (see peers.py)")
    options = parser.parse_args()
    if options.huge:
        seconds = _first(corpus.frame(corpus.texts(100_000)))
        print(f"{seconds:.1f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
        return
    for what, _, seconds in measure(options.large) + (
        measure_peers(options.peers, options.large) if options.peers else []
    ):
        print(f"{seconds:9.3f} s  {what}")


if __name__ == "__main__":
    main()
