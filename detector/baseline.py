"""The papers' baseline, as in LexGLUE: a linear SVM on TF-IDF of the commonest word 1- to 3-grams."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from detector.features import Floats
from domain.findings import LabelledClause
from domain.text import clean

# The middle of the grids that LexGLUE searches.
MOST_NGRAMS = 20_000
COST = 1.0


class SvmBaseline:
    def __init__(self, rows: Sequence[LabelledClause], seed: int = 0) -> None:
        self._rows, self._seed = rows, seed
        self._tfidf = TfidfVectorizer(ngram_range=(1, 3), max_features=MOST_NGRAMS, token_pattern=r"\w+")
        self._matrix = self._tfidf.fit_transform(clean(row.text) for row in rows)
        self._categories = sorted({slug for row in rows for slug in row.categories})

    def detect(self, texts: Sequence[str]) -> list[bool]:
        return [bool(margin > 0) for margin in self._margins([self._gate], texts)[:, 0]]

    def classify(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        """At least one category for each text, taking it to be abusive."""
        return [
            tuple(slug for slug, margin in zip(self._categories, row, strict=True) if margin > 0 or margin == row.max())
            for row in self._margins(self._namers, texts)
        ]

    @cached_property
    def _gate(self) -> Any:
        return self._fit(range(len(self._rows)), [bool(row.categories) for row in self._rows])

    @cached_property
    def _namers(self) -> list[Any]:
        abusive = [place for place, row in enumerate(self._rows) if row.categories]
        return [self._fit(abusive, [slug in self._rows[at].categories for at in abusive]) for slug in self._categories]

    def _fit(self, places: Sequence[int], truth: list[bool]) -> Any:
        """Fit an SVM, or return a constant margin where the rows are all of one kind."""
        if len(set(truth)) == 1:
            return 1.0 if truth[0] else -1.0
        svm = LinearSVC(C=COST, class_weight="balanced", random_state=self._seed)
        return svm.fit(self._matrix[list(places)], truth)

    def _margins(self, models: Sequence[Any], texts: Sequence[str]) -> Floats:
        if not texts:
            return np.zeros((0, len(models)))
        rows = self._tfidf.transform(map(clean, texts))
        return np.column_stack(
            [np.full(len(texts), svm) if isinstance(svm, float) else svm.decision_function(rows) for svm in models]
        )
