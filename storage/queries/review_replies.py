"""Recording that a merchant was told of findings and what it answered, and following the clauses afterwards."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from domain.clock import local_date
from domain.errors import NotInArchive
from domain.text import clean
from storage.models import ClauseRow, ClauseTextRow, DocumentRow, MerchantRow, VersionRow
from storage.models.replies import ReplyRow
from storage.queries.marked import assessment_of, awaits_review, marked_clauses
from storage.queries.reviewing import BadReview, find_place, locate_finding
from storage.queries.scope import MerchantRef, audience_of, find_shown_merchant, plausible, published
from storage.queries.timelines import Event, clause_history, find_clause
from storage.queries.versions import Version
from storage.replies import Reply, reply_of
from storage.reviews import reviewed_findings

LONGEST_ANSWER = 10_000  # characters, about four pages


class Sequel(StrEnum):
    """What became of a clause after the merchant was told of it."""

    NOT_READ_SINCE = "not-read-since"  # our last reading is of the day of the notice, or earlier
    UNCHANGED = "unchanged"
    STILL_FLAGGED = "still-flagged"  # reworded, and the new wording has the finding too
    REWORDED = "reworded"  # and the new wording has no such finding, which is no certificate
    PENDING = "pending"  # reworded, and not yet analysed or reviewed
    REMOVED = "removed"
    UNKNOWN = "unknown"  # we no longer read that part of the document


@dataclass(frozen=True, slots=True)
class FollowUp:
    company: MerchantRef
    finding: str
    category: str
    quote: str
    reply: Reply
    sequel: Sequel
    changed_in: Version | None
    read_at: datetime | None  # when we last read the document


def record_reply(
    session: Session, reference: str, day: date, today: date, answer: str | None = None, findings: Sequence[str] = ()
) -> list[FollowUp]:
    """Record that the merchant was told of findings on a day or, with `answer`, what it answered.

    By default it was told of every finding that counts now, and answers all that it was told of.
    """
    merchant = find_shown_merchant(session, reference)
    if plausible(day) > today:
        raise BadReview("La fecha no puede ser futura.", f"{day} has not come yet")
    if answer is not None and not 0 < len(answer := _paragraphs(answer)) <= LONGEST_ANSWER:
        raise BadReview(
            f"La respuesta debe tener entre 1 y {LONGEST_ANSWER} caracteres.",
            f"an answer has between 1 and {LONGEST_ANSWER} characters",
        )
    known = session.scalars(select(ReplyRow).filter_by(merchant_id=merchant.id)).all()
    if answer is not None and known and not findings:
        targets = {(row.normal_hash, row.category): row.clause for row in known}
    else:
        targets = _targets(session, merchant, findings or _counted_findings(session, merchant))
    if not targets:
        raise BadReview("La empresa no tiene hallazgos que cuenten.", f"{merchant.name} has no finding that counts")
    recorded = {(row.normal_hash, row.category) for row in known if (row.day, row.answer) == (day, answer)}
    session.add_all(
        ReplyRow(merchant_id=merchant.id, clause=clause, normal_hash=key[0], category=key[1], day=day, answer=answer)
        for key, clause in targets.items()
        if key not in recorded
    )
    _mark_changed(session, merchant)
    return follow_ups(session, merchant.slug)


def forget_replies(session: Session, reference: str, findings: Sequence[str] = ()) -> None:
    """Delete what was recorded by mistake, on some findings or on all."""
    merchant = find_shown_merchant(session, reference)
    query = delete(ReplyRow).filter_by(merchant_id=merchant.id)
    for normal_hash, category in _targets(session, merchant, findings):
        session.execute(query.filter_by(normal_hash=normal_hash, category=category))
    if not findings:
        session.execute(query)
    _mark_changed(session, merchant)


def follow_ups(session: Session, reference: str | None = None) -> list[FollowUp]:
    """Each finding that a company was told of or answered, and whether the clause changed afterwards."""
    query = select(ReplyRow).join(MerchantRow).where(published(session)).order_by(MerchantRow.slug, ReplyRow.id)
    if reference:
        query = query.where(MerchantRow.id == find_shown_merchant(session, reference).id)
    grouped: dict[tuple[int, str, str], list[ReplyRow]] = defaultdict(list)
    for row in session.scalars(query):
        grouped[row.merchant_id, row.normal_hash, row.category].append(row)
    return [found for rows in grouped.values() if (found := _follow_up(session, rows))]


def _follow_up(session: Session, rows: Sequence[ReplyRow]) -> FollowUp | None:
    first = rows[0]
    try:
        place = find_place(session, first.clause)
    except NotInArchive:  # its version was retracted
        return None
    finding = next((each for each in place.clause.standing if each.category == first.category), None)
    if finding is None:  # it was dismissed since, or this reader may not see it
        return None
    version, _ = find_clause(session, first.clause)
    document = session.get_one(DocumentRow, version.document_id)
    holder = _holder(session, first)
    sequel, changed_in = (Sequel.UNCHANGED, None) if holder else _sequel(session, first, document, version.fetched_at)
    document = holder or document
    if sequel is Sequel.UNCHANGED and not _was_read_after(session, document, min(row.day for row in rows)):
        sequel = Sequel.NOT_READ_SINCE
    quote = finding.evidence or place.clause.text
    merchant = MerchantRef.of(place.merchant)
    return FollowUp(
        merchant, finding.id, first.category, quote, reply_of(rows), sequel, changed_in, document.last_read_at
    )


def _holder(session: Session, row: ReplyRow) -> DocumentRow | None:
    """The document that has the wording now, which may have moved to it. Of several, the one read last."""
    query = select(DocumentRow).join(ClauseRow, ClauseRow.version_id == DocumentRow.current_version_id)
    query = query.join(ClauseTextRow, ClauseTextRow.id == ClauseRow.text_id)
    query = query.where(DocumentRow.merchant_id == row.merchant_id, ClauseTextRow.normal_hash == row.normal_hash)
    return session.scalar(query.order_by(DocumentRow.last_read_at.desc().nulls_last()).limit(1))


def _was_read_after(session: Session, document: DocumentRow, day: date) -> bool:
    stored = session.get_one(VersionRow, document.current_version_id).fetched_at
    return local_date(max(stored, document.last_read_at or stored)) > day


def _sequel(session: Session, row: ReplyRow, document: DocumentRow, since: datetime) -> tuple[Sequel, Version | None]:
    if document.current_version_id is None:
        return Sequel.UNKNOWN, None
    timeline = clause_history(session, row.clause)
    ours = (Event.FIRST_SEEN, Event.COSMETIC, Event.TECHNICAL)
    edits = [step for step in timeline.steps if step.version.fetched_at > since and step.event not in ours]
    if not edits:
        return Sequel.UNCHANGED if timeline.current else Sequel.UNKNOWN, None
    last = edits[-1]
    if last.event is Event.REMOVED:
        return Sequel.REMOVED, last.version
    if assessment_of(session, document.current_version_id).analyzer is None:
        return Sequel.PENDING, last.version
    heirs = last.after if last.event is Event.MERGED else (timeline.latest, *timeline.steps[-1].after)
    again = [finding for clause in heirs for finding in clause.standing if finding.category == row.category]
    if any(finding.counted for finding in again):
        return Sequel.STILL_FLAGGED, last.version
    # The public is not shown an unreviewed finding, and must not be told that there is none.
    hidden = not audience_of(session).sees_unreviewed and awaits_review(session, document.current_version_id)
    return Sequel.PENDING if again or hidden else Sequel.REWORDED, last.version


def _counted_findings(session: Session, merchant: MerchantRow) -> list[str]:
    found = reviewed_findings(select(DocumentRow.current_version_id).filter_by(merchant_id=merchant.id).correlate(None))
    clauses = marked_clauses(session, session.scalars(select(found.c.clause_id)).all())
    return [finding.id for _, clause in sorted(clauses.items()) for finding in clause.findings if finding.counted]


def _targets(session: Session, merchant: MerchantRow, findings: Sequence[str]) -> dict[tuple[str, str], str]:
    """The clause's id for each wording and category."""
    targets = {}
    for finding in findings:
        place, found = locate_finding(session, finding)
        if place.merchant.id != merchant.id:
            raise BadReview("Ese hallazgo es de otra empresa.", f"{finding} is a finding of {place.merchant.name}")
        targets[place.normal_hash, found.finding.category] = place.clause.id
    return targets


def _paragraphs(text: str) -> str:
    return "\n".join(filter(None, map(clean, text.splitlines())))


def _mark_changed(session: Session, merchant: MerchantRow) -> None:
    session.execute(update(DocumentRow).filter_by(merchant_id=merchant.id).values(revision=DocumentRow.revision + 1))
