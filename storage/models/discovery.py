"""The sites that lists have named, and the merchants that turned out to be one."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base, Key


class ListedSiteRow(Base):
    __tablename__ = "listed_sites"

    id: Mapped[Key]
    key: Mapped[str] = mapped_column(unique=True)  # by host and path
    url: Mapped[str]
    source: Mapped[str]  # the first that named it
    listed_at: Mapped[datetime]
    band: Mapped[int | None]
    ranked_by: Mapped[str | None]  # the source of the band: CrUX ranks Chile's sites, and Tranco the world's
    verdict: Mapped[str | None]  # None until it is visited
    reason: Mapped[str] = mapped_column(default="")
    reason_es: Mapped[str | None]  # of a doubtful site
    name: Mapped[str] = mapped_column(default="")
    sector: Mapped[str] = mapped_column(default="")
    platform: Mapped[str] = mapped_column(default="")
    ended_at: Mapped[str] = mapped_column(default="")
    decided_at: Mapped[datetime | None]
    due_at: Mapped[datetime | None]  # when to visit it; None for a merchant's site, or once the operator has decided
    merchant_id: Mapped[int | None] = mapped_column(ForeignKey("merchants.id"), index=True)


class MergeRow(Base):
    """The operator's decision on two merchants."""

    __tablename__ = "merges"

    absorbed_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"), primary_key=True)
    kept_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"), primary_key=True, index=True)
    merged: Mapped[bool]  # False: they are two businesses, and are not proposed again
    decided_at: Mapped[datetime]
