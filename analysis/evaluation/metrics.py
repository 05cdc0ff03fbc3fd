"""Figures for a system's answers, computed as the papers compute them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.evaluation.tasks import Goal
from domain.findings import LabelledClause

ABUSIVE, FAIR = "abusive", "fair"
RESAMPLES = 1000  # enough for an interval's second decimal


@dataclass(frozen=True, slots=True)
class Answer:
    categories: frozenset[str]
    retrieved: frozenset[str] | None = None  # the similar examples' categories, for a system that has examples
    unanswered: bool = False  # pending, or in a language that the system lacks; scored as no finding


@dataclass(frozen=True, slots=True)
class LabelFigures:
    label: str
    support: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class Confusion:
    expected: str
    given: str
    count: int


@dataclass(frozen=True, slots=True)
class Misses:
    """The 2026 paper's split of the labels that were missed."""

    retrieval: int  # no retrieved example had the label
    generation: int  # one had it, and the classifier still did not give it


class Marks:
    """Scores a system's answers against the true labels. In detection the labels are `abusive` and `fair`."""

    def __init__(self, goal: Goal, rows: Sequence[LabelledClause], answers: Sequence[Answer]) -> None:
        self._goal, self._answers = goal, answers
        self._expected = [self._labels(frozenset(row.categories)) for row in rows]
        self._given = [self._labels(answer.categories) for answer in answers]
        self._names = sorted(frozenset().union(*self._expected, *self._given))
        expected, given = self._matrix(self._expected), self._matrix(self._given)
        # Hits, labels expected and labels given, by row and label.
        self._counts = np.stack([expected & given, expected, given]).astype(float)

    @property
    def macro_f1(self) -> float:
        """The mean over the labels that the test rows have."""
        return _macro_f1(self._counts.sum(axis=1))

    @property
    def micro_f1(self) -> float:
        hits, expected, given = self._counts.sum(axis=(1, 2))
        return float(2 * hits / (expected + given))

    def interval(self) -> tuple[float, float]:
        """Where macro-F1 falls in 95% of resamples of the test rows."""
        chance, rows = np.random.default_rng(0), len(self._expected)
        weights = (np.bincount(chance.integers(rows, size=rows), minlength=rows) for _ in range(RESAMPLES))
        low, high = np.percentile([_macro_f1(weight @ self._counts) for weight in weights], [2.5, 97.5])
        return float(low), float(high)

    def by_label(self) -> tuple[LabelFigures, ...]:
        return tuple(
            LabelFigures(
                name, int(expected), hits / max(given, 1), hits / max(expected, 1), 2 * hits / (expected + given)
            )
            for name, hits, expected, given in zip(self._names, *self._counts.sum(axis=1).tolist(), strict=True)
        )

    def confusions(self) -> tuple[Confusion, ...]:
        """Count each pair of a missed label and a wrong one given in its place, the commonest first."""
        pairs = Counter(
            (missed, wrong)
            for expected, given in zip(self._expected, self._given, strict=True)
            for missed in expected - given
            for wrong in given - expected
        )
        return tuple(Confusion(*pair, pairs[pair]) for pair in sorted(pairs, key=lambda pair: (-pairs[pair], pair)))

    def misses(self) -> Misses | None:
        if self._goal is Goal.DETECTION or any(answer.retrieved is None for answer in self._answers):
            return None
        was_retrieved = [
            label in (answer.retrieved or ())
            for expected, answer in zip(self._expected, self._answers, strict=True)
            for label in expected - answer.categories
        ]
        return Misses(was_retrieved.count(False), was_retrieved.count(True))

    def _labels(self, categories: frozenset[str]) -> frozenset[str]:
        if self._goal is Goal.DETECTION:
            return frozenset({ABUSIVE if categories else FAIR})
        return categories

    def _matrix(self, rows: Sequence[frozenset[str]]) -> NDArray[np.bool_]:
        return np.array([[name in labels for name in self._names] for labels in rows], bool)


def _macro_f1(totals: NDArray[Any]) -> float:
    hits, expected, given = totals[:, totals[1] > 0]
    return float(np.mean(2 * hits / (expected + given)))
