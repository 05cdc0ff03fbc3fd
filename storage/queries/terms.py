"""What a company's terms said on a day, and the evidence for it."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain.clock import end_of_day, start_of_day
from domain.kinds import TERMS
from domain.outcomes import READ, Outcome
from storage.models import CheckRow, DocumentRow, VersionRow
from storage.queries.marked import MarkedText, marked_text
from storage.queries.scope import MerchantRef, find_shown_merchant, plausible
from storage.queries.versions import Evidence, Nature, Version, as_version, document_versions, evidence_of, find_version
from storage.shapes import AnyRow


class Certainty(StrEnum):
    NOT_WATCHED = "not-watched"  # the day is before our first copy
    READ = "read"  # we read this text on that very day
    BRACKETED = "bracketed"  # we read it before the day, and again after
    MAY_HAVE_CHANGED = "may-have-changed"  # the next reading gave another text
    NOT_READ_SINCE = "not-read-since"


@dataclass(frozen=True, slots=True)
class Terms:
    version: Version
    text: MarkedText
    evidence: tuple[Evidence, ...]
    following: Version | None


@dataclass(frozen=True, slots=True)
class TermsOnDay:
    company: MerchantRef
    day: date
    certainty: Certainty
    read_before: datetime | None  # the last reading up to the end of the day
    read_after: datetime | None  # the first one after it
    terms: Terms | None


def version_terms(session: Session, version: str) -> Terms:
    """A version's full text, with its findings and its evidence."""
    row = find_version(session, version)
    history = document_versions(session, row.VersionRow.document_id)
    place = [each.VersionRow.id for each in history].index(row.VersionRow.id)
    return terms_of(session, row, as_version(history[place + 1]) if row.VersionRow.valid_until else None)


def terms_of(session: Session, row: AnyRow, following: Version | None = None) -> Terms:
    return Terms(
        as_version(row), marked_text(session, row.VersionRow), evidence_of(session, row.VersionRow.id), following
    )


def terms_on(session: Session, company: str, day: date, kind: str = TERMS) -> TermsOnDay:
    """The last text that we read from a company up to the end of a day in Santiago, and how sure we can be of it."""
    merchant, end = find_shown_merchant(session, company), end_of_day(plausible(day))
    document_id = session.scalar(select(DocumentRow.id).filter_by(merchant_id=merchant.id, kind=kind))
    history = document_versions(session, document_id) if document_id else []
    earlier = [row for row in history if row.VersionRow.fetched_at < end]
    following = as_version(history[len(earlier)]) if len(history) > len(earlier) else None
    if not earlier:
        return TermsOnDay(
            MerchantRef.of(merchant),
            day,
            Certainty.NOT_WATCHED,
            None,
            following.fetched_at if following else None,
            None,
        )

    version: VersionRow = earlier[-1].VersionRow
    # An alternating page may have shown its other text, so such a check confirms nothing.
    confirming = (CheckRow.document_id == document_id, CheckRow.outcome.in_(READ - {Outcome.ALTERNATING}))
    before = session.scalar(select(func.max(CheckRow.checked_at)).where(*confirming, CheckRow.checked_at < end))
    after = session.scalar(select(func.min(CheckRow.checked_at)).where(*confirming, CheckRow.checked_at >= end))
    before = max(before or version.fetched_at, version.fetched_at)
    if following and (after is None or following.fetched_at <= after):
        same = following.nature is Nature.COSMETIC
        after, certainty = following.fetched_at, Certainty.BRACKETED if same else Certainty.MAY_HAVE_CHANGED
    else:
        certainty = Certainty.BRACKETED if after else Certainty.NOT_READ_SINCE
    certainty = Certainty.READ if before >= start_of_day(day) else certainty
    return TermsOnDay(
        MerchantRef.of(merchant), day, certainty, before, after, terms_of(session, earlier[-1], following)
    )
