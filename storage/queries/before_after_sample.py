"""The documents that were seen both before and after a day, with the version that stood on each side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import func, select, true
from sqlalchemy.orm import Session

from domain.clock import end_of_day, local_date, start_of_day
from domain.grades import Standing, stored_standing
from domain.kinds import TERMS
from domain.outcomes import READ, Outcome
from storage.assessments import active_analyzer
from storage.bulk import batches
from storage.models import AssessmentRow, CheckRow, DocumentRow, MerchantRow, RunRow, VersionRow
from storage.models.versions import SightingRow
from storage.queries.scope import MERCHANT_COLUMNS, MerchantRef, watched
from storage.shapes import AnyRow
from storage.summaries.histories import CHRONOLOGICAL


@dataclass(frozen=True, slots=True)
class Window:
    day: date
    within: int  # days before it
    until: date | None


@dataclass(frozen=True, slots=True)
class Reading:
    """The last time that a document was seen on one side of the day."""

    seen_at: datetime
    version_id: int
    public_id: str
    fetched_at: datetime  # of the version, which is judged by the law of that day
    standing: Standing


@dataclass(frozen=True, slots=True)
class Pair:
    document_id: int
    kind: str
    before: Reading
    after: Reading


def seen_on_both_sides(session: Session, window: Window) -> dict[MerchantRef, list[Pair]]:
    """Return the watched merchants whose terms were, each with all its documents that were."""
    start, end = start_of_day(window.day), end_of_day(window.until) if window.until else None
    before = _last_seen(session, start, start - timedelta(days=window.within), start)
    after = _last_seen(session, start, start, end) if before else {}
    assessed = (AssessmentRow.version_id == VersionRow.id) & (AssessmentRow.analyzer_id == active_analyzer())
    query = (
        select(VersionRow.id, VersionRow.public_id, VersionRow.document_id, VersionRow.fetched_at, VersionRow.gaps)
        .add_columns(VersionRow.withdrawn_at, AssessmentRow.status, DocumentRow.kind, MERCHANT_COLUMNS)
        .join_from(VersionRow, DocumentRow, DocumentRow.id == VersionRow.document_id)
        .join(MerchantRow, MerchantRow.id == DocumentRow.merchant_id)
        .outerjoin(AssessmentRow, assessed)
        .where(watched(session))
        .order_by(*CHRONOLOGICAL)
    )
    found: dict[MerchantRef, list[Pair]] = defaultdict(list)
    for ids in batches(sorted(before.keys() & after.keys())):
        histories: dict[int, list[AnyRow]] = defaultdict(list)
        for row in session.execute(query.where(VersionRow.document_id.in_(ids))):
            histories[row.document_id].append(row)
        for id, history in histories.items():
            if (old := _reading(history, before[id], start)) and (new := _reading(history, after[id], end)):
                found[MerchantRef(*history[0].company)].append(Pair(id, history[0].kind, old, new))
    return {merchant: pairs for merchant, pairs in found.items() if any(pair.kind == TERMS for pair in pairs)}


def _last_seen(session: Session, day: datetime, start: datetime, end: datetime | None) -> dict[int, datetime]:
    """Of the documents that had a version before the day. Each is looked up, so years of copies cost no more."""
    old_enough = DocumentRow.id.in_(select(VersionRow.document_id).where(VersionRow.fetched_at < day))
    copied = []
    for document_id, at in (
        (VersionRow.document_id, VersionRow.fetched_at),
        (SightingRow.document_id, SightingRow.seen_at),
    ):
        latest = select(func.max(at)).where(document_id == DocumentRow.id, at >= start, at < end if end else true())
        copied.append(select(DocumentRow.id, latest.scalar_subquery()).where(old_enough))
    read = select(DocumentRow.id, DocumentRow.last_read_at).where(old_enough, DocumentRow.last_read_at >= start)
    if end:
        nights = select(RunRow.id).where(RunRow.night.between(local_date(start) - timedelta(days=1), local_date(end)))
        read = (
            select(CheckRow.document_id, func.max(CheckRow.checked_at))
            .where(CheckRow.run_id.in_(nights), CheckRow.outcome.in_(READ - {Outcome.ALTERNATING}))
            .where(CheckRow.checked_at >= start, CheckRow.checked_at < end)
            .group_by(CheckRow.document_id)
        )
    last: dict[int, datetime] = {}
    for query in (*copied, read):
        for id, seen_at in session.connection().execute(query):
            if seen_at:
                last[id] = max(seen_at, last.get(id, seen_at))
    return last


def _reading(history: Sequence[AnyRow], seen_at: datetime, end: datetime | None) -> Reading | None:
    row = next((row for row in reversed(history) if row.fetched_at <= seen_at), None)
    if row is None or (row.withdrawn_at and (end is None or row.withdrawn_at < end)):
        return None
    standing = stored_standing(row.kind, row.status, whole=not row.gaps)
    return Reading(seen_at, row.id, row.public_id, row.fetched_at, standing)
