"""Who is in a study's sample on a day, and what was found in their texts."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, ScalarSelect, SQLColumnExpression, exists, func, select
from sqlalchemy.orm import Session

from domain.clock import end_of_day, local_date
from domain.findings import CheckResult
from domain.grades import Fault, Standing, grade_faults, merchant_standing, sentence_at_fault, stored_standing
from domain.kinds import GRADED_KINDS, TERMS
from domain.outcomes import READ, Outcome
from domain.versions import Source
from storage.assessments import active_analyzer
from storage.bulk import batches
from storage.models import (
    AnalyzerRow,
    AssessmentRow,
    CaptureRow,
    CheckRow,
    ClauseTextRow,
    DocumentRow,
    ExplanationRow,
    MerchantRow,
    VersionRow,
)
from storage.models.documents import IS_MAIN_TERMS
from storage.models.versions import SightingRow
from storage.reviews import reviewed_findings
from storage.shapes import AnyRow
from storage.studies.records import Member, Quotation, Text

MERCHANTS_AT_ONCE = 200
GONE = (Outcome.PARKED, Outcome.CLOSED)
# Why a merchant is left out, besides a `Standing` other than analysed.
UNLISTED, STALE, SHUT = "unlisted", "stale", "shut"


def analyzer_in_use(session: Session) -> str | None:
    return session.scalar(select(AnalyzerRow.version).where(AnalyzerRow.id == active_analyzer()))


def last_day_read(session: Session, until: datetime) -> date | None:
    """The last day, up to a moment, on which any text was read or dated."""
    moments = (DocumentRow.last_read_at, VersionRow.fetched_at, SightingRow.seen_at)
    latest = [session.scalar(select(func.max(moment)).where(moment <= until)) for moment in moments]
    return max((local_date(moment) for moment in latest if moment), default=None)


def members_on(
    session: Session, merchant_ids: Sequence[int], day: date, within_days: int, articles: dict[str, str]
) -> Iterator[tuple[int, Member]]:
    """Each merchant as it stood at the end of the day. `articles` gains the article of each formal check met."""
    end = end_of_day(day)
    for ids in batches(merchant_ids, MERCHANTS_AT_ONCE):
        versions, readings = _versions_in_force(session, ids, end), _readings(session, ids, end)
        faults = _counted_findings(session, [row.id for rows in versions.values() for row in rows])
        for merchant in session.scalars(select(MerchantRow).where(MerchantRow.id.in_(ids)).order_by(MerchantRow.slug)):
            own, (outcome, read_at) = versions[merchant.id], readings.get(merchant.id, ("", None))
            read_at = max(
                filter(None, [read_at, *(row.seen_at or row.fetched_at for row in own if row.kind == TERMS)]),
                default=None,
            )
            member = Member(
                merchant.slug, merchant.name, merchant.url, merchant.sector, merchant.extra, "", outcome, read_at
            )
            if reason := _reason_to_leave_out(merchant, member, own, end, timedelta(days=within_days)):
                yield merchant.id, replace(member, left_out=reason)
            else:
                yield merchant.id, _with_findings(member, own, faults, articles)


def _reason_to_leave_out(
    merchant: MerchantRow, member: Member, versions: Sequence[AnyRow], end: datetime, within: timedelta
) -> str:
    if merchant.unlisted_at and merchant.unlisted_at < end:
        return UNLISTED
    if member.last_outcome in GONE:
        return SHUT
    # What was not read whole is left out whatever it says, since keeping only the flagged ones would raise the share.
    standing = merchant_standing(
        (row.kind, stored_standing(row.kind, row.status, whole=not row.gaps)) for row in versions
    )
    if standing is not Standing.ANALYSED:
        return standing.value
    # Open Terms Archive looks every day, and keeps only changes.
    vouched = any(
        row.seen_later or (row.source == Source.OPEN_TERMS_ARCHIVE and row.valid_until)
        for row in versions
        if row.kind == TERMS
    )
    return "" if vouched or (member.read_at and end - member.read_at <= within) else STALE


def _with_findings(
    member: Member, versions: Sequence[AnyRow], found: Mapping[int, list[AnyRow]], articles: dict[str, str]
) -> Member:
    rows = [(version, row) for version in versions for row in found.get(version.id, ())]
    grade = grade_faults(
        Fault(row.category, sentence_at_fault(row.text, row.evidence), bool(row.decision)) for _, row in rows
    )
    quotations = (
        Quotation(
            row.category,
            row.evidence or row.text,
            f"{version.public_id}-{row.position}-{row.category}",
            version.kind,
            row.article,
            bool(row.decision),
        )
        for version, row in rows
    )
    return replace(
        member,
        grade=grade.letter,
        provisional=grade.provisional,
        texts=tuple(Text(row.public_id, row.kind, row.url, row.fetched_at, row.sha256 or "") for row in versions),
        quotations=tuple(quotations),
        checks=_formal_checks(versions, articles),
    )


def _formal_checks(versions: Sequence[AnyRow], articles: dict[str, str]) -> dict[str, bool]:
    """Those of the general terms. Information that may stand elsewhere passes if any of the documents gives it."""
    main, *_ = versions
    given = {check["name"] for row in versions for check in row.formal_checks if check["result"] == CheckResult.PASS}
    passed = {}
    for check in main.formal_checks:
        articles.setdefault(check["name"], check["article"])
        if check["result"] != CheckResult.UNKNOWN:
            elsewhere = bool(check.get("hint_only")) and check["name"] in given
            passed[check["name"]] = check["result"] == CheckResult.PASS or elsewhere
    return passed


def _versions_in_force(session: Session, merchant_ids: Collection[int], end: datetime) -> dict[int, list[AnyRow]]:
    """Of the graded kinds, by merchant, the general terms first."""
    copies = SightingRow.version_id == VersionRow.id
    query = (
        select(
            *(DocumentRow.merchant_id, DocumentRow.kind, VersionRow.id, VersionRow.public_id, VersionRow.url),
            *(VersionRow.source, VersionRow.fetched_at, VersionRow.valid_until, VersionRow.gaps, CaptureRow.sha256),
            *(AssessmentRow.status, AssessmentRow.formal_checks),
            select(func.max(SightingRow.seen_at)).where(copies, SightingRow.seen_at < end).label("seen_at"),
            exists().where(copies, SightingRow.seen_at >= end).label("seen_later"),
        )
        .join_from(VersionRow, DocumentRow)
        .outerjoin(CaptureRow, (CaptureRow.version_id == VersionRow.id) & (CaptureRow.position == 0))
        .outerjoin(
            AssessmentRow,
            (AssessmentRow.version_id == VersionRow.id) & (AssessmentRow.analyzer_id == active_analyzer()),
        )
        .where(DocumentRow.merchant_id.in_(merchant_ids), DocumentRow.kind.in_(GRADED_KINDS))
        .where(VersionRow.fetched_at < end, VersionRow.valid_until.is_(None) | (VersionRow.valid_until >= end))
    )
    found = defaultdict(list)
    for row in session.execute(query.order_by(DocumentRow.kind != TERMS, DocumentRow.kind, DocumentRow.key)):
        found[row.merchant_id].append(row)
    return found


def _readings(session: Session, merchant_ids: Collection[int], end: datetime) -> dict[int, tuple[str, datetime | None]]:
    """By merchant: what the last try of its terms before `end` came to, and when they were last read."""

    def last(column: SQLColumnExpression[Any], condition: ColumnElement[bool]) -> ScalarSelect[Any]:
        query = select(column).where(CheckRow.document_id == DocumentRow.id, CheckRow.checked_at < end, condition)
        return query.order_by(CheckRow.run_id.desc()).limit(1).scalar_subquery()

    query = select(
        DocumentRow.merchant_id,
        last(CheckRow.outcome, CheckRow.outcome != Outcome.BACKED_OFF),
        last(CheckRow.checked_at, CheckRow.outcome.in_(READ)),
    ).where(DocumentRow.merchant_id.in_(merchant_ids), IS_MAIN_TERMS)
    return {merchant_id: (outcome or "", read_at) for merchant_id, outcome, read_at in session.execute(query)}


def _counted_findings(session: Session, version_ids: Collection[int]) -> dict[int, list[AnyRow]]:
    by_version = defaultdict(list)
    for some in batches(version_ids):
        found = reviewed_findings(some)
        evidence = func.coalesce(ExplanationRow.evidence, found.c.reviewed_evidence).label("evidence")
        query = (
            select(*found.c["version_id", "position", "category", "article", "decision"], ClauseTextRow.text, evidence)
            .join_from(found, ClauseTextRow, ClauseTextRow.id == found.c.text_id)
            .outerjoin(ExplanationRow, ExplanationRow.id == found.c.explanation_id)
            .where(found.c.counted)
        )
        # Sorted here, since the databases order text differently and the study's id must not depend on them.
        for row in sorted(session.execute(query), key=lambda row: (row.position, row.category, row.evidence)):
            by_version[row.version_id].append(row)
    return by_version
