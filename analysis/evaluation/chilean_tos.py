"""The 2025 paper's corpus: six files, each a task with a split of its own."""

import json
from collections.abc import Callable
from pathlib import Path

from analysis.evaluation.tasks import Goal, Split, Task
from domain.errors import BadInput
from domain.findings import UNLICENSED_SOURCE, LabelledClause
from domain.taxonomy import Group, category
from domain.text import clean

FILES = {(goal, group): f"{goal}/{group.title()}.jsonl" for goal in Goal for group in Group}
FAIR_LABEL = "ok"
# The other labels are the papers' abbreviations, some after "ILG ".
SPELLINGS = {"CC RC": "RC", "LPC default": "LPC"}

Marked = tuple[LabelledClause, bool]  # a row, and whether it is a test row


def read_tasks(folder: Path) -> list[Task]:
    """Read the corpus's tasks. The validation rows count as training rows, as they do in the paper's prompts."""
    tasks = []
    for (goal, group), rows in _read_all(folder).items():
        split = Split(tuple(row for row, test in rows if not test), tuple(row for row, test in rows if test))
        tasks.append(Task(f"{goal}-{group}", goal, (split,), "the 2025 paper's split"))
    return sorted(tasks, key=lambda task: task.goal is not Goal.DETECTION)


def read_examples(folder: Path) -> list[LabelledClause]:
    """Each distinct clause once, with the categories that it has in any task."""
    merged: dict[str, set[str]] = {}
    for rows in _read_all(folder).values():
        for row, _ in rows:
            merged.setdefault(row.text, set()).update(row.categories)
    return [LabelledClause(text, tuple(sorted(slugs)), source=UNLICENSED_SOURCE) for text, slugs in merged.items()]


def _read_all(folder: Path) -> dict[tuple[Goal, Group], list[Marked]]:
    return {(goal, group): rows for group in Group for goal, rows in _read_group(folder, group).items()}


def _read_group(folder: Path, group: Group) -> dict[Goal, list[Marked]]:
    abusive = _read(folder / FILES[Goal.CLASSIFICATION, group], lambda _, labels: tuple(map(_slug, labels)))
    # A detection file says only that a row is abusive; the classification file says how.
    known = {row.text: row.categories for row, _ in abusive}
    mixed = _read(folder / FILES[Goal.DETECTION, group], lambda text, said: () if said == [FAIR_LABEL] else known[text])
    return {Goal.DETECTION: mixed, Goal.CLASSIFICATION: abusive}


def _read(path: Path, categories_of: Callable[[str, list[str]], tuple[str, ...]]) -> list[Marked]:
    rows = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            text = clean(row["text"])
            slugs = categories_of(text, row["human_readable_labels"])
            rows.append((LabelledClause(text, slugs, source=UNLICENSED_SOURCE), row["split"] == "test"))
        except (ValueError, KeyError, TypeError, AttributeError, BadInput):
            raise BadInput(f"{path}, line {number}: not a row of the Chilean corpus") from None
    if {test for _, test in rows} != {True, False}:
        raise BadInput(f"{path} needs both training and test rows")
    return rows


def _slug(label: str) -> str:
    name = label.removeprefix("ILG ")
    return category(SPELLINGS.get(name, name)).slug
