"""Train a system on each split's training rows, and mark its answers to the test rows."""

import random
import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from analysis.evaluation.metrics import Answer, Confusion, LabelFigures, Marks, Misses
from analysis.evaluation.tasks import Goal, Task
from domain.findings import LabelledClause

WORST_CONFUSIONS = 5


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """All that a system is told. The test rows and their labels are not in it."""

    rows: Sequence[LabelledClause]
    assume_abusive: bool
    language: str
    seed: int


Predictor = Callable[[Sequence[str]], Sequence[Answer]]
# A context, since a trained system may have files to clear away.
System = Callable[[TrainingSet], AbstractContextManager[Predictor]]


@dataclass(frozen=True, slots=True)
class Result:
    """A system's scores on a task.

    F1 is the mean over the seeds, with its standard deviation. The rest is from the first seed.
    """

    task: str
    system: str
    split: str
    test_clauses: int
    seeds: int
    macro_f1: float
    macro_f1_sd: float | None  # None for a single seed
    micro_f1: float
    micro_f1_sd: float | None
    macro_f1_interval: tuple[float, float]
    clauses_per_second: float
    unanswered: int
    categories: tuple[LabelFigures, ...]
    confusions: tuple[Confusion, ...]
    misses: Misses | None


def measure(task: Task, name: str, system: System, seeds: int) -> Result:
    runs = [_run(task, system, seed) for seed in range(seeds)]
    marks = [Marks(task.goal, task.test, answers) for answers, _ in runs]
    answers, seconds = runs[0]
    macro, micro = [mark.macro_f1 for mark in marks], [mark.micro_f1 for mark in marks]
    return Result(
        task=task.name,
        system=name,
        split=task.note,
        test_clauses=len(answers),
        seeds=seeds,
        macro_f1=statistics.mean(macro),
        macro_f1_sd=statistics.stdev(macro) if seeds > 1 else None,
        micro_f1=statistics.mean(micro),
        micro_f1_sd=statistics.stdev(micro) if seeds > 1 else None,
        macro_f1_interval=marks[0].interval(),
        clauses_per_second=len(answers) / seconds,
        unanswered=sum(answer.unanswered for answer in answers),
        categories=marks[0].by_label(),
        confusions=marks[0].confusions()[:WORST_CONFUSIONS],
        misses=marks[0].misses(),
    )


def _run(task: Task, system: System, seed: int) -> tuple[list[Answer], float]:
    answers: list[Answer] = []
    seconds = 0.0
    for split in task.splits:
        # The first seed keeps the file's order, so that its model is the one that `train` would make.
        rows = random.Random(seed).sample(split.train, len(split.train)) if seed else split.train
        with system(TrainingSet(rows, task.goal is Goal.CLASSIFICATION, task.language, seed)) as predict:
            start = time.perf_counter()
            answers += predict([row.text for row in split.test])
            seconds += time.perf_counter() - start
    return answers, seconds
