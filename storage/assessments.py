"""Storing what an analyzer says of each version, and the models' cache."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ScalarSelect, delete, exists, insert, or_, select, update
from sqlalchemy.orm import Session

from domain.findings import Finding, FormalCheck, Rationale, SecondOpinion, Seller, SimilarClause, Tier, Verdict
from domain.grades import Standing
from storage.bulk import batches, ids_by_hash, insert_missing
from storage.clauses import StoredClause, clauses_of
from storage.models import (
    AnalyzerRow,
    AssessmentRow,
    ClauseRow,
    ClauseTextRow,
    DocumentRow,
    ExplanationRow,
    FindingRow,
    MerchantRow,
    ReviewRow,
    VerdictRow,
    VersionRow,
)

_EXPLANATION = ("evidence", "triggers", "rationales", "similar")


@dataclass(frozen=True, slots=True)
class StoredVersion:
    version: VersionRow
    clauses: Sequence[StoredClause]
    kind: str  # its document's
    sector: str | None  # its merchant's


@dataclass(frozen=True, slots=True)
class Assessment:
    version: VersionRow
    status: Standing
    findings: Sequence[tuple[int, Finding]]  # with the id of the clause
    formal_checks: Sequence[FormalCheck]
    seller: Seller


def active_analyzer() -> ScalarSelect[Any]:
    """The id of the one analyzer whose findings reports show, as a subquery."""
    activated = select(AnalyzerRow.id).where(AnalyzerRow.activated_at.is_not(None))
    return activated.order_by(AnalyzerRow.activated_at.desc()).limit(1).correlate(None).scalar_subquery()


def register_analyzer(session: Session, version: str) -> int:
    query = select(AnalyzerRow.id).where(AnalyzerRow.version == version)
    if session.scalar(query) is None:
        insert_missing(session, AnalyzerRow, [{"version": version}])
    return session.execute(query).scalar_one()


def activate_if_ready(session: Session, analyzer_id: int, when: datetime) -> bool:
    """Make reports use this analyzer if it is the first, or has assessed all that the one in use has."""
    active = session.scalar(select(active_analyzer()))
    if active == analyzer_id:
        return True
    assessed = select(AssessmentRow.version_id)
    behind = assessed.filter_by(analyzer_id=active).except_(assessed.filter_by(analyzer_id=analyzer_id))
    if active is not None and session.execute(behind.limit(1)).first():
        return False
    session.get_one(AnalyzerRow, analyzer_id).activated_at = when
    return True


def pending_version_ids(session: Session, analyzer_id: int | None) -> list[int]:
    """Newest first, since those are what people are waiting for."""
    assessed = exists().where(AssessmentRow.analyzer_id == analyzer_id, AssessmentRow.version_id == VersionRow.id)
    return list(session.scalars(select(VersionRow.id).where(~assessed).order_by(VersionRow.id.desc())))


def count_documents(session: Session, version_ids: Collection[int]) -> int:
    query = select(VersionRow.document_id)
    return len({id for some in batches(version_ids) for id in session.scalars(query.where(VersionRow.id.in_(some)))})


def make_pending(session: Session, merchant_id: int) -> None:
    """Have a merchant's versions assessed again. Reviews are of texts, and stay."""
    documents = select(DocumentRow.id).filter_by(merchant_id=merchant_id)
    versions = select(VersionRow.id).where(VersionRow.document_id.in_(documents))
    assessed = delete(AssessmentRow).where(
        AssessmentRow.analyzer_id.in_(select(AnalyzerRow.id)), AssessmentRow.version_id.in_(versions)
    )
    if session.connection().execute(assessed).rowcount:
        session.execute(
            update(DocumentRow).filter_by(merchant_id=merchant_id).values(revision=DocumentRow.revision + 1)
        )


def versions_by_id(session: Session, ids: Collection[int]) -> Sequence[VersionRow]:
    return session.scalars(select(VersionRow).where(VersionRow.id.in_(ids)).order_by(VersionRow.id)).all()


def versions_to_assess(session: Session, ids: Collection[int]) -> list[StoredVersion]:
    versions = versions_by_id(session, ids)
    query = select(DocumentRow.id, DocumentRow.kind, MerchantRow.sector)
    query = query.join(MerchantRow, MerchantRow.id == DocumentRow.merchant_id)
    found = session.execute(query.where(DocumentRow.id.in_({version.document_id for version in versions})))
    about = {row.id: (row.kind, row.sector) for row in found}
    return [StoredVersion(each, clauses_of(session, each.id), *about[each.document_id]) for each in versions]


def cached_verdicts(session: Session, analyzer_id: int, keys: Collection[str]) -> dict[str, Verdict]:
    query = select(VerdictRow.key, VerdictRow.verdict)
    return {
        key.partition(":")[2]: Verdict(saved["score"], tuple(map(_finding, saved["findings"])))
        for some in batches(f"{analyzer_id}:{key}" for key in keys)
        for key, saved in session.execute(query.where(VerdictRow.key.in_(some)))
    }


def cache_verdicts(session: Session, analyzer_id: int, verdicts: Mapping[str, Verdict]) -> None:
    rows = [
        {"key": f"{analyzer_id}:{key}", "verdict": {"score": each.score, "findings": list(map(asdict, each.findings))}}
        for key, each in sorted(verdicts.items())
    ]
    insert_missing(session, VerdictRow, rows)


def prune_replaced(session: Session, active_id: int) -> None:
    """Delete the work of the analyzers that were in use before the active one, but for findings that were reviewed.

    One that has never been in use keeps its work: it may be slow, and still catching up.
    """
    replaced = select(AnalyzerRow).where(AnalyzerRow.id != active_id, AnalyzerRow.activated_at.is_not(None))
    if not (analyzers := session.scalars(replaced).all()):
        return
    ids = [analyzer.id for analyzer in analyzers]
    reviewed = (
        select(ClauseRow.id)
        .join(ClauseTextRow)
        .join(ReviewRow, ReviewRow.normal_hash == ClauseTextRow.normal_hash)
        .where(ClauseRow.id == FindingRow.clause_id, ReviewRow.category == FindingRow.category)
    )
    outdated = [VerdictRow.key.not_like("%:%"), *(VerdictRow.key.like(f"{id}:%") for id in ids)]  # or of release 0.1
    for statement in (
        delete(FindingRow).where(FindingRow.analyzer_id.in_(ids), ~reviewed.exists()),
        delete(AssessmentRow).where(AssessmentRow.analyzer_id.in_(ids)),
        delete(ExplanationRow).where(~exists().where(FindingRow.explanation_id == ExplanationRow.id)),
        delete(VerdictRow).where(or_(*outdated)),
    ):
        session.connection().execute(statement)
    for analyzer in analyzers:
        analyzer.activated_at = None


def store_assessments(session: Session, analyzer_id: int, assessments: Sequence[Assessment], when: datetime) -> None:
    """Storing one twice changes nothing, so a batch can be redone."""
    theirs = select(DocumentRow).where(DocumentRow.id.in_({each.version.document_id for each in assessments}))
    documents = {row.id: row for row in session.scalars(theirs.order_by(DocumentRow.id).with_for_update())}
    new = {each.version.id: each for each in assessments}
    stored = select(AssessmentRow.version_id).filter_by(analyzer_id=analyzer_id)
    for version_id in session.scalars(stored.where(AssessmentRow.version_id.in_(new))).all():
        del new[version_id]
    _store_findings(session, analyzer_id, new.values())
    sellers = []
    for version_id, each in new.items():
        checks = [asdict(check) for check in each.formal_checks]
        session.add(
            AssessmentRow(
                analyzer_id=analyzer_id,
                version_id=version_id,
                status=each.status,
                formal_checks=checks,
                assessed_at=when,
            )
        )
        document = documents[each.version.document_id]
        document.revision += 1
        if document.current_version_id == version_id and document.kind == "terms":
            sellers.append({"id": document.merchant_id, **asdict(each.seller)})
    if sellers:
        session.execute(update(MerchantRow), sellers)


def replace_formal_check(session: Session, version: VersionRow, check: FormalCheck) -> None:
    for row in session.scalars(
        select(AssessmentRow).where(
            AssessmentRow.analyzer_id.in_(select(AnalyzerRow.id)), AssessmentRow.version_id == version.id
        )
    ):
        row.formal_checks = [asdict(check) if old["name"] == check.name else old for old in row.formal_checks]
    session.get_one(DocumentRow, version.document_id).revision += 1


def _store_findings(session: Session, analyzer_id: int, assessments: Collection[Assessment]) -> None:
    # Pruning leaves reviewed findings behind, and their analyzer may come back into use.
    theirs = FindingRow.version_id.in_([each.version.id for each in assessments])
    session.connection().execute(delete(FindingRow).filter_by(analyzer_id=analyzer_id).where(theirs))
    rows, explanations = [], {}
    for version_id, clause_id, finding in ((each.version.id, *pair) for each in assessments for pair in each.findings):
        row = asdict(finding)
        explanation = {name: row.pop(name) for name in _EXPLANATION}
        key = hashlib.sha256(json.dumps(explanation).encode()).hexdigest()
        explanations[key] = explanation
        rows.append((key, row | {"analyzer_id": analyzer_id, "version_id": version_id, "clause_id": clause_id}))
    if rows:
        ids = ids_by_hash(session, ExplanationRow, explanations)
        session.connection().execute(insert(FindingRow), [row | {"explanation_id": ids[key]} for key, row in rows])


def _finding(saved: dict[str, Any]) -> Finding:
    typed: dict[str, Any] = {
        "tier": Tier(saved["tier"]),
        "second_opinion": SecondOpinion(saved["second_opinion"]),
        "triggers": tuple(saved["triggers"]),
        "rationales": tuple(Rationale(**rationale) for rationale in saved["rationales"]),
        "similar": tuple(SimilarClause(**s | {"categories": tuple(s["categories"])}) for s in saved["similar"]),
    }
    return Finding(**saved | typed)
