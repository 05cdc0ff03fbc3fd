"""What Open Terms Archive calls our merchants."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base


class ServiceRow(Base):
    """Its versions name only a service's id, so this is what joins them to a declaration imported earlier."""

    __tablename__ = "services"

    id: Mapped[str] = mapped_column(primary_key=True)
    merchant_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"), index=True)
    terms_type: Mapped[str]  # the one that stands for its terms: two in one history would look like changes
