"""What has been asked of web archives. It only saves requests: the history itself is in versions and sightings."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base


class ArchivedCaptureRow(Base):
    __tablename__ = "archived_captures"

    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), primary_key=True)
    of_home: Mapped[bool] = mapped_column(primary_key=True)  # of the page that links the document
    at: Mapped[datetime] = mapped_column(primary_key=True)
    url: Mapped[str]
    digest: Mapped[str]  # the web archive's
    refusal: Mapped[str | None]
    link: Mapped[str | None]
    sha256: Mapped[str | None]
    content_type: Mapped[str]
    extractor: Mapped[str]  # with its selector; a later one gets to read what this one refused


class BackfilledRow(Base):
    """A merchant that an unfinished back-fill has done."""

    __tablename__ = "backfilled"

    merchant_id: Mapped[int] = mapped_column(ForeignKey("merchants.id"), primary_key=True)
    plan: Mapped[str]  # only a run with the same archive, density and first day resumes it
