"""What each analyzer found."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from storage.models.base import Base, Key


class AnalyzerRow(Base):
    """Reports use the one activated last, which happens once it has assessed every version."""

    __tablename__ = "analyzers"

    id: Mapped[Key]
    version: Mapped[str] = mapped_column(unique=True)
    activated_at: Mapped[datetime | None]  # None again once it is replaced and its work is pruned


class VerdictRow(Base):
    """An analyzer's verdict on a clause in its context, so that it never sees one twice."""

    __tablename__ = "verdicts"

    key: Mapped[str] = mapped_column(
        primary_key=True
    )  # the analyzer's id, a colon, and a hash of the clause and its context
    verdict: Mapped[dict[str, Any]]


class AssessmentRow(Base):
    """A version without this row is pending, which is not the same as clean."""

    __tablename__ = "assessments"

    analyzer_id: Mapped[int] = mapped_column(ForeignKey("analyzers.id"), primary_key=True)
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"), primary_key=True)
    status: Mapped[str]
    formal_checks: Mapped[list[Any]]
    assessed_at: Mapped[datetime]


class ExplanationRow(Base):
    """The bulk of a finding, stored once for all the versions and shops that share the clause."""

    __tablename__ = "explanations"

    id: Mapped[Key]
    sha256: Mapped[str] = mapped_column(unique=True)
    evidence: Mapped[str]
    triggers: Mapped[list[Any]]
    rationales: Mapped[list[Any]]
    similar: Mapped[list[Any]]


class FindingRow(Base):
    """One for each fault, so a clause may have several of one category."""

    __tablename__ = "findings"
    __table_args__ = (
        Index(None, "clause_id", "analyzer_id"),
        Index(None, "analyzer_id", "version_id"),
        Index(None, "analyzer_id", "category"),
        Index(None, "explanation_id"),
    )

    id: Mapped[Key]
    analyzer_id: Mapped[int] = mapped_column(ForeignKey("analyzers.id"))
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"))
    clause_id: Mapped[int] = mapped_column(ForeignKey("clauses.id"))
    category: Mapped[str]
    confidence: Mapped[float]
    tier: Mapped[str]
    article: Mapped[str]
    source: Mapped[str]
    second_opinion: Mapped[str] = mapped_column(server_default="")
    explanation_id: Mapped[int] = mapped_column(ForeignKey("explanations.id"))
