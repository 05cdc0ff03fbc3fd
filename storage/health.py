"""What an operator asks of the archive's state."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from domain.kinds import TERMS
from domain.outcomes import READ
from storage.assessments import active_analyzer
from storage.models import AssessmentRow, DocumentRow, MerchantRow, RunRow, VersionRow


def last_runs(session: Session, limit: int, *, whole_nights: bool = False) -> Sequence[RunRow]:
    """Newest first. A whole night was finished, and was not narrowed by hand."""
    query = select(RunRow).order_by(RunRow.started_at.desc()).limit(limit)
    return session.scalars(
        query.where(~RunRow.partial, RunRow.finished_at.is_not(None)) if whole_nights else query
    ).all()


def totals(session: Session) -> dict[str, int]:
    active = select(func.count()).select_from(MerchantRow).join(DocumentRow)
    active = active.where(~MerchantRow.paused, DocumentRow.kind == TERMS)
    versions = select(func.count()).select_from(VersionRow)
    assessed = exists().where(AssessmentRow.analyzer_id == active_analyzer(), AssessmentRow.version_id == VersionRow.id)
    queries = {
        "merchants": active,
        "merchants_with_terms": active.where(DocumentRow.current_version_id.is_not(None)),
        "merchants_failing": active.where(DocumentRow.last_outcome.not_in(READ)),
        "versions": versions,
        "versions_pending": versions.where(~assessed),
    }
    return {name: session.scalar(query) or 0 for name, query in queries.items()}


def failing_merchants(session: Session, limit: int) -> list[dict[str, Any]]:
    """Those whose terms could not be read at the last try, the longest failing first."""
    query = (
        select(
            MerchantRow.slug,
            DocumentRow.last_outcome,
            DocumentRow.streak,
            DocumentRow.last_read_at,
            DocumentRow.last_detail,
        )
        .join(DocumentRow)
        .where(~MerchantRow.paused, DocumentRow.kind == TERMS, DocumentRow.last_outcome.not_in(READ))
        .order_by(DocumentRow.streak.desc(), MerchantRow.slug)
    )
    return [dict(row) for row in session.execute(query.limit(limit)).mappings()]


def night_finished_between(session: Session, start: datetime, end: datetime) -> bool:
    """Whether a whole night did."""
    return bool(session.scalar(select(exists().where(~RunRow.partial, RunRow.finished_at.between(start, end)))))
