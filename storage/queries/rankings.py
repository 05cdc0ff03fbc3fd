"""Lists of merchants: by name, by grade within a sector, and by shared template."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Select, case, false, func, select, true
from sqlalchemy.orm import Session

from domain.clock import start_of_day
from domain.errors import NotInArchive
from domain.grades import FLOORS, Grade, Standing
from domain.merchants import slugify
from domain.sectors import sector_key
from storage.merchants import merchant_at, similar_merchants
from storage.models import MerchantRow
from storage.models.summaries import EffectRow, FlagRow, MovementRow, SummaryRow
from storage.queries.paging import PAGE_SIZE, Paged, cut, one_page
from storage.queries.scope import MERCHANT_COLUMNS, MerchantRef, audience_of, in_sector, published, spellings, watched
from storage.queries.totals import total
from storage.shapes import AnyRow, AnySelect
from storage.summaries.steps import first_day, month_of, next_month

FEWEST_TO_RANK = 10  # merchants in a sector; with fewer, one shop moves its share by over ten points
DIRECTORY_PAGE = 100
SUGGESTED = 10  # names like the one typed
MOST_IN_REVIEW = 0.1  # of a sector's graded merchants; clean ones need no review, so a mean with more would flatter


@dataclass(frozen=True, slots=True)
class Entry:
    company: MerchantRef
    status: Standing
    grade: Grade | None
    counted: int  # likely or confirmed findings
    possible: int
    first_seen_at: datetime | None
    changed_at: datetime | None
    unlisted: bool  # no longer watched


@dataclass(frozen=True, slots=True)
class Listing:
    sector: str | None
    companies: Paged[Entry]


@dataclass(frozen=True, slots=True)
class Sector:
    key: str
    name: str
    companies: int
    graded: int
    grades: dict[str, int]
    mean_points: float | None  # None if too few are graded to compare the sector with others
    in_review: int = 0
    provisional: int = 0  # of the graded


@dataclass(frozen=True, slots=True)
class Family:
    key: str
    companies: int
    example: MerchantRef


@dataclass(frozen=True, slots=True)
class Members:
    key: str
    companies: Paged[Entry]  # in the order in which we first read them


def directory(session: Session, name: str | None = None, page: int = 1) -> Listing:
    """All companies by name, or those whose name holds these letters or, failing that, is like them."""
    query = _entries().where(published(session)).order_by(MerchantRow.slug)
    if not name:
        return Listing(None, _paged(session, query, page, DIRECTORY_PAGE))
    letters = func.replace(MerchantRow.slug, "-", "").contains(slugify(name).replace("-", ""))
    home = merchant_at(session, name)
    holding = letters | MerchantRow.name.icontains(name, autoescape=True) | (MerchantRow.id == (home.id if home else 0))
    found = _paged(session, query.where(holding), page, DIRECTORY_PAGE)
    if not found.total:
        slugs = [row.slug for row in similar_merchants(session, name, published(session), limit=SUGGESTED)]
        close = _paged(session, query.where(MerchantRow.slug.in_(slugs)), 1).items
        found = cut(sorted(close, key=lambda entry: slugs.index(entry.company.slug)), page)
    return Listing(None, found)


def directory_page(session: Session, slugs: Sequence[str], page: int, everyone: int) -> Listing:
    """A page of the whole directory whose merchants are known, which spares counting up to it."""
    rows = session.execute(_entries().where(MerchantRow.slug.in_(slugs)).order_by(MerchantRow.slug))
    entries = tuple(_entry(row, everything=audience_of(session).sees_unreviewed) for row in rows)
    return Listing(None, Paged(entries, page, page * DIRECTORY_PAGE < everyone, everyone))


def merchant_names(session: Session) -> list[tuple[str, str, str]]:
    """The slug, name and home address of each merchant that has a page."""
    query = select(MerchantRow.slug, MerchantRow.name, MerchantRow.url).where(published(session))
    query = query.join(SummaryRow, SummaryRow.merchant_id == MerchantRow.id)
    return [(slug, name, url) for slug, name, url in session.execute(query.order_by(MerchantRow.slug))]


def ranking(session: Session, sector: str | None = None, page: int = 1) -> Listing:
    """The companies of a sector or of all, the worst first, with the categories that gave each its grade."""
    points = case((_in_review(session), -1), else_=func.coalesce(SummaryRow.points, -1))
    counted = SummaryRow.counted if audience_of(session).sees_unreviewed else SummaryRow.confirmed
    worst_first = (points.desc(), counted.desc(), MerchantRow.slug)
    query = _entries().where(in_sector(session, sector), watched(session)).order_by(*worst_first)
    return Listing(spellings(session, sector)[0] if sector else None, _paged(session, query, page))


@total
def sectors(session: Session) -> tuple[Sector, ...]:
    """The grades of each sector. Those with enough graded companies come first, the worst leading."""
    columns = (MerchantRow.sector, SummaryRow.grade, SummaryRow.provisional)
    query = select(*columns, func.count(), func.sum(SummaryRow.points))
    query = query.join(SummaryRow, SummaryRow.merchant_id == MerchantRow.id).where(watched(session))
    grades: dict[str, Counter[str | None]] = defaultdict(Counter)
    points, names = Counter[str](), dict[str, str]()
    for name, grade, provisional, number, its_points in session.execute(query.group_by(*columns)):
        key, hidden = sector_key(name), provisional and not audience_of(session).sees_unreviewed
        names[key] = min(name, names.get(key, name))
        grades[key][Standing.IN_REVIEW if hidden else grade] += number
        grades[key]["provisional"] += number if provisional and not hidden else 0
        points[key] += 0 if hidden else its_points or 0
    found = []
    for key, counts in grades.items():
        letters, in_review = {letter: counts[letter] for letter in FLOORS}, counts[Standing.IN_REVIEW]
        graded = sum(letters.values())
        comparable = graded >= FEWEST_TO_RANK and in_review <= MOST_IN_REVIEW * graded
        mean, everyone = round(points[key] / graded, 1) if comparable else None, graded + in_review + counts[None]
        found.append(Sector(key, names[key], everyone, graded, letters, mean, in_review, counts["provisional"]))
    return tuple(sorted(found, key=lambda sector: (sector.mean_points is None, -(sector.mean_points or 0), sector.key)))


def in_totals(session: Session, category: str | None) -> ColumnElement[bool]:
    """Leave out the merchants in review whose findings a public total of this category, or of each, would give away."""
    if audience_of(session).sees_unreviewed:
        return true()
    none_of_them, everywhere, counted = _waiting_for_review(session)
    all_have_it = category in everywhere if category else everywhere
    return none_of_them if all_have_it else counted


@total
def _waiting_for_review(session: Session) -> tuple[ColumnElement[bool], set[str], ColumnElement[bool]]:
    """Return who is not in review, the categories that all those in review have, and whom the others may count."""
    in_review = select(MerchantRow.id).join(SummaryRow, SummaryRow.merchant_id == MerchantRow.id)
    in_review = in_review.where(SummaryRow.provisional, watched(session)).correlate(None)
    kept: ColumnElement[bool] = MerchantRow.id.not_in(_added_among_few(session, in_review))
    waiting = in_review.where(kept)
    by_name = waiting.with_only_columns(MerchantRow.sector, func.count()).group_by(MerchantRow.sector)
    names, by_sector = dict(session.execute(by_name).all()), Counter[str]()
    for name, number in names.items():
        by_sector[sector_key(name)] += number
    everywhere = select(FlagRow.category).where(FlagRow.current, FlagRow.counted, FlagRow.merchant_id.in_(waiting))
    everywhere = everywhere.group_by(FlagRow.category)
    everywhere = everywhere.having(func.count(FlagRow.merchant_id.distinct()) == by_sector.total())
    # The market's figure less those of the sectors with many in review is that of the rest, who must be many too.
    few = [name for name in names if by_sector[sector_key(name)] < FEWEST_TO_RANK]
    if few and sum(names[name] for name in few) < FEWEST_TO_RANK:
        kept &= MerchantRow.id.not_in(waiting.where(MerchantRow.sector.in_(few)))
    return MerchantRow.id.not_in(in_review), set(session.scalars(everywhere)), kept


def _added_among_few(session: Session, merchants: Select[int]) -> list[int]:
    """Return the merchants with an unreviewed addition in a month when few changed their terms.

    Changes are public, so "1 added it" would identify them.
    """
    added = select(MovementRow.merchant_id, MovementRow.at).where(MovementRow.added, ~MovementRow.confirmed)
    by_month: dict[str, list[int]] = defaultdict(list)
    for merchant_id, at in session.execute(added.where(MovementRow.merchant_id.in_(merchants))):
        by_month[month_of(at)].append(merchant_id)
    exposed = []
    for month, ids in by_month.items():
        start, end = (start_of_day(first_day(each)) for each in (month, next_month(month)))
        changed = select(EffectRow.merchant_id).where(EffectRow.at >= start, EffectRow.at < end).distinct()
        if len(session.scalars(changed.limit(FEWEST_TO_RANK)).all()) < FEWEST_TO_RANK:
            exposed += ids
    return exposed


def families(session: Session, page: int = 1) -> Paged[Family]:
    """Groups of companies whose terms are nearly the same text, the largest first."""
    found = one_page(session, shared_families(session).order_by(func.count().desc(), SummaryRow.family), page)
    examples = select(MerchantRow).where(MerchantRow.id.in_([row.example for row in found.rows]))
    companies = {merchant.id: MerchantRef.of(merchant) for merchant in session.scalars(examples)}
    return found.of([Family(row.family, row.companies, companies[row.example]) for row in found.rows])


def shared_families(session: Session) -> AnySelect:
    query = select(SummaryRow.family, func.count().label("companies"), func.min(MerchantRow.id).label("example"))
    query = query.join(MerchantRow, MerchantRow.id == SummaryRow.merchant_id)
    return (
        query.where(published(session), SummaryRow.family.is_not(None))
        .group_by(SummaryRow.family)
        .having(func.count() > 1)
    )


def family_members(session: Session, family: str, page: int = 1) -> Members:
    """The companies whose current terms follow one template."""
    query = _entries().where(published(session), SummaryRow.family == family)
    members = _paged(session, query.order_by(SummaryRow.first_seen_at, MerchantRow.slug), page)
    if not members.total:
        raise NotInArchive(f"no template family {family!r}")
    return Members(family, members)


def _entries() -> AnySelect:
    query = select(MERCHANT_COLUMNS, SummaryRow.__table__, MerchantRow.unlisted_at)
    return query.join_from(MerchantRow, SummaryRow, SummaryRow.merchant_id == MerchantRow.id)


def _in_review(session: Session) -> ColumnElement[bool]:
    return false() if audience_of(session).sees_unreviewed else SummaryRow.provisional.is_(True)


def _paged(session: Session, query: AnySelect, page: int, size: int = PAGE_SIZE) -> Paged[Entry]:
    found = one_page(session, query, page, size)
    return found.of([_entry(row, everything=audience_of(session).sees_unreviewed) for row in found.rows])


def _entry(row: AnyRow, *, everything: bool) -> Entry:
    in_review = row.provisional and not everything
    grade = Grade(row.grade, row.points, tuple(row.categories), row.provisional) if row.grade else None
    return Entry(
        company=MerchantRef(*row.company),
        status=Standing.IN_REVIEW if in_review else Standing(row.status),
        grade=None if in_review else grade,
        counted=row.counted if everything else row.confirmed,
        possible=row.possible if everything else 0,
        first_seen_at=row.first_seen_at,
        changed_at=row.changed_at,
        unlisted=row.unlisted_at is not None,
    )
