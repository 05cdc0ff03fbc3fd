"""Texts that count nowhere: held for the operator, rejected or retracted. They stay as an audit trail."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Update, bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from domain.documents import Extraction
from domain.outcomes import READ, Outcome
from domain.ownership import Ownership
from domain.text import wording_hash
from domain.versions import AsideState, Capture, Source
from storage.clauses import clauses_of
from storage.models import CaptureRow, CheckRow, DocumentRow, MerchantRow, VersionRow
from storage.models.summaries import ReadMonthsRow
from storage.models.versions import SetAsideRow, SightingRow
from storage.sightings import cited_version, sighted_capture
from storage.snapshots import capture_of, pack
from storage.versions import delete_version

_SET_ASIDE = select(SetAsideRow).filter_by(document_id=bindparam("document"), restored_at=None).order_by(SetAsideRow.id)


def set_aside_of(session: Session, document_id: int) -> Sequence[SetAsideRow]:
    return session.scalars(_SET_ASIDE, {"document": document_id}).all()


def find_set_aside(session: Session, public_id: str) -> SetAsideRow | None:
    return session.scalar(select(SetAsideRow).filter_by(public_id=public_id, restored_at=None))


def audit_trail(session: Session, public_id: str | None) -> list[tuple[SetAsideRow, DocumentRow, MerchantRow]]:
    """Return all that was ever set aside, or what was under one id."""
    query = select(SetAsideRow, DocumentRow, MerchantRow).select_from(SetAsideRow).join(DocumentRow).join(MerchantRow)
    query = query.where(SetAsideRow.public_id == public_id) if public_id else query
    return [
        (aside, document, merchant) for aside, document, merchant in session.execute(query.order_by(SetAsideRow.id))
    ]


def cuts_of(session: Session, public_id: str) -> Sequence[VersionRow]:
    """Return a version and every other made from the same capture, oldest first. None if there is no such version."""
    version = session.scalar(select(VersionRow).filter_by(public_id=cited_version(session, public_id)))
    if version is None:
        return []
    page = session.get_one(CaptureRow, (version.id, 0))
    same = select(VersionRow).filter_by(document_id=version.document_id).join(CaptureRow)
    same = same.where(
        CaptureRow.position == 0, CaptureRow.sha256 == page.sha256, CaptureRow.fetched_at == page.fetched_at
    )
    return session.scalars(same.order_by(VersionRow.fetched_at, VersionRow.id)).all()


def hold(
    session: Session, capture: Capture, text: Extraction, ownership: Ownership, reason: str, when: datetime
) -> None:
    """Keep a doubtful text for the operator, with each imported copy of it. A night's replaces the last night's."""
    wording = wording_hash(text.clauses)
    held = [row for row in set_aside_of(session, capture.document_id) if row.state == AsideState.HELD]
    if same := next((row for row in held if row.wording_hash == wording), None):
        nightly = capture.source == Source.CRAWL
        if not any(
            each["public_id"] == capture.public_id or (nightly and each["source"] == Source.CRAWL)
            for each in same.captures
        ):
            same.captures = sorted([*same.captures, pack(session, capture)], key=lambda each: each["at"])
        return
    for row in held:
        if row.url == capture.url and {capture.source, *(each["source"] for each in row.captures)} == {Source.CRAWL}:
            session.delete(row)
    session.add(
        SetAsideRow(
            public_id=capture.public_id,
            document_id=capture.document_id,
            state=AsideState.HELD,
            reason=reason,
            set_aside_at=when,
            url=capture.url,
            fetched_at=capture.seen_at,
            title=text.title,
            wording_hash=wording,
            ownership=ownership.stored(),
            clauses=[clause.text for clause in text.clauses],
            captures=[pack(session, capture)],
        )
    )


def retract(session: Session, version: VersionRow, reason: str, when: datetime) -> list[int]:
    """Move a version and its sightings to the audit trail. Return the ids of those that followed it, for `relink`."""
    sightings = session.scalars(
        select(SightingRow).filter_by(version_id=version.id).order_by(SightingRow.seen_at)
    ).all()
    captures = [capture_of(session, version), *(sighted_capture(session, each) for each in sightings)]
    session.add(
        SetAsideRow(
            public_id=version.public_id,
            document_id=version.document_id,
            highest_version_id=session.scalar(select(func.max(VersionRow.id))),
            state=AsideState.RETRACTED,
            reason=reason,
            set_aside_at=when,
            url=version.url,
            fetched_at=version.fetched_at,
            title=version.title,
            wording_hash=version.wording_hash,
            ownership=version.ownership,
            clauses=[stored.clause.text for stored in clauses_of(session, version.id)],
            captures=[pack(session, capture) for capture in captures],
        )
    )
    session.execute(delete(SightingRow).filter_by(version_id=version.id))
    if version.source == Source.CRAWL:
        _void_checks(session, version)
    return delete_version(session, version)


def restore_checks(session: Session, aside: SetAsideRow) -> None:
    mark = _mark(aside.public_id)
    voided = update(CheckRow).filter_by(document_id=aside.document_id).where(CheckRow.detail.startswith(mark))
    _change_checks(
        session, aside.document_id, voided.values(outcome=func.substr(CheckRow.detail, len(mark) + 1), detail="")
    )


def _void_checks(session: Session, version: VersionRow) -> None:
    """Void the checks that read a retracted version, which would pass for readings of the one before."""
    crawled = select(func.min(VersionRow.fetched_at)).filter_by(document_id=version.document_id, source=Source.CRAWL)
    until = session.scalar(crawled.where(VersionRow.fetched_at > version.fetched_at))
    read = update(CheckRow).filter_by(document_id=version.document_id).where(CheckRow.outcome.in_(READ))
    read = read.where(CheckRow.checked_at >= version.fetched_at, *([CheckRow.checked_at < until] if until else []))
    voided = read.values(outcome=Outcome.NOT_TERMS, detail=_mark(version.public_id) + CheckRow.outcome)
    _change_checks(session, version.document_id, voided)


def _mark(public_id: str) -> str:
    return f"version {public_id} was retracted; the outcome was "


def _change_checks(session: Session, document_id: int, change: Update) -> None:
    session.connection().execute(change)
    document = session.get_one(DocumentRow, document_id)
    tried = select(CheckRow).filter_by(document_id=document_id).where(CheckRow.outcome != Outcome.BACKED_OFF)
    if last := session.scalar(
        tried.order_by(CheckRow.run_id.desc()).limit(1).execution_options(populate_existing=True)
    ):
        document.last_outcome, document.last_detail, document.streak = last.outcome, last.detail, 0
    read = select(func.max(CheckRow.checked_at)).filter_by(document_id=document_id).where(CheckRow.outcome.in_(READ))
    document.last_read_at = session.scalar(read)
    session.execute(delete(ReadMonthsRow).filter_by(merchant_id=document.merchant_id))  # it is built up from checks
