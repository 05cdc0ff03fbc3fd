"""Each category of clause: who has it now, who added it and who dropped it."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.clock import local_date, now, start_of_day
from storage.models import MerchantRow
from storage.models.summaries import FlagRow, MovementRow, SummaryRow
from storage.queries.marked import MarkedClause, ShownFinding, marked_clauses
from storage.queries.paging import Paged, one_page
from storage.queries.scope import (
    COMPANY,
    MerchantRef,
    check_year,
    find_category,
    find_shown_merchant,
    in_sector,
    published,
)
from storage.queries.versions import Version, versions_named

FINDINGS_PAGE = 25


@dataclass(frozen=True, slots=True)
class Prevalence:
    category: taxonomy.Category
    companies: int  # with a likely or confirmed finding in their current texts


@dataclass(frozen=True, slots=True)
class Categories:
    graded: int  # the denominator: companies whose terms are analysed
    categories: tuple[Prevalence, ...]  # the commonest first


@dataclass(frozen=True, slots=True)
class CurrentFinding:
    company: MerchantRef
    clause: MarkedClause
    finding: ShownFinding


@dataclass(frozen=True, slots=True)
class CategoryProfile:
    category: taxonomy.Category
    companies: int
    graded: int
    years: tuple[int, ...]  # in which someone added or dropped it
    findings: Paged[CurrentFinding]


@dataclass(frozen=True, slots=True)
class Move:
    added: bool  # else dropped
    version: Version
    quote: str
    confirmed: bool  # by a person


@dataclass(frozen=True, slots=True)
class Movements:
    category: taxonomy.Category
    year: int
    added: int  # companies
    dropped: int
    moves: Paged[Move]  # additions first, then the newest


def prevalence(session: Session) -> Categories:
    """Every category, with the number of companies that have it now."""
    counts = _companies_with(session, None)
    found = (Prevalence(category, counts.get(slug, 0)) for slug, category in taxonomy.categories().items())
    return Categories(_graded(session), tuple(sorted(found, key=lambda each: -each.companies)))


def category_profile(session: Session, category: str, page: int = 1) -> CategoryProfile:
    """A category, the law behind it, and the clauses that have it now."""
    entry = find_category(category)
    moments = select(func.min(MovementRow.at), func.max(MovementRow.at)).where(MovementRow.category == entry.slug)
    first, last = session.execute(moments).one()
    years = tuple(range(local_date(last).year, local_date(first).year - 1, -1)) if first else ()
    companies = _companies_with(session, entry.slug).get(entry.slug, 0)
    return CategoryProfile(
        entry, companies, _graded(session), years, current_findings(session, category=entry.slug, page=page)
    )


def current_findings(
    session: Session, company: str | None = None, category: str | None = None, unreviewed: bool = False, page: int = 1
) -> Paged[CurrentFinding]:
    """The findings that stand in current texts, those that count first. `unreviewed` keeps the unchecked."""
    query = select(COMPANY, FlagRow.clause_id, FlagRow.category).where(FlagRow.current, published(session))
    query = query.join_from(FlagRow, MerchantRow, MerchantRow.id == FlagRow.merchant_id)
    if company:
        query = query.where(FlagRow.merchant_id == find_shown_merchant(session, company).id)
    if category:
        query = query.where(FlagRow.category == find_category(category).slug)
    if unreviewed:
        query = query.where(~FlagRow.reviewed)
    order = (FlagRow.counted.desc(), FlagRow.merchant_id, FlagRow.clause_id, FlagRow.category)
    found = one_page(session, query.order_by(*order), page, FINDINGS_PAGE)
    clauses = marked_clauses(session, {row.clause_id for row in found.rows})
    return found.of(
        [
            CurrentFinding(MerchantRef(*row.company), clauses[row.clause_id], finding)
            for row in found.rows
            for finding in clauses[row.clause_id].standing
            if finding.category == row.category
        ]
    )


def movements(
    session: Session, category: str, year: int | None = None, sector: str | None = None, page: int = 1
) -> Movements:
    """The companies that added a category in a year, by default this one, and those that dropped it.

    Only their own changes count: not a first version, a re-extraction or a law that came into force.
    """
    entry, year = find_category(category), local_date(now()).year if year is None else year
    check_year(year)
    theirs = (
        MerchantRow.id == MovementRow.merchant_id,
        in_sector(session, sector),
        MovementRow.category == entry.slug,
        MovementRow.at >= start_of_day(date(year, 1, 1)),
        MovementRow.at < start_of_day(date(year + 1, 1, 1)),
    )
    companies = select(MovementRow.added, func.count(MovementRow.merchant_id.distinct())).where(*theirs)
    counts = dict(session.execute(companies.group_by(MovementRow.added)).all())
    query = select(MovementRow.version_id, MovementRow.added, MovementRow.quote, MovementRow.confirmed).where(*theirs)
    found = one_page(
        session, query.order_by(MovementRow.added.desc(), MovementRow.at.desc(), MovementRow.version_id), page
    )
    versions = versions_named(session, [row.version_id for row in found.rows])
    moves = found.of([Move(row.added, versions[row.version_id], row.quote, row.confirmed) for row in found.rows])
    return Movements(entry, year, counts.get(True, 0), counts.get(False, 0), moves)


def _graded(session: Session) -> int:
    query = select(func.count(SummaryRow.grade)).join_from(
        SummaryRow, MerchantRow, MerchantRow.id == SummaryRow.merchant_id
    )
    return session.scalar(query.where(published(session))) or 0


def _companies_with(session: Session, category: str | None) -> dict[str, int]:
    query = (
        select(FlagRow.category, func.count(FlagRow.merchant_id.distinct()))
        .join(MerchantRow, MerchantRow.id == FlagRow.merchant_id)
        .join(SummaryRow, SummaryRow.merchant_id == FlagRow.merchant_id)
        .where(FlagRow.current, FlagRow.counted, published(session), SummaryRow.grade.is_not(None))
        .group_by(FlagRow.category)
    )
    return dict(session.execute(query.where(FlagRow.category == category) if category else query).all())
