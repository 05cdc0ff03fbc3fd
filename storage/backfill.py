"""The back-fill's journal, by which it resumes and fetches nothing twice."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from domain.versions import Source
from storage.bulk import batches
from storage.models import DocumentRow, VersionRow
from storage.models.backfill import ArchivedCaptureRow, BackfilledRow
from storage.sightings import copies_of


def documents_to_fill(session: Session, merchant_id: int) -> list[tuple[DocumentRow, datetime | None]]:
    """Return the merchant's documents, each with the time of its first crawled version."""
    crawled = (VersionRow.document_id == DocumentRow.id) & (VersionRow.source == Source.CRAWL.value)
    first = select(func.min(VersionRow.fetched_at)).where(crawled).scalar_subquery()
    query = select(DocumentRow, first).where(DocumentRow.merchant_id == merchant_id).order_by(DocumentRow.id)
    return [(document, at) for document, at in session.execute(query)]


def archived_copies(session: Session, document_ids: Iterable[int]) -> tuple[int, int]:
    """Count the documents' versions, and their sightings, that came from web archives."""
    copies = [copy for id in document_ids for copy in copies_of(session, id) if copy.source == Source.WEB_ARCHIVE]
    versions = sum(copy.sighting_id is None for copy in copies)
    return versions, len(copies) - versions


def noted_captures(session: Session, document_id: int, of_home: bool, extractor: str) -> Sequence[ArchivedCaptureRow]:
    still_true = ArchivedCaptureRow.refusal.is_(None) | (ArchivedCaptureRow.extractor == extractor)
    query = select(ArchivedCaptureRow).filter_by(document_id=document_id, of_home=of_home).where(still_true)
    return session.scalars(query.order_by(ArchivedCaptureRow.at)).all()


def done_merchants(session: Session, plan: str) -> set[int]:
    return set(session.scalars(select(BackfilledRow.merchant_id).filter_by(plan=plan)))


def mark_done(session: Session, merchant_id: int, plan: str) -> None:
    session.merge(BackfilledRow(merchant_id=merchant_id, plan=plan))


def close_run(session: Session, merchant_ids: Sequence[int]) -> None:
    """The next run asks the index about them again, since the web archive may have more by then."""
    for ids in batches(merchant_ids):
        session.execute(delete(BackfilledRow).where(BackfilledRow.merchant_id.in_(ids)))
