"""Each category of clause, and each topic: who has it now, who added it and who dropped it."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement, func, select, true
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.clock import local_date, now, start_of_day
from domain.grades import GRADABLE
from domain.topics import Topic
from storage.models import MerchantRow
from storage.models.summaries import FlagRow, MovementRow, SummaryRow
from storage.queries.marked import MarkedClause, ShownFinding, marked_clauses
from storage.queries.paging import Paged, Slice, cut, one_page
from storage.queries.rankings import in_totals
from storage.queries.scope import (
    MERCHANT_COLUMNS,
    MerchantRef,
    check_year,
    find_category,
    find_shown_merchant,
    in_sector,
    published,
    shown_if,
    watched,
)
from storage.queries.search import Hit, search, texts_by_id
from storage.queries.topics import find_subject, find_topic, saved_topics, topic_spans
from storage.queries.totals import total
from storage.queries.versions import Version, versions_named

FINDINGS_PAGE = 25
CATEGORY_PAGE = 10  # each finding comes with its whole clause


@dataclass(frozen=True, slots=True)
class Prevalence:
    category: taxonomy.Category
    companies: int  # with a likely or confirmed finding in their current texts


@dataclass(frozen=True, slots=True)
class Categories:
    graded: int  # the denominator: merchants whose terms are analysed, less any that the totals would tell on
    categories: tuple[Prevalence, ...]  # the commonest first
    topics: tuple[Topic, ...]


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
    category: taxonomy.Category | None  # None for a topic
    year: int
    added: int  # companies
    dropped: int
    moves: Paged[Move]  # additions first, then the newest
    topic: Topic | None = None


@dataclass(frozen=True, slots=True)
class TopicProfile:
    topic: Topic
    companies: int  # whose current texts have it
    years: tuple[int, ...]  # in which someone added or dropped it
    clauses: Paged[Hit]


def prevalence(session: Session) -> Categories:
    """Every category, with the number of companies that have it now."""
    graded, counts = _totals(session, None)
    found = (Prevalence(category, counts.get(slug, 0)) for slug, category in taxonomy.categories().items())
    return Categories(graded, tuple(sorted(found, key=lambda each: -each.companies)), saved_topics(session))


def category_profile(session: Session, category: str, page: int = 1) -> CategoryProfile:
    """A category, the law behind it, and the clauses that have it now."""
    entry = find_category(category)
    moments = select(func.min(MovementRow.at), func.max(MovementRow.at)).where(MovementRow.category == entry.slug)
    moments = moments.join(MerchantRow, MerchantRow.id == MovementRow.merchant_id).where(published(session))
    first, last = session.execute(moments.where(shown_if(session, MovementRow.confirmed))).one()
    years = tuple(range(local_date(last).year, local_date(first).year - 1, -1)) if first else ()
    graded, counts = _totals(session, entry.slug)
    findings = _findings(session, None, entry.slug, False, page, CATEGORY_PAGE)
    return CategoryProfile(entry, counts.get(entry.slug, 0), graded, years, findings)


def topic_profile(session: Session, topic: str, page: int = 1) -> TopicProfile:
    """A saved topic, and the clauses that answer its query."""
    found = find_topic(session, topic)
    spans = topic_spans(session, found)
    listed = set(session.scalars(select(MerchantRow.id).where(watched(session))))
    merchants = sum(own[-1].until is None for id, own in spans.items() if id in listed)
    times = (at for own in spans.values() for s in own for at in (s.added_in and s.since, s.removed_in and s.until))
    years = sorted({local_date(at).year for at in times if at}, reverse=True)
    return TopicProfile(found, merchants, tuple(years), search(session, found.query, page=page).hits)


def current_findings(
    session: Session, company: str | None = None, category: str | None = None, unreviewed: bool = False, page: int = 1
) -> Paged[CurrentFinding]:
    """The findings that stand in current texts, those that count first. `unreviewed` keeps the unchecked."""
    return _findings(session, company, category, unreviewed, page, FINDINGS_PAGE)


def _findings(
    session: Session, company: str | None, category: str | None, unreviewed: bool, page: int, size: int
) -> Paged[CurrentFinding]:
    slug = find_category(category).slug if category else None
    if company or page != 1:
        found = _flags(
            session, find_shown_merchant(session, company).id if company else None, slug, unreviewed, page, size
        )
    else:
        found = _first_flags(session, slug, unreviewed, size)
    clauses = marked_clauses(session, {row.clause_id for row in found.rows})
    named = select(MerchantRow.id, MERCHANT_COLUMNS).where(MerchantRow.id.in_({row.merchant_id for row in found.rows}))
    merchants = dict(session.execute(named.where(published(session))).all()) if found.rows else {}
    return found.of(
        [
            CurrentFinding(MerchantRef(*merchants[row.merchant_id]), clauses[row.clause_id], finding)
            for row in found.rows
            if row.clause_id in clauses and row.merchant_id in merchants
            for finding in clauses[row.clause_id].standing
            if finding.category == row.category
        ]
    )


@total
def _first_flags(session: Session, category: str | None, unreviewed: bool, size: int) -> Slice:
    return _flags(session, None, category, unreviewed, 1, size)


def _flags(
    session: Session, merchant_id: int | None, category: str | None, unreviewed: bool, page: int, size: int
) -> Slice:
    order = (FlagRow.merchant_id, FlagRow.clause_id, FlagRow.category)
    query = select(*order).join_from(FlagRow, MerchantRow, MerchantRow.id == FlagRow.merchant_id)
    whose = FlagRow.merchant_id == merchant_id if merchant_id else watched(session)
    query = query.where(FlagRow.current, whose, shown_if(session, FlagRow.reviewed))
    if category:
        query = query.where(FlagRow.category == category)
    if unreviewed:
        query = query.where(~FlagRow.reviewed)
    return one_page(session, query.order_by(FlagRow.counted.desc(), *order), page, size)


def movements(
    session: Session, category: str, year: int | None = None, sector: str | None = None, page: int = 1
) -> Movements:
    """The companies that added a category or a topic in a year, by default this one, and those that dropped it.

    Only their own changes count: not a first version, a re-extraction or a law that came into force.
    """
    entry, year = find_subject(session, category), local_date(now()).year if year is None else year
    check_year(year)
    if isinstance(entry, Topic):
        return _topic_movements(session, entry, year, sector, page)
    theirs = (
        MerchantRow.id == MovementRow.merchant_id,
        in_sector(session, sector),
        shown_if(session, MovementRow.confirmed),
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
    moves = found.of(
        [
            Move(row.added, versions[row.version_id], row.quote, row.confirmed)
            for row in found.rows
            if row.version_id in versions
        ]
    )
    return Movements(entry, year, counts.get(True, 0), counts.get(False, 0), moves)


def _topic_movements(session: Session, topic: Topic, year: int, sector: str | None, page: int) -> Movements:
    among = set(session.scalars(select(MerchantRow.id).where(in_sector(session, sector))))
    moved = [
        (added, at, version_id, text_id, merchant_id)
        for merchant_id, spans in topic_spans(session, topic).items()
        for span in spans
        for added, at, version_id, text_id in (
            (True, span.since, span.added_in, span.first_text_id),
            (False, span.until, span.removed_in, span.last_text_id),
        )
        if merchant_id in among and at and version_id and local_date(at).year == year
    ]
    shown = cut(sorted(moved, reverse=True), page)
    versions = versions_named(session, [version_id for _, _, version_id, _, _ in shown.items])
    texts = texts_by_id(session, [text_id for _, _, _, text_id, _ in shown.items])
    moves = tuple(
        Move(added, versions[id], texts[text_id], False) for added, _, id, text_id, _ in shown.items if id in versions
    )
    added, dropped = (len({id for way, *_, id in moved if way is wanted}) for wanted in (True, False))
    return Movements(None, year, added, dropped, Paged(moves, page, shown.more, shown.total), topic)


@total
def _totals(session: Session, category: str | None) -> tuple[int, dict[str, int]]:
    """How many merchants are counted, and how many of them have this category, or each one."""
    among = in_totals(session, category)
    return _graded(session, among), _merchants_with(session, category, _gradable(session) & among)


def analysed_merchants(session: Session) -> int:
    return _graded(session, true())


@total
def _graded(session: Session, among: ColumnElement[bool]) -> int:
    query = select(func.count()).join_from(SummaryRow, MerchantRow, MerchantRow.id == SummaryRow.merchant_id)
    return session.scalar(query.where(_gradable(session), among)) or 0


def _gradable(session: Session) -> ColumnElement[bool]:
    return watched(session) & SummaryRow.status.in_(GRADABLE)


def _merchants_with(session: Session, category: str | None, among: ColumnElement[bool]) -> dict[str, int]:
    query = (
        select(FlagRow.category, func.count(FlagRow.merchant_id.distinct()))
        .join(MerchantRow, MerchantRow.id == FlagRow.merchant_id)
        .join(SummaryRow, SummaryRow.merchant_id == FlagRow.merchant_id)
        .where(FlagRow.current, FlagRow.counted, among)
        .group_by(FlagRow.category)
    )
    return dict(session.execute(query.where(FlagRow.category == category) if category else query).all())
