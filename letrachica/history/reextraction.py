"""Cutting stored snapshots anew after the extractor or a selector changes, so that no merchant seems to have."""

from analysis.diff import compare
from crawler.extraction import EXTRACTOR_VERSION, extract
from domain.documents import Presentation
from domain.versions import NewVersion
from letrachica.progress import Progress
from storage.archive import Archive, ConnectionLost
from storage.clauses import clauses_of
from storage.models import DocumentRow, MerchantRow, VersionRow
from storage.snapshots import pages_of
from storage.versions import add_version, crawled_documents_not_cut_with, extraction_key


def reextract(archive: Archive, progress: Progress) -> None:
    with archive.read() as session:
        stale = crawled_documents_not_cut_with(session, EXTRACTOR_VERSION)
    for done, document_id in enumerate(stale, 1):
        try:
            _reextract(archive, document_id)
        except ConnectionLost:
            raise
        except Exception as error:  # one page that trips a new extractor must not stop every night from now on
            with archive.write() as session:
                document = session.get_one(DocumentRow, document_id)
                document.hints = {}  # the crawl must read it afresh, and will mark what it finds as technical
                slug = session.get_one(MerchantRow, document.merchant_id).slug
            progress.warn(f"{slug}: its stored snapshot could not be extracted again: {error}")
        progress.advance("Re-extracting", done, len(stale))


def _reextract(archive: Archive, document_id: int) -> None:
    with archive.read() as session:
        document = session.get_one(DocumentRow, document_id)
        version = session.get_one(VersionRow, document.current_version_id)
        pages = pages_of(session, version.id)
        clauses = tuple(stored.clause for stored in clauses_of(session, version.id))
    selector = document.selector
    extraction = extract(pages, selector=selector, container=document.hints.get("container"))
    if not extraction.clauses:
        raise ValueError("it gives no text")
    with archive.write() as session:
        document = session.get_one(DocumentRow, document_id, with_for_update=True)
        if (document.selector, document.current_version_id) != (selector, version.id):
            return  # edited meanwhile, so it stays stale
        if (extraction.clauses, extraction.language) != (clauses, version.language):
            new = NewVersion(
                pages,
                extraction,
                EXTRACTOR_VERSION,
                reextracted=True,
                presentation=Presentation(**version.presentation),
            )
            needs_browser = document.hints.get("needs_browser", False)
            add_version(session, document, new, compare)
            document.hints = {"container": extraction.container, "needs_browser": needs_browser}
        document.extracted_with = extraction_key(document, EXTRACTOR_VERSION)
