"""What a company's terms said on a day, and the evidence for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from domain.clock import end_of_day, start_of_day
from domain.errors import NotInArchive
from domain.kinds import TERMS, parse_kind
from domain.outcomes import READ, Outcome
from domain.versions import Cause
from storage.models import CheckRow, DocumentRow, VersionRow
from storage.models.versions import SightingRow
from storage.queries.marked import MarkedText, marked_text
from storage.queries.scope import MerchantRef, find_shown_merchant, plausible
from storage.queries.versions import (
    Evidence,
    Nature,
    Version,
    as_version,
    document_versions,
    evidence_of,
    find_version,
    place_in,
)
from storage.shapes import AnyRow

ALTERNATING_WITHIN = timedelta(days=7)  # of a day: a page seen swapping texts this close may have shown either
_VERSION_ID = re.compile("[0-9a-f]{16}")


class Certainty(StrEnum):
    NOT_WATCHED = "not-watched"  # the day is before our first copy
    READ = "read"  # we read this text on that very day
    BRACKETED = "bracketed"  # we read it before the day, and again after
    MAY_HAVE_CHANGED = "may-have-changed"  # the next reading gave another text
    NOT_READ_SINCE = "not-read-since"
    WITHDRAWN = "withdrawn"  # the merchant had taken the document down


@dataclass(frozen=True, slots=True)
class Terms:
    version: Version
    text: MarkedText
    evidence: tuple[Evidence, ...]
    following: Version | None
    ownership: dict[str, Any]  # the signs that it is the merchant's own; empty if they were never weighed


@dataclass(frozen=True, slots=True)
class TermsOnDay:
    company: MerchantRef
    day: date
    certainty: Certainty
    read_before: datetime | None  # the last reading up to the end of the day
    read_after: datetime | None  # the first one after it
    terms: Terms | None
    alternative: Terms | None = None  # another text that the same page showed around that day
    other_documents: tuple[str, ...] = ()  # the keys of the merchant's other documents of the kind


def version_terms(session: Session, version: str) -> Terms:
    """A version's full text, with its findings and its evidence."""
    row = find_version(session, version)
    history = document_versions(session, row.VersionRow.document_id)
    place = place_in(history, row.VersionRow)
    return terms_of(session, row, as_version(history[place + 1]) if place + 1 < len(history) else None)


def terms_of(session: Session, row: AnyRow, following: Version | None = None) -> Terms:
    version = row.VersionRow
    text, evidence = marked_text(session, version), evidence_of(session, version.id)
    return Terms(as_version(row), text, evidence, following, version.ownership)


def terms_on(session: Session, company: str, day: date, kind: str = TERMS, key: str | None = None) -> TermsOnDay:
    """The last text that we read from a company up to the end of a day in Santiago, and how sure we can be of it.

    Of several documents of the kind, `key` names one. By default it is the first.
    """
    merchant, end = find_shown_merchant(session, company), end_of_day(plausible(day))
    stored = select(DocumentRow.key, DocumentRow.id).filter_by(merchant_id=merchant.id, kind=parse_kind(kind))
    documents = dict(session.execute(stored.where(DocumentRow.id.in_(_with_versions(merchant.id)))).all())
    if key is not None and key not in documents:
        raise NotInArchive(f"{merchant.slug} has no {kind} document {key!r}; its keys are {sorted(documents)}")
    key = min(documents, default="") if key is None else key
    whose, others = MerchantRef.of(merchant), tuple(sorted(documents.keys() - {key}))
    history = document_versions(session, documents[key]) if documents else []
    earlier = [row for row in history if row.VersionRow.fetched_at < end]
    following = as_version(history[len(earlier)]) if len(history) > len(earlier) else None
    next_copy = following.fetched_at if following else None
    if not earlier:
        return TermsOnDay(whose, day, Certainty.NOT_WATCHED, None, next_copy, None, None, others)

    version: VersionRow = earlier[-1].VersionRow
    before, after = _readings_around(session, version, end)
    if version.withdrawn_at and version.withdrawn_at < end and before < start_of_day(day):
        return TermsOnDay(whose, day, Certainty.WITHDRAWN, before, next_copy, None, None, others)
    if following and (after is None or following.fetched_at <= after):
        repeated = history[len(earlier)].VersionRow.wording_hash == version.wording_hash  # as under a new law
        same = (repeated or following.nature is Nature.COSMETIC) and not version.withdrawn_at
        after, certainty = next_copy, Certainty.BRACKETED if same else Certainty.MAY_HAVE_CHANGED
    else:
        certainty = Certainty.BRACKETED if after else Certainty.NOT_READ_SINCE
    certainty = Certainty.READ if before >= start_of_day(day) else certainty
    terms, alternative = terms_of(session, earlier[-1], following), _alternative(session, history, version, end)
    return TermsOnDay(whose, day, certainty, before, after, terms, alternative, others)


def _with_versions(merchant_id: int) -> Select[int]:
    return (
        select(VersionRow.document_id).join(DocumentRow).where(DocumentRow.merchant_id == merchant_id).correlate(None)
    )


def _readings_around(session: Session, version: VersionRow, end: datetime) -> tuple[datetime, datetime | None]:
    """The last reading or dated copy before a time, and the first from then on."""
    # An alternating page may have shown its other text, so such a check confirms nothing.
    checks = (CheckRow.document_id == version.document_id) & CheckRow.outcome.in_(READ - {Outcome.ALTERNATING})
    before, after = [version.fetched_at], []
    for at, own in ((CheckRow.checked_at, checks), (SightingRow.seen_at, SightingRow.version_id == version.id)):
        last, first = session.execute(
            select(func.max(at).filter(at < end), func.min(at).filter(at >= end)).where(own)
        ).one()
        before += [last] if last else []
        after += [first] if first else []
    return max(before), min(after, default=None)


def _alternative(session: Session, history: Sequence[AnyRow], version: VersionRow, end: datetime) -> Terms | None:
    """Return the other text of a page that alternated between two around that time, or None."""
    first, last = end - ALTERNATING_WITHIN, end + ALTERNATING_WITHIN
    swaps = select(CheckRow.detail).filter_by(document_id=version.document_id, outcome=Outcome.ALTERNATING)
    details = session.scalars(swaps.where(CheckRow.checked_at.between(first, last)))
    shown = {id for detail in details for id in _VERSION_ID.findall(detail)}
    for row in history:
        if row.VersionRow.cause == Cause.ALTERNATING and first <= row.VersionRow.fetched_at <= last:
            shown |= {row.VersionRow.public_id, row.previous}
    others = [
        r for r in history if r.VersionRow.public_id in shown and r.VersionRow.wording_hash != version.wording_hash
    ]
    return version_terms(session, others[-1].VersionRow.public_id) if others else None
