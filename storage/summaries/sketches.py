"""MinHash signatures, which find near-identical texts without comparing every pair."""

import hashlib
import zlib
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Signature = NDArray[np.uint32]

SHORTEST_WORD = 4  # letters; articles and prepositions would make all texts look alike
# Eight bands of two: clauses that share half of their word pairs meet 90% of the time, and 99.5% at 0.7.
CLAUSE_HASHES, CLAUSE_BAND = 16, 2
# Thirty-two bands of four: documents that share 60% of their word pairs meet 99% of the time.
DOCUMENT_HASHES, DOCUMENT_BAND = 128, 4
_CHUNK = 8192  # word pairs hashed at once, which bounds the memory that a very long document takes
# Stored signatures depend on these, so they come from a hash and not from a generator that a release might change.
_FACTORS = np.frombuffer(hashlib.shake_128(b"minhash").digest(8 * DOCUMENT_HASHES), "<u8") | np.uint64(1)


def signature(words: Sequence[str], hashes: int) -> Signature:
    long = [word for word in words if len(word) >= SHORTEST_WORD]
    pairs = {f"{first} {second}" for first, second in pairwise(long)} or {" ".join(words)}
    values = np.fromiter((zlib.crc32(pair.encode()) for pair in pairs), np.uint64, len(pairs))
    least = [
        (np.multiply.outer(values[start : start + _CHUNK], _FACTORS[:hashes]) >> np.uint64(32)).min(axis=0)
        for start in range(0, len(values), _CHUNK)
    ]
    return np.asarray(np.minimum.reduce(least), "<u4")


def bands(signed: Signature, width: int) -> list[int]:
    parts = (bytes([place]) + part.tobytes() for place, part in enumerate(signed.reshape(-1, width)))
    return [int.from_bytes(hashlib.blake2b(part, digest_size=6).digest()) for part in parts]


def clause_bands(words: Sequence[str]) -> list[int]:
    return bands(signature(words, CLAUSE_HASHES), CLAUSE_BAND)


def resemblances(signed: Signature, stored: Iterable[bytes]) -> list[float]:
    """Estimate the share of word pairs that a text has in common with each of the others."""
    others = np.frombuffer(b"".join(stored), "<u4").reshape(-1, len(signed))
    return list(map(float, (others == signed).mean(axis=1)))
