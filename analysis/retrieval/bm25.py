"""Retrieval by shared words. It needs no extra."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.retrieval.base import KEPT, digest, neighbour
from analysis.retrieval.store import Arrays, kept
from domain.findings import LabelledClause, SimilarClause

K1, B = 1.5, 0.75  # BM25's usual values
STEM_LETTERS = 6  # joins "modificar" and "modificación" with no stemmer for each language
BATCH = 256  # queries whose scores against every example are held at once
_STEM = re.compile(rf"([a-z0-9]{{2,{STEM_LETTERS}}})[a-z0-9]*")


class Bm25Retriever:
    """Retrieves by BM25. A similarity is the example's score as a share of the query's score against itself."""

    def __init__(self, examples: Sequence[LabelledClause], folder: Path | None = None) -> None:
        self._examples = tuple(examples)
        self.version = "bm25-" + digest(f"{K1} {B} {_STEM.pattern}", self._examples)
        index = kept(folder, self.version, self._build)
        self._places = {stem: place for place, stem in enumerate(index["stems"].tolist())}
        self._mean_length = float(index["mean_length"])
        self._weights = sparse.csr_array(
            (index["data"], index["indices"], index["indptr"]), shape=(len(self._places), len(self._examples))
        )
        # The extra last place stands for any stem that no example has.
        self._rarity = self._rarity_of(np.append(np.diff(index["indptr"]), 0)).tolist()

    def similar(self, texts: Sequence[str], k: int = KEPT) -> list[tuple[SimilarClause, ...]]:
        k = min(k, len(self._examples))
        if k <= 0 or not self._places:
            return [() for _ in texts]
        found = []
        for start in range(0, len(texts), BATCH):
            scores = (self._queries(texts[start : start + BATCH]) @ self._weights).toarray()
            for row, least in zip(scores, np.partition(scores, -k)[:, -k], strict=True):
                places = np.flatnonzero(row >= least if least else row)
                best = places[np.argsort(-row[places], kind="stable")[:k]]
                found.append(tuple(neighbour(self._examples[place], row[place]) for place in best))
        return found

    def _queries(self, texts: Sequence[str]) -> sparse.csr_array:
        columns: list[int] = []
        values: list[float] = []
        ends = [0]
        for text in texts:
            counts = Counter(_stems(text))
            damping = K1 * (1 - B + B * counts.total() / self._mean_length)
            own = sum(self._rarity[self._places.get(stem, -1)] * n / (n + damping) for stem, n in counts.items())
            known = [self._places[stem] for stem in counts if stem in self._places]
            columns += known
            values += [1 / own for _ in known]
            ends.append(len(columns))
        return sparse.csr_array((values, columns, ends), shape=(len(texts), len(self._places)), dtype=np.float32)

    def _build(self) -> Arrays:
        documents = [_stems(example.text) for example in self._examples]
        places = {stem: place for place, stem in enumerate(sorted(set(chain.from_iterable(documents))))}
        lengths = np.array([len(document) for document in documents], dtype=int)
        mean_length = lengths.sum() / max(len(documents), 1)
        rows = np.fromiter(map(places.__getitem__, chain.from_iterable(documents)), np.int32)
        columns = np.repeat(np.arange(len(documents), dtype=np.int32), lengths)
        counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(places), len(documents)))
        holders = np.diff(counts.indptr)
        damping = K1 * (1 - B + B * lengths[counts.indices] / mean_length)
        weights = np.repeat(self._rarity_of(holders), holders) * counts.data / (counts.data + damping)
        index = {"data": weights.astype(np.float32), "indices": counts.indices, "indptr": counts.indptr}
        return {**index, "stems": np.array(list(places), dtype=str), "mean_length": np.array(mean_length)}

    def _rarity_of(self, holders: NDArray[np.int_]) -> NDArray[np.float64]:
        return np.log1p((len(self._examples) - holders + 0.5) / (holders + 0.5))


def _stems(text: str) -> list[str]:
    return _STEM.findall(unicodedata.normalize("NFKD", text).lower().encode("ascii", "ignore").decode())
