"""Turning what the crawler read into checks and versions."""

from dataclasses import asdict, replace
from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from domain.clock import local_date
from domain.documents import Extraction, Presentation
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.versions import Capture, Cause, Source
from domain.visits import FoundBy, Reading, Visit
from letrachica.history.deciding import Hold, Refuse, Unchanged
from letrachica.history.loading import SHOWS_THE_TEXT_OF
from letrachica.history.recording import record
from letrachica.history.work import NotReady, Work, extraction_key
from storage.assessments import replace_formal_check
from storage.checks import Watched, add_check, document_name
from storage.documents import document_of, forget_address, set_location
from storage.lineage import relink
from storage.models import DocumentRow, VersionRow

CHECKS_TO_WITHDRAW = 3  # in a row on which the document is unlinked and answers 404 or 410


def record_visit(
    session: Session, run_id: int, site: Watched, visit: Visit, when: datetime, shift: timedelta, work: Work
) -> None:
    """Store a visit's checks and versions, inside `work.write`. `shift` moves its times, for simulated nights."""
    if visit.home_read:
        site.merchant.home_read_at = when
    if visit.retry_after:
        site.merchant.retry_after = visit.retry_after + shift
    ready = True
    for reading in visit.readings:
        document = site.documents.get(document_name(reading.kind, reading.key))
        document = document or document_of(session, site.merchant.id, reading.kind, reading.key)
        try:
            _record_reading(session, run_id, document, visit, reading, when, shift, work)
        except NotReady:
            ready = False  # the others' work can begin too
    if not ready:
        raise NotReady


def _record_reading(
    session: Session,
    run_id: int,
    document: DocumentRow,
    visit: Visit,
    reading: Reading,
    when: datetime,
    shift: timedelta,
    work: Work,
) -> None:
    outcome, detail, held_back = reading.outcome or Outcome.UNCHANGED, reading.detail, False
    if reading.extraction:
        capture = Capture(
            document.id,
            tuple(replace(page, fetched_at=page.fetched_at + shift) for page in reading.pages),
            Source.CRAWL,
            document.selector,
            cause=Cause.PARTS if reading.technical else None,
            presentation=reading.presentation,
            run_id=run_id,
            redirects=reading.redirects,
            home_ended_at=visit.home_ended_at,
            last_outcome=Outcome(document.last_outcome) if document.last_outcome else None,
            streak=document.streak,
        )
        outcome, said = _record_text(session, document, capture, reading.extraction, work)
        held_back = outcome is Outcome.ALTERNATING or not outcome.was_read
        detail = said if held_back else reading.detail or said
    # The address of someone else's text must not take the place of the merchant's own.
    is_theirs = not held_back or outcome.was_read or (outcome is Outcome.HELD and document.url is None)
    if reading.location and document.found_by != FoundBy.PINNED and is_theirs:
        set_location(session, document, reading.location, when)
    if not held_back and outcome is not Outcome.NOT_TERMS:  # that text's hints would pass it off as unchanged
        document.hints = asdict(reading.hints) if reading.hints else document.hints
        if outcome.was_read:
            document.extracted_with = extraction_key(document.selector)
    if outcome is Outcome.UNCHANGED and reading.presentation.linked_from_home:
        _note_the_link(session, document)
    add_check(session, run_id, document, outcome, detail, when)
    if outcome is not Outcome.BACKED_OFF:
        document.gone_checks = document.gone_checks + 1 if reading.gone and reading.linked is False else 0
        if document.gone_checks >= CHECKS_TO_WITHDRAW:
            _withdraw(session, document, when, work)


def _record_text(
    session: Session, document: DocumentRow, capture: Capture, text: Extraction, work: Work
) -> tuple[Outcome, str]:
    before = session.get(VersionRow, document.current_version_id) if document.current_version_id else None
    recorded = record(session, capture, text, work)
    match recorded.result, recorded.version:
        case Refuse(outcome, reason), _:
            return outcome, reason
        case Hold(reason), _:
            return Outcome.HELD, reason
        case Unchanged(alternating=True), VersionRow(public_id=public_id):
            return Outcome.ALTERNATING, SHOWS_THE_TEXT_OF + public_id
        case Unchanged(), _:
            return Outcome.UNCHANGED, ""
        case _, VersionRow(material=True):
            return Outcome.CHANGED, ""
        case _ if before is None or before.source != Source.CRAWL:
            return Outcome.NEW, ""
        case _, VersionRow(cause=Cause.ALTERNATING):
            return Outcome.NEW, "it has gone back to a text that it swapped with before"
        case _, VersionRow(technical=True):
            return Outcome.NEW, "read in a new way, so it cannot be compared with the last version"
    return Outcome.UNCHANGED, "same wording; only a date, the order or the layout differs"


def _withdraw(session: Session, document: DocumentRow, when: datetime, work: Work) -> None:
    if document.current_version_id:
        session.get_one(VersionRow, document.current_version_id).withdrawn_at = when
        relink(session, document, work.compare)
    if document.kind != TERMS and document.found_by != FoundBy.PINNED:
        forget_address(document)


def _note_the_link(session: Session, document: DocumentRow) -> None:
    """Pass the "linked" check once the home page links the document, which changes no wording.

    Only this way round: a link that goes missing has no snapshot to show for it.
    """
    version = session.get(VersionRow, document.current_version_id) if document.current_version_id else None
    if version is None or version.presentation.get("linked_from_home"):
        return
    from analysis.formal import formal_checks  # seldom needed, and it loads the statute rules

    version.presentation = version.presentation | {"linked_from_home": True}
    checks = formal_checks([], version.language, Presentation(**version.presentation), local_date(version.fetched_at))
    replace_formal_check(session, version, next(check for check in checks if check.name == "linked"))
