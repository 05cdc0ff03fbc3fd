"""People's decisions on findings, and the findings as they stand after them.

A review binds a wording and a category. Relabelling sets one category aside and confirms another, so a clause never
has a category twice, whichever of the two a later model finds.
"""

from collections.abc import Collection
from enum import StrEnum
from functools import cache
from typing import Any

from sqlalchemy import (
    BindParameter,
    Float,
    Select,
    SQLColumnExpression,
    Subquery,
    case,
    cast,
    exists,
    func,
    literal,
    null,
    or_,
    select,
    union_all,
    update,
)
from sqlalchemy.orm import Session, aliased

from domain.findings import Tier
from domain.taxonomy import categories
from storage.assessments import active_analyzer
from storage.models import ClauseRow, ClauseTextRow, DocumentRow, FindingRow, ReviewRow, VersionRow
from storage.models.base import BIG_INTEGER


class Decision(StrEnum):
    CONFIRM = "confirm"
    DISMISS = "dismiss"
    RELABEL = "relabel"


def reviewed_findings(
    versions: Collection[int] | Select[Any] | BindParameter[Any] | None = None, *, set_aside: bool = False
) -> Subquery:
    """The active analyzer's findings as reviewed, one row for each clause and category, in these versions or in all.

    Those that a person dismissed or relabelled are left out, unless `set_aside`. Those that a person confirmed are
    there even if the analyzer misses them, with `source` "review" and no `confidence` or `explanation_id`.
    `decision` is null until someone has looked; `counted` says whether the finding counts in grades and trends.
    """
    found, missed = _found(), _missed()
    if versions is not None:
        found = found.where(FindingRow.version_id.in_(versions))
        missed = missed.where(ClauseRow.version_id.in_(versions))
    if not set_aside:
        found = found.where(func.coalesce(found.selected_columns.decision, Decision.CONFIRM) == Decision.CONFIRM)
    return union_all(found, missed).subquery("reviewed_findings")


def add_review(session: Session, review: ReviewRow) -> None:
    """Store it, and mark the documents that it binds as changed."""
    session.add(review)
    holders = select(VersionRow.document_id).join(ClauseRow).join(ClauseTextRow)
    bound = DocumentRow.merchant_id == review.merchant_id
    if review.all_merchants:
        bound = DocumentRow.id.in_(holders.where(ClauseTextRow.normal_hash == review.normal_hash))
    session.execute(update(DocumentRow).where(bound).values(revision=DocumentRow.revision + 1))


@cache
def _found() -> Select[Any]:
    verdict = (FindingRow.confidence, FindingRow.tier, FindingRow.article, FindingRow.source, FindingRow.explanation_id)
    return (
        select(*_place(), FindingRow.category, *verdict, *_review(FindingRow.category, FindingRow.tier))
        .select_from(FindingRow)
        .join(ClauseRow, ClauseRow.id == FindingRow.clause_id)
        .join(ClauseTextRow, ClauseTextRow.id == ClauseRow.text_id)
        .join(VersionRow, VersionRow.id == FindingRow.version_id)
        .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
        .outerjoin(ReviewRow, ReviewRow.id == _standing_review(FindingRow.category))
        .where(FindingRow.analyzer_id == active_analyzer())
    )


@cache
def _missed() -> Select[Any]:
    category = func.coalesce(ReviewRow.new_category, ReviewRow.category)
    article = case({slug: entry.article for slug, entry in categories().items()}, value=category, else_="")
    tier = literal(Tier.LIKELY.value)
    verdict = (cast(null(), Float), tier, article, literal("review"), cast(null(), BIG_INTEGER))
    found = exists().where(
        FindingRow.clause_id == ClauseRow.id,
        FindingRow.analyzer_id == active_analyzer(),
        FindingRow.category == category,
    )
    return (
        select(*_place(), category, *verdict, *_review(category, tier))
        .select_from(ReviewRow)
        .join(ClauseTextRow, ClauseTextRow.normal_hash == ReviewRow.normal_hash)
        .join(ClauseRow, ClauseRow.text_id == ClauseTextRow.id)
        .join(VersionRow, VersionRow.id == ClauseRow.version_id)
        .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
        .where(ReviewRow.decision != Decision.DISMISS, ReviewRow.id == _standing_review(category), ~found)
    )


def _place() -> tuple[SQLColumnExpression[Any], ...]:
    return (
        DocumentRow.merchant_id,
        VersionRow.document_id,
        ClauseRow.version_id,
        ClauseRow.id.label("clause_id"),
        ClauseRow.position,
        ClauseRow.text_id,
    )


def _review(category: SQLColumnExpression[str], tier: SQLColumnExpression[str]) -> tuple[SQLColumnExpression[Any], ...]:
    relabelled_here = ReviewRow.new_category == category
    decision = case((relabelled_here, Decision.CONFIRM.value), else_=ReviewRow.decision)
    return (
        decision.label("decision"),
        case((ReviewRow.id.is_(None), tier == Tier.LIKELY.value), else_=decision == Decision.CONFIRM).label("counted"),
        case((relabelled_here, ReviewRow.category)).label("relabelled_from"),
        case((ReviewRow.category == category, ReviewRow.new_category)).label("relabelled_to"),
        ReviewRow.evidence.label("reviewed_evidence"),
        ReviewRow.note,
        ReviewRow.reviewer,
        ReviewRow.reviewed_at,
    )


def _standing_review(category: SQLColumnExpression[str]) -> SQLColumnExpression[int]:
    """The latest review that speaks of this category, for the clause and the merchant of the enclosing query."""
    review = aliased(ReviewRow)
    return (
        select(review.id)
        .where(
            review.normal_hash == ClauseTextRow.normal_hash,
            or_(review.category == category, review.new_category == category),
            or_(review.merchant_id == DocumentRow.merchant_id, review.all_merchants),
        )
        .order_by(review.reviewed_at.desc(), review.id.desc())
        .limit(1)
        .correlate_except(review)
        .scalar_subquery()
    )
