"""Loading the whole history of a batch of merchants in a few queries."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain.changes import Change, ChangeKind
from domain.effects import Mark, Side
from domain.kinds import TERMS
from storage.assessments import active_analyzer
from storage.models import AssessmentRow, ChangeRow, ClauseRow, ClauseTextRow, DocumentRow, ExplanationRow, VersionRow
from storage.reviews import Decision, reviewed_findings

CHRONOLOGICAL = (VersionRow.fetched_at, VersionRow.reextracted, VersionRow.id)


class Status(StrEnum):
    """Only analysed terms may be said to have no findings."""

    ANALYSED = "analysed"
    PENDING = "pending"
    UNSUPPORTED_LANGUAGE = "unsupported-language"
    UNREAD = "unread"


@dataclass(slots=True)
class LoadedVersion:
    """A version with all that the derived tables need of it."""

    id: int
    kind: str
    source: str
    at: datetime
    until: datetime | None
    previous_id: int | None
    material: bool
    status: Status
    clause_ids: list[int] = field(default_factory=list)
    text_ids: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    @property
    def side(self) -> Side:
        return Side(self.texts, self.marks, self.status is Status.ANALYSED)


def merchant_status(documents: Iterable[tuple[str, Status]]) -> Status:
    """From the kind and status of each current version. Another document still pending holds the grade back too."""
    statuses = dict(documents)
    terms = statuses.get(TERMS, Status.UNREAD)
    return Status.PENDING if terms is Status.ANALYSED and Status.PENDING in statuses.values() else terms


def load_histories(session: Session, merchant_ids: Collection[int]) -> dict[int, list[LoadedVersion]]:
    """Each merchant's versions of all its documents, oldest first."""
    histories: dict[int, list[LoadedVersion]] = defaultdict(list)
    editions: dict[int, LoadedVersion] = {}
    assessed = (AssessmentRow.version_id == VersionRow.id) & (AssessmentRow.analyzer_id == active_analyzer())
    ids = select(VersionRow.id).join(DocumentRow).where(DocumentRow.merchant_id.in_(merchant_ids)).correlate(None)
    versions = ids.add_columns(
        DocumentRow.kind,
        VersionRow.source,
        VersionRow.fetched_at,
        VersionRow.valid_until,
        VersionRow.previous_id,
        VersionRow.material,
        AssessmentRow.status,
        DocumentRow.merchant_id,
    )
    connection = session.connection()
    for row in connection.execute(versions.outerjoin(AssessmentRow, assessed).order_by(*CHRONOLOGICAL)):
        id, kind, source, at, until, previous_id, material, status, merchant_id = row
        editions[id] = LoadedVersion(
            id, kind, source, at, until, previous_id, material, Status(status or Status.PENDING)
        )
        histories[merchant_id].append(editions[id])

    # On PostgreSQL a version may arrive between these queries. It is skipped, and its merchant stays stale.
    held = ClauseRow.version_id.in_(ids)
    clauses = select(ClauseRow.version_id, ClauseRow.id, ClauseRow.text_id).where(held)
    places = connection.execute(clauses.order_by(ClauseRow.version_id, ClauseRow.position)).all()
    wording = select(ClauseTextRow.id, ClauseTextRow.text).where(
        ClauseTextRow.id.in_(select(ClauseRow.text_id).where(held))
    )
    texts = dict(connection.execute(wording).all())
    for version_id, clause_id, text_id in places:
        if edition := editions.get(version_id):
            edition.clause_ids.append(clause_id)
            edition.text_ids.append(text_id)
            edition.texts.append(texts[text_id])

    found = reviewed_findings(ids, set_aside=True)
    evidence = func.coalesce(ExplanationRow.evidence, found.c.reviewed_evidence)
    marks = select(*found.c["version_id", "position", "category", "counted", "decision", "source"], evidence)
    for row in connection.execute(
        marks.select_from(found).outerjoin(ExplanationRow, ExplanationRow.id == found.c.explanation_id)
    ):
        version_id, position, category, counted, decision, source, quote = row
        if edition := editions.get(version_id):
            stands = decision in (None, Decision.CONFIRM)
            edition.marks.append(Mark(position, category, quote, counted, stands, bool(decision), source == "review"))

    changes = select(ChangeRow.version_id, ChangeRow.kind, ChangeRow.before, ChangeRow.after).where(ChangeRow.material)
    for version_id, kind, before, after in connection.execute(changes.where(ChangeRow.version_id.in_(ids))):
        if edition := editions.get(version_id):
            edition.changes.append(Change(ChangeKind(kind), tuple(before), tuple(after), True))
    return histories
