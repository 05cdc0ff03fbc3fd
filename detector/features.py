"""Clauses to TF-IDF rows: one for each whole clause, and one for each of its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from detector.grams import FAMILY_SHIFT, Family, Ids, Indexes, cut, tokenise
from detector.lexicon import Lexicon
from domain.text import sentences

Floats = NDArray[np.floating[Any]]
Sparse = Any  # scipy's csr_array, which has no type information

# Rows of one length would let a title prove as much as a paragraph, and dilute the fault in a long sentence.
DAMPING_WORDS = 20  # a row's squared length is half its limit at this many words
LONGEST_ROW = 1.5  # that limit, which makes a row of 40 words one long
SMALL_CORPUS = 200  # rows; above this, an n-gram seen in one row alone is only bulk


@dataclass(frozen=True, slots=True)
class Passages:
    """The n-gram counts of some clauses. Every clause has at least one sentence, if only an empty one."""

    sentences: list[str]
    owner: Indexes  # the clause of each sentence
    starts: Indexes  # the first sentence of each clause
    words: Indexes  # in each sentence
    ids: Ids  # of the columns, in order
    counts: Sparse  # a row a sentence

    def by_clause(self) -> Sparse:
        shape = (len(self.starts), len(self.owner))
        return _tally(self.owner, np.arange(len(self.owner)), shape) @ self.counts


@dataclass(frozen=True, slots=True)
class Vocabulary:
    ids: Ids  # in order
    idf: Floats

    def find(self, ids: Ids) -> tuple[Indexes, NDArray[np.bool_]]:
        """Each id's column, and whether it has one."""
        columns = np.minimum(np.searchsorted(self.ids, ids), len(self.ids) - 1)
        return columns, self.ids[columns] == ids

    def rows(self, passages: Passages) -> tuple[Sparse, Sparse]:
        """The rows of the clauses, and of the sentences."""
        columns, known = self.find(passages.ids)
        # An unknown n-gram counts in a row's length, or a strange text would rest on its few familiar words.
        idf = np.where(known, self.idf[columns], self.idf.max()).astype(np.float32)
        family = (passages.ids >> FAMILY_SHIFT).astype(np.intp)

        def weigh(counts: Sparse, words: Indexes) -> Sparse:
            row = np.repeat(np.arange(len(words)), np.diff(counts.indptr))
            values = (1 + np.log(counts.data)) * idf[counts.indices]
            part = row * len(Family) + family[counts.indices]
            lengths = np.bincount(part, values**2, len(words) * len(Family)).reshape(-1, len(Family))
            wanted = LONGEST_ROW * words / (words + DAMPING_WORDS)
            scale = np.sqrt(wanted[:, None] / np.maximum(lengths * len(Family), 1))
            values *= scale.astype(np.float32).ravel()[part] * known[counts.indices]
            matrix = csr_array((values, columns[counts.indices], counts.indptr.copy()), (len(words), len(self.ids)))
            matrix.eliminate_zeros()
            return matrix

        clause_words = np.add.reduceat(passages.words, passages.starts)
        return weigh(passages.by_clause(), clause_words), weigh(passages.counts, passages.words)


def read_passages(texts: Sequence[str], lexicon: Lexicon) -> Passages:
    split = [sentences(text) or [""] for text in texts]
    flat = [sentence for parts in split for sentence in parts]
    sizes = np.array([len(parts) for parts in split], np.intp)
    grams = cut([tokenise(sentence) for sentence in flat], lexicon)
    ids, columns = np.unique(np.concatenate([grams.ids, grams.character_ids]), return_inverse=True)
    of_tokens = _tally(grams.sentence_of[grams.first], columns[: len(grams.ids)], (len(flat), len(ids)))
    words = _tally(grams.sentence_of, grams.word_of, (len(flat), grams.word_count))
    spellings = _tally(grams.character_word, columns[len(grams.ids) :], (grams.word_count, len(ids)))
    return Passages(
        flat, np.repeat(np.arange(len(texts)), sizes), np.cumsum(sizes) - sizes,
        np.bincount(grams.sentence_of, minlength=len(flat)), ids, of_tokens + words @ spellings,
    )  # fmt: skip


def learn_vocabulary(passages: Passages) -> Vocabulary:
    rows = len(passages.starts)
    frequency = np.bincount(passages.by_clause().indices, minlength=len(passages.ids))
    kept = frequency >= min(frequency.max(), 2 if rows > SMALL_CORPUS else 1)
    return Vocabulary(passages.ids[kept], (1 + np.log(rows / frequency[kept])).astype(np.float16))


def _tally(rows: Indexes, columns: Indexes, shape: tuple[int, int]) -> Sparse:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
