"""What an import must know of the archive: whose a thing is, and what is already there."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import Row, func, select, union
from sqlalchemy.orm import Session

from domain.merchants import address_key, slugify
from domain.versions import Cause, Source
from storage.models import CaptureRow, DocumentAddressRow, DocumentRow, MerchantRow, ServiceRow, VersionRow
from storage.models.documents import IS_MAIN_TERMS
from storage.models.versions import SightingRow
from storage.queries.scope import published


def stored_copy(
    session: Session, document_id: int, public_id: str, fetched_at: datetime, sha256: str
) -> VersionRow | SightingRow | None:
    """Return the first version that these bytes, seen at this time, gave; or else their sighting."""
    same = select(VersionRow).join(CaptureRow).where(CaptureRow.sha256 == sha256, CaptureRow.fetched_at == fetched_at)
    version = session.scalar(same.where(VersionRow.document_id == document_id).order_by(VersionRow.id).limit(1))
    return version or session.scalar(select(SightingRow).filter_by(public_id=public_id))


def service_copies(session: Session, service: str) -> list[Row[*tuple[Any, ...]]]:
    """Return `document_id`, `url`, `fetched_at` and `sha256` of each version imported from that service."""
    query = (
        select(VersionRow.document_id, VersionRow.url, CaptureRow.fetched_at, CaptureRow.sha256)
        .join_from(VersionRow, CaptureRow)
        .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
        .join(ServiceRow, ServiceRow.merchant_id == DocumentRow.merchant_id)
        .where(ServiceRow.id == service, VersionRow.source == Source.OPEN_TERMS_ARCHIVE)
    )
    return list(session.execute(query.order_by(VersionRow.id)))


def neighbours_in_another_format(session: Session, version_id: int) -> list[datetime]:
    """Return the times of the version's neighbours from which it differs in format."""
    version = session.get_one(VersionRow, version_id)
    later = select(VersionRow.fetched_at).filter_by(document_id=version.document_id, previous_id=version_id)
    times = list(session.scalars(later.filter_by(cause=Cause.FORMAT)))
    if version.cause == Cause.FORMAT:
        times.insert(0, session.get_one(VersionRow, version.previous_id).fetched_at)
    return times


def merchants_by_name(session: Session) -> dict[str, set[int]]:
    """Return the merchants' ids by their slug, and by the slug of their name."""
    named = defaultdict(set)
    for id, slug, name in session.execute(select(MerchantRow.id, MerchantRow.slug, MerchantRow.name)):
        named[slug].add(id)
        named[slugify(name)].add(id)
    return named


def is_a_service(session: Session, merchant_id: int) -> bool:
    return session.scalar(select(ServiceRow.id).filter_by(merchant_id=merchant_id).limit(1)) is not None


def documents_by_address(session: Session) -> dict[str, set[int]]:
    """Every web address at which a document has been, by host and path. Shops of one owner may share one."""
    located = select(DocumentAddressRow.url, DocumentAddressRow.document_id)
    documents = defaultdict(set)
    for url, id in session.execute(union(located, select(VersionRow.url, VersionRow.document_id))):
        if url.startswith(("http://", "https://")) and "#modal=" not in url:
            documents[address_key(url)].add(id)
    return documents


def located_terms(session: Session) -> Iterator[Row[*tuple[Any, ...]]]:
    """Published merchants' terms that have an address, with the service if they came from one."""
    first = select(func.min(ServiceRow.id)).where(ServiceRow.merchant_id == MerchantRow.id).correlate(MerchantRow)
    query = (
        select(MerchantRow.slug, MerchantRow.name, ServiceRow.id.label("service"), ServiceRow.terms_type)
        .add_columns(DocumentRow.url, DocumentRow.selector, DocumentRow.hints)
        .join_from(MerchantRow, DocumentRow)
        .outerjoin(ServiceRow, ServiceRow.id == first.scalar_subquery())
        .where(published(session), IS_MAIN_TERMS, DocumentRow.url.is_not(None))
    )
    yield from session.execute(query.order_by(MerchantRow.slug).execution_options(yield_per=1000))
