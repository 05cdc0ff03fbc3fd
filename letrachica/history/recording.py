"""Turning what the crawler read into checks and versions."""

from dataclasses import asdict, replace
from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from analysis.diff import compare
from crawler.extraction import EXTRACTOR_VERSION
from domain.clock import local_date
from domain.documents import Extraction, Page, Presentation
from domain.outcomes import Outcome
from domain.text import normal_hash, wording_hash
from domain.versions import NewVersion, Source
from domain.visits import FoundBy, Reading, Visit
from letrachica.history.alternation import is_alternating
from letrachica.history.different_document import different_document_reason, replacement_confirmed
from storage.assessments import replace_formal_check
from storage.checks import Watched, add_check
from storage.clauses import clauses_of
from storage.documents import document_of, pin_changed_since, set_location
from storage.models import DocumentRow, VersionRow
from storage.versions import add_version, extraction_key

_HELD_BACK = (Outcome.ALTERNATING, Outcome.NOT_TERMS)
SAME_DOCUMENT_SHARE = 0.2  # of its text in clauses that the last version had; unrelated pages share next to none


def record_visit(session: Session, run_id: int, site: Watched, visit: Visit, when: datetime, shift: timedelta) -> None:
    """`shift` moves the pages' times, for simulated nights."""
    if visit.home_read:
        site.merchant.home_read_at = when
    if visit.retry_after:
        site.merchant.retry_after = visit.retry_after + shift
    for reading in visit.readings:
        document = site.documents.get(reading.kind) or document_of(session, site.merchant.id, reading.kind)
        if reading.location and document.found_by != FoundBy.PINNED:
            set_location(session, document, reading.location, when)
        outcome, detail = reading.outcome, reading.detail
        if reading.extraction:
            pages = tuple(replace(page, fetched_at=page.fetched_at + shift) for page in reading.pages)
            outcome, detail = _store(session, run_id, document, reading, pages, reading.extraction)
        if outcome not in _HELD_BACK:  # that text's hints would pass it off as unchanged
            document.hints = asdict(reading.hints) if reading.hints else document.hints
            if outcome.was_read:
                document.extracted_with = extraction_key(document, EXTRACTOR_VERSION)
        if outcome is Outcome.UNCHANGED and reading.presentation.linked_from_home:
            _note_the_link(session, document)
        add_check(session, run_id, document, outcome, detail, when)


def _note_the_link(session: Session, document: DocumentRow) -> None:
    """A shop that adds the missing link changes no wording, and would stand accused until it did.

    Only this way round: a link that goes missing has no snapshot to show for it.
    """
    version = session.get(VersionRow, document.current_version_id) if document.current_version_id else None
    if version is None or version.presentation.get("linked_from_home"):
        return
    from analysis.formal import formal_checks  # seldom needed, and it loads the statute rules

    version.presentation = version.presentation | {"linked_from_home": True}
    checks = formal_checks([], version.language, Presentation(**version.presentation), local_date(version.fetched_at))
    replace_formal_check(session, version, next(check for check in checks if check.name == "linked"))


def _store(
    session: Session,
    run_id: int,
    document: DocumentRow,
    reading: Reading,
    pages: tuple[Page, ...],
    extraction: Extraction,
) -> tuple[Outcome, str]:
    current = session.get(VersionRow, document.current_version_id) if document.current_version_id else None
    crawled = current if current and current.source == Source.CRAWL else None
    wording = wording_hash(extraction.clauses)
    if crawled and crawled.wording_hash == wording:
        return Outcome.UNCHANGED, ""
    our_doing = crawled is not None and is_technical_change(session, document, crawled, pages[0].url, extraction)
    if crawled and not our_doing and is_alternating(session, document, wording, pages[0].fetched_at):
        return Outcome.ALTERNATING, "shows a text that it has swapped with before"
    if crawled and not our_doing and (reason := different_document_reason(session, document, crawled, extraction)):
        if not replacement_confirmed(document, extraction):
            return Outcome.NOT_TERMS, reason
        our_doing = True  # it is what the address has now, but no edit of the last text
    new = NewVersion(
        pages,
        extraction,
        EXTRACTOR_VERSION,
        reextracted=our_doing,
        presentation=reading.presentation,
        run_id=run_id,
        last_seen_before=document.last_read_at if crawled else None,
    )
    version = add_version(session, document, new, compare)
    if version and version.material:
        return Outcome.CHANGED, ""
    if not crawled:
        return Outcome.NEW, ""
    if new.reextracted:
        return Outcome.NEW, "read in a new way, so it cannot be compared with the last version"
    return Outcome.UNCHANGED, "same wording; only a date, the order or the layout differs"


def is_technical_change(
    session: Session, document: DocumentRow, last: VersionRow, url: str, extraction: Extraction
) -> bool:
    """Whether the last snapshot could not be cut the way we cut today, or a pin or its removal led to another text."""
    if document.extracted_with != extraction_key(document, EXTRACTOR_VERSION):
        return True
    if url == last.url or not pin_changed_since(session, document.id, document.last_read_at or last.fetched_at):
        return False
    return not shares_text(session, last, extraction)


def shares_text(session: Session, version: VersionRow, extraction: Extraction) -> bool:
    known = {stored.normal_hash for stored in clauses_of(session, version.id)}
    shared = sum(len(clause.text) for clause in extraction.clauses if normal_hash(clause.text) in known)
    return shared >= SAME_DOCUMENT_SHARE * extraction.length
