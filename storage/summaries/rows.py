"""The derived rows of one merchant, from its history."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any

from domain.effects import Balance, categories_of, weigh
from domain.grades import Fault, grade_of, merchant_standing, sentence_at_fault
from storage.models import Base
from storage.models.summaries import EffectRow, MovementRow, PublicEffectRow, StepRow
from storage.summaries.fulltext import passage_id
from storage.summaries.histories import LoadedVersion, elsewhere, lasting
from storage.summaries.steps import states, steps

Row = dict[str, Any]
EFFECT_TABLES = (EffectRow, PublicEffectRow)
TIMELINE_TABLES = (EffectRow, PublicEffectRow, MovementRow, StepRow)


def summary(history: Sequence[LoadedVersion]) -> Row:
    current = [version for version in history if version.until is None]
    status = merchant_standing((version.kind, version.status) for version in current)
    faults = [
        Fault(mark.category, sentence_at_fault(version.texts[mark.position], mark.evidence), mark.reviewed)
        for version in current
        for mark in version.marks
        if mark.counted
    ]
    grade = grade_of(status, faults)
    return {
        "status": status,
        "grade": grade and grade.letter,
        "points": grade and grade.points,
        "categories": list(grade.categories if grade else ()),
        "provisional": bool(grade and grade.provisional),
        "counted": len(faults),
        "confirmed": sum(fault.confirmed for fault in faults),
        "possible": sum(mark.stands and not mark.counted for version in current for mark in version.marks),
        "first_seen_at": history[0].at if history else None,
        "changed_at": max((version.at for version in history if version.material), default=None),
    }


def timeline_rows(history: Sequence[LoadedVersion], covered: Collection[str]) -> Iterator[tuple[type[Base], Row]]:
    by_id, balances = {version.id: version for version in history}, {}
    for version in history:
        if version.material and version.previous_id in by_id:
            others = elsewhere(history, version, version.earliest)
            balance = weigh(version.changes, by_id[version.previous_id].side, version.side, others)
            balance = balances[version.id] = lasting(balance, history, version)
            yield EffectRow, _effect_row(version, balance)
            yield PublicEffectRow, _effect_row(version, balance.confirmed())
    timeline = list(states(history, balances))
    for move in (move for state in timeline for move in state.movements):
        quoted = move.version if move.added else by_id[move.version.previous_id or 0]
        yield MovementRow, {
            "version_id": move.version.id,
            "category": move.mark.category,
            "added": move.added,
            "at": move.version.at,
            "quote": quoted.side.quote(move.mark),
            "confirmed": move.mark.reviewed,
        }  # fmt: skip
    for category, month, cause, delta in steps(timeline, covered):
        yield StepRow, {"category": category, "month": month, "cause": cause, "delta": delta}


def passages(version: LoadedVersion) -> Iterator[tuple[int, str]]:
    """Yield each clause's id in the full-text index, and its heading without the document's title."""
    titled = len(version.headings) > 1 and all(each[:1] == version.headings[0][:1] for each in version.headings)
    for text_id, path in zip(version.text_ids, version.headings, strict=True):
        heading = " ".join(path[titled:])
        yield passage_id(text_id, heading), heading


def texts_hash(history: Sequence[LoadedVersion]) -> str:
    """Hash what `use_rows` and the search index are made from, which no review or analysis changes."""
    facts = [(v.id, v.document_id, v.at, v.until, v.material, v.clause_ids, v.text_ids, v.headings) for v in history]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def use_rows(history: Sequence[LoadedVersion]) -> list[Row]:
    uses: list[Row] = []
    last: dict[int, tuple[datetime | None, dict[int, Row]]] = {}  # by document: its version's end, and its uses
    for version in history:
        until, before = last.get(version.document_id, (None, {}))
        before, now = before if until == version.at else {}, dict[int, Row]()  # else it was withdrawn for a time
        edit = version.id if version.material else None
        for (passage, _), text_id, clause_id in zip(
            passages(version), version.text_ids, version.clause_ids, strict=True
        ):
            if passage not in before and passage not in now:
                began = {"clause_id": clause_id, "since": version.at, "added_in": edit, "removed_in": None}
                now[passage] = {"text_id": text_id, "passage": passage, **began}
                uses.append(now[passage])
            now.setdefault(passage, before.get(passage, {}))["until"] = version.until
        for passage in before.keys() - now.keys():
            before[passage]["removed_in"] = edit
        last[version.document_id] = version.until, now
    return uses


def flag_rows(history: Sequence[LoadedVersion]) -> list[Row]:
    flags: dict[tuple[str, int], Row] = {}
    for version in sorted(history, key=lambda version: version.until is None):
        for mark in sorted(version.marks, key=lambda mark: (mark.counted, -mark.position)):
            if mark.stands:
                flags[mark.category, version.text_ids[mark.position]] = {
                    "clause_id": version.clause_ids[mark.position],
                    "current": version.until is None,
                    "counted": mark.counted,
                    "reviewed": mark.reviewed,
                }
    return [{"category": category, "text_id": text_id, **flag} for (category, text_id), flag in flags.items()]


def _effect_row(version: LoadedVersion, balance: Balance) -> Row:
    marks = balance.gained or balance.kept
    return {
        "version_id": version.id,
        "at": version.at,
        "effect": balance.effect.value,
        "gained": categories_of(mark for mark in marks if mark.counted == marks[0].counted),
        "lost": categories_of(balance.lost),
        "quote": version.side.quote(marks[0]) if marks else "",
        "confirmed": bool(marks) and marks[0].reviewed,
    }
