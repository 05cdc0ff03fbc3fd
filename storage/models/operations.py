"""Which archive this is, what failed in it, and the studies frozen from it."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base


class IdentityRow(Base):
    """One row, which backups and copies keep."""

    __tablename__ = "identity"

    id: Mapped[str] = mapped_column(primary_key=True)  # a UUID


class MarkRow(Base):
    """A moment in the archive's life. A backup has the marks left before it was taken, and no later one."""

    __tablename__ = "marks"

    token: Mapped[str] = mapped_column(primary_key=True)


class MethodRow(Base):
    """The newest extractor, and the newest method of analysis, that have worked on the archive."""

    __tablename__ = "methods"

    name: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int]


class FailureRow(Base):
    """A step of the night that failed at its last try."""

    __tablename__ = "failures"

    step: Mapped[str] = mapped_column(primary_key=True)
    cause: Mapped[str]  # may hold local paths, so it is for the operator alone
    failed_at: Mapped[datetime]


class StudyRow(Base):
    __tablename__ = "studies"

    id: Mapped[str] = mapped_column(primary_key=True)  # a hash of the content
    frozen_at: Mapped[datetime]
    content: Mapped[bytes]  # JSON, compressed with zlib
