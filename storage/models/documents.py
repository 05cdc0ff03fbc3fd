"""A merchant's legal texts, and where they are."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from domain.kinds import TERMS
from storage.models.base import BIG_INTEGER, Base, Key


class DocumentRow(Base):
    __tablename__ = "documents"
    __table_args__ = (UniqueConstraint("merchant_id", "kind", "key"),)

    id: Mapped[Key]
    merchant_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"))
    kind: Mapped[str]
    key: Mapped[str] = mapped_column(default="", server_default="")  # among those of its kind; empty for the first
    url: Mapped[str | None]
    found_by: Mapped[str | None]
    confidence: Mapped[float | None]
    selector: Mapped[str | None]
    hints: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # None before its first version, and once it is withdrawn.
    # No foreign key: versions point here, and a cycle would complicate every copy and restore.
    current_version_id: Mapped[int | None] = mapped_column(BIG_INTEGER, index=True)
    extracted_with: Mapped[str | None]  # the extractor and selector known to give its last crawled version
    revision: Mapped[int] = mapped_column(default=0)  # grows with each change to its versions or findings
    last_outcome: Mapped[str | None]
    last_detail: Mapped[str] = mapped_column(default="")
    streak: Mapped[int] = mapped_column(default=0)
    gone_checks: Mapped[int] = mapped_column(default=0, server_default="0")  # in a row: unlinked, and 404 or 410
    last_checked_at: Mapped[datetime | None]
    last_read_at: Mapped[datetime | None]


IS_MAIN_TERMS = (DocumentRow.kind == TERMS) & (DocumentRow.key == "")


class DocumentAddressRow(Base):
    __tablename__ = "document_addresses"

    id: Mapped[Key]
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), index=True)
    url: Mapped[str]
    found_by: Mapped[str]
    confidence: Mapped[float]
    since: Mapped[datetime]
