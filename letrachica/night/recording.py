"""Turning what the crawler read into checks and versions."""

from dataclasses import asdict, replace
from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from analysis.diff import compare
from crawler.extraction import EXTRACTOR_VERSION
from domain.documents import Extraction, Page
from domain.outcomes import Outcome
from domain.text import normal_hash, wording_hash
from domain.versions import NewVersion, Source
from domain.visits import FoundBy, Reading, Visit
from letrachica.night.alternation import is_alternating
from letrachica.night.patience import LONGEST_RETRY_AFTER
from storage.checks import Watched, add_check
from storage.clauses import clauses_of
from storage.merchants import document_of, set_location
from storage.models import DocumentRow, VersionRow
from storage.versions import add_version, extraction_key

SAME_DOCUMENT_SHARE = 0.2  # of its text in clauses that the last version had; unrelated pages share next to none


def record_visit(session: Session, run_id: int, site: Watched, visit: Visit, when: datetime, shift: timedelta) -> None:
    """`shift` moves the pages' times, for simulated nights."""
    if visit.home_read:
        site.merchant.home_read_at = when
    if visit.retry_after:
        site.merchant.retry_after = min(visit.retry_after + shift, when + LONGEST_RETRY_AFTER)
    for reading in visit.readings:
        document = site.documents.get(reading.kind) or document_of(session, site.merchant.id, reading.kind)
        if reading.location and document.found_by != FoundBy.PINNED:
            set_location(session, document, reading.location, when)
        outcome, detail = reading.outcome, reading.detail
        if outcome in (Outcome.NEW, Outcome.CHANGED) and reading.extraction:
            pages = tuple(replace(page, fetched_at=page.fetched_at + shift) for page in reading.pages)
            outcome, detail = _store(session, run_id, document, reading, pages, reading.extraction)
        if outcome is not Outcome.ALTERNATING:  # the other variant's hints would pass it off as unchanged
            document.hints = asdict(reading.hints) if reading.hints else document.hints
            if outcome.was_read:
                document.extracted_with = extraction_key(document, EXTRACTOR_VERSION)
        add_check(session, run_id, document, outcome, detail, when)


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
    if crawled and is_alternating(session, document, wording, pages[0].fetched_at):
        return Outcome.ALTERNATING, "shows a text that it has swapped with before"
    new = NewVersion(
        pages,
        extraction,
        EXTRACTOR_VERSION,
        reextracted=crawled is not None and _is_our_doing(session, document, crawled, pages[0].url, extraction),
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


def _is_our_doing(session: Session, document: DocumentRow, last: VersionRow, url: str, extraction: Extraction) -> bool:
    """Whether the last snapshot could not be cut the way we cut today, or the operator pinned another text."""
    if document.extracted_with != extraction_key(document, EXTRACTOR_VERSION):
        return True
    if document.found_by != FoundBy.PINNED or url == last.url:
        return False
    known = {stored.normal_hash for stored in clauses_of(session, last.id)}
    shared = sum(len(clause.text) for clause in extraction.clauses if normal_hash(clause.text) in known)
    return shared < SAME_DOCUMENT_SHARE * extraction.length
