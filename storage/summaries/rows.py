"""The derived rows of one merchant, from its history."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from domain.effects import Mark, categories_of, weigh
from domain.grades import grade_categories
from storage.models import Base
from storage.models.summaries import EffectRow, FlagRow, MovementRow, StepRow, UseRow
from storage.summaries.histories import LoadedVersion, Status, merchant_status
from storage.summaries.steps import covered_months, standings, steps

Row = dict[str, Any]
TIMELINE_TABLES = (EffectRow, MovementRow, StepRow)
TEXT_TABLES = (UseRow, FlagRow)


def summary(history: Sequence[LoadedVersion]) -> Row:
    current = [edition for edition in history if edition.until is None]
    status = merchant_status((edition.kind, edition.status) for edition in current)
    marks = [mark for edition in current for mark in edition.marks if mark.stands]
    counted = [mark.category for mark in marks if mark.counted]
    grade = grade_categories(counted) if status is Status.ANALYSED else None
    return {
        "status": status,
        "grade": grade and grade.letter,
        "points": grade and grade.points,
        "categories": list(grade.categories if grade else ()),
        "counted": len(counted),
        "possible": len(marks) - len(counted),
        "first_seen_at": history[0].at if history else None,
        "changed_at": max((edition.at for edition in history if edition.material), default=None),
    }


def timeline_rows(history: Sequence[LoadedVersion], read_months: Collection[str]) -> Iterator[tuple[type[Base], Row]]:
    by_id = {edition.id: edition for edition in history}
    balances = {}
    for edition in history:
        if edition.material and edition.previous_id in by_id:
            balance = balances[edition.id] = weigh(edition.changes, by_id[edition.previous_id].side, edition.side)
            told = balance.gained or balance.kept
            yield EffectRow, {
                "version_id": edition.id,
                "at": edition.at,
                "effect": balance.effect,
                "gained": categories_of(mark for mark in told if mark.counted == told[0].counted),
                "lost": categories_of(balance.lost),
                "quote": _quote(edition, told[0]) if told else "",
                "confirmed": bool(told) and told[0].reviewed,
            }  # fmt: skip
    timeline = list(standings(history, balances))
    for move in (move for standing in timeline for move in standing.movements):
        quoted = move.edition if move.added else by_id[move.edition.previous_id or 0]
        yield MovementRow, {
            "version_id": move.edition.id,
            "category": move.mark.category,
            "added": move.added,
            "at": move.edition.at,
            "quote": _quote(quoted, move.mark),
            "confirmed": move.mark.reviewed,
        }  # fmt: skip
    for category, month, cause, delta in steps(timeline, covered_months(history, read_months)):
        yield StepRow, {"category": category, "month": month, "cause": cause, "delta": delta}


def text_rows(history: Sequence[LoadedVersion]) -> Iterator[tuple[type[Base], Row]]:
    uses: list[Row] = []
    standing: dict[str, dict[int, Row]] = {}  # by kind of document, then by text
    for edition in history:
        before, now = standing.get(edition.kind, {}), {}
        for text_id, clause_id in zip(edition.text_ids, edition.clause_ids, strict=True):
            if text_id not in before and text_id not in now:
                now[text_id] = {"text_id": text_id, "clause_id": clause_id, "since": edition.at}
                uses.append(now[text_id])
            now.setdefault(text_id, before.get(text_id, {}))["until"] = edition.until
        standing[edition.kind] = now
    yield from ((UseRow, use) for use in uses)

    flags: dict[tuple[str, int], Row] = {}
    for edition in sorted(history, key=lambda edition: edition.until is None):
        for mark in sorted(edition.marks, key=lambda mark: (mark.counted, -mark.position)):
            if mark.stands:
                flags[mark.category, edition.text_ids[mark.position]] = {
                    "clause_id": edition.clause_ids[mark.position],
                    "current": edition.until is None,
                    "counted": mark.counted,
                    "reviewed": mark.reviewed,
                }
    for (category, text_id), flag in flags.items():
        yield FlagRow, {"category": category, "text_id": text_id, **flag}


def _quote(edition: LoadedVersion, mark: Mark) -> str:
    return mark.evidence or edition.texts[mark.position]
