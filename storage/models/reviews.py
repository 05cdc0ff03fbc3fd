"""What people decided about findings."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base, Key


class ReviewRow(Base):
    """Keyed by wording and category, not by finding, so that it outlives re-analysis. The latest one stands."""

    __tablename__ = "reviews"

    id: Mapped[Key]
    merchant_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"), index=True)
    normal_hash: Mapped[str] = mapped_column(index=True)
    category: Mapped[str]
    decision: Mapped[str]  # confirm, dismiss or relabel
    new_category: Mapped[str | None]
    all_merchants: Mapped[bool] = mapped_column(default=False)
    evidence: Mapped[str] = mapped_column(default="")  # tells which part takes the review if the clause is re-cut
    note: Mapped[str] = mapped_column(default="")
    reviewer: Mapped[str] = mapped_column(default="")
    reviewed_at: Mapped[datetime]
