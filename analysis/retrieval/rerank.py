"""A cross-encoder reads each candidate beside the clause and puts them in a better order."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from analysis.retrieval.base import CANDIDATES, KEPT, Retriever
from analysis.semantic import pretrained, require
from domain.findings import SimilarClause
from domain.text import clean

POOL = 2 * CANDIDATES  # all that a hybrid retriever finds
MAX_TOKENS = 512  # for the pair; the most that these models were trained on
BATCH = 8  # on a CPU, larger batches only add padding


class Reranker:
    """Reorders a retriever's results. It keeps their similarities, since a cross-encoder's scores have no scale."""

    def __init__(self, first_stage: Retriever, model: str) -> None:
        self._library = require("sentence_transformers", "reranking")
        self._first_stage, self._name = first_stage, model
        self.version = f"reranked({model}, {first_stage.version})"

    def similar(self, texts: Sequence[str], k: int = KEPT) -> list[tuple[SimilarClause, ...]]:
        pools = self._first_stage.similar(texts, max(k, POOL))
        return [self._reorder(clean(text), pool)[:k] for text, pool in zip(texts, pools, strict=True)]

    def _reorder(self, text: str, pool: tuple[SimilarClause, ...]) -> tuple[SimilarClause, ...]:
        if len(pool) < 2:
            return pool
        scores = self._model.predict([(text, found.text) for found in pool], batch_size=BATCH, show_progress_bar=False)
        return tuple(pool[place] for place in sorted(range(len(pool)), key=lambda place: -scores[place]))

    @cached_property
    def _model(self) -> Any:
        return pretrained(self._library.CrossEncoder, self._name, max_length=MAX_TOKENS)
