"""Retrieval by meaning: sentence embeddings in a FAISS index. It needs the `semantic` extra."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from analysis.retrieval.base import KEPT, digest, neighbour
from analysis.retrieval.store import Arrays, kept
from analysis.semantic import require
from detector.encoder import Encoder
from domain.findings import LabelledClause, SimilarClause


class DenseRetriever:
    """Retrieves by cosine similarity. The search is exact: a few thousand examples are too few to approximate."""

    def __init__(self, examples: Sequence[LabelledClause], encoder: Encoder, folder: Path | None = None) -> None:
        self._faiss = require("faiss", "dense retrieval")
        self._examples, self._encoder, self._folder = tuple(examples), encoder, folder
        self.version = "dense-" + digest(encoder.version, self._examples)
        self._index: Any = None

    def similar(self, texts: Sequence[str], k: int = KEPT) -> list[tuple[SimilarClause, ...]]:
        k = min(k, len(self._examples))
        if k <= 0 or not texts:
            return [() for _ in texts]
        cosines, places = self._opened().search(self._encoder.encode(texts), k)
        return [
            tuple(neighbour(self._examples[place], cosine) for cosine, place in zip(*row, strict=True) if cosine > 0)
            for row in zip(cosines, places, strict=True)
        ]

    def _opened(self) -> Any:
        # On first use: a night with no new clause should not embed the examples.
        if self._index is None:
            self._index = self._faiss.deserialize_index(kept(self._folder, self.version, self._build)["faiss"])
        return self._index

    def _build(self) -> Arrays:
        vectors = self._encoder.encode([example.text for example in self._examples], query=False)
        index = self._faiss.IndexFlatIP(vectors.shape[1])
        index.add(vectors)
        return {"faiss": self._faiss.serialize_index(index)}
