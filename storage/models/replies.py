"""The right of reply."""

from datetime import date

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base, Key


class ReplyRow(Base):
    """A merchant was told of a finding on this day or, with `answer`, answered on it."""

    __tablename__ = "replies"

    id: Mapped[Key]
    merchant_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"), index=True)
    clause: Mapped[str]  # its public id; no foreign key, since a version may be retracted
    normal_hash: Mapped[str]
    category: Mapped[str]
    day: Mapped[date]
    answer: Mapped[str | None]
