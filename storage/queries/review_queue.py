"""The decisions that await a reviewer, in the order of what each would change."""

from dataclasses import dataclass

from sqlalchemy import Float, Subquery, case, cast, func, select
from sqlalchemy.orm import Session

from storage.models import ClauseRow, ClauseTextRow, MerchantRow
from storage.models.summaries import FlagRow, SummaryRow
from storage.queries.marked import MarkedClause, ShownFinding, marked_clauses
from storage.queries.paging import Paged, one_page
from storage.queries.reviewing import Note, notes_on
from storage.queries.scope import MerchantRef, find_category, find_shown_merchant, in_sector, watched
from storage.queries.versions import Version, versions_named
from storage.shapes import AnySelect

QUEUE_PAGE = 20
NEIGHBOURS = 2  # clauses of context on each side
SHARERS_NAMED = 12


@dataclass(frozen=True, slots=True)
class Context:
    version: Version
    before: tuple[str, ...]
    after: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Pending:
    """One decision: a wording and a category, shown in one merchant's text."""

    company: MerchantRef
    clause: MarkedClause
    finding: ShownFinding
    context: Context
    merchants: int  # for which it awaits review
    sharers: tuple[MerchantRef, ...]  # the first few of the others
    releases: int  # grades that hang on it alone
    notes: tuple[Note, ...]


@dataclass(frozen=True, slots=True)
class Remaining:
    decisions: int  # on likely findings, until every grade rests on reviewed ones
    optional: int  # on possible findings, which count only if confirmed
    waiting: int  # merchants with a likely finding that awaits review
    reviewed: int  # graded merchants with none


@dataclass(frozen=True, slots=True)
class Queue:
    remaining: Remaining  # of the company or the sector, in every category
    pending: Paged[Pending]


def review_queue(
    session: Session,
    reference: str | None = None,
    sector: str | None = None,
    category: str | None = None,
    page: int = 1,
    size: int = QUEUE_PAGE,
) -> Queue:
    """Return the pending decisions, one for each wording and category.

    First come those that alone hold back a grade, then those that bring most grades nearest.
    """
    named = MerchantRow.id == find_shown_merchant(session, reference).id if reference else watched(session)
    merchants = select(MerchantRow.id).where(in_sector(session, sector), named)
    decisions = _decisions(merchants)
    query = select(decisions).order_by(
        decisions.c.releases.desc(),
        decisions.c.progress.desc(),
        decisions.c.merchants.desc(),
        *decisions.c["clause_id", "category"],
    )
    if category:
        query = query.where(decisions.c.category == find_category(category).slug)
    found = one_page(session, query, page, size, count=False)
    clauses = marked_clauses(session, {row.clause_id for row in found.rows})
    items = []
    for row in found.rows:
        clause, context = clauses[row.clause_id], context_of(session, row.clause_id)
        own, notes = context.version.company, notes_on(session, row.normal_hash, row.category)
        sharers = _sharers(session, merchants, row.normal_hash, row.category, own) if row.merchants > 1 else ()
        if finding := next((each for each in clause.standing if each.category == row.category), None):
            items.append(Pending(own, clause, finding, context, row.merchants, sharers, row.releases, notes))
    totals = found.rows[0] if found.rows else session.execute(select(decisions).limit(1)).first()
    needed, optional = (totals.needed, totals.optional) if totals else (0, 0)
    return Queue(Remaining(needed, optional, *_waiting_and_reviewed(session, merchants)), found.of(items))


def context_of(session: Session, clause_id: int) -> Context:
    """Return the clauses next to this one in its own section."""
    clause = session.get_one(ClauseRow, clause_id)
    near = select(ClauseRow.position, ClauseRow.heading, ClauseTextRow.text).join(ClauseTextRow)
    close = ClauseRow.position.between(clause.position - NEIGHBOURS, clause.position + NEIGHBOURS)
    found = session.execute(near.where(ClauseRow.version_id == clause.version_id, close).order_by(ClauseRow.position))
    rows = [(position, text) for position, heading, text in found if heading == clause.heading]
    return Context(
        versions_named(session, [clause.version_id])[clause.version_id],
        tuple(text for position, text in rows if position < clause.position),
        tuple(text for position, text in rows if position > clause.position),
    )


def _open_findings(merchants: AnySelect) -> Subquery:
    """Select each merchant, wording and category that is unreviewed. `likely` is 1 or 0."""
    keys = (FlagRow.merchant_id, ClauseTextRow.normal_hash, FlagRow.category)
    likely = func.max(case((FlagRow.counted, 1), else_=0))
    return (
        select(*keys, likely.label("likely"), func.min(FlagRow.clause_id).label("clause_id"))
        .join_from(FlagRow, ClauseTextRow, ClauseTextRow.id == FlagRow.text_id)
        .where(FlagRow.current, ~FlagRow.reviewed, FlagRow.merchant_id.in_(merchants))
        .group_by(*keys)
        .subquery()
    )


def _decisions(merchants: AnySelect) -> Subquery:
    found = _open_findings(merchants)
    left = func.sum(found.c.likely).over(partition_by=found.c.merchant_id)
    rows = select(found, left.label("left")).subquery()
    likely, needed = rows.c.likely == 1, func.max(rows.c.likely) == 1
    return (
        select(
            rows.c.normal_hash,
            rows.c.category,
            func.coalesce(func.min(case((likely, rows.c.clause_id))), func.min(rows.c.clause_id)).label("clause_id"),
            func.count().label("merchants"),
            func.count(case((likely & (rows.c.left == 1), 1))).label("releases"),
            # A merchant with four decisions left gets a quarter of the way to its grade.
            func.sum(case((likely, 1.0 / cast(rows.c.left, Float)), else_=0.0)).label("progress"),
            # The totals of the whole queue, on every row, so that one pass gives both.
            func.count(case((needed, 1))).over().label("needed"),
            func.count(case((~needed, 1))).over().label("optional"),
        )
        .group_by(rows.c.normal_hash, rows.c.category)
        .subquery()
    )


def _waiting_and_reviewed(session: Session, merchants: AnySelect) -> tuple[int, int]:
    held = select(FlagRow.merchant_id).where(FlagRow.current, FlagRow.counted, ~FlagRow.reviewed)
    held = held.where(FlagRow.merchant_id.in_(merchants))
    is_held = SummaryRow.merchant_id.in_(held)
    counts = select(func.count(case((is_held, 1))), func.count(case((~is_held, SummaryRow.grade))))
    waiting, reviewed = session.execute(counts.where(SummaryRow.merchant_id.in_(merchants))).one()
    return waiting, reviewed


def _sharers(
    session: Session, merchants: AnySelect, normal_hash: str, category: str, own: MerchantRef
) -> tuple[MerchantRef, ...]:
    texts = select(ClauseTextRow.id).filter_by(normal_hash=normal_hash)
    holders = select(FlagRow.merchant_id).where(
        FlagRow.category == category, FlagRow.text_id.in_(texts), FlagRow.current, ~FlagRow.reviewed
    )
    query = select(MerchantRow).where(MerchantRow.id.in_(holders), MerchantRow.id.in_(merchants.correlate(None)))
    rows = session.scalars(query.where(MerchantRow.slug != own.slug).order_by(MerchantRow.slug).limit(SHARERS_NAMED))
    return tuple(map(MerchantRef.of, rows))
