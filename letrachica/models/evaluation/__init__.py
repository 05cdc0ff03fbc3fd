"""Measure systems on the papers' corpora or on a researcher's own labelled file."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from analysis.evaluation.runs import Result, measure
from analysis.evaluation.tasks import Task
from domain.errors import BadInput
from letrachica.checking.analyzing import read_clauses
from letrachica.models.evaluation.datasets import (
    choose,
    corpus_tasks,
    cross_validated_tasks,
    read_reviews,
    whole_file_tasks,
)
from letrachica.models.evaluation.systems import ANALYZER, analyzer_in_force, default_systems, trainable
from letrachica.models.training import read_labelled
from letrachica.settings import Settings

SEEDS = 3  # as in the 2025 paper


def evaluate(
    settings: Settings,
    *,
    data: Path | None = None,
    clauses: Path | None = None,
    reviews: bool = False,
    systems: Sequence[str] = (),
    tasks: Sequence[str] = (),
    seeds: int = SEEDS,
    finetune: str | None = None,
    epochs: int | None = None,
    rules: bool = True,
    progress: Callable[[str], object] = lambda message: None,
) -> Iterator[Result]:
    """A result for each task and system, task by task. Bad arguments are refused before any training.

    On the corpora, or with `systems`, each is trained anew on a task's training rows alone. With `clauses`, or
    the archive's `reviews`, and no `systems`, the analyzer in force is scored on all the rows.
    """
    if sum(map(bool, (data, clauses, reviews))) > 1:
        raise BadInput("give --data, --clauses or --reviews, and only one of them")
    if seeds < 1:
        raise BadInput("--seeds must be at least 1")
    names = list(dict.fromkeys([*(name.lower() for name in systems), *(["finetuned"] if finetune else [])]))
    if epochs and "finetuned" not in names:
        raise BadInput("--epochs needs --finetune")
    rows, given = read_reviews(settings) if reviews else (read_labelled(clauses) if clauses else [], [])
    if rows and names in ([], [ANALYZER]):
        given = read_clauses(clauses) if clauses else given
        chosen = choose(whole_file_tasks(rows), tasks)
        system = analyzer_in_force(settings, given, rows, rules=rules, progress=progress)
        return (measure(task, ANALYZER, system, 1) for task in chosen)

    available = cross_validated_tasks(rows) if rows else corpus_tasks(settings.home, data)
    chosen = choose(available, tasks)
    trained = {name: trainable(name, settings, finetune, epochs) for name in names or default_systems(settings)}

    def run(task: Task, name: str) -> Result:
        progress(f"Measuring {name} on {task.name}.")
        return measure(task, name, trained[name], seeds)

    return (run(task, name) for task in chosen for name in trained)
