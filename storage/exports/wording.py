"""Clauses, and what was found in them."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from domain.documents import HEADING_SEPARATOR
from domain.findings import SimilarClause
from domain.taxonomy import category
from storage.assessments import active_analyzer
from storage.bulk import batches
from storage.exports.history import VERSIONS_AT_ONCE
from storage.exports.scope import WHOSE, Record, Scope, streamed
from storage.models import (
    AnalyzerRow,
    ClauseRow,
    ClauseTextRow,
    DocumentRow,
    ExplanationRow,
    FindingRow,
    VersionRow,
)
from storage.reviews import reviewed_findings


def clauses(session: Session, scope: Scope) -> Iterator[Record]:
    columns = (ClauseRow.position, ClauseRow.heading, ClauseRow.number, ClauseRow.lineage)
    query = select(ClauseRow.version_id, *columns, ClauseTextRow.text, ClauseTextRow.normal_hash)
    query = query.join_from(ClauseRow, ClauseTextRow).order_by(ClauseRow.version_id, ClauseRow.position)
    for some in _versions(session, scope):
        for record in _placed(some, streamed(session, query.where(ClauseRow.version_id.in_(some)))):
            yield record | {"clause": f"{record['version']}-{record['position']}"}


def findings(session: Session, scope: Scope) -> Iterator[Record]:
    """As reviewed: a dismissed finding is left out, and one that only a person saw is in."""
    analyzer = session.scalar(select(AnalyzerRow.version).where(AnalyzerRow.id == active_analyzer()))
    found = reviewed_findings(bindparam("versions", expanding=True))
    opinion = select(func.max(FindingRow.second_opinion)).where(
        FindingRow.analyzer_id == active_analyzer(),
        *(FindingRow.__table__.c[name] == found.c[name] for name in ("clause_id", "category", "explanation_id")),
    )
    query = (
        select(
            *(found.c.version_id, found.c.position, ClauseRow.heading, ClauseTextRow.text, found.c.category),
            *(found.c.article, found.c.tier, found.c.confidence, found.c.counted, found.c.source),
            *(found.c.decision, found.c.reviewed_evidence, ExplanationRow.evidence),
            *(ExplanationRow.triggers, ExplanationRow.rationales, ExplanationRow.similar),
            func.nullif(opinion.scalar_subquery(), "").label("second_opinion"),
        )
        .join_from(found, ClauseRow, ClauseRow.id == found.c.clause_id)
        .join(ClauseTextRow, ClauseTextRow.id == found.c.text_id)
        .outerjoin(ExplanationRow, ExplanationRow.id == found.c.explanation_id)
        .order_by(found.c.version_id, found.c.position, found.c.category, ExplanationRow.evidence)
    )
    for some in _versions(session, scope):
        for record in _placed(some, streamed(session, query, versions=list(some))):
            yield _explained(record) | {"analyzer": analyzer}


def _versions(session: Session, scope: Scope) -> Iterator[dict[int, Record]]:
    query = scope.versions(session, VersionRow.id, *WHOSE, VersionRow.public_id.label("version"), VersionRow.fetched_at)
    if not scope.history:
        query = query.where(VersionRow.id == DocumentRow.current_version_id)
    for some in batches(streamed(session, query), VERSIONS_AT_ONCE):
        yield {version.pop("id"): version for version in some}


def _placed(versions: dict[int, Record], records: Iterator[Record]) -> Iterator[Record]:
    """In the order of the versions, each record with its version's columns."""
    by_version = {id: list(group) for id, group in groupby(records, itemgetter("version_id"))}
    for id, version in versions.items():
        for record in by_version.get(id, ()):
            yield version | record | {"heading": HEADING_SEPARATOR.join(record["heading"])}


def _explained(record: Record) -> Record:
    clause, entry = f"{record['version']}-{record['position']}", category(record["category"])
    defined = {"spanish": entry.definition_es, "english": entry.definition_en}
    rationale = (record["rationales"] or [defined])[0]
    return record | {
        "finding": f"{clause}-{entry.slug}",
        "clause": clause,
        "group": entry.group.value,
        "confidence": record["confidence"] and round(record["confidence"], 4),
        "counted": bool(record["counted"]),
        "reviewed": record["decision"] is not None,
        "evidence": record["evidence"] or record["reviewed_evidence"] or "",
        "triggers": record["triggers"] or [],
        "rationale": rationale["spanish"],
        "rationale_en": rationale["english"],
        "similar": [similar["text"] for similar in record["similar"] or () if SimilarClause(**similar).publishable],
    }
