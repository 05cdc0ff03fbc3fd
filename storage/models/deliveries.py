"""Which digests have reached which destinations."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import BIG_INTEGER, Base


class DeliveryRow(Base):
    """The digest of one night for one destination. It tells of the versions with ids in a range."""

    __tablename__ = "deliveries"

    destination: Mapped[str] = mapped_column(primary_key=True)  # a slow hash: the address holds a password
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    after_version_id: Mapped[int] = mapped_column(BIG_INTEGER)
    last_version_id: Mapped[int] = mapped_column(BIG_INTEGER)
    attempts: Mapped[int]
    attempted_at: Mapped[datetime | None]
    sending: Mapped[bool]
    delivered_at: Mapped[datetime | None]
    error: Mapped[str]
