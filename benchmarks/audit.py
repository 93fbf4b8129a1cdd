"""Times audits: the first, the nightly one and a moved slider, beside the alternatives.

Run by itself, as `python -m benchmarks.audit`, it times a first audit of 100,000 memories and its peak memory.
"""

import resource
import shutil
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks import corpus, peers
from benchmarks.timing import Row, empty_home, in_new_process, seconds
from dreamkit.consolidate.audit import audit
from dreamkit.home import home
from dreamkit.settings import Settings

NEW, ROUNDS = 25, 5


def measure(large: bool) -> list[Row]:
    """The models are loaded beforehand, as the peers' are."""
    size = 10_000 if large else 500
    texts, copies = corpus.texts(size + NEW), size // 2
    _load_models()
    rows = [*_nights(texts, None, "one scope"), *_nights(texts, 20, "scopes of 20")]
    rows += _nights(corpus.written(size + NEW), None, "one scope of written notes")
    for name, same in (("copies", [texts[0]] * copies), ("near-copies", corpus.near_copies(copies))):
        rows.append((f"First audit, {copies:,} {name} of one fact", "library", _first(corpus.frame(same))))
    return rows


def _nights(texts: list[str], scope_size: int | None, shape: str) -> list[Row]:
    store, name = corpus.frame(texts, scope_size), f"{len(texts) - NEW:,} memories in {shape}"
    with empty_home():
        first = seconds(lambda: audit(store[:-NEW]).plan())
        nightly = _best_night(store)
        result = audit(store)
    result.plan()
    moves = [Settings().change(consolidate={"merge_threshold": cut}) for cut in (0.7, 0.6, 0.4, 0.3)]
    slider = max(seconds(partial(result.plan, settings)) for settings in moves)
    return [
        (f"First audit, {name}", "library", first),
        (f"Nightly audit, {name} and {NEW} new", "library", nightly),
        (f"New plan for a moved slider, {name}", "library", slider),
    ]


def _best_night(store: pd.DataFrame) -> float:
    return min(in_new_process(_night, (store, home())) for _ in range(peers.TRIES))


def _night(inputs: tuple[pd.DataFrame, Path]) -> float:
    """As a scheduler starts it: nothing is remembered but what the first audit left on disk."""
    store, yesterday = inputs
    _load_models()
    with empty_home():
        shutil.copytree(yesterday, home(), dirs_exist_ok=True)
        return seconds(lambda: audit(store).plan())


def _load_models() -> None:
    _first(corpus.frame(["Has a parrot", "Has a parrot named Quill"]))


def _first(store: pd.DataFrame) -> float:
    with empty_home():
        return seconds(lambda: audit(store).plan())


def measure_peers(python: str, large: bool) -> list[Row]:
    size = (10_000 if large else 500) + NEW
    texts = corpus.texts(size)
    return [
        ("sentence-transformers and CrossEncoder, one scope", "peer", peers.run(python, "usual_stack", texts[:-NEW])),
        *_by_turns(python, texts, "one scope"),
        *_by_turns(python, corpus.written(size), "written notes"),
    ]


def _by_turns(python: str, texts: list[str], shape: str) -> list[Row]:
    """They alternate, so that a slow minute of the machine falls on each alike."""
    store = corpus.frame(texts)
    with empty_home():
        audit(store[:-NEW])
        rounds = [(_best_night(store), peers.run(python, "static_pass", texts)) for _ in range(ROUNDS)]
    own, other = map(median, zip(*rounds, strict=True))
    ratios = sorted(theirs / ours for ours, theirs in rounds)
    return [
        (f"Nightly audit by turns with SemHash, {shape}", "library", own),
        (f"SemHash with a static model, {shape} ({ratios[0]:.2f}× to {ratios[-1]:.2f}× in a round)", "peer", other),
    ]


def main() -> None:
    taken = _first(corpus.frame(corpus.texts(100_000)))
    print(f"{taken:.1f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
