"""People's decisions on findings, and the findings as they stand after them.

A review binds a wording and a category. Relabelling sets one category aside and confirms another, so a clause never
has a category twice, whichever of the two a later model finds. A later decision on the first takes back both halves.
"""

from collections.abc import Collection, Sequence
from enum import StrEnum
from functools import cache
from typing import Any

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Float,
    Select,
    SQLColumnExpression,
    Subquery,
    and_,
    case,
    cast,
    delete,
    exists,
    func,
    literal,
    null,
    or_,
    select,
    tuple_,
    union_all,
    update,
)
from sqlalchemy.orm import Session, aliased

from domain.findings import Tier
from domain.taxonomy import categories
from storage.assessments import active_analyzer
from storage.bulk import batches
from storage.models import (
    AnalyzerRow,
    AssessmentRow,
    ClauseRow,
    ClauseTextRow,
    DocumentRow,
    FindingRow,
    ReviewRow,
    VersionRow,
)
from storage.models.base import BIG_INTEGER


class Decision(StrEnum):
    CONFIRM = "confirm"
    DISMISS = "dismiss"
    RELABEL = "relabel"


def reviewed_findings(
    versions: Collection[int] | Select[Any] | BindParameter[Any] | None = None, *, set_aside: bool = False
) -> Subquery:
    """The active analyzer's findings as reviewed, in these versions or in all.

    Those that a person dismissed or relabelled are left out, unless `set_aside`. Those that a person confirmed are
    there even if the analyzer misses them, with `source` "review" and no `confidence` or `explanation_id`.
    `decision` is null until someone has looked; `counted` says whether the finding counts in grades and trends.
    """
    found, missed = _found().where(FindingRow.analyzer_id == active_analyzer()), _missed()
    if versions is not None:
        found = found.where(FindingRow.version_id.in_(versions))
        missed = missed.where(ClauseRow.version_id.in_(versions))
    if not set_aside:
        found = found.where(func.coalesce(found.selected_columns.decision, Decision.CONFIRM) == Decision.CONFIRM)
    return union_all(found, missed).subquery("reviewed_findings")


def judged_findings(versions: Select[Any]) -> Subquery:
    """The findings that a person decided on, each with its `analyzer_id`, which is null if only a person saw it.

    A replaced analyzer's are among them, so one clause and category may come several times.
    """
    replaced = ~exists().where(AssessmentRow.analyzer_id == FindingRow.analyzer_id)
    found = _found().add_columns(FindingRow.analyzer_id).where(FindingRow.version_id.in_(versions))
    found = found.where(FindingRow.analyzer_id.in_(select(AnalyzerRow.id)))  # so that the index by version serves
    found = found.where(ReviewRow.id.is_not(None), or_(FindingRow.analyzer_id == active_analyzer(), replaced))
    missed = _missed().add_columns(cast(null(), BIG_INTEGER)).where(ClauseRow.version_id.in_(versions))
    return union_all(found, missed).subquery("judged_findings")


def add_reviews(session: Session, reviews: Sequence[ReviewRow]) -> None:
    """Store them, and mark the documents that they bind as changed."""
    session.add_all(reviews)
    _mark_changed(session, reviews)


def delete_action(session: Session, action: str) -> Sequence[ReviewRow]:
    """Delete the rows of one decision, so that whatever stood before it stands again, and return them."""
    reviews = session.scalars(select(ReviewRow).filter_by(action=action).order_by(ReviewRow.id)).all()
    _mark_changed(session, reviews)
    session.execute(delete(ReviewRow).filter_by(action=action))
    return reviews


def _mark_changed(session: Session, reviews: Sequence[ReviewRow]) -> None:
    changed = update(DocumentRow).values(revision=DocumentRow.revision + 1)
    for merchant_ids in batches(sorted({review.merchant_id for review in reviews})):
        session.execute(changed.where(DocumentRow.merchant_id.in_(merchant_ids)))
    if wordings := {review.normal_hash for review in reviews if review.all_merchants}:
        holders = select(VersionRow.document_id).join(ClauseRow).join(ClauseTextRow)
        session.execute(changed.where(DocumentRow.id.in_(holders.where(ClauseTextRow.normal_hash.in_(wordings)))))


@cache
def _found() -> Select[Any]:
    verdict = (FindingRow.confidence, FindingRow.tier, FindingRow.article, FindingRow.source, FindingRow.explanation_id)
    return (
        select(*_place(), FindingRow.category, *verdict, *_review(FindingRow.category, FindingRow.tier))
        .add_columns(FindingRow.second_opinion)
        .select_from(FindingRow)
        .join(ClauseRow, ClauseRow.id == FindingRow.clause_id)
        .join(ClauseTextRow, ClauseTextRow.id == ClauseRow.text_id)
        .join(VersionRow, VersionRow.id == FindingRow.version_id)
        .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
        .outerjoin(ReviewRow, ReviewRow.id == _standing_review(FindingRow.category))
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
        select(*_place(), category, *verdict, *_review(category, tier), literal(""))
        .select_from(ClauseRow)
        .join(ClauseTextRow, ClauseTextRow.id == ClauseRow.text_id)
        .join(VersionRow, VersionRow.id == ClauseRow.version_id)
        .join(DocumentRow, DocumentRow.id == VersionRow.document_id)
        .join(ReviewRow, _binds(ReviewRow))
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
    relabelled_away = and_(ReviewRow.category == category, ReviewRow.new_category.is_not(None))
    # If the new category was set aside in its turn, all that is left of the relabelling is a dismissal.
    abandoned = and_(relabelled_away, _followed(ReviewRow, ReviewRow.new_category, setting_aside=True))
    decision = case(
        (relabelled_here, Decision.CONFIRM.value), (abandoned, Decision.DISMISS.value), else_=ReviewRow.decision
    )
    confirmed = case((or_(relabelled_here, ReviewRow.decision == Decision.CONFIRM), True), else_=False)
    return (
        decision.label("decision"),
        case((ReviewRow.id.is_(None), tier == Tier.LIKELY.value), else_=confirmed).label("counted"),
        case((relabelled_here, ReviewRow.category)).label("relabelled_from"),
        case((and_(relabelled_away, ~abandoned), ReviewRow.new_category)).label("relabelled_to"),
        ReviewRow.evidence.label("reviewed_evidence"),
        ReviewRow.note,
        ReviewRow.reviewer,
        ReviewRow.reviewed_at,
    )


def _standing_review(category: SQLColumnExpression[str]) -> SQLColumnExpression[int]:
    """The latest review that speaks of this category, for the clause and the merchant of the enclosing query."""
    review = aliased(ReviewRow)
    relabelled_here = and_(review.new_category == category, ~_followed(review, review.category))
    return (
        select(review.id)
        .where(_binds(review), or_(review.category == category, relabelled_here))
        .order_by(review.reviewed_at.desc(), review.id.desc())
        .limit(1)
        .correlate_except(review)
        .scalar_subquery()
    )


def _followed(
    review: type[ReviewRow], category: SQLColumnExpression[Any], *, setting_aside: bool = False
) -> ColumnElement[bool]:
    """Whether a later review decides on this category of the same clause."""
    later = aliased(ReviewRow)
    query = select(later.id).where(
        _binds(later),
        later.category == category,
        tuple_(later.reviewed_at, later.id) > tuple_(review.reviewed_at, review.id),
    )
    return (
        (query.where(later.decision != Decision.CONFIRM) if setting_aside else query).correlate_except(later).exists()
    )


def _binds(review: type[ReviewRow]) -> ColumnElement[bool]:
    """Each side is a whole key of the index, so that other merchants' reviews of a template are never read."""
    same = review.normal_hash == ClauseTextRow.normal_hash
    own = and_(same, ~review.all_merchants, review.merchant_id == DocumentRow.merchant_id)
    return or_(own, and_(same, review.all_merchants))
