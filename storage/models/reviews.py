"""Reviewers, and what they decided about findings."""

from datetime import datetime
from uuid import uuid4

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base, Key

PRIVATE = {"info": {"private": True}}  # its rows stay out of whatever is shared or published


class ReviewRow(Base):
    """Keyed by wording and category, not by finding, so that it outlives re-analysis. The latest one stands."""

    __tablename__ = "reviews"
    __table_args__ = (Index(None, "normal_hash", "all_merchants", "merchant_id"),)

    id: Mapped[Key]
    merchant_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"), index=True)
    normal_hash: Mapped[str]
    category: Mapped[str]
    decision: Mapped[str]  # confirm, dismiss or relabel
    new_category: Mapped[str | None]
    all_merchants: Mapped[bool] = mapped_column(default=False)
    evidence: Mapped[str] = mapped_column(default="")  # tells which part takes the review if the clause is re-cut
    note: Mapped[str] = mapped_column(default="")
    reviewer: Mapped[str] = mapped_column(default="")
    reviewed_at: Mapped[datetime]
    action: Mapped[str] = mapped_column(index=True, default=lambda: uuid4().hex)  # its rows are undone together


class ReviewerRow(Base):
    __tablename__ = "reviewers"
    __table_args__ = (PRIVATE,)

    name: Mapped[str] = mapped_column(primary_key=True)
    token_hash: Mapped[str] = mapped_column(unique=True)
    added_at: Mapped[datetime]


class SignInRow(Base):
    """A signed-in browser. The key is made from its cookie and its token, so it dies with either."""

    __tablename__ = "sign_ins"
    __table_args__ = (PRIVATE,)

    key: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    until: Mapped[datetime]


class ReviewNoteRow(Base):
    """A remark for other reviewers, which decides nothing."""

    __tablename__ = "review_notes"
    __table_args__ = (PRIVATE,)

    id: Mapped[Key]
    normal_hash: Mapped[str] = mapped_column(index=True)
    category: Mapped[str]
    text: Mapped[str]
    reviewer: Mapped[str]
    written_at: Mapped[datetime]


class ReviewCodeRow(Base):
    """One coder's answer on a wording of a sample."""

    __tablename__ = "review_codes"
    __table_args__ = (PRIVATE,)

    normal_hash: Mapped[str] = mapped_column(primary_key=True)
    category: Mapped[str] = mapped_column(primary_key=True)
    coder: Mapped[str] = mapped_column(primary_key=True)
    decision: Mapped[str]
    new_category: Mapped[str | None]
    note: Mapped[str]
