"""Search by meaning: the archive's texts in a FAISS index. It needs the `semantic` extra."""

from collections.abc import Collection, Sequence
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.semantic import require
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from storage.archive import Archive
from storage.bulk import batches
from storage.queries.search import searchable_texts, texts_by_id

if TYPE_CHECKING:
    from detector.encoder import Encoder

CLOSEST = 200  # texts in an answer: ten pages
FAINTEST = 0.3  # cosine; below it, texts share no more than being terms of service
BATCH = 32  # texts embedded at once, which a visitor's search may have to wait for


class MeaningIndex:
    """It lives in memory and is refilled from the encoder's cache, so it can never disagree with the archive."""

    def __init__(self, archive: Archive, encoder: "Encoder") -> None:
        self._archive, self._encoder, self._faiss = archive, encoder, require("faiss", "search by meaning")
        self._index: Any = None
        self._indexed: set[int] = set()
        self._lock = Lock()
        self._waiting = len(self._missing())

    def update(self, stop: Event | None = None, progress: Progress = QUIET) -> None:
        """Add the texts that are not in the index yet. Only those that the encoder has never seen take time."""
        missing = self._missing()
        self._waiting = len(missing)
        for ids in batches(missing, BATCH):
            if stop and stop.is_set():
                return
            with self._archive.read() as session:
                texts = texts_by_id(session, ids)
            with self._lock:
                self._add(texts)
                self._waiting -= len(ids)
            progress.advance("Indexing", len(missing) - self._waiting, len(missing))

    def closest(self, query: str, among: Collection[int] | None) -> tuple[Sequence[int], int]:
        """The ids of the closest texts, and the number of texts that are still to be indexed."""
        with self._lock:
            if self._index is None:
                return [], self._waiting
            chosen = None if among is None else self._faiss.IDSelectorBatch(np.fromiter(among, np.int64))
            parameters = None if chosen is None else self._faiss.SearchParameters(sel=chosen)
            cosines, ids = self._index.search(self._encoder.encode([query]), CLOSEST, params=parameters)
            return [int(id) for id in ids[0][cosines[0] >= FAINTEST]], self._waiting

    def _missing(self) -> list[int]:
        with self._archive.read() as session:
            return [id for id in searchable_texts(session) if id not in self._indexed]

    def _add(self, texts: dict[int, str]) -> None:
        vectors = self._encoder.encode(list(texts.values()), query=False)
        if self._index is None:
            self._index = self._faiss.index_factory(vectors.shape[1], "IDMap,SQfp16", self._faiss.METRIC_INNER_PRODUCT)
        self._index.add_with_ids(vectors, np.fromiter(texts, np.int64))
        self._indexed.update(texts)


def meaning_index(settings: Settings, archive: Archive) -> MeaningIndex | None:
    """An empty index to `update`, or None while the setting `semantic` is off."""
    if not settings.semantic:
        return None
    from letrachica.models.analyzers import load_encoder  # it loads the models' libraries

    encoder = load_encoder(settings)
    return MeaningIndex(archive, encoder) if encoder else None
