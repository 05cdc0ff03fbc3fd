"""Linear heads: the first says whether a passage is abusive, and each of the others looks for one category."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from detector.calibration import SENTENCE_DISCOUNT, Calibration
from detector.features import Floats, Passages, Sparse

# The first head's part in the signal, and that of the category heads, which are sharper: each knows one wording.
SHARES = (0.7, 1.0)
SHORTEST_SENTENCE = 5  # words; a shorter one inside a clause is a title or a number
STEP = 0.004  # weights are kept as multiples of this, which makes most of them 0 and moves no figure


@dataclass(frozen=True)
class Heads:
    steps: NDArray[np.int16]  # a row for each n-gram, a column for each head
    dense: Floats  # a row for each dimension of the embedding; none in a lexical model
    calibration: Calibration

    @cached_property
    def weights(self) -> Floats:
        return np.ascontiguousarray(self.steps, np.float32) * np.float32(STEP)

    def apply(self, rows: Sparse, vectors: Floats | None = None) -> Floats:
        outputs: Floats = rows @ self.weights
        # In double precision, so that the batch's shape cannot move a rounded score.
        return outputs if vectors is None else outputs + vectors.astype(float) @ self.dense


@dataclass(frozen=True, slots=True)
class Outputs:
    """The heads' outputs on some clauses and on their sentences."""

    passages: Passages
    clauses: Floats
    sentences: Floats

    def signals(self, discount: float = SENTENCE_DISCOUNT) -> Floats:
        """Return the higher of each clause's own score and its worst sentence's.

        Harmless text then cannot hide a fault.
        """
        sentences = np.where(self.passages.words >= SHORTEST_SENTENCE, signal(self.sentences) - discount, -1.0)
        return np.maximum(signal(self.clauses), np.maximum.reduceat(sentences, self.passages.starts))

    def categories(self) -> Floats:
        """Return each category's output for each clause: the higher of the clause's own and its worst sentence's."""
        long = self.passages.words >= SHORTEST_SENTENCE
        sentences = np.where(long[:, None], self.sentences[:, 1:] - SENTENCE_DISCOUNT, -1.0)
        return np.maximum(self.clauses[:, 1:], np.maximum.reduceat(sentences, self.passages.starts))


def signal(outputs: Floats) -> Floats:
    signals: Floats = SHARES[0] * outputs[:, 0] + SHARES[1] * np.linalg.norm(np.maximum(outputs[:, 1:], 0), axis=1)
    return signals


def to_steps(weights: Floats) -> NDArray[np.int16]:
    return np.asarray(np.rint(weights / STEP), np.int16)
