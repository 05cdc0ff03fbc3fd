"""Adding a version at its place in a document's history, and taking one out."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC

from sqlalchemy import delete, exists, func, insert, or_, select, update
from sqlalchemy.orm import Session

from domain.documents import Clause, Extraction, Page
from domain.text import normal_hash, wording_hash
from domain.versions import Cause, NewVersion, Source
from storage.bulk import ids_by_hash
from storage.lineage import CompareVersions, relink, unused_lineages
from storage.models import (
    AnalyzerRow,
    AssessmentRow,
    CaptureRow,
    ChangeRow,
    ClauseRow,
    ClauseTextRow,
    DocumentRow,
    FindingRow,
    MerchantRow,
    VersionRow,
)
from storage.models.versions import SetAsideRow
from storage.snapshots import store_pages

PUBLIC_ID_LENGTH = 16  # hex digits: 64 bits, so that ten million versions collide once in 300,000 archives
_HIGHEST_RETRACTED = select(func.max(SetAsideRow.highest_version_id))


def add_version(session: Session, document: DocumentRow, new: NewVersion, compare: CompareVersions) -> VersionRow:
    """Store the version with its evidence, and link it to its neighbours."""
    version = insert_version(session, document, new)
    relink(session, document, compare)
    return version


def insert_version(session: Session, document: DocumentRow, new: NewVersion) -> VersionRow:
    """Store the version with its evidence. The caller must `relink` the document."""
    version = VersionRow(
        id=_unused_id(session),
        public_id=new.public_id or _new_public_id(session, document, new),
        document_id=document.id,
        run_id=new.run_id,
        source=new.source,
        url=new.pages[0].url,
        fetched_at=new.at or new.pages[0].fetched_at,
        last_seen_before=new.last_seen_before,
        extractor=new.extractor,
        reextracted=new.reextracted,
        cause=new.cause or (Cause.EXTRACTOR if new.reextracted else None),
        title=new.extraction.title,
        language=new.extraction.language,
        wording_hash=wording_hash(new.extraction.clauses),
        length=new.extraction.length,
        gaps=list(new.extraction.gaps),
        ocr=new.extraction.ocr,
        ownership=new.ownership.stored() if new.ownership else {},
        archive_url=new.provenance.archive_url,
        presentation=asdict(new.presentation),
    )
    session.add(version)
    session.flush()
    provenance = replace(new.provenance, private=new.provenance.private or new.source == Source.FILE)
    store_pages(session, version.id, new.pages, provenance)
    _store_clauses(session, version.id, new.extraction.clauses, unused_lineages(session, document.id))
    return version


def delete_version(session: Session, version: VersionRow) -> list[int]:
    """Delete a version that has no sightings. Return the ids of those that followed it, for `relink`."""
    orphans = list(
        session.scalars(select(VersionRow.id).filter_by(document_id=version.document_id, previous_id=version.id))
    )
    session.execute(update(VersionRow).where(VersionRow.id.in_(orphans)).values(previous_id=None))
    if version.withdrawn_at:
        before = select(VersionRow).filter_by(document_id=version.document_id).where(VersionRow.id != version.id)
        before = before.where(VersionRow.fetched_at <= version.fetched_at)
        if heir := session.scalar(before.order_by(VersionRow.fetched_at.desc()).limit(1)):
            heir.withdrawn_at = heir.withdrawn_at or version.withdrawn_at
    _forget_assessments(session, version)
    for model in (ChangeRow, ClauseRow, CaptureRow):
        session.execute(delete(model).where(model.version_id == version.id))
    session.delete(version)
    session.flush()
    return orphans


def describe_anew(session: Session, version: VersionRow, text: Extraction) -> None:
    """Keep what a later reading of the same wording says of its language and gaps. It is then assessed again."""
    if (version.language, set(version.gaps), version.ocr) != (text.language, set(text.gaps), text.ocr):
        version.language, version.gaps, version.ocr = text.language, list(text.gaps), text.ocr
        _forget_assessments(session, version)
        session.get_one(DocumentRow, version.document_id).revision += 1


def last_crawled(session: Session, document_id: int) -> VersionRow | None:
    query = select(VersionRow).filter_by(document_id=document_id, source=Source.CRAWL)
    newest = (VersionRow.fetched_at.desc(), VersionRow.reextracted.desc(), VersionRow.id.desc())
    return session.scalar(query.order_by(*newest).limit(1))


def crawled_documents_not_cut_with(session: Session, extractor: str) -> list[int]:
    """Return the ids of the documents whose last crawled version may come out differently today."""
    wanted = extractor + func.coalesce(" " + DocumentRow.selector, "")
    stale = or_(DocumentRow.extracted_with.is_(None), DocumentRow.extracted_with != wanted)
    crawled = exists().where(VersionRow.document_id == DocumentRow.id, VersionRow.source == Source.CRAWL)
    return list(session.scalars(select(DocumentRow.id).where(stale, crawled).order_by(DocumentRow.id)))


def public_id_of(session: Session, document: DocumentRow, pages: Sequence[Page], salt: str = "") -> str:
    """Return the id by which these pages are cited. Every release has made it so, and every later one must."""
    slug = session.get_one(MerchantRow, document.merchant_id).slug
    name = f"{document.kind} {document.key}" if document.key else document.kind
    digest = hashlib.sha256(f"{slug} {name} {pages[0].fetched_at.astimezone(UTC).isoformat()}".encode())
    for page in pages:
        digest.update(page.body)
    digest.update(salt.encode())
    return digest.hexdigest()[:PUBLIC_ID_LENGTH]


def _new_public_id(session: Session, document: DocumentRow, new: NewVersion) -> str:
    if not new.reextracted:
        return public_id_of(session, document, new.pages)
    # The same bytes may be cut anew many times, even back to an earlier cut.
    number = session.scalar(select(func.count()).where(VersionRow.document_id == document.id)) or 0
    while True:
        public_id = public_id_of(session, document, new.pages, f"{new.extractor} {number}")
        if not any(session.scalar(select(row.id).filter_by(public_id=public_id)) for row in (VersionRow, SetAsideRow)):
            return public_id
        number += 1


def _unused_id(session: Session) -> int | None:
    """Return an id that no version has had. The digests would take a reused one for already sent."""
    retracted = session.scalar(_HIGHEST_RETRACTED)
    if retracted is None or session.get_bind().dialect.name != "sqlite":
        return None
    return max(retracted, session.scalar(select(func.max(VersionRow.id))) or 0) + 1


def _forget_assessments(session: Session, version: VersionRow) -> None:
    clauses = select(ClauseRow.id).filter_by(version_id=version.id)
    session.execute(delete(FindingRow).where(FindingRow.clause_id.in_(clauses)))
    by_any = AssessmentRow.analyzer_id.in_(select(AnalyzerRow.id))  # so that the key's index serves
    session.execute(delete(AssessmentRow).where(by_any, AssessmentRow.version_id == version.id))


def _store_clauses(session: Session, version_id: int, clauses: Sequence[Clause], lineages: Iterator[int]) -> None:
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
            "lineage": next(lineages),  # until it is linked to an earlier version
        }
        for position, (key, clause) in enumerate(zip(hashes, clauses, strict=True))
    ]
    if rows:
        session.connection().execute(insert(ClauseRow), rows)
