"""The share of companies that have a category, month by month."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.clock import local_date
from domain.outcomes import READ
from storage.assessments import active_analyzer
from storage.models import AnalyzerRow, MerchantRow, RunRow, VersionRow
from storage.models.summaries import StepRow
from storage.queries.rankings import FEWEST_TO_RANK
from storage.queries.scope import find_category, published, sector_key, spellings
from storage.summaries.steps import ANY, SAMPLE, Cause, first_day, months_between

COVERED = 0.5  # a night counts when it read this share of the month's sample; a trial of ten shops does not

Steps = Counter[tuple[str, bool, str, int]]  # by month, whether it is the denominator's, cause and direction


@dataclass(frozen=True, slots=True)
class Point:
    """`flagged` is last month's, plus `added`, `entered` and `technical`, less `dropped` and `left`."""

    month: str
    companies: int  # read that month, and analysed
    flagged: int
    share: float | None
    added: int  # by their own change
    dropped: int
    entered: int  # came into the sample with it
    left: int
    technical: int  # net, by no change of theirs


@dataclass(frozen=True, slots=True)
class Series:
    sector: str | None
    ranked: bool  # False if it has too few companies to be compared with others
    points: tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class Coverage:
    month: str
    nights: int
    not_covered: int


@dataclass(frozen=True, slots=True)
class Trend:
    category: taxonomy.Category | None  # None for any
    analyzer: str | None  # the same one for every month
    overall: Series
    sectors: tuple[Series, ...]  # the ranked ones first, by their latest share
    coverage: tuple[Coverage, ...]


def trend(session: Session, category: str = ANY, sector: str | None = None) -> Trend:
    """The share of each sector with a likely or confirmed finding of a category, or of `any`, month by month."""
    entry = None if category == ANY else find_category(category)
    columns = (MerchantRow.sector, StepRow.month, StepRow.category, StepRow.cause, StepRow.delta)
    query = select(*columns, func.count()).join_from(StepRow, MerchantRow, MerchantRow.id == StepRow.merchant_id)
    query = query.where(StepRow.category.in_([SAMPLE, entry.slug if entry else ANY]), published(session))
    by_name: dict[str, Steps] = defaultdict(Counter)
    for name, month, counted, cause, delta, number in session.connection().execute(query.group_by(*columns)):
        by_name[name][month, counted == SAMPLE, cause, delta] += number
    by_sector: dict[str, Steps] = defaultdict(Counter)
    names: dict[str, str] = {}
    for name in sorted(by_name):
        by_sector[names.setdefault(sector_key(name), name)].update(by_name[name])
    if sector:
        wanted = spellings(session, sector)
        shown = {wanted[0]: sum((by_name[name] for name in wanted), Counter())}
    else:
        shown = dict(by_sector)

    reads = _reads_by_night(session)
    latest = session.scalar(select(func.max(VersionRow.fetched_at)))
    horizon = max([*reads, local_date(latest)]) if latest else date.min
    everyone: Steps = Counter()
    for steps in by_sector.values():
        everyone.update(steps)
    months = list(months_between(min(key[0] for key in everyone), f"{horizon:%Y-%m}")) if everyone else []
    overall = _series(None, everyone, months)
    series = [_series(name, steps, months) for name, steps in shown.items()]
    series.sort(key=lambda each: (not each.ranked, -(each.points[-1].share or 0) if each.ranked else 0, each.sector))
    analyzer = session.scalar(select(AnalyzerRow.version).where(AnalyzerRow.id == active_analyzer()))
    return Trend(entry, analyzer, overall, tuple(series), _coverage(overall.points, reads, horizon))


def _series(sector: str | None, steps: Steps, months: Sequence[str]) -> Series:
    points, companies, flagged = [], 0, 0
    for month in months:
        (added, dropped), (entered, left), (gained, lost) = (
            (steps[month, False, cause, 1], steps[month, False, cause, -1])
            for cause in (Cause.CHANGE, Cause.SAMPLE, Cause.TECHNICAL)
        )
        companies += steps[month, True, Cause.SAMPLE, 1] - steps[month, True, Cause.SAMPLE, -1]
        flagged += added - dropped + entered - left + gained - lost
        share = round(flagged / companies, 4) if companies else None
        points.append(Point(month, companies, flagged, share, added, dropped, entered, left, gained - lost))
    return Series(sector, companies >= FEWEST_TO_RANK, tuple(points))


def _reads_by_night(session: Session) -> Counter[date]:
    reads = Counter[date]()
    for night, outcomes in session.connection().execute(select(RunRow.night, RunRow.outcomes)):
        reads[night] += sum(outcomes.get(outcome, 0) for outcome in READ)
    return reads


def _coverage(points: Sequence[Point], reads: Counter[date], horizon: date) -> tuple[Coverage, ...]:
    """The nights of the first month that come before our first are not counted against it."""
    found = []
    for point in points:
        start = first_day(point.month)
        if point is points[0] and reads and f"{min(reads):%Y-%m}" == point.month:
            start = min(reads)
        days = (start + timedelta(offset) for offset in range(31))
        nights = [day for day in days if day.month == start.month and day <= horizon]
        missed = sum(reads[night] < max(1, COVERED * point.companies) for night in nights)
        found.append(Coverage(point.month, len(nights), missed))
    return tuple(found)
