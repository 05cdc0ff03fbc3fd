"""Loading the whole history of a batch of merchants in a few queries."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from domain.changes import Change, ChangeKind
from domain.effects import Balance, Effect, Elsewhere, Mark, Side
from domain.grades import GRADABLE, Standing, stored_standing
from domain.versions import Cause
from storage.assessments import active_analyzer
from storage.models import AssessmentRow, ChangeRow, ClauseRow, ClauseTextRow, DocumentRow, ExplanationRow, VersionRow
from storage.reviews import Decision, reviewed_findings
from storage.shapes import AnyRow

CHRONOLOGICAL = (VersionRow.fetched_at, VersionRow.reextracted, VersionRow.id)
FINDING_TIME = timedelta(days=7)  # a document may have stood this long before we found it


@dataclass(slots=True)
class LoadedVersion:
    """A version with all that the derived tables need of it. The versions of one visit have the same time."""

    id: int
    document_id: int
    kind: str
    earliest: datetime  # it appeared between this time and `at`
    at: datetime
    until: datetime | None
    previous_id: int | None
    material: bool
    status: Standing
    swapped_back: bool = False  # the page had alternated with this text before
    clause_ids: list[int] = field(default_factory=list)
    text_ids: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    headings: list[Sequence[str]] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    @property
    def side(self) -> Side:
        return Side(self.texts, self.marks, self.status in (*GRADABLE, Standing.HISTORY_ONLY))


def elsewhere(history: Sequence[LoadedVersion], changed: LoadedVersion, since: datetime) -> Elsewhere:
    """The other documents' versions that a clause could have left after `since`, or gone to by the change's time."""
    others, at = [each for each in history if each.document_id != changed.document_id], changed.at
    return Elsewhere(
        [each.side for each in others if each.at < at and (each.until is None or each.until > since)],
        [each.side for each in others if min(each.earliest, each.at) < at and (each.until is None or each.until > at)],
    )


def lasting(balance: Balance, history: Sequence[LoadedVersion], changed: LoadedVersion) -> Balance:
    """Leave out the findings that a change dropped only until the page swapped back, which is no improvement."""
    following = (each for each in history if each.swapped_back and each.previous_id == changed.id)
    back = {mark.category for each in following for mark in each.marks if mark.stands}
    lost = tuple(mark for mark in balance.lost if mark.category not in back)
    return Balance(Effect.NEUTRAL) if balance.effect is Effect.BETTER and not lost else replace(balance, lost=lost)


def load_histories(session: Session, merchant_ids: Collection[int]) -> dict[int, list[LoadedVersion]]:
    """Each merchant's versions of all its documents, oldest first."""
    ids = select(VersionRow.id).join(DocumentRow).where(DocumentRow.merchant_id.in_(merchant_ids)).correlate(None)
    assessed = (AssessmentRow.version_id == VersionRow.id) & (AssessmentRow.analyzer_id == active_analyzer())
    query = ids.add_columns(
        *(VersionRow.document_id, VersionRow.run_id, VersionRow.previous_id, VersionRow.material, VersionRow.gaps),
        *(VersionRow.last_seen_before, VersionRow.fetched_at, VersionRow.valid_until, VersionRow.reextracted),
        *(AssessmentRow.status, DocumentRow.kind, DocumentRow.merchant_id, VersionRow.cause),
    )
    rows: dict[int, list[AnyRow]] = defaultdict(list)
    for row in session.connection().execute(query.outerjoin(AssessmentRow, assessed).order_by(*CHRONOLOGICAL)):
        rows[row.merchant_id].append(row)
    histories = {merchant_id: _history(rows[merchant_id]) for merchant_id in merchant_ids}
    # On PostgreSQL a version may arrive between these queries. It is skipped, and its merchant stays stale.
    versions = {version.id: version for history in histories.values() for version in history}
    _load_clauses(session, ids, versions)
    _load_marks(session, ids, versions)
    changes = select(ChangeRow.version_id, ChangeRow.kind, ChangeRow.before, ChangeRow.after).where(ChangeRow.material)
    for version_id, kind, before, after in session.connection().execute(changes.where(ChangeRow.version_id.in_(ids))):
        if version := versions.get(version_id):
            version.changes.append(Change(ChangeKind(kind), tuple(before), tuple(after), True))
    return histories


def _history(rows: Sequence[AnyRow]) -> list[LoadedVersion]:
    visits: dict[int, datetime] = {}
    crawled = (row for row in rows if row.run_id and not row.reextracted)
    visit_times = {row.fetched_at: visits.setdefault(row.run_id, row.fetched_at) for row in crawled}
    fetched, history = {row.id: row.fetched_at for row in rows}, []
    for row in rows:
        previous = fetched.get(row.previous_id)
        history.append(
            LoadedVersion(
                id=row.id,
                document_id=row.document_id,
                kind=row.kind,
                earliest=max(row.last_seen_before or previous, previous) if previous else row.fetched_at - FINDING_TIME,
                at=visit_times.get(row.fetched_at, row.fetched_at),
                until=visit_times.get(row.valid_until, row.valid_until),
                previous_id=row.previous_id,
                material=row.material,
                status=stored_standing(row.kind, row.status, whole=not row.gaps),
                swapped_back=row.cause == Cause.ALTERNATING,
            )
        )
    return sorted(history, key=lambda version: version.at)


def _load_clauses(session: Session, ids: Select[int], versions: Mapping[int, LoadedVersion]) -> None:
    connection, held = session.connection(), ClauseRow.version_id.in_(ids)
    clauses = select(ClauseRow.version_id, ClauseRow.id, ClauseRow.text_id, ClauseRow.heading).where(held)
    places = connection.execute(clauses.order_by(ClauseRow.version_id, ClauseRow.position)).all()
    used = ClauseTextRow.id.in_(select(ClauseRow.text_id).where(held))
    texts = dict(connection.execute(select(ClauseTextRow.id, ClauseTextRow.text).where(used)).all())
    for version_id, clause_id, text_id, heading in places:
        if version := versions.get(version_id):
            version.clause_ids.append(clause_id)
            version.text_ids.append(text_id)
            version.texts.append(texts[text_id])
            version.headings.append(heading)


def _load_marks(session: Session, ids: Select[int], versions: Mapping[int, LoadedVersion]) -> None:
    found = reviewed_findings(ids, set_aside=True)
    evidence = func.coalesce(ExplanationRow.evidence, found.c.reviewed_evidence)
    marks = select(*found.c["version_id", "position", "category", "counted", "decision", "source"], evidence)
    marks = marks.select_from(found).outerjoin(ExplanationRow, ExplanationRow.id == found.c.explanation_id)
    for row in session.connection().execute(marks):
        version_id, position, category, counted, decision, source, quote = tuple[Any, ...](row)
        if (version := versions.get(version_id)) and version.status is not Standing.HISTORY_ONLY:
            stands = decision in (None, Decision.CONFIRM)
            version.marks.append(Mark(position, category, quote, counted, stands, bool(decision), source == "review"))
