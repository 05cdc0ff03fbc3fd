"""Whom we watch, and where their documents are."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import BIG_INTEGER, Base, Key


class MerchantRow(Base):
    __tablename__ = "merchants"

    id: Mapped[Key]
    slug: Mapped[str] = mapped_column(unique=True)  # never changes: published addresses hold it
    name: Mapped[str]
    sector: Mapped[str] = mapped_column(default="", index=True)
    url: Mapped[str]  # empty for an imported merchant whose site we do not know
    origin: Mapped[str]
    listed_terms_url: Mapped[str | None]  # what the list last said, so that it does not undo a later pin
    legal_name: Mapped[str | None]
    rut: Mapped[str | None]
    paused: Mapped[bool] = mapped_column(default=False)
    withheld: Mapped[bool] = mapped_column(default=False)
    added_at: Mapped[datetime]
    home_read_at: Mapped[datetime | None]
    retry_after: Mapped[datetime | None]


class MerchantAddressRow(Base):
    """Every home address that a merchant has had, by host and path."""

    __tablename__ = "merchant_addresses"

    key: Mapped[str] = mapped_column(primary_key=True)
    merchant_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"), index=True)
    url: Mapped[str]
    since: Mapped[datetime]


class DocumentRow(Base):
    __tablename__ = "documents"
    __table_args__ = (UniqueConstraint("merchant_id", "kind"),)

    id: Mapped[Key]
    merchant_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"))
    kind: Mapped[str]
    url: Mapped[str | None]
    found_by: Mapped[str | None]
    confidence: Mapped[float | None]
    selector: Mapped[str | None]
    hints: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # No foreign key: versions point here, and a cycle would complicate every copy and restore.
    current_version_id: Mapped[int | None] = mapped_column(BIG_INTEGER, index=True)
    extracted_with: Mapped[str | None]  # the extractor and selector known to give the current version
    revision: Mapped[int] = mapped_column(default=0)  # grows with each change to its versions or findings
    last_outcome: Mapped[str | None]
    last_detail: Mapped[str] = mapped_column(default="")
    streak: Mapped[int] = mapped_column(default=0)
    last_checked_at: Mapped[datetime | None]
    last_read_at: Mapped[datetime | None]


class DocumentAddressRow(Base):
    __tablename__ = "document_addresses"

    id: Mapped[Key]
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), index=True)
    url: Mapped[str]
    found_by: Mapped[str]
    confidence: Mapped[float]
    since: Mapped[datetime]
