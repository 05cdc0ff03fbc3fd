"""Nights, and what each attempt came to."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base, Key


class RunRow(Base):
    __tablename__ = "runs"

    id: Mapped[Key]
    night: Mapped[date] = mapped_column(index=True)  # in Santiago
    selection: Mapped[str]  # a hash of its merchants: only the same job resumes it
    merchants: Mapped[int]
    partial: Mapped[bool] = mapped_column(default=False)  # narrowed by hand, so it does not stand for the night
    started_at: Mapped[datetime]
    crawled_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    outcomes: Mapped[dict[str, Any]] = mapped_column(default=dict)  # merchants by their terms' outcome, once crawled


class CheckRow(Base):
    """All that a quiet night adds, so it is kept narrow."""

    __tablename__ = "checks"
    __table_args__ = ({"sqlite_with_rowid": False},)

    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), primary_key=True, index=True)
    checked_at: Mapped[datetime]
    outcome: Mapped[str]
    detail: Mapped[str] = mapped_column(default="")
