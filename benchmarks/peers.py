"""The alternatives, run in an interpreter of their own because they need PyTorch.

Install `sentence-transformers semhash model2vec[distill] torch==2.13.0` there: the cross-encoder needs
`torch.jit.script`, which the latest PyTorch lacks. This file imports nothing from dreamkit.
"""

import json
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILMENT = "cross-encoder/nli-deberta-v3-xsmall"
SAMPLE, TRIES = 1024, 3


def run(python: str, job: str, data: Any) -> Any:
    """The result of one of `JOBS` in the other interpreter."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "data.json")
        file.write_text(json.dumps(data))
        # Isolated, so that this folder's modules cannot shadow the peers' imports.
        subprocess.run([python, "-I", __file__, job, str(file)], check=True, capture_output=True)
        return json.loads(file.read_text())


def duplicates(stores: list[list[str]]) -> list[list[list[int]]]:
    """SemHash's groups in each store at its default threshold, the kept text first."""
    model = import_module("sentence_transformers").SentenceTransformer(EMBEDDER)
    found = []
    for texts in stores:
        result = import_module("semhash").SemHash.from_records(texts, model=model).self_deduplicate()
        groups = ([item.record, *(text for text, _ in item.duplicates)] for item in result.selected_with_duplicates)
        found.append([[texts.index(text) for text in group] for group in groups if len(group) > 1])
    return found


def static_pass(texts: list[str]) -> float:
    """The least seconds that SemHash takes in three passes, with a static model that is already loaded."""
    model, semhash = import_module("model2vec.distill").distill(EMBEDDER), import_module("semhash").SemHash
    seconds = []
    for _ in range(TRIES):
        start = time.perf_counter()
        semhash.from_records(texts, model=model).self_deduplicate()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def usual_stack(texts: list[str]) -> float:
    """Seconds to embed, and to run each text's 3 nearest neighbours through the cross-encoder both ways.

    The cross-encoder is timed on an even sample of the pairs, sorted by length, and scaled to all of them.
    """
    library = import_module("sentence_transformers")
    embedder, judge = library.SentenceTransformer(EMBEDDER), library.CrossEncoder(ENTAILMENT)
    start = time.perf_counter()
    vectors = embedder.encode(texts, convert_to_tensor=True)
    hits = enumerate(library.util.semantic_search(vectors, vectors, top_k=4))
    near = {(at, hit["corpus_id"]) for at, found in hits for hit in found if hit["corpus_id"] != at}
    pairs = sorted(
        {(texts[a], texts[b]) for pair in near for a, b in (pair, pair[::-1])}, key=lambda p: len(p[0] + p[1])
    )
    searched, sample = time.perf_counter(), pairs[:: max(1, len(pairs) // SAMPLE)]
    judge.predict(sample)
    return searched - start + (time.perf_counter() - searched) * len(pairs) / len(sample)


JOBS: dict[str, Any] = {job.__name__: job for job in (duplicates, static_pass, usual_stack)}

if __name__ == "__main__":
    exchange = Path(sys.argv[2])
    exchange.write_text(json.dumps(JOBS[sys.argv[1]](json.loads(exchange.read_text()))))
