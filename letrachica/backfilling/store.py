"""The back-fill's view of our archive. Captures take the same path to a version as a night's."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, fields, replace

from crawler.backfill.store import Backfilled, Note, PastDocument, Plan
from crawler.wayback.client import Replayed
from crawler.wayback.index import Row, same_page
from crawler.wayback.memento import replay_address
from domain.clock import now
from domain.documents import Page
from domain.errors import BadInput, UnreadableDocument
from domain.kinds import TERMS
from domain.outcomes import Outcome
from domain.versions import Provenance, Source
from domain.visits import FoundBy
from letrachica.history.deciding import Hold, Refuse
from letrachica.history.timeline import Timeline
from letrachica.history.work import extraction_key
from storage import backfill
from storage.archive import Archive
from storage.documents import document_of
from storage.models import MerchantRow
from storage.models.backfill import ArchivedCaptureRow
from storage.snapshots import read_snapshot


def plan_key(plan: Plan) -> str:
    return f"{plan.archive} {plan.months} {plan.since:%Y-%m-%d}"


class ArchiveBackfillStore:
    def __init__(self, archive: Archive, plan: Plan, ids: Sequence[int], on_done: Callable[[Backfilled], None]) -> None:
        self._archive, self._plan, self._ids, self._on_done = archive, plan, ids, on_done
        self._begun: dict[str, tuple[int, list[int], tuple[int, int]]] = {}  # by slug: ids, and the copies it had
        self._timelines: dict[tuple[int, str | None], Timeline] = {}

    def merchants(self) -> Iterator[tuple[Backfilled, list[PastDocument]]]:
        for id in self._ids:
            with self._archive.write() as session:
                merchant, terms = session.get_one(MerchantRow, id), document_of(session, id, TERMS)
                documents = [
                    PastDocument(
                        row.id,
                        row.url if row.url and row.url.startswith("http") and "#modal=" not in row.url else None,
                        first_crawled or now(),
                        merchant.url if row is terms else None,
                        row.found_by == FoundBy.PINNED,
                        row.selector,
                    )
                    for row, first_crawled in backfill.documents_to_fill(session, id)
                ]
                ids, done = [document.id for document in documents], Backfilled(merchant.name, merchant.slug)
                self._begun[done.slug] = id, ids, backfill.archived_copies(session, ids)
            yield done, [document for document in documents if document.url or document.home]

    def notes(self, document: PastDocument, of_home: bool) -> list[Note]:
        with self._archive.read() as session:
            rows = backfill.noted_captures(session, document.id, of_home, extraction_key(document.selector))
            return [Note(*(getattr(row, field.name) for field in fields(Note))) for row in rows]

    def note(self, document: PastDocument, of_home: bool, note: Note) -> None:
        extractor = extraction_key(document.selector)
        with self._archive.write() as session:
            session.merge(
                ArchivedCaptureRow(document_id=document.id, of_home=of_home, extractor=extractor, **asdict(note))
            )

    def record(self, document: PastDocument, row: Row, copy: Replayed | Note, done: Backfilled) -> Note:
        note = Note(row.at, row.url, row.digest)
        try:
            if isinstance(copy, Note):
                with self._archive.read() as session:
                    body = read_snapshot(session, copy.sha256 or "")
                copy = Replayed(Page(row.url, body, copy.content_type, {}, row.at))
            page = copy.page
            source = Provenance(archive_url=replay_address(self._plan.archive, page.fetched_at, page.url, raw=False))
            recorded = self._timeline(document, row).add(page, provenance=source, redirects=copy.redirects)
        except BadInput as error:
            return replace(note, refusal=error.outcome if isinstance(error, UnreadableDocument) else Outcome.UNREADABLE)
        if recorded and isinstance(recorded.result, Refuse):
            return replace(note, refusal=recorded.result.outcome)
        done.held += bool(recorded and isinstance(recorded.result, Hold))
        return replace(note, sha256=hashlib.sha256(page.body).hexdigest(), content_type=page.content_type)

    def finish(self, done: Backfilled) -> None:
        id, documents, (had_versions, had_sightings) = self._begun.pop(done.slug)
        self._timelines = {key: each for key, each in self._timelines.items() if key[0] not in documents}
        with self._archive.write() as session:
            versions, sightings = backfill.archived_copies(session, documents)
            if not done.errors:
                backfill.mark_done(session, id, plan_key(self._plan))
        self._on_done(replace(done, versions=versions - had_versions, sightings=sightings - had_sightings))

    def _timeline(self, document: PastDocument, row: Row) -> Timeline:
        """The operator's selector is for the page at today's address."""
        selector = document.selector if document.url and same_page(row.url, document.url) else None
        fresh = Timeline(self._archive, document.id, Source.WEB_ARCHIVE, selector, needs_a_tie=True)
        return self._timelines.setdefault((document.id, selector), fresh)
