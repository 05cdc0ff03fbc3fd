"""The raw bytes behind each version."""

import hashlib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.documents import Page, Presentation
from domain.errors import ArchiveError, NotInArchive
from domain.versions import SEAMS, Capture, Cause, Provenance, Source
from storage.bulk import insert_missing
from storage.models import CaptureRow, SnapshotRow, VersionRow

PRIVATE_HEADERS = frozenset({"set-cookie", "set-cookie2"})  # evidence is published, and these are credentials


def store_pages(session: Session, version_id: int, pages: Sequence[Page], provenance: Provenance) -> None:
    session.add_all(
        CaptureRow(
            version_id=version_id,
            position=position,
            private=provenance.private,
            file_name=provenance.file_name,
            **_store_page(session, page),
        )
        for position, page in enumerate(pages)
    )


def read_snapshot(session: Session, sha256: str) -> bytes:
    """The bytes as fetched, checked against their hash."""
    packed = session.scalar(select(SnapshotRow.body).where(SnapshotRow.sha256 == sha256))
    if packed is None:
        raise NotInArchive(f"no snapshot {sha256}")
    if not packed:
        raise NotInArchive(f"snapshot {sha256} is private, and was left out of this shared archive")
    try:
        body = zlib.decompress(packed)
    except zlib.error:
        raise ArchiveError(f"snapshot {sha256} is damaged: it cannot be decompressed") from None
    if hashlib.sha256(body).hexdigest() != sha256:
        raise ArchiveError(f"snapshot {sha256} is damaged: its bytes do not match its hash")
    return body


def pages_of(session: Session, version_id: int) -> tuple[Page, ...]:
    captures = select(CaptureRow).where(CaptureRow.version_id == version_id).order_by(CaptureRow.position)
    return tuple(
        Page(row.url, read_snapshot(session, row.sha256), row.content_type, row.headers, row.fetched_at, row.rendered)
        for row in session.scalars(captures).all()
    )


def capture_of(session: Session, version: VersionRow) -> Capture:
    """Return the capture that would give this version again."""
    first = session.get_one(CaptureRow, (version.id, 0))
    return Capture(
        version.document_id,
        pages_of(session, version.id),
        Source(version.source),
        selector=(version.confirmed_with or version.extractor).partition(" ")[2] or None,
        cause=Cause(version.cause) if version.cause and version.cause not in SEAMS else None,
        at=version.fetched_at,
        public_id=version.public_id,
        provenance=Provenance(first.private, first.file_name, version.archive_url),
        presentation=Presentation(**version.presentation),
    )


def pack(session: Session, capture: Capture) -> dict[str, Any]:
    """Store the bytes of a capture that is not a version, and return the rest of it as JSON."""
    pages = [_store_page(session, page) | {"fetched_at": page.fetched_at.isoformat()} for page in capture.pages]
    return {
        "pages": pages,
        "source": capture.source,
        "selector": capture.selector,
        "cause": capture.cause,
        "at": capture.seen_at.isoformat(),
        "public_id": capture.public_id,
        "presentation": asdict(capture.presentation),
        **asdict(capture.provenance),
    }


def unpack(session: Session, document_id: int, packed: Mapping[str, Any]) -> Capture:
    pages = tuple(
        Page(
            page["url"],
            read_snapshot(session, page["sha256"]),
            page["content_type"],
            page["headers"],
            datetime.fromisoformat(page["fetched_at"]),
            page["rendered"],
        )
        for page in packed["pages"]
    )
    return Capture(
        document_id,
        pages,
        Source(packed["source"]),
        selector=packed["selector"],
        cause=packed["cause"] and Cause(packed["cause"]),
        at=datetime.fromisoformat(packed["at"]),
        public_id=packed["public_id"],
        provenance=Provenance(packed["private"], packed["file_name"], packed["archive_url"]),
        presentation=Presentation(**packed["presentation"]),
    )


def _store_page(session: Session, page: Page) -> dict[str, Any]:
    sha256 = hashlib.sha256(page.body).hexdigest()
    insert_missing(session, SnapshotRow, [{"sha256": sha256, "size": len(page.body), "body": zlib.compress(page.body)}])
    return {
        "sha256": sha256,
        "url": page.url,
        "content_type": page.content_type,
        "headers": {name: value for name, value in page.headers.items() if name.lower() not in PRIVATE_HEADERS},
        "fetched_at": page.fetched_at,
        "rendered": page.rendered,
    }
