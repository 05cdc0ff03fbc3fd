"""What an operator asks of the archive's state."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from domain.outcomes import READ, Outcome
from domain.versions import AsideState
from storage.assessments import active_analyzer
from storage.models import AssessmentRow, CheckRow, DocumentRow, MerchantRow, RunRow, VersionRow
from storage.models.documents import IS_MAIN_TERMS
from storage.models.versions import SetAsideRow
from storage.queries.scope import published
from storage.shapes import AnySelect

_WATCHED = ~MerchantRow.paused & MerchantRow.unlisted_at.is_(None)


@dataclass(frozen=True, slots=True)
class DocumentState:
    slug: str
    name: str
    kind: str
    outcome: str
    detail: str


@dataclass(frozen=True, slots=True)
class FailureNews:
    new: list[DocumentState]
    recovered: list[DocumentState]
    old: int  # documents that were failing already


def last_runs(session: Session, limit: int, *, whole_nights: bool = False) -> Sequence[RunRow]:
    """Return the last runs, newest first. A whole night was finished, and was not narrowed by hand."""
    query = select(RunRow).order_by(RunRow.started_at.desc()).limit(limit)
    return session.scalars(
        query.where(~RunRow.partial, RunRow.finished_at.is_not(None)) if whole_nights else query
    ).all()


def totals(session: Session) -> dict[str, int]:
    active = select(func.count()).select_from(MerchantRow).join(DocumentRow).where(_WATCHED, IS_MAIN_TERMS)
    versions = select(func.count()).select_from(VersionRow)
    assessed = exists().where(AssessmentRow.analyzer_id == active_analyzer(), AssessmentRow.version_id == VersionRow.id)
    held = select(func.count()).where(SetAsideRow.state == AsideState.HELD, SetAsideRow.restored_at.is_(None))
    queries = {
        "merchants": active,
        "merchants_with_terms": active.where(DocumentRow.current_version_id.is_not(None)),
        "merchants_failing": active.where(DocumentRow.last_outcome.not_in(READ)),
        "versions": versions,
        "versions_pending": versions.where(~assessed),
        "texts_held": held,
    }
    return {name: session.scalar(query) or 0 for name, query in queries.items()}


def failing_merchants(session: Session, limit: int) -> list[dict[str, Any]]:
    """Those whose terms could not be read at the last try, the longest failing first."""
    columns = (DocumentRow.last_outcome, DocumentRow.streak, DocumentRow.last_read_at, DocumentRow.last_detail)
    query = select(MerchantRow.slug, *columns).join(DocumentRow)
    query = query.where(_WATCHED, IS_MAIN_TERMS, DocumentRow.last_outcome.not_in(READ))
    query = query.order_by(DocumentRow.streak.desc(), MerchantRow.slug)
    return [dict(row) for row in session.execute(query.limit(limit)).mappings()]


def failures_since(session: Session, run_id: int) -> FailureNews:
    """How the documents that we cannot read now differ from those that we could not read as of a run."""
    # Not finding a policy that a shop never had, or has withdrawn, is no failure.
    expected = IS_MAIN_TERMS | DocumentRow.current_version_id.is_not(None)
    query: AnySelect = select(
        MerchantRow.slug, MerchantRow.name, DocumentRow.kind, DocumentRow.last_outcome, DocumentRow.last_detail
    )
    query = query.join(DocumentRow).where(_WATCHED, published(session), expected)
    query = query.order_by(~IS_MAIN_TERMS, MerchantRow.slug, DocumentRow.id)
    tried = (CheckRow.document_id == DocumentRow.id) & (CheckRow.outcome != Outcome.BACKED_OFF)
    then = select(CheckRow.outcome).where(tried, CheckRow.run_id <= run_id).order_by(CheckRow.run_id.desc()).limit(1)
    new, old = [], 0
    failing = query.add_columns(then.scalar_subquery()).where(DocumentRow.last_outcome.not_in(READ))
    for slug, name, kind, outcome, detail, before in session.execute(failing):
        if before is None or before in READ:
            new.append(DocumentState(slug, name, kind, outcome, detail))
        else:
            old += 1
    unread = select(CheckRow.document_id).where(CheckRow.run_id == run_id, CheckRow.outcome.not_in(READ))
    recovered = query.where(DocumentRow.id.in_(unread), DocumentRow.last_outcome.in_(READ))
    return FailureNews(new, [DocumentState(*row) for row in session.execute(recovered)], old)


def night_finished_between(session: Session, start: datetime, end: datetime) -> datetime | None:
    """Return when the last whole night that ended between those times did so."""
    return session.scalar(
        select(func.max(RunRow.finished_at)).where(~RunRow.partial, RunRow.finished_at.between(start, end))
    )
