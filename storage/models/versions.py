"""What documents said, the evidence for it, and how it changed."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import BIG_INTEGER, Base, Key


class SnapshotRow(Base):
    __tablename__ = "snapshots"

    sha256: Mapped[str] = mapped_column(primary_key=True)  # of the raw bytes
    size: Mapped[int]
    body: Mapped[bytes]  # zlib


class VersionRow(Base):
    """Every row counts: held and retracted texts are in `SetAsideRow`.

    Its text and evidence are never rewritten. Its links are, when a version is added or retracted before it.
    """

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
    reextracted: Mapped[bool]  # it follows any other version of the same time
    confirmed_with: Mapped[str | None]  # a later extractor and selector that gave the same wording
    title: Mapped[str]
    language: Mapped[str]
    wording_hash: Mapped[str]
    length: Mapped[int]
    presentation: Mapped[dict[str, Any]]
    gaps: Mapped[list[Any]] = mapped_column(default=list, server_default="[]")  # each `Gap`; empty if read whole
    ocr: Mapped[bool] = mapped_column(default=False, server_default=false())
    ownership: Mapped[dict[str, Any]] = mapped_column(default=dict, server_default="{}")  # empty if never weighed
    archive_url: Mapped[str | None]  # its capture in a web archive

    previous_id: Mapped[int | None] = mapped_column(ForeignKey("versions.id"))  # what its changes are against
    technical: Mapped[bool] = mapped_column(default=False)  # not an edit by the merchant
    cause: Mapped[str | None]  # a `Cause`: why it is technical
    material: Mapped[bool] = mapped_column(default=False)  # never true of a first or a technical version
    withdrawn_at: Mapped[datetime | None]  # the merchant took the document down, and it stopped counting
    valid_until: Mapped[datetime | None]  # `withdrawn_at`, or else the next version's `fetched_at`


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
    # Saved by a person, who may have been signed in. Its hash may be published; its bytes and its name never.
    private: Mapped[bool] = mapped_column(default=False, server_default=false())
    file_name: Mapped[str | None]


class SightingRow(Base):
    """A dated copy with the wording of the version then in force. A night's reading is a check instead."""

    __tablename__ = "sightings"
    __table_args__ = (Index(None, "document_id", "seen_at"),)

    id: Mapped[Key]
    public_id: Mapped[str] = mapped_column(unique=True)  # the id that it had, or would have, as a version
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"))
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"), index=True)
    source: Mapped[str]
    seen_at: Mapped[datetime]
    extractor: Mapped[str]
    cause: Mapped[str | None]
    capture: Mapped[dict[str, Any]]  # enough to make it a version, should another text turn up before it. Private.


class SetAsideRow(Base):
    """A text that counts nowhere and is never published: held for the operator, rejected or retracted."""

    __tablename__ = "set_aside"

    id: Mapped[Key]
    public_id: Mapped[str] = mapped_column(index=True)  # the id that it had, or would have, as a version
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), index=True)
    # In the whole archive, when it was retracted: no id up to this one is given again.
    highest_version_id: Mapped[int | None] = mapped_column(BIG_INTEGER, index=True)
    state: Mapped[str]  # an `AsideState`
    reason: Mapped[str]
    set_aside_at: Mapped[datetime]
    restored_at: Mapped[datetime | None]  # the operator accepted it, and the row is only a record of that
    url: Mapped[str]
    fetched_at: Mapped[datetime]
    title: Mapped[str]
    wording_hash: Mapped[str]
    ownership: Mapped[dict[str, Any]]
    clauses: Mapped[list[Any]]  # their texts
    captures: Mapped[list[Any]]  # as in `SightingRow.capture`, oldest first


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
