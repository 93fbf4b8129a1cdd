"""Vectors whose cosine follows the share of words in common, so that such texts can be found like any neighbours."""

import hashlib
from collections.abc import Collection, Sequence

import numpy as np

_DIMENSIONS = 376


def sketches(word_sets: Sequence[Collection[str]], length: float) -> np.ndarray:
    """An int8 vector of about this length for each set, and zeros for an empty one."""
    vectors = np.zeros((len(word_sets), _DIMENSIONS), np.int8)
    for at, words in enumerate(word_sets):
        spelt = (word.encode(errors="surrogatepass") for word in words)
        if hashes := b"".join(hashlib.blake2b(word, digest_size=_DIMENSIONS // 8).digest() for word in spelt):
            total = np.unpackbits(np.frombuffer(hashes, np.uint8)).reshape(len(words), -1).sum(axis=0) - len(words) / 2
            vectors[at] = np.rint(total * length / np.linalg.norm(total))
    return vectors
