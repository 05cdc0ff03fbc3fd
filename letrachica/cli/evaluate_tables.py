"""How `evaluate` prints one task's results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from analysis.evaluation.published import headline, published, published_misses
from analysis.evaluation.runs import Result
from analysis.evaluation.tasks import Goal
from letrachica.cli.output import print_json, print_rows
from letrachica.models.evaluation.systems import CACHING

CONFUSIONS_SHOWN = 3  # of each system


def print_task_json(results: Iterable[Result]) -> None:
    for result in results:
        papers = {"published": published(result.task), "published_misses": published_misses(result.task)}
        print_json([asdict(result) | papers])


def print_task(results: Sequence[Result], *, whole_tables: bool) -> None:
    first = results[0]
    seeds = f"{first.seeds} seeds" if first.seeds > 1 else "1 seed"
    print(f"\n{first.task}: {first.test_clauses:,} test clauses; {first.split}; {seeds}")
    papers = published(first.task) if whole_tables else headline(first.task)
    ours = [
        {
            "system": result.system,
            **_f1(result, 3),
            "95% interval": "{:.2f}–{:.2f}".format(*result.macro_f1_interval),
            "clauses/s": f"{result.clauses_per_second:,.{1 if result.clauses_per_second < 10 else 0}f}",
        }
        for result in results
    ]
    _table(ours)
    if caching := [result.system for result in results if result.system in CACHING]:
        print(f"The speed of {', '.join(caching)} depends on what was already cached.")
    # The papers give two decimals, or three in one table.
    digits = 2 if all(round(row.macro_f1, 2) == row.macro_f1 for row in papers) else 3
    _table([{"published": row.system, **_f1(row, digits), "paper": row.source} for row in papers])
    for caveat in dict.fromkeys(row.caveat for row in papers if row.caveat):
        print(caveat)
    for result in results:
        if result.unanswered:
            print(
                f"{result.system} did not answer for {result.unanswered} of the clauses, scored as having no finding."
            )
    if first.task.startswith(Goal.DETECTION):
        _table(_alarms(results))
    else:
        _table(_categories(results))
        _table(_confusions(results))
        _table(_misses(results))


def _f1(row: Any, digits: int) -> dict[str, str]:
    def spread(mean: float | None, deviation: float | None) -> str:
        return "" if mean is None else f"{mean:.{digits}f}" + ("" if deviation is None else f" ±{deviation:.{digits}f}")

    return {"macro-F1": spread(row.macro_f1, row.macro_f1_sd), "micro-F1": spread(row.micro_f1, row.micro_f1_sd)}


def _alarms(results: Sequence[Result]) -> list[dict[str, Any]]:
    rows = []
    for result in results:
        errors = {confusion.given: confusion.count for confusion in result.confusions}
        for figures in result.categories:
            if figures.label == "abusive":
                counts = {"false alarms": errors.get("abusive", 0), "missed": errors.get("fair", 0)}
                rows.append(
                    {"system": result.system, "precision": figures.precision, "recall": figures.recall} | counts
                )
    return rows


def _categories(results: Sequence[Result]) -> list[dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    for result in results:
        for figures in result.categories:
            if figures.support:
                row = rows.setdefault(figures.label, {"F1 by category": figures.label, "clauses": figures.support})
                row[result.system] = figures.f1
    return sorted(rows.values(), key=lambda row: -row["clauses"])


def _confusions(results: Sequence[Result]) -> list[dict[str, Any]]:
    return [
        {"worst confusions": result.system, **asdict(confusion)}
        for result in results
        for confusion in result.confusions[:CONFUSIONS_SHOWN]
    ]


def _misses(results: Sequence[Result]) -> list[dict[str, Any]]:
    named = [(result.system, result.misses) for result in results if result.misses]
    if named and (paper := published_misses(results[0].task)):
        named.append((f"{paper.system}; {paper.source}", paper.misses))
    return [{"missed labels, by cause": name, **asdict(misses)} for name, misses in named]


def _table(rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        print_rows(rows, list(rows[0]), as_json=False)
