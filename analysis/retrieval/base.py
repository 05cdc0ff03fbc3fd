"""What every retriever offers, and the steps that they share."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Protocol

from domain.findings import LabelledClause, SimilarClause

KEPT = 5  # examples per clause, as in the 2026 paper
CANDIDATES = 15  # taken from each index before fusing, as in the 2026 paper


class Retriever(Protocol):
    @property
    def version(self) -> str:
        """Return an identifier that changes whenever an answer could."""

    def similar(self, texts: Sequence[str], k: int = KEPT) -> list[tuple[SimilarClause, ...]]:
        """For each text, at most `k` examples, the best first, with a similarity from 0 to 1."""


def digest(method: str, examples: Iterable[LabelledClause]) -> str:
    rows = [(example.text, example.categories, example.source) for example in examples]
    return hashlib.sha256(json.dumps([method, rows]).encode()).hexdigest()[:16]


def neighbour(example: LabelledClause | SimilarClause, similarity: float) -> SimilarClause:
    # Rounded, so that the last bits of a float never make two runs differ.
    return SimilarClause(example.text, example.categories, example.source, round(min(float(similarity), 1.0), 4))
