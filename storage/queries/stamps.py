"""Short stamps that change when a published page would, so that a static site can skip the rest."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, zip_longest

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.kinds import TERMS
from domain.outcomes import READ, Outcome
from storage.models import DocumentRow, MerchantRow
from storage.models.summaries import SummaryRow
from storage.queries.marked import assessment_of, shown_findings
from storage.queries.merchants import Document
from storage.queries.rankings import shared_families
from storage.queries.scope import published
from storage.queries.versions import evidence_of, find_version
from storage.summaries.steps import month_of


@dataclass(frozen=True, slots=True)
class StampedMerchant:
    id: int
    slug: str
    stamp: str


def stamp(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=12).hexdigest()


def merchant_stamps(session: Session) -> Iterator[StampedMerchant]:
    """Each published merchant, with a stamp of all that its own pages say. A quiet night leaves it as it was."""
    shared = set(session.scalars(shared_families(session)))
    about = (
        *(MerchantRow.id, MerchantRow.slug, MerchantRow.name, MerchantRow.sector, MerchantRow.url, MerchantRow.paused),
        *(MerchantRow.legal_name, MerchantRow.rut, MerchantRow.unlisted_at),
        *(SummaryRow.recipe, SummaryRow.revision, SummaryRow.family),
    )
    watch = (DocumentRow.id, DocumentRow.kind, DocumentRow.revision, DocumentRow.last_outcome, DocumentRow.last_read_at)
    query = select(*about, *watch).join_from(MerchantRow, DocumentRow).where(published(session))
    query = query.join(SummaryRow, SummaryRow.merchant_id == MerchantRow.id).order_by(MerchantRow.id, DocumentRow.id)
    for merchant, rows in groupby(session.connection().execute(query), key=lambda row: row[: len(about)]):
        documents = [
            (id, outcome == Outcome.ALTERNATING, read_at and month_of(read_at))
            if outcome in READ
            else (id, outcome, read_at)
            for *_, id, kind, revision, outcome, read_at in rows
            if revision or kind == TERMS
        ]
        yield StampedMerchant(merchant[0], merchant[1], stamp(merchant, merchant[-1] in shared, documents))


def version_stamps(session: Session, document: Document) -> dict[str, str]:
    """By public id, a stamp of all that a version's page says beside its text, which never changes."""
    stamps = {}
    for version, following in zip_longest(document.versions, (None, *document.versions[:-1])):
        if version:
            row = find_version(session, version.id).VersionRow
            analysis = assessment_of(session, row.id), sorted(shown_findings(session, row.id).items())
            stamps[version.id] = stamp(version, following, analysis, evidence_of(session, row.id), row.ownership)
    return stamps
