"""A copy of the archive for a co-author. Only what is named here goes in, so a new table is private until it is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, insert, select, text, true
from sqlalchemy.orm import Session

from domain.findings import SimilarClause
from storage.archive import Archive
from storage.models import (
    Base,
    CaptureRow,
    ClauseRow,
    ClauseTextRow,
    DocumentRow,
    ExplanationRow,
    FindingRow,
    MerchantRow,
    VersionRow,
)
from storage.models.discovery import MergeRow
from storage.models.versions import SightingRow
from storage.studies import frozen

ROWS_AT_ONCE = 200
SNAPSHOTS_AT_ONCE = 20
LEFT_OUT = b""  # the body of a private file's snapshot; its hash and size stay
Row = dict[str, Any]

_MERCHANTS = select(MerchantRow.id).where(~MerchantRow.withheld)
_DOCUMENTS = select(DocumentRow.id).where(DocumentRow.merchant_id.in_(_MERCHANTS))
_VERSIONS = select(VersionRow.id).where(VersionRow.document_id.in_(_DOCUMENTS))
_OWNERS = {"merchant_id": _MERCHANTS, "document_id": _DOCUMENTS, "version_id": _VERSIONS}
# Shared as they are, but for the rows of withheld merchants.
WHOLE = (
    "analyzers", "assessments", "changes", "clauses", "document_addresses", "findings", "listed_sites",
    "merchant_addresses", "methods", "replies", "runs", "services", "topics", "versions",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class _Rule:
    change: Callable[[Row], Row | None] = dict  # None drops the row
    where: ColumnElement[bool] | None = None  # by default, the row's merchant is not withheld


def share_archive(source: Archive, target: Archive, on_table: Callable[[int, int], None]) -> None:
    """Fill a new SQLite archive. It keeps its own id, so it can never pass for the source and rewrite its site."""
    with source.read() as reading, target.write() as writing:
        writing.execute(text("PRAGMA defer_foreign_keys = ON"))  # a version may point to a later row
        rules = _rules(reading)
        tables = [table for table in Base.metadata.sorted_tables if table.name in rules]
        for done, table in enumerate(tables, 1):
            rule = rules[table.name]
            owned = next((table.c[name].in_(ids) for name, ids in _OWNERS.items() if name in table.c), true())
            query = select(table).where(owned if rule.where is None else rule.where)
            size = SNAPSHOTS_AT_ONCE if table.name in ("snapshots", "studies") else ROWS_AT_ONCE
            for rows in reading.connection().execute(query, execution_options={"yield_per": size}).partitions(size):
                if kept := [changed for row in rows if (changed := rule.change(row._asdict()))]:
                    writing.connection().execute(insert(table), kept)
            on_table(done, len(tables))


def _rules(session: Session) -> dict[str, _Rule]:
    public, private = _snapshots(session)
    shown = set(session.scalars(_MERCHANTS))

    def snapshot(row: Row) -> Row | None:
        return row if row["sha256"] in public else row | {"body": LEFT_OUT} if row["sha256"] in private else None

    def review(row: Row) -> Row | None:
        merchant_id = row["merchant_id"]
        if merchant_id not in shown:  # a decision for every merchant still binds the others that have its wording
            merchant_id = _holder_of(session, row["normal_hash"]) if row["all_merchants"] else None
            row |= {"note": ""}  # it may name the withheld one
        return row | {"merchant_id": merchant_id, "reviewer": ""} if merchant_id else None

    used_texts = select(ClauseRow.text_id).where(ClauseRow.version_id.in_(_VERSIONS))
    used_explanations = select(FindingRow.explanation_id).where(FindingRow.version_id.in_(_VERSIONS))
    return dict.fromkeys(WHOLE, _Rule()) | {
        "merchants": _Rule(lambda row: row | {"listed_in": None}, ~MerchantRow.withheld),
        "documents": _Rule(lambda row: row | {"last_detail": "", "hints": _container_only(row["hints"])}),
        "checks": _Rule(lambda row: row | {"detail": ""}),
        "captures": _Rule(lambda row: row | {"file_name": None, "headers": {} if row["private"] else row["headers"]}),
        "sightings": _Rule(lambda row: row | {"capture": _unnamed(row["capture"])}),
        "merges": _Rule(where=MergeRow.absorbed_id.in_(_MERCHANTS) & MergeRow.kept_id.in_(_MERCHANTS)),
        "snapshots": _Rule(snapshot),
        "clause_texts": _Rule(where=ClauseTextRow.id.in_(used_texts)),
        "explanations": _Rule(_publishable, ExplanationRow.id.in_(used_explanations)),
        "reviews": _Rule(review, true()),
        "studies": _Rule(lambda row: row | {"content": frozen.pack(frozen.load_study(session, row["id"]))}),
    }


def _snapshots(session: Session) -> tuple[set[str], set[str]]:
    """The hashes of those that anyone could have fetched, and of those that a person saved."""
    found: dict[bool, set[str]] = {False: set(), True: set()}
    captures = select(CaptureRow.sha256, CaptureRow.private).where(CaptureRow.version_id.in_(_VERSIONS))
    for sha256, private in session.execute(captures):
        found[private].add(sha256)
    for capture in session.scalars(select(SightingRow.capture).where(SightingRow.document_id.in_(_DOCUMENTS))):
        found[bool(capture.get("private"))].update(page["sha256"] for page in capture["pages"])
    return found[False], found[True]


def _holder_of(session: Session, wording: str) -> int | None:
    query = select(DocumentRow.merchant_id).join_from(ClauseTextRow, ClauseRow).join(VersionRow).join(DocumentRow)
    return session.scalar(query.where(ClauseTextRow.normal_hash == wording, DocumentRow.id.in_(_DOCUMENTS)).limit(1))


def _container_only(hints: Row) -> Row:
    return {name: value for name, value in hints.items() if name in ("container", "needs_browser")}


def _unnamed(value: Any) -> Any:
    if isinstance(value, dict):
        blank: Row = {"file_name": None, "headers": {}}
        return {key: blank[key] if key in blank else _unnamed(item) for key, item in value.items()}
    return list(map(_unnamed, value)) if isinstance(value, list) else value


def _publishable(row: Row) -> Row:
    """Leave out the examples from the corpus that has no licence."""
    return row | {"similar": [each for each in row["similar"] if SimilarClause(**each).publishable]}
