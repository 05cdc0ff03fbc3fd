"""Short stamps that change when a published page would, so that a static site can skip the rest."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, groupby

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.clock import local_date
from domain.kinds import TERMS
from domain.outcomes import READ, Outcome
from storage.bulk import batches
from storage.merges import merged_names
from storage.models import DocumentRow, MerchantRow
from storage.models.replies import ReplyRow
from storage.models.summaries import SummaryRow
from storage.queries.marked import assessment_of, findings_by_clause, shown_findings
from storage.queries.merchants import Document
from storage.queries.rankings import shared_families
from storage.queries.scope import published
from storage.queries.versions import document_versions, find_version
from storage.summaries.steps import month_of


@dataclass(frozen=True, slots=True)
class StampedMerchant:
    id: int
    slug: str
    sector: str
    family: str | None  # if it shares one
    stamp: str  # of all that its own pages say
    listed: str  # a stamp of all that a list says of it


def stamp(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=12).hexdigest()


def merchant_stamps(session: Session) -> Iterator[StampedMerchant]:
    """Yield each published merchant, in the directory's order. A quiet night leaves its stamps as they were."""
    shared = set(session.scalars(shared_families(session)))
    merged = merged_names(session)
    notices = defaultdict[int, list[date]](list)  # a page says whether its clauses were read after each
    for merchant_id, day in session.execute(select(ReplyRow.merchant_id, ReplyRow.day).distinct()):
        notices[merchant_id].append(day)
    about = (
        *(MerchantRow.id, MerchantRow.slug, MerchantRow.name, MerchantRow.sector, MerchantRow.url, MerchantRow.paused),
        *(MerchantRow.legal_name, MerchantRow.rut, MerchantRow.unlisted_at),
        *(SummaryRow.recipe, SummaryRow.revision, SummaryRow.family),
    )
    watch = (DocumentRow.id, DocumentRow.kind, DocumentRow.revision, DocumentRow.last_outcome, DocumentRow.last_read_at)
    query = select(*about, *watch).join_from(MerchantRow, DocumentRow).where(published(session))
    query = query.join(SummaryRow, SummaryRow.merchant_id == MerchantRow.id).order_by(MerchantRow.slug, DocumentRow.id)
    for merchant, rows in groupby(session.connection().execute(query), key=lambda row: row[: len(about)]):
        id, slug, _, sector, *_, family = merchant
        days, listed, family = notices.get(id, ()), stamp(merchant), family if family in shared else None
        documents = [
            (document, outcome == Outcome.ALTERNATING, read_at and (month_of(read_at), _days_before(days, read_at)))
            if outcome in READ
            else (document, outcome, read_at)
            for *_, document, kind, revision, outcome, read_at in rows
            if revision or kind == TERMS
        ]
        yield StampedMerchant(id, slug, sector, family, stamp(listed, family, documents, merged.get(id)), listed)


def _days_before(days: Iterable[date], moment: datetime) -> int:
    return sum(day < local_date(moment) for day in days)


def version_stamps(session: Session, document: Document) -> dict[str, str]:
    """By public id, a stamp of all that a version's page says beside its text and evidence, which never change."""
    if not document.versions:
        return {}
    *past, last = document_versions(session, find_version(session, document.versions[0].id).VersionRow.document_id)
    findings = [*shown_findings(session, last.VersionRow.id).values()]
    for rows in batches(past):
        findings += findings_by_clause(session, [row.VersionRow.id for row in rows]).values()
    by_version = defaultdict[str, list[str]](list)
    for finding in chain.from_iterable(findings):
        by_version[finding.id.partition("-")[0]].append(repr(finding))
    stamps, following = {}, None
    for version, row in zip(document.versions, (last, *reversed(past)), strict=True):
        analysis = assessment_of(session, row.VersionRow.id), sorted(by_version[version.id])
        stamps[version.id], following = stamp(version, following, analysis, row.VersionRow.ownership), version
    return stamps
