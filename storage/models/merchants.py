"""Whom we watch."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base, Key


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
    listed_in: Mapped[str | None]  # the list that may take it off again
    unlisted_at: Mapped[datetime | None]  # since when it is no longer watched
    # The other columns of the user's list, by heading. They may be private notes, so they are never published.
    extra: Mapped[dict[str, Any]] = mapped_column(default=dict, server_default="{}")


class MerchantAddressRow(Base):
    """Every home address that a merchant has had, by host and path."""

    __tablename__ = "merchant_addresses"

    key: Mapped[str] = mapped_column(primary_key=True)
    merchant_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"), index=True)
    url: Mapped[str]
    since: Mapped[datetime]
