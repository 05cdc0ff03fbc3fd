"""Putting one dated copy of a document at its place in the history."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy.orm import Session

from analysis.diff import compare
from crawler.extraction import EXTRACTOR_VERSION, extract, refusal
from crawler.extraction.formats import Format, sniff
from domain.clock import local_date, now
from domain.documents import Extraction, Page
from domain.errors import BadInput, UnreadableDocument
from domain.merchants import address_key
from domain.outcomes import Outcome
from domain.text import wording_hash
from domain.versions import NewVersion, Source
from domain.visits import FoundBy, KnownDocument, Location
from letrachica.history.recording import shares_text
from letrachica.importing.job import Job
from storage.clauses import clauses_of
from storage.imports import version_from
from storage.lineage import history_of, link
from storage.models import DocumentRow, VersionRow
from storage.queries.scope import check_year
from storage.snapshots import pages_of
from storage.versions import add_version


@dataclass(slots=True)
class Timeline:
    """Takes one document's copies from one source, oldest first."""

    job: Job
    document_id: int
    source: Source
    selector: str | None = None
    last_seen: datetime | None = None  # of the last good copy: the next change lies after it
    half_loaded: int = 0  # copies in a row; a page that stays short has really shrunk

    def add(self, page: Page, *, technical: bool = False) -> None:
        """Raises BadInput for a copy that may not become a version."""
        check_year(page.fetched_at.year)
        if page.fetched_at > now():
            raise BadInput(f"its date, {page.fetched_at:%Y-%m-%d}, is in the future")
        report = self.job.report
        with self.job.archive.write() as session:
            document = session.get_one(DocumentRow, self.document_id, with_for_update=True)
            if held := version_from(session, document.id, page.fetched_at, hashlib.sha256(page.body).hexdigest()):
                if technical and not held.reextracted and held.source == self.source:
                    held.reextracted = True  # it came from a dataset, which does not tell
                    link(session, document, held, compare)
                report.known += 1
            elif self._store(session, document, page, technical):
                report.versions += 1
            else:
                report.same_wording += 1
        self.last_seen, self.half_loaded = page.fetched_at, 0

    @property
    def _extractor(self) -> str:
        return EXTRACTOR_VERSION if self.selector is None else f"{EXTRACTOR_VERSION} {self.selector}"

    def _store(self, session: Session, document: DocumentRow, page: Page, technical: bool) -> bool:
        extraction = extract([page], selector=self.selector)
        history = history_of(session, document.id)
        earlier = [version for version in history if version.fetched_at <= page.fetched_at]
        before = next((version for version in reversed(earlier) if version.source == self.source), None)
        after = next((version for version in history[len(earlier) :] if version.source == self.source), None)
        self._check(document, page, extraction, before or after or next(reversed(earlier or history), None))
        wording = wording_hash(extraction.clauses)
        if any(version and version.wording_hash == wording for version in (before, *earlier[-1:])):
            return False
        # A better extractor must never look like a merchant's change, on either side of the new version.
        if before and (recut := self._cut_anew(session, before)):
            technical |= not recut.extraction.clauses
            if recut.extraction.clauses:
                add_version(session, document, recut, compare)
                if wording_hash(recut.extraction.clauses) == wording:
                    return False
        if before and self.source is Source.WARC and address_key(before.url) != address_key(page.url):
            technical |= not shares_text(session, before, extraction)  # we took another document for the same one
        technical |= self._is_seam(session, before, page)
        if after and (self._cut_anew(session, after) or self._is_seam(session, after, page)):
            after.reextracted = True
        seen = self.last_seen if before and self.last_seen and self.last_seen >= before.fetched_at else None
        new = NewVersion((page,), extraction, self._extractor, self.source, technical, last_seen_before=seen)
        return add_version(session, document, new, compare) is not None

    def _check(self, document: DocumentRow, page: Page, extraction: Extraction, near: VersionRow | None) -> None:
        """The crawler's own test, for an address that the operator vouches for."""
        known = KnownDocument(document.kind, Location(page.url, FoundBy.PINNED))
        if near:
            known = replace(known, wording_hash=near.wording_hash, length=near.length, streak=self.half_loaded)
            known = replace(known, last_outcome=Outcome.INCOMPLETE if self.half_loaded else None)
        found = refusal(extraction, known)
        if found and found[0] is Outcome.INCOMPLETE and self.source is not Source.WARC:
            return  # someone vouches for a file or a record; only a raw capture may have loaded by halves
        self.half_loaded = self.half_loaded + 1 if found and found[0] is Outcome.INCOMPLETE else 0
        if found:
            raise UnreadableDocument(found[0], found[1] if extraction.clauses else f"it has no text ({found[1]})")

    def _is_seam(self, session: Session, other: VersionRow | None, page: Page) -> bool:
        """A page printed to PDF brings its menus and banners, which the same page saved as HTML or text does not."""
        if other is None or self.source is not Source.FILE:
            return False
        seam = (sniff(pages_of(session, other.id)[0]) is Format.PDF) != (sniff(page) is Format.PDF)
        if seam:
            day = local_date(other.fetched_at)
            self.job.note(f"only one of this copy and that of {day} is a PDF, so their differences count as technical")
        return seam

    def _cut_anew(self, session: Session, version: VersionRow) -> NewVersion | None:
        """The version as it would be cut today, if that differs."""
        if version.extractor == self._extractor:
            return None
        pages = pages_of(session, version.id)
        extraction = extract(pages, selector=self.selector)
        stored = tuple(each.clause for each in clauses_of(session, version.id))
        return (
            None if extraction.clauses == stored else NewVersion(pages, extraction, self._extractor, self.source, True)
        )
