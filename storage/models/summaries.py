"""Tables derived from the others so that pages are quick. `storage.summaries` can rebuild them all.

They have no foreign keys, so that they never stand in the way of a change to the archive itself.
"""

from datetime import datetime
from typing import Annotated, Any

from sqlalchemy import BigInteger, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import BIG_INTEGER, Base

Id = Annotated[int, mapped_column(BIG_INTEGER)]
IdKey = Annotated[int, mapped_column(BIG_INTEGER, primary_key=True, autoincrement=False)]
DERIVED = {"info": {"derived": True}}
CLUSTERED = {**DERIVED, "sqlite_with_rowid": False}


class SummaryRow(Base):
    """Where a merchant stands, and from what state of the archive its derived rows were made."""

    __tablename__ = "summaries"
    __table_args__ = (DERIVED,)

    merchant_id: Mapped[IdKey]
    recipe: Mapped[str]  # the version of the derivation, and the analyzer
    revision: Mapped[int]  # the sum of its documents'
    texts: Mapped[str] = mapped_column(server_default="")  # a hash of all that its uses and its family come from
    read_until: Mapped[datetime | None]  # the end of the last month in which we read it
    status: Mapped[str]
    grade: Mapped[str | None]
    points: Mapped[int | None]
    categories: Mapped[list[Any]]
    provisional: Mapped[bool] = mapped_column(server_default=false())  # the grade rests on an unreviewed finding
    counted: Mapped[int]  # findings
    confirmed: Mapped[int] = mapped_column(server_default="0")
    possible: Mapped[int]
    first_seen_at: Mapped[datetime | None]
    changed_at: Mapped[datetime | None]
    family: Mapped[str | None] = mapped_column(index=True)


class ReadMonthsRow(Base):
    """The months in which a merchant's terms were read, so that years of checks are gone through only once."""

    __tablename__ = "read_months"
    __table_args__ = (DERIVED,)

    merchant_id: Mapped[IdKey]
    months: Mapped[list[Any]]
    last_run_id: Mapped[Id]


class StepRow(Base):
    """A merchant joins or leaves a count in a month. A trend is the running sum of these."""

    __tablename__ = "trend_steps"
    __table_args__ = (CLUSTERED,)

    category: Mapped[str] = mapped_column(primary_key=True)
    merchant_id: Mapped[IdKey] = mapped_column(index=True)
    month: Mapped[str] = mapped_column(primary_key=True)
    cause: Mapped[str]
    delta: Mapped[int]


class MovementRow(Base):
    """A merchant's own change gave it a category that it lacked, or took away the last clause of one."""

    __tablename__ = "movements"
    __table_args__ = (Index(None, "category", "at"), DERIVED)

    version_id: Mapped[IdKey]
    category: Mapped[str] = mapped_column(primary_key=True)
    merchant_id: Mapped[Id] = mapped_column(index=True)
    added: Mapped[bool]
    at: Mapped[datetime]
    quote: Mapped[str]
    confirmed: Mapped[bool]  # a person has confirmed the quoted finding


class AnyEffectRow(Base):
    __abstract__ = True

    version_id: Mapped[IdKey]
    merchant_id: Mapped[Id] = mapped_column(index=True)
    at: Mapped[datetime] = mapped_column(index=True)
    effect: Mapped[str]
    gained: Mapped[list[Any]]  # categories; if the effect is flagged-edited, those that the edited clauses keep
    lost: Mapped[list[Any]]
    quote: Mapped[str]
    confirmed: Mapped[bool]  # a person has confirmed the quoted finding
    corrected_at: Mapped[datetime | None]  # when a review or a new analysis last changed what this row says


class EffectRow(AnyEffectRow):
    """What a material change meant for consumers."""

    __tablename__ = "effects"
    __table_args__ = (DERIVED,)


class PublicEffectRow(AnyEffectRow):
    """The same, from confirmed findings alone."""

    __tablename__ = "public_effects"
    __table_args__ = (DERIVED,)


class UseRow(Base):
    """An unbroken stretch of time for which a document had a text under one heading."""

    __tablename__ = "uses"
    __table_args__ = (CLUSTERED,)

    text_id: Mapped[IdKey]
    clause_id: Mapped[IdKey]  # where the stretch began
    merchant_id: Mapped[Id] = mapped_column(index=True)
    since: Mapped[datetime]
    until: Mapped[datetime | None]
    passage: Mapped[Id]  # in the full-text index
    # The versions in which the merchant's own edits began and ended the stretch, if they did.
    added_in: Mapped[int | None] = mapped_column(BIG_INTEGER)
    removed_in: Mapped[int | None] = mapped_column(BIG_INTEGER)


class FlagRow(Base):
    """A finding that stands, at the last place where a merchant had its text."""

    __tablename__ = "flags"
    __table_args__ = (Index(None, "current", "category", "counted", "merchant_id"), CLUSTERED)

    category: Mapped[str] = mapped_column(primary_key=True)
    text_id: Mapped[IdKey]
    merchant_id: Mapped[IdKey] = mapped_column(index=True)
    clause_id: Mapped[Id]
    current: Mapped[bool]
    counted: Mapped[bool]
    reviewed: Mapped[bool]


class AwaitingRow(Base):
    """A wording and a category that nobody has reviewed for a merchant. The queue adds them up in the key's order."""

    __tablename__ = "awaiting"
    __table_args__ = (CLUSTERED,)

    normal_hash: Mapped[str] = mapped_column(primary_key=True)
    category: Mapped[str] = mapped_column(primary_key=True)
    merchant_id: Mapped[IdKey] = mapped_column(index=True)
    clause_id: Mapped[Id]
    one_of: Mapped[int]  # so many decisions hold back the merchant's grade; 0 if this one is optional


class TextBandRow(Base):
    """Texts that share a band of their MinHash signatures may be near-identical."""

    __tablename__ = "text_bands"
    __table_args__ = (CLUSTERED,)

    band: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    text_id: Mapped[IdKey]


class FamilyRow(Base):
    """A template, known by the first terms in which we met it."""

    __tablename__ = "families"
    __table_args__ = (DERIVED,)

    key: Mapped[str] = mapped_column(primary_key=True)
    signature: Mapped[bytes]


class FamilyBandRow(Base):
    __tablename__ = "family_bands"
    __table_args__ = (CLUSTERED,)

    band: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    family: Mapped[str] = mapped_column(primary_key=True)
