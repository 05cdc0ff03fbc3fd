"""Lists of companies: by name, by grade within a sector, and by shared template."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain.errors import NotInArchive
from domain.grades import FLOORS, Grade
from domain.merchants import slugify
from storage.models import MerchantRow
from storage.models.summaries import SummaryRow
from storage.queries.paging import PAGE_SIZE, Paged, one_page
from storage.queries.scope import COMPANY, MerchantRef, in_sector, published, sector_key, spellings
from storage.shapes import AnyRow, AnySelect
from storage.summaries.histories import Status

FEWEST_TO_RANK = 10  # merchants in a sector; with fewer, one shop moves its share by over ten points
DIRECTORY_PAGE = 100


@dataclass(frozen=True, slots=True)
class Standing:
    company: MerchantRef
    status: Status
    grade: Grade | None
    counted: int  # likely or confirmed findings
    possible: int
    first_seen_at: datetime | None
    changed_at: datetime | None


@dataclass(frozen=True, slots=True)
class Listing:
    sector: str | None
    companies: Paged[Standing]


@dataclass(frozen=True, slots=True)
class Sector:
    key: str
    name: str
    companies: int
    graded: int
    grades: dict[str, int]
    mean_points: float | None  # None if too few are graded to compare the sector with others


@dataclass(frozen=True, slots=True)
class Family:
    key: str
    companies: int
    example: MerchantRef


@dataclass(frozen=True, slots=True)
class Members:
    key: str
    companies: Paged[Standing]  # in the order in which we first read them


def directory(session: Session, name: str | None = None, page: int = 1) -> Listing:
    """All companies by name, or those whose name holds these letters."""
    query = _standings().where(published(session)).order_by(MerchantRow.slug)
    if name:
        query = query.where(
            MerchantRow.slug.contains(slugify(name)) | MerchantRow.name.icontains(name, autoescape=True)
        )
    return Listing(None, _paged(session, query, page, DIRECTORY_PAGE))


def ranking(session: Session, sector: str | None = None, page: int = 1) -> Listing:
    """The companies of a sector or of all, the worst first, with the categories that gave each its grade."""
    worst_first = (func.coalesce(SummaryRow.points, -1).desc(), SummaryRow.counted.desc(), MerchantRow.slug)
    query = _standings().where(in_sector(session, sector)).order_by(*worst_first)
    return Listing(spellings(session, sector)[0] if sector else None, _paged(session, query, page))


def sectors(session: Session) -> tuple[Sector, ...]:
    """The grades of each sector. Those with enough graded companies come first, the worst leading."""
    query = select(MerchantRow.sector, SummaryRow.grade, func.count(), func.sum(SummaryRow.points))
    query = query.join(SummaryRow, SummaryRow.merchant_id == MerchantRow.id).where(published(session))
    grades: dict[str, Counter[str | None]] = defaultdict(Counter)
    points, names = Counter[str](), dict[str, str]()
    for name, grade, number, total in session.execute(query.group_by(MerchantRow.sector, SummaryRow.grade)):
        key = sector_key(name)
        names[key] = min(name, names.get(key, name))
        grades[key][grade] += number
        points[key] += total or 0
    found = []
    for key, counts in grades.items():
        graded = counts.total() - counts[None]
        mean = round(points[key] / graded, 1) if graded >= FEWEST_TO_RANK else None
        found.append(
            Sector(key, names[key], counts.total(), graded, {letter: counts[letter] for letter in FLOORS}, mean)
        )
    return tuple(sorted(found, key=lambda sector: (sector.mean_points is None, -(sector.mean_points or 0), sector.key)))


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
    query = _standings().where(published(session), SummaryRow.family == family)
    members = _paged(session, query.order_by(SummaryRow.first_seen_at, MerchantRow.slug), page)
    if not members.total:
        raise NotInArchive(f"no template family {family!r}")
    return Members(family, members)


def _standings() -> AnySelect:
    return select(COMPANY, SummaryRow).join_from(MerchantRow, SummaryRow, SummaryRow.merchant_id == MerchantRow.id)


def _paged(session: Session, query: AnySelect, page: int, size: int = PAGE_SIZE) -> Paged[Standing]:
    found = one_page(session, query, page, size)
    return found.of([_standing(row) for row in found.rows])


def _standing(row: AnyRow) -> Standing:
    summary = row.SummaryRow
    grade = Grade(summary.grade, summary.points, tuple(summary.categories)) if summary.grade else None
    return Standing(
        MerchantRef(*row.company),
        Status(summary.status),
        grade,
        summary.counted,
        summary.possible,
        summary.first_seen_at,
        summary.changed_at,
    )
