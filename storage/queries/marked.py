"""A text with its findings, whether or not it is in the archive."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from domain.findings import CheckResult, FormalCheck, SimilarClause, Tier
from domain.grades import Standing, points_of, stored_standing
from domain.kinds import GRADED_KINDS
from domain.taxonomy import categories
from storage.assessments import active_analyzer
from storage.clauses import clauses_of
from storage.models import (
    AnalyzerRow,
    AssessmentRow,
    ClauseRow,
    ClauseTextRow,
    DocumentRow,
    ExplanationRow,
    VersionRow,
)
from storage.queries.cache import remembered
from storage.queries.scope import audience_of
from storage.replies import Reply, replies_in
from storage.reviews import Decision, reviewed_findings
from storage.shapes import AnyRow, AnySelect

SIMILAR_SHOWN = 3
_CLAUSES = (
    select(ClauseRow, ClauseTextRow.text, VersionRow.public_id)
    .join(ClauseTextRow)
    .join(VersionRow)
    .where(ClauseRow.id.in_(bindparam("clauses")))
)


@dataclass(frozen=True, slots=True)
class Review:
    decision: Decision
    note: str
    reviewer: str
    reviewed_at: datetime
    relabelled_from: str | None
    relabelled_to: str | None


@dataclass(frozen=True, slots=True)
class ShownFinding:
    id: str
    category: str
    article: str
    tier: Tier
    confidence: float | None  # None if only a person saw it
    counted: bool  # in grades and trends: likely or confirmed
    evidence: str
    triggers: tuple[str, ...]
    reason_es: str
    reason_en: str
    source: str
    similar: tuple[SimilarClause, ...]
    review: Review | None = None
    second_opinion: str = ""  # whether the chosen classifier "agrees" or "disagrees"
    reply: Reply | None = None

    @property
    def stands(self) -> bool:
        return self.review is None or self.review.decision is Decision.CONFIRM


Findings = dict[int, tuple[ShownFinding, ...]]  # by clause


@dataclass(frozen=True, slots=True)
class MarkedClause:
    id: str  # the version's id and the position
    position: int
    heading: tuple[str, ...]
    number: str
    text: str
    findings: tuple[ShownFinding, ...]  # dismissed ones too, last

    @property
    def standing(self) -> list[ShownFinding]:
        return [finding for finding in self.findings if finding.stands]


@dataclass(frozen=True, slots=True)
class MarkedText:
    status: Standing
    clauses: tuple[MarkedClause, ...]
    formal_checks: tuple[FormalCheck, ...] = ()
    analyzer: str | None = None

    @property
    def flagged(self) -> list[MarkedClause]:
        """The clauses with a finding that stands, the gravest first."""
        flagged = [clause for clause in self.clauses if clause.standing]
        return sorted(flagged, key=lambda clause: gravity(clause.findings[0]))


@remembered
def marked_text(session: Session, version: VersionRow) -> MarkedText:
    findings = shown_findings(session, version.id)
    clauses = tuple(
        MarkedClause(
            f"{version.public_id}-{position}",
            position,
            stored.clause.heading,
            stored.clause.number,
            stored.clause.text,
            findings.get(stored.id, ()),
        )
        for position, stored in enumerate(clauses_of(session, version.id))
    )
    return replace(assessment_of(session, version.id), clauses=clauses)


@remembered
def assessment_of(session: Session, version_id: int) -> MarkedText:
    """What the active analyzer says of a version as a whole, without its clauses."""
    row = session.execute(_assessment_query(), {"version": version_id}).one()
    status = stored_standing(row.kind, row.status, whole=not row.gaps)
    # Nobody reviews the formal checks, so the public is not shown them.
    shown = row.status and status is not Standing.HISTORY_ONLY and audience_of(session).sees_unreviewed
    checks = row.formal_checks if shown else ()
    return MarkedText(
        status, (), tuple(FormalCheck(**each | {"result": CheckResult(each["result"])}) for each in checks), row.version
    )


@cache
def _assessment_query() -> AnySelect:
    assessed = (AssessmentRow.version_id == VersionRow.id) & (AssessmentRow.analyzer_id == active_analyzer())
    return (
        select(
            DocumentRow.kind, VersionRow.gaps, AssessmentRow.status, AssessmentRow.formal_checks, AnalyzerRow.version
        )
        .join_from(VersionRow, DocumentRow)
        .outerjoin(AssessmentRow, assessed)
        .outerjoin(AnalyzerRow, AnalyzerRow.id == AssessmentRow.analyzer_id)
        .where(VersionRow.id == bindparam("version"))
    )


def marked_clauses(session: Session, clause_ids: Collection[int]) -> dict[int, MarkedClause]:
    """Return these clauses with their findings, by id. They may be of different versions."""
    if not clause_ids:
        return {}
    rows = session.execute(_CLAUSES, {"clauses": list(clause_ids)}).all()
    findings = findings_by_clause(session, {row.version_id for row, _, _ in rows}, clause_ids)
    return {
        row.id: MarkedClause(
            f"{version}-{row.position}", row.position, tuple(row.heading), row.number, text, findings.get(row.id, ())
        )
        for row, text, version in rows
    }


def findings_by_clause(
    session: Session, version_ids: Collection[int], clause_ids: Collection[int] | None = None
) -> Findings:
    return _for_audience(session, _all_findings(session, version_ids, clause_ids))


def shown_findings(session: Session, version_id: int) -> Findings:
    return _for_audience(session, _version_findings(session, version_id))


def omit_examples(session: Session) -> None:
    """Leave the similar examples out of findings: a static site would repeat them thousands of times."""
    session.info["examples"] = False


def awaits_review(session: Session, version_id: int) -> bool:
    """Whether a finding that counts in the grade is unreviewed, whoever is asking."""
    return any(f.counted and not f.review for its in _version_findings(session, version_id).values() for f in its)


@remembered
def _version_findings(session: Session, version_id: int) -> Findings:
    return _all_findings(session, [version_id], None)


def _all_findings(session: Session, version_ids: Collection[int], clause_ids: Collection[int] | None) -> Findings:
    by_clause: dict[int, list[ShownFinding]] = {}
    wanted = {"versions": list(version_ids), "clauses": list(clause_ids or ())}
    rows = session.execute(_findings_query(of_some_clauses=clause_ids is not None), wanted).all()
    replies = replies_in(session, version_ids) if rows else {}
    for row in rows:
        by_clause.setdefault(row.clause_id, []).append(
            _shown(row, replies.get((row.clause_id, row.category)), examples=session.info.get("examples", True))
        )
    return {clause_id: in_order(findings) for clause_id, findings in by_clause.items()}


def _for_audience(session: Session, findings: Findings) -> Findings:
    if audience_of(session).sees_unreviewed:
        return findings
    return {clause_id: tuple(finding for finding in its if finding.review) for clause_id, its in findings.items()}


def gravity(finding: ShownFinding) -> tuple[bool, bool, int, float]:
    """Return a sort key that puts first the findings that count, and of those the costliest to the consumer."""
    sureness = 1 if finding.review else finding.confidence or 1
    return not finding.stands, not finding.counted, -points_of(finding.category), -sureness


def in_order(findings: Sequence[ShownFinding]) -> tuple[ShownFinding, ...]:
    return tuple(sorted(findings, key=lambda f: (*gravity(f), f.category, f.evidence)))


def publishable(similar: Sequence[SimilarClause]) -> tuple[SimilarClause, ...]:
    return tuple(clause for clause in similar if clause.publishable)[:SIMILAR_SHOWN]


@cache  # building it takes longer than running it
def _findings_query(*, of_some_clauses: bool) -> AnySelect:
    found = reviewed_findings(bindparam("versions", expanding=True), set_aside=True)
    query = select(found, ExplanationRow, VersionRow.public_id).select_from(found)
    query = query.join(VersionRow, VersionRow.id == found.c.version_id)
    query = query.join(DocumentRow, DocumentRow.id == VersionRow.document_id).where(DocumentRow.kind.in_(GRADED_KINDS))
    query = query.outerjoin(ExplanationRow, ExplanationRow.id == found.c.explanation_id)
    return query.where(found.c.clause_id.in_(bindparam("clauses", expanding=True))) if of_some_clauses else query


def _shown(row: AnyRow, reply: Reply | None, *, examples: bool) -> ShownFinding:
    explanation, category = row.ExplanationRow, categories()[row.category]
    reason = {"spanish": category.definition_es, "english": category.definition_en}
    similar = []
    if explanation:
        reason = next(iter(explanation.rationales), reason)
    if explanation and examples:
        similar = [SimilarClause(**each | {"categories": tuple(each["categories"])}) for each in explanation.similar]
    review = row.decision and Review(
        Decision(row.decision), row.note, row.reviewer, row.reviewed_at, row.relabelled_from, row.relabelled_to
    )
    return ShownFinding(
        id=f"{row.public_id}-{row.position}-{row.category}",
        category=row.category,
        article=row.article,
        tier=Tier(row.tier),
        confidence=row.confidence,
        counted=bool(row.counted),
        evidence=explanation.evidence if explanation else row.reviewed_evidence,
        triggers=tuple(explanation.triggers) if explanation else (),
        reason_es=reason["spanish"],
        reason_en=reason["english"],
        source=row.source,
        similar=publishable(similar),
        review=review,
        second_opinion=row.second_opinion,
        reply=reply,
    )
