"""Re-extract snapshots, so that a change of extractor or selector raises no alert."""

from collections import deque
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from sqlalchemy.orm import Session

from crawler.extraction import EXTRACTOR_VERSION
from domain.documents import Extraction
from domain.errors import UnreadableDocument
from domain.versions import Capture
from letrachica.history.deciding import Refuse, Store
from letrachica.history.recording import record
from letrachica.history.work import Work, extraction_key, parse
from letrachica.progress import Progress
from storage.archive import Archive, ConnectionLost
from storage.models import DocumentRow, MerchantRow, VersionRow
from storage.snapshots import capture_of
from storage.versions import crawled_documents_not_cut_with, last_crawled

_SHORTCUTS = ("etag", "last_modified", "raw_hash", "fingerprint")  # by which a crawl skips a page unread
AHEAD = 64  # documents being parsed while one is stored; the pool takes more cores only if this many must wait


def reextract(archive: Archive, progress: Progress) -> None:
    """Bring each document's last crawled version up to today's extractor and its selector."""
    with archive.read() as session:
        stale = crawled_documents_not_cut_with(session, EXTRACTOR_VERSION)
    begun = deque(_begin(archive, document_id) for document_id in stale[:AHEAD])
    for done, document_id in enumerate(stale, 1):
        begun.extend(_begin(archive, ahead) for ahead in stale[done + AHEAD - 1 : done + AHEAD])
        try:
            if isinstance(parsing := begun.popleft(), Exception):
                raise parsing
            _store(archive, parsing[0], parsing[1].result())
        except ConnectionLost:
            raise
        except Exception as error:  # one page that trips a new extractor must not stop every night from now on
            with archive.write() as session:
                document = session.get_one(DocumentRow, document_id)
                # The crawl must read it afresh, and what it finds will be technical.
                document.hints = _without_shortcuts(document.hints)
                slug = session.get_one(MerchantRow, document.merchant_id).slug
            progress.warn(f"{slug}: its stored snapshot could not be extracted again: {error}")
        progress.advance("Re-extracting", done, len(stale))


def recapture(session: Session, version: VersionRow, selector: str | None) -> Capture:
    """Return the version's own pages, to be cut anew."""
    return replace(capture_of(session, version), selector=selector, reextracts=version.id, public_id=None, cause=None)


def _begin(archive: Archive, document_id: int) -> tuple[Capture, Future[Extraction]] | Exception:
    try:
        with archive.read() as session:
            document, version = session.get_one(DocumentRow, document_id), last_crawled(session, document_id)
            if version is None:
                raise LookupError("it has been retracted")
            capture = recapture(session, version, document.selector)
    except Exception as error:
        return error
    return capture, parse(capture, document.hints.get("container"))


def _store(archive: Archive, capture: Capture, text: Extraction) -> None:
    def step(session: Session) -> None:
        document = session.get_one(DocumentRow, capture.document_id, with_for_update=True)
        last = last_crawled(session, document.id)
        if (document.selector, last and last.id) != (capture.selector, capture.reextracts):
            return  # edited meanwhile, so it stays stale
        hints = _without_shortcuts(document.hints)
        match record(session, capture, text, work).result:
            case Refuse(outcome, reason):
                raise UnreadableDocument(outcome, reason)
            case Store():
                document.hints = hints | {"container": text.container}
        document.extracted_with = extraction_key(document.selector)

    work = Work()
    work.write(archive, step)


def _without_shortcuts(hints: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in hints.items() if name not in _SHORTCUTS}
