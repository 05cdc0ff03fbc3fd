"""`train --with-builtin`: build on the shipped model, and compare the two before anything is written."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from analysis.analyzer import Analyzer
from analysis.examples import builtin_examples
from analysis.models import Models
from detector.fitting import extend_detector, split_folds
from detector.model import Detector
from domain.documents import Clause
from domain.findings import LabelledClause

ANCHORS = 1500  # built-in examples that keep their scores
CONTROLS = 500  # other built-in examples, on which the two models are compared too
HELD_OUT_PARTS = 5
ENOUGH_HELD_OUT = 400  # rows; further parts would only cost time
TOLERANCE = 0.02  # a smaller fall in precision or F1 is noise


@dataclass(frozen=True, slots=True)
class Tally:
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.right + other.right, self.wrong + other.wrong, self.missed + other.missed)

    @property
    def precision(self) -> float:
        return self.right / (self.right + self.wrong) if self.wrong else 1.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (2 * self.right + self.wrong + self.missed) if self.wrong or self.missed else 1.0


@dataclass(frozen=True, slots=True)
class Comparison:
    rows: str  # which ones, in words
    shipped: Tally
    new: Tally

    @property
    def worse(self) -> bool:
        fewer_right = self.new.f1 < self.shipped.f1 - TOLERANCE
        more_wrong = self.new.wrong > self.shipped.wrong and self.new.precision < self.shipped.precision - TOLERANCE
        return fewer_right or more_wrong

    def __str__(self) -> str:
        return (
            f"On {self.rows}: precision {self.new.precision:.2f} and F1 {self.new.f1:.2f}; "
            f"the shipped model has {self.shipped.precision:.2f} and {self.shipped.f1:.2f}."
        )


class Extension:
    """The shipped models of one language, and the user's rows to teach them."""

    def __init__(self, shipped: Models, language: str, rows: Sequence[LabelledClause], seed: int) -> None:
        self._shipped, self._language, self.rows = shipped, language, rows
        examples = builtin_examples(language)
        random.Random(seed).shuffle(examples)
        controls = min(CONTROLS, len(examples) // 2)
        self._controls, self.anchors = examples[:controls], examples[controls : controls + ANCHORS]
        self._parts = split_folds(rows, seed) % HELD_OUT_PARTS

    def detector(self, rows: Sequence[LabelledClause]) -> Detector:
        base = self._shipped.detector
        return extend_detector(base, rows, [example.text for example in self.anchors]) if rows else base

    def split(self, part: int) -> tuple[list[LabelledClause], list[LabelledClause]]:
        """The rows to learn from, and those held out."""
        pairs = list(zip(self.rows, self._parts == part, strict=True))
        return [row for row, out in pairs if not out], [row for row, out in pairs if out]

    def models(self, rows: Sequence[LabelledClause]) -> Models:
        return replace(self._shipped, detector=self.detector(rows))

    def compare(self, new: Models, without: Callable[[int], Models], parts: int = HELD_OUT_PARTS) -> list[Comparison]:
        """`without(part)` gives the new model as it would be had it not seen that part of the rows."""
        before, after, count = Tally(), Tally(), 0
        for part in range(parts):
            if count < ENOUGH_HELD_OUT and (held_out := self.split(part)[1]):
                before += self._tally(self._shipped, held_out)
                after += self._tally(without(part), held_out)
                count += len(held_out)
        controls = (self._tally(models, self._controls) for models in (self._shipped, new))
        return [
            Comparison(f"{count} of your clauses that it had not seen", before, after),
            Comparison(f"{len(self._controls)} built-in examples", *controls),
        ]

    def _tally(self, models: Models, rows: Sequence[LabelledClause]) -> Tally:
        clauses = [Clause(row.text) for row in rows]
        verdicts = Analyzer({self._language: models}).analyze(clauses, language=self._language, loose=True)
        said = [(verdict.abusive, bool(row.categories)) for verdict, row in zip(verdicts, rows, strict=True)]
        return Tally(said.count((True, True)), said.count((True, False)), said.count((False, True)))
