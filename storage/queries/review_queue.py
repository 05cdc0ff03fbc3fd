"""The decisions that await a reviewer, in the order of what each would change."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Float, case, cast, func, select
from sqlalchemy.orm import Session

from storage.models import ClauseRow, ClauseTextRow, MerchantRow
from storage.models.summaries import AwaitingRow, SummaryRow
from storage.queries.marked import MarkedClause, ShownFinding, marked_clauses
from storage.queries.paging import Paged, one_page
from storage.queries.reviewing import Note, awaiting, notes_on
from storage.queries.scope import MERCHANT_COLUMNS, MerchantRef, find_category, find_shown_merchant, in_sector, watched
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
    among = in_sector(session, sector) & named
    # With no filter, the table is read straight through, which needs no sorting.
    ids, whose = select(MerchantRow.id).correlate(None), AwaitingRow.merchant_id
    theirs = whose.in_(ids.where(among)) if reference or sector else whose.not_in(ids.where(~among))
    query = _decisions(theirs)
    if category:
        query = query.where(AwaitingRow.category == find_category(category).slug)
    found = one_page(session, query, page, size, count=False)
    clauses = marked_clauses(session, {row.shown for row in found.rows})
    items = []
    for row in found.rows:
        clause, context = clauses[row.shown], context_of(session, row.shown)
        own, notes = context.version.company, notes_on(session, row.normal_hash, row.category)
        sharers = _sharers(session, among, row.normal_hash, row.category, own) if row.merchants > 1 else ()
        if finding := next((each for each in clause.standing if each.category == row.category), None):
            items.append(Pending(own, clause, finding, context, row.merchants, sharers, row.releases, notes))
    return Queue(_remaining(session, among, theirs), found.of(items))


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


def _decisions(theirs: ColumnElement[bool]) -> AnySelect:
    row = AwaitingRow
    clause_id = func.coalesce(func.min(row.clause_id).filter(row.one_of > 0), func.min(row.clause_id)).label("shown")
    merchants, releases = func.count().label("merchants"), func.count().filter(row.one_of == 1).label("releases")
    # A merchant with four decisions left gets a quarter of the way to its grade.
    progress = func.sum(case((row.one_of > 0, 1.0 / cast(row.one_of, Float)), else_=0.0))
    return (
        select(row.normal_hash, row.category, clause_id, merchants, releases)
        .where(theirs)
        .group_by(row.normal_hash, row.category)
        .order_by(releases.desc(), progress.desc(), merchants.desc(), clause_id, row.category)
    )


def _remaining(session: Session, among: ColumnElement[bool], theirs: ColumnElement[bool]) -> Remaining:
    each = select(func.max(AwaitingRow.one_of)).where(theirs).group_by(AwaitingRow.normal_hash, AwaitingRow.category)
    (one_of,) = each.subquery().c
    needed, optional = session.execute(select(func.count().filter(one_of > 0), func.count().filter(one_of == 0))).one()
    waits = SummaryRow.counted > SummaryRow.confirmed
    counts = select(func.count().filter(waits), func.count(SummaryRow.grade).filter(~waits))
    waiting, reviewed = session.execute(counts.where(MerchantRow.id == SummaryRow.merchant_id, among)).one()
    return Remaining(needed, optional, waiting, reviewed)


def _sharers(
    session: Session, among: ColumnElement[bool], normal_hash: str, category: str, own: MerchantRef
) -> tuple[MerchantRef, ...]:
    query = select(MERCHANT_COLUMNS).where(MerchantRow.id.in_(awaiting(normal_hash, category)), among)
    rows = session.scalars(query.where(MerchantRow.slug != own.slug).order_by(MerchantRow.slug).limit(SHARERS_NAMED))
    return tuple(MerchantRef(*row) for row in rows)
