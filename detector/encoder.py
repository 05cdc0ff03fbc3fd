"""Sentence embeddings, each computed once and kept on disk."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain.errors import MissingDependency
from domain.text import clean

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH = 16  # on a CPU, larger batches only add padding
SAVE_EVERY = 512  # texts; an interrupted run loses under a minute of work
SPARE_TOKENS = 8  # for a piece's own start, end and prefix
METHOD = 2  # raise it when a text's vector changes, so that cached ones are not used
LOCK_WAIT = 30  # seconds to wait for another process that is writing the cache

Vectors = NDArray[np.float32]


class Encoder:
    """Embeds sentences.

    Loads its model only for a text that the cache lacks. Without a `cache` folder, nothing is kept. It runs in fp32:
    int8 vectors vary with their batch, and a verdict must depend on its text alone.
    """

    def __init__(self, name: str = DEFAULT_ENCODER, cache: Path | None = None) -> None:
        if not find_spec("sentence_transformers"):
            raise MissingDependency("sentence embeddings need the semantic extra: pip install '.[semantic]'")
        self.name = name
        self.computed = 0  # texts that went through the model
        self.version = _identity(name)
        self._file = cache / f"embeddings-{self.version}.db" if cache else None

    def encode(self, texts: Sequence[str], *, query: bool = True) -> Vectors:
        """One unit vector a text. `query` matters only to E5 models, which mark stored passages apart."""
        if not texts:
            return np.zeros((0, 0), np.float32)
        prefix = ("query: " if query else "passage: ") if "e5" in Path(self.name).name.lower().split("-") else ""
        inputs = [prefix + clean(text) for text in texts]
        known = self._recall(set(inputs))
        missing = sorted(set(inputs) - known.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(missing), SAVE_EVERY):
            batch = missing[start : start + SAVE_EVERY]
            vectors = self._embed(batch, prefix)
            fresh = {text: vector.astype("<f2").tobytes() for text, vector in zip(batch, vectors, strict=True)}
            self._remember(fresh)
            self.computed += len(fresh)
            known |= fresh
        return np.array([np.frombuffer(known[text], "<f2") for text in inputs], np.float32)

    def _embed(self, texts: Sequence[str], prefix: str) -> list[Vectors]:
        """Embed the texts.

        One longer than the model reads is embedded in pieces, and gets the mean of their vectors.
        """
        cut = [self._pieces(text.removeprefix(prefix)) for text in texts]
        flat = [prefix + piece for pieces in cut for piece in pieces]
        vectors = self._model.encode(flat, batch_size=BATCH, normalize_embeddings=True, show_progress_bar=False)
        sums = [part.sum(axis=0) for part in np.split(vectors, np.cumsum([len(pieces) for pieces in cut])[:-1])]
        return [vector / np.linalg.norm(vector) for vector in sums]

    def _pieces(self, text: str) -> list[str]:
        """Cut the text into pieces of about equal length, each short enough for the model."""
        spans = self._model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        count = max(1, -(-len(spans) // (self._model.max_seq_length - SPARE_TOKENS)))
        starts = [0, *(spans[len(spans) * piece // count][0] for piece in range(1, count)), len(text)]
        return [text[start:end] for start, end in pairwise(starts)]

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        # A copy on disk is used without asking the hub, so that a night without a network goes on.
        with suppress(OSError, ValueError):
            return SentenceTransformer(self.name, local_files_only=True)
        try:
            return SentenceTransformer(self.name)
        except (OSError, ValueError, RuntimeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise MissingDependency(f"cannot load the sentence encoder {self.name!r}: {cause}") from None

    def _recall(self, texts: set[str]) -> dict[str, bytes]:
        found = {}
        # A cache that cannot be read or written costs time, never an answer.
        with suppress(sqlite3.Error, OSError):
            try:
                with closing(self._connect()) as database:
                    for text in texts:
                        for (vector,) in database.execute("SELECT vector FROM vectors WHERE key = ?", (_key(text),)):
                            found[text] = vector
            except sqlite3.DatabaseError as error:
                if self._file and error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
                    self._file.unlink()
        return found

    def _remember(self, vectors: dict[str, bytes]) -> None:
        with suppress(sqlite3.Error, OSError), closing(self._connect()) as database, database:
            rows = [(_key(text), vector) for text, vector in vectors.items()]
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def _connect(self) -> sqlite3.Connection:
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._file or ":memory:", timeout=LOCK_WAIT)
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
        return database


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _identity(name: str) -> str:
    """Return a cache key from the model's name and files, since a folder may be refilled with another model."""
    files = sorted(path for path in Path(name).glob("*") if path.is_file()) if Path(name).is_dir() else []
    return _key(
        repr([METHOD, name, *((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files)])
    ).hex()
