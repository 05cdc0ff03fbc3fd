"""The raw bytes behind each version."""

import hashlib
import zlib
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain.documents import Page
from domain.errors import ArchiveError, NotInArchive
from storage.bulk import insert_missing
from storage.models import CaptureRow, SnapshotRow

PRIVATE_HEADERS = frozenset({"set-cookie", "set-cookie2"})  # evidence is published, and these are credentials


def store_pages(session: Session, version_id: int, pages: Sequence[Page], private: bool = False) -> None:
    for position, page in enumerate(pages):
        sha256 = hashlib.sha256(page.body).hexdigest()
        snapshot = {"sha256": sha256, "size": len(page.body), "body": zlib.compress(page.body)}
        insert_missing(session, SnapshotRow, [snapshot])
        session.add(
            CaptureRow(
                version_id=version_id,
                position=position,
                sha256=sha256,
                url=page.url,
                content_type=page.content_type,
                headers={name: value for name, value in page.headers.items() if name.lower() not in PRIVATE_HEADERS},
                fetched_at=page.fetched_at,
                rendered=page.rendered,
                private=private,
            )
        )


def read_snapshot(session: Session, sha256: str) -> bytes:
    """The bytes as fetched, checked against their hash."""
    packed = session.scalar(select(SnapshotRow.body).where(SnapshotRow.sha256 == sha256))
    if packed is None:
        raise NotInArchive(f"no snapshot {sha256}")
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
