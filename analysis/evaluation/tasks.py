"""What a system is asked to do, and the rows that it may learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from domain.errors import BadInput
from domain.findings import LabelledClause
from domain.text import normal_hash

FOLDS = 5  # each model learns from four fifths of the rows


class Goal(StrEnum):
    DETECTION = "detection"  # is the clause potentially abusive?
    CLASSIFICATION = "classification"  # given that it is, in which categories?


@dataclass(frozen=True, slots=True)
class Split:
    train: tuple[LabelledClause, ...]
    test: tuple[LabelledClause, ...]


@dataclass(frozen=True, slots=True)
class Task:
    name: str
    goal: Goal
    splits: tuple[Split, ...]  # the answers to every split's test rows are scored together
    note: str  # how the rows were split
    language: str = "es"

    @property
    def test(self) -> list[LabelledClause]:
        return [row for split in self.splits for row in split.test]


def both_goals(name: str, splits: Sequence[Split], note: str, language: str) -> list[Task]:
    """Return a detection task over every row and a classification task over the abusive ones, where the rows allow."""
    abusive = [Split(_abusive(split.train), _abusive(split.test)) for split in splits]
    tasks = []
    if any(not row.categories for split in splits for row in split.test):
        tasks.append(Task(f"{Goal.DETECTION}-{name}", Goal.DETECTION, tuple(splits), note, language))
    if tested := tuple(split for split in abusive if split.test):
        tasks.append(Task(f"{Goal.CLASSIFICATION}-{name}", Goal.CLASSIFICATION, tested, note, language))
    return tasks


def cross_validation(rows: Sequence[LabelledClause]) -> tuple[list[Split], str]:
    """Return folds that share no merchant or, if none is given, no text. The same rows give the same folds."""
    merchants = {(row.merchant or "").casefold() for row in rows}
    by_merchant = "" not in merchants and len(merchants) > 1
    keys = [(row.merchant or "").casefold() if by_merchant else normal_hash(row.text) for row in rows]
    # The abusive ones are dealt first, so that every fold gets its share.
    abusive = {key for key, row in zip(keys, rows, strict=True) if row.categories}
    if len(abusive) < 2:
        what = "of at least two companies" if by_merchant else "with at least two different texts"
        raise BadInput(f"cross-validation needs potentially abusive clauses {what}")
    order = sorted(set(keys), key=lambda key: (key not in abusive, normal_hash(key)))
    fold_of = {key: place % FOLDS for place, key in enumerate(order)}
    splits = [
        Split(
            tuple(row for key, row in zip(keys, rows, strict=True) if fold_of[key] != fold),
            tuple(row for key, row in zip(keys, rows, strict=True) if fold_of[key] == fold),
        )
        for fold in range(min(FOLDS, len(order)))
    ]
    held_out = "whole companies held out" if by_merchant else "no text on both sides; companies are not held out"
    return splits, f"{len(splits)} folds, {held_out}"


def _abusive(rows: Sequence[LabelledClause]) -> tuple[LabelledClause, ...]:
    return tuple(row for row in rows if row.categories)
