"""What documents said, the evidence for it, and how it changed."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base, Key


class SnapshotRow(Base):
    __tablename__ = "snapshots"

    sha256: Mapped[str] = mapped_column(primary_key=True)  # of the raw bytes
    size: Mapped[int]
    body: Mapped[bytes]  # zlib


class VersionRow(Base):
    """Its text and evidence are never rewritten. Its links are, when an import slots a version before it."""

    __tablename__ = "versions"
    __table_args__ = (Index(None, "document_id", "fetched_at"),)

    id: Mapped[Key]
    public_id: Mapped[str] = mapped_column(unique=True)  # permanent, to cite
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"))
    run_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id"), index=True)
    source: Mapped[str]
    url: Mapped[str]
    fetched_at: Mapped[datetime] = mapped_column(index=True)
    last_seen_before: Mapped[datetime | None]  # when we last read the earlier text: the change lies in between
    extractor: Mapped[str]
    reextracted: Mapped[bool]  # we changed how it is read: the extractor, the selector or the pin
    title: Mapped[str]
    language: Mapped[str]
    wording_hash: Mapped[str]
    length: Mapped[int]
    presentation: Mapped[dict[str, Any]]

    previous_id: Mapped[int | None] = mapped_column(ForeignKey("versions.id"))  # what its changes are against
    technical: Mapped[bool] = mapped_column(default=False)  # our doing, not the merchant's
    material: Mapped[bool] = mapped_column(default=False)  # never true of a first or a technical version
    valid_until: Mapped[datetime | None]  # the next version's `fetched_at`


class CaptureRow(Base):
    """One of the pages behind a version."""

    __tablename__ = "captures"

    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    sha256: Mapped[str] = mapped_column(ForeignKey("snapshots.sha256"), index=True)
    url: Mapped[str]
    content_type: Mapped[str]
    headers: Mapped[dict[str, Any]]
    fetched_at: Mapped[datetime]
    rendered: Mapped[bool]


class ClauseTextRow(Base):
    __tablename__ = "clause_texts"

    id: Mapped[Key]
    sha256: Mapped[str] = mapped_column(unique=True)  # of the exact words
    normal_hash: Mapped[str] = mapped_column(index=True)
    text: Mapped[str]


class ClauseRow(Base):
    """A text at its place in a version. The version's public id and the position name it for good."""

    __tablename__ = "clauses"
    __table_args__ = (UniqueConstraint("version_id", "position"),)

    id: Mapped[Key]
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"))
    position: Mapped[int]
    text_id: Mapped[int] = mapped_column(ForeignKey("clause_texts.id"), index=True)
    heading: Mapped[list[Any]]
    number: Mapped[str]
    # Numbered within the document. The parts of a split share it; a merge keeps that of its closest part.
    lineage: Mapped[int]


class ChangeRow(Base):
    """`before` holds positions in the previous version, and `after` in this one."""

    __tablename__ = "changes"

    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    material: Mapped[bool]
    before: Mapped[list[Any]]
    after: Mapped[list[Any]]
