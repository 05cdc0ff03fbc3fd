"""Putting dated copies of a document from elsewhere at their places in its history."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from domain.clock import now
from domain.documents import Extraction, Page
from domain.errors import ArchiveError, BadInput
from domain.outcomes import Outcome
from domain.text import wording_hash
from domain.versions import Capture, Cause, Provenance, Source
from letrachica.history.deciding import Refuse
from letrachica.history.loading import neighbours
from letrachica.history.recording import Recorded, record, settle
from letrachica.history.reextraction import recapture
from letrachica.history.work import Work, extraction_key, parse
from storage.archive import Archive, ConnectionLost
from storage.imports import stored_copy
from storage.models import DocumentRow, VersionRow
from storage.models.versions import SightingRow
from storage.queries.scope import check_year
from storage.sightings import copies_of
from storage.versions import public_id_of

BACKDATED_BY = timedelta(seconds=1)  # less is only the order of copies that give the same time


@dataclass(slots=True)
class Timeline:
    """Takes one document's copies from one source. Any order will do; oldest first is the quickest.

    The caller holds the run's lock, and refreshes the summaries afterwards.
    """

    archive: Archive
    document_id: int
    source: Source
    selector: str | None = None
    needs_a_tie: bool = False  # as in `Capture`
    _last_outcome: Outcome | None = field(default=None, init=False)
    _streak: int = field(default=0, init=False)
    _last_parse: tuple[tuple[bytes, ...], Extraction] | None = field(default=None, init=False)

    def add(
        self,
        *pages: Page,
        provenance: Provenance | None = None,
        cause: Cause | None = None,
        at: datetime | None = None,
        redirects: tuple[str, ...] = (),
    ) -> Recorded | None:
        """Record one copy. Return None if it is already there, and raise `BadInput` if it cannot be parsed.

        `at` is its place in the history, if the source backdated it.
        """
        capture = Capture(self.document_id, pages, self.source, self.selector, cause=cause, at=at, redirects=redirects)
        capture = replace(capture, last_outcome=self._last_outcome, streak=self._streak)
        capture = replace(capture, provenance=provenance or Provenance(), needs_a_tie=self.needs_a_tie)
        check_year(pages[0].fetched_at.year)
        if pages[0].fetched_at > now():
            raise BadInput(f"its date, {pages[0].fetched_at:%Y-%m-%d}, is in the future")
        work = Work()
        recorded = None
        if not work.write(self.archive, lambda session: _correct_if_stored(session, capture, work)):
            text = self._parse(capture)
            self._reextract_neighbours(capture)
            recorded = work.write(self.archive, lambda session: record(session, capture, text, work))
        outcome = recorded.result.outcome if recorded and isinstance(recorded.result, Refuse) else None
        self._streak = self._streak + 1 if outcome == self._last_outcome else 1
        self._last_outcome = outcome
        return recorded

    def _parse(self, capture: Capture) -> Extraction:
        bodies = tuple(page.body for page in capture.pages)
        if self._last_parse is None or self._last_parse[0] != bodies:
            self._last_parse = bodies, parse(capture).result()
        return self._last_parse[1]

    def _reextract_neighbours(self, capture: Capture) -> None:
        """Re-extract the versions beside the capture, so that a newer extractor shows no change."""
        key = extraction_key(self.selector)
        with self.archive.read() as session:
            copies = copies_of(session, self.document_id, capture.seen_at)
        earlier, later = neighbours(copies, capture)
        # If the next copy is a sighting it may become a version, and then the next version is a neighbour too.
        alike = (copy for copy in copies if copy.source == self.source and copy.sighting_id is None)
        following = next((copy for copy in alike if copy.at > capture.seen_at), None)
        stale = {copy.version_id: copy for copy in (following, later, earlier) if copy and key not in copy.extractors}
        for version_id, copy in stale.items():
            try:
                self._reextract(version_id, may_differ=copy is earlier)
            except ConnectionLost:
                raise
            except (BadInput, ArchiveError):
                continue

    def _reextract(self, version_id: int, *, may_differ: bool) -> None:
        with self.archive.read() as session:
            version = session.get_one(VersionRow, version_id)
            if version.source != self.source:
                return
            capture = recapture(session, version, self.selector)
        text, work = parse(capture).result(), Work()
        if may_differ or wording_hash(text.clauses) == version.wording_hash:
            work.write(self.archive, lambda session: record(session, capture, text, work))


def _correct_if_stored(session: Session, capture: Capture, work: Work) -> bool:
    """Whether the copy is already there. If so, take what this source knows better: its cause, and its place."""
    document = session.get_one(DocumentRow, capture.document_id, with_for_update=True)
    first = capture.pages[0]
    public_id = public_id_of(session, document, capture.pages)
    stored = stored_copy(session, document.id, public_id, first.fetched_at, hashlib.sha256(first.body).hexdigest())
    if stored is None or stored.source != capture.source:
        return stored is not None
    was_at = stored.seen_at if isinstance(stored, SightingRow) else stored.fetched_at
    moves, is_marked = capture.seen_at > was_at + BACKDATED_BY, capture.cause and stored.cause != capture.cause
    if moves or is_marked:
        stored.cause = capture.cause or stored.cause
        if isinstance(stored, SightingRow):
            stored.seen_at = capture.seen_at if moves else was_at
        else:
            stored.fetched_at = capture.seen_at if moves else was_at
        settle(session, document, work, [stored.id] if isinstance(stored, VersionRow) else [])
    return True
