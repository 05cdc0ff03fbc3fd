"""Checking an archive against its own hashes."""

import hashlib
from collections.abc import Callable, Iterator

from sqlalchemy import exists, func, inspect, select, text
from sqlalchemy.orm import Session

from domain.errors import ArchiveError, NotInArchive
from storage.models import CaptureRow, ClauseRow, ClauseTextRow, MerchantRow, SnapshotRow, VersionRow
from storage.snapshots import read_snapshot

TEXTS_AT_ONCE = 2000


def problems(session: Session, on_snapshot: Callable[[int, int], None]) -> Iterator[str]:
    if session.get_bind().dialect.name == "sqlite":
        yield from (f"SQLite: {line}" for line in session.scalars(text("PRAGMA integrity_check")) if line != "ok")
        for table, *_ in session.execute(text("PRAGMA foreign_key_check")):
            yield f"a row of {table} points to a row that is missing"
    hashes = sorted(set(session.scalars(select(SnapshotRow.sha256))) - _left_out(session))
    for done, sha256 in enumerate(hashes, 1):
        try:
            read_snapshot(session, sha256)
        except (ArchiveError, NotInArchive) as error:
            citing = select(VersionRow.public_id).join(CaptureRow).where(CaptureRow.sha256 == sha256)
            yield f"{error}; it is the evidence of version {', '.join(session.scalars(citing))}"
        on_snapshot(done, len(hashes))
    texts = select(ClauseTextRow.sha256, ClauseTextRow.text).execution_options(yield_per=TEXTS_AT_ONCE)
    for sha256, words in session.execute(texts):
        if hashlib.sha256(words.encode()).hexdigest() != sha256:
            yield f"clause text {sha256} does not match its hash"
    for part, name in ((CaptureRow, "snapshot"), (ClauseRow, "clauses")):
        bare = select(VersionRow.public_id).where(~exists().where(part.version_id == VersionRow.id))
        yield from (f"version {public_id} has no {name}" for public_id in session.scalars(bare))


def is_empty(session: Session) -> bool:
    return session.scalar(select(MerchantRow.id).limit(1)) is None


def count_snapshots(session: Session) -> int:
    return session.scalar(select(func.count()).select_from(SnapshotRow)) or 0


def _left_out(session: Session) -> set[str]:
    """The private files of a shared archive, which has only their hashes. Any other empty snapshot is damage."""
    empty = set(session.scalars(select(SnapshotRow.sha256).where(func.length(SnapshotRow.body) == 0)))
    if not empty or "private" not in {
        column["name"] for column in inspect(session.connection()).get_columns("captures")
    }:
        return set()
    return empty - set(session.scalars(select(CaptureRow.sha256).where(~CaptureRow.private)))
