"""Adding a version at its place in a document's history."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC

from sqlalchemy import func, insert, or_, select
from sqlalchemy.orm import Session

from domain.documents import Clause
from domain.text import normal_hash, wording_hash
from domain.versions import NewVersion, Source
from storage.bulk import ids_by_hash
from storage.lineage import Compare, history_of, link
from storage.models import ClauseRow, ClauseTextRow, DocumentRow, MerchantRow, VersionRow
from storage.snapshots import store_pages

PUBLIC_ID_LENGTH = 16  # hex digits: 64 bits, so that ten million versions collide once in 300,000 archives


def add_version(session: Session, document: DocumentRow, new: NewVersion, compare: Compare) -> VersionRow | None:
    """Store the version with its evidence, changes and lineage. None if this very version is already there."""
    public_id = _public_id(session, document, new)
    if session.scalar(select(VersionRow.id).where(VersionRow.public_id == public_id)):
        return None
    version = VersionRow(
        public_id=public_id,
        document_id=document.id,
        run_id=new.run_id,
        source=new.source,
        url=new.pages[0].url,
        fetched_at=new.pages[0].fetched_at,
        last_seen_before=new.last_seen_before,
        extractor=new.extractor,
        reextracted=new.reextracted,
        title=new.extraction.title,
        language=new.extraction.language,
        wording_hash=wording_hash(new.extraction.clauses),
        length=new.extraction.length,
        gaps=list(new.extraction.gaps),
        ocr=new.extraction.ocr,
        presentation=asdict(new.presentation),
    )
    session.add(version)
    session.flush()
    store_pages(session, version.id, new.pages, new.source is Source.FILE)
    _store_clauses(session, version.id, new.extraction.clauses)
    link(session, document, version, compare)
    return version


def crawled_documents_not_cut_with(session: Session, extractor: str) -> list[int]:
    """The ids of the documents whose current version may come out differently today."""
    wanted = extractor + func.coalesce(" " + DocumentRow.selector, "")
    query = select(DocumentRow.id).join(VersionRow, VersionRow.id == DocumentRow.current_version_id)
    stale = or_(DocumentRow.extracted_with.is_(None), DocumentRow.extracted_with != wanted)
    return list(session.scalars(query.where(VersionRow.source == Source.CRAWL, stale).order_by(DocumentRow.id)))


def extraction_key(document: DocumentRow, extractor: str) -> str:
    """All of ours that decides how the document is cut."""
    return extractor if document.selector is None else f"{extractor} {document.selector}"


def _public_id(session: Session, document: DocumentRow, new: NewVersion) -> str:
    slug = session.get_one(MerchantRow, document.merchant_id).slug
    digest = hashlib.sha256(f"{slug} {document.kind} {new.pages[0].fetched_at.astimezone(UTC).isoformat()}".encode())
    for page in new.pages:
        digest.update(page.body)
    if new.reextracted:
        # The same bytes may be cut anew many times, even back to an earlier cut.
        digest.update(f"{new.extractor} {len(history_of(session, document.id))}".encode())
    return digest.hexdigest()[:PUBLIC_ID_LENGTH]


def _store_clauses(session: Session, version_id: int, clauses: Sequence[Clause]) -> None:
    hashes = [hashlib.sha256(clause.text.encode(errors="replace")).hexdigest() for clause in clauses]
    texts = {
        key: {"text": clause.text, "normal_hash": normal_hash(clause.text)}
        for key, clause in zip(hashes, clauses, strict=True)
    }
    ids = ids_by_hash(session, ClauseTextRow, texts)
    rows = [
        {
            "version_id": version_id,
            "position": position,
            "text_id": ids[key],
            "heading": list(clause.heading),
            "number": clause.number,
            "lineage": position,  # right for a first version; linking sets the others
        }
        for position, (key, clause) in enumerate(zip(hashes, clauses, strict=True))
    ]
    if rows:
        session.connection().execute(insert(ClauseRow), rows)
