"""The operator's saved topics, and the static sites written from this archive."""

from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base


class TopicRow(Base):
    __tablename__ = "topics"

    slug: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    query: Mapped[str]


class SiteRow(Base):
    """A folder to bring up to date when a merchant is withheld. A local path, so it is never shared."""

    __tablename__ = "sites"

    folder: Mapped[str] = mapped_column(primary_key=True)
