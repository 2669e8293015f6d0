"""What the peers are given: our shingle size and bands, and the quickest shingling that we know."""

import string
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

WORDS = 5
# The bands that nearkin tunes for recall 0.999, at 0.8 for dedup and at 0.5 for queries.
DEDUP_R, DEDUP_T = 5, 18
QUERY_R, QUERY_T = 3, 53

_FOLD = bytes.maketrans(
    (string.ascii_uppercase + string.punctuation).encode(),
    (string.ascii_lowercase + " " * len(string.punctuation)).encode(),
)


def load_texts(path: Path) -> list[str]:
    return [orjson.loads(line)["text"] for line in path.read_bytes().splitlines()]


def split(text: str) -> list[bytes]:
    return text.encode().translate(_FOLD).split()


def shingles(text: str) -> list[bytes]:
    words = split(text)
    runs = zip(*(words[i:] for i in range(WORDS)), strict=False)
    return list(map(b" ".join, runs)) or [b" ".join(words)]


def shingle_hashes(texts: list[str]) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """All the texts' shingles without a string for any, and where each text's begin."""
    parts = []
    for text in texts:
        words = split(text)
        words += [b""] * (WORDS - len(words))
        hashes = np.fromiter(map(hash, words), np.int64, len(words)).view(np.uint64)
        runs = hashes[WORDS - 1 :].copy()
        for i in range(WORDS - 1):
            runs *= np.uint64(0x9E3779B97F4A7C15)
            runs += hashes[i : i + len(runs)]
        parts.append(runs)
    return np.concatenate(parts), np.cumsum([0, *map(len, parts)]).astype(np.uint64)


def first_of_their_bands(signatures: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Which rows share no band with an earlier one."""
    weights = np.random.default_rng(0).integers(0, 2**63, DEDUP_R, np.uint64) * 2 + 1
    keys = signatures.reshape(len(signatures), DEDUP_T, DEDUP_R) @ weights.astype(np.uint64)
    firsts = np.zeros(len(signatures), np.int64)
    for band in keys.T:
        firsts[np.unique(band, return_index=True)[1]] += 1
    return np.equal(firsts, DEDUP_T)
