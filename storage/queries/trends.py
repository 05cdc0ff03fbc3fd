"""The share of merchants that have a category or a topic, month by month."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from sqlalchemy import ColumnElement, func, select, true
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.clock import local_date
from domain.law_dates import LAW_DATES, LawDate
from domain.outcomes import READ
from domain.sectors import sector_key
from domain.topics import Topic
from storage.assessments import active_analyzer
from storage.bulk import batches
from storage.models import AnalyzerRow, MerchantRow, RunRow, VersionRow
from storage.models.summaries import StepRow
from storage.models.versions import SightingRow
from storage.queries.cache import remembered
from storage.queries.merged_steps import Step, counted_once, merged_businesses
from storage.queries.rankings import FEWEST_TO_RANK, Sector, in_totals, sectors
from storage.queries.scope import audience_of, published, spellings
from storage.queries.topics import Span, find_subject, topic_spans
from storage.queries.totals import total
from storage.shapes import AnyRow
from storage.summaries.steps import ANY, SAMPLE, Cause, first_day, month_of, months_between

COVERED = 0.5  # a night counts when it read this share of the month's sample; a trial of ten shops does not

Steps = Counter[Step]
_STEPS = select(MerchantRow.sector, StepRow.month, StepRow.category, StepRow.cause, StepRow.delta).join_from(
    StepRow, MerchantRow, MerchantRow.id == StepRow.merchant_id
)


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
    category: taxonomy.Category | None  # None for any, and for a topic
    analyzer: str | None  # the same one for every month
    overall: Series
    sectors: tuple[Series, ...]  # the ranked ones first, by their latest share
    coverage: tuple[Coverage, ...]
    topic: Topic | None = None
    law_dates: tuple[LawDate, ...] = ()  # those within its months


def trend(session: Session, category: str = ANY, sector: str | None = None) -> Trend:
    """The share of each sector with a likely or confirmed finding of a category, or of `any`, month by month.

    For a saved topic, the share with a clause that answers its query.
    """
    entry = None if category == ANY else find_subject(session, category)
    topic = entry if isinstance(entry, Topic) else None
    by_name = _steps_by_sector(session, entry.slug if entry else ANY, topic)
    by_sector: dict[str, Steps] = defaultdict(Counter)
    names: dict[str, str] = {}
    for name in sorted(by_name):
        by_sector[names.setdefault(sector_key(name), name)].update(by_name[name])
    if sector:
        wanted = spellings(session, sector)
        shown = {wanted[0]: sum((by_name[name] for name in wanted), Counter())}
    else:
        shown = dict(by_sector)

    analyzer, reads, horizon = _background(session)
    everyone: Steps = Counter()
    for steps in by_sector.values():
        everyone.update(steps)
    months = list(months_between(min(key[0] for key in everyone), f"{horizon:%Y-%m}")) if everyone else []
    overall = _series(None, everyone, months)
    coverage = _coverage(overall.points, reads, horizon)
    series = [_series(name, steps, months) for name, steps in shown.items()]
    if not topic and not audience_of(session).sees_unreviewed:
        overall = _unnamed(overall)
        by_key = {each.key: each for each in sectors(session)}
        series = [_unnamed(each) for each in series if _names_nobody(each, by_key.get(sector_key(each.sector or "")))]
    series.sort(key=lambda each: (not each.ranked, -(each.points[-1].share or 0) if each.ranked else 0, each.sector))
    named = None if isinstance(entry, Topic) else entry
    law_dates = tuple(law for law in LAW_DATES if f"{law.day:%Y-%m}" in months)
    return Trend(named, analyzer, overall, tuple(series), coverage, topic, law_dates)


def _steps_by_sector(session: Session, slug: str, topic: Topic | None) -> dict[str, Steps]:
    among = true() if topic else in_totals(session, slug)
    found: dict[str, Steps] = defaultdict(Counter)
    for category in (SAMPLE,) if topic else (SAMPLE, slug):
        for name, month, counted, cause, delta, number in _step_totals(session, category, among):
            found[name][month, counted == SAMPLE, cause, delta] += number
    businesses = merged_businesses(session)
    merged: dict[int, list[Step]] = {id: [] for business in businesses for id in business}
    sector_of: dict[int, str] = {}
    for id, name, step in _topic_steps(session, topic) if topic else ():
        found[name][step] += 1
        if id in merged:
            merged[id].append(step)
            sector_of[id] = name
    for ids in batches(merged):
        theirs = _STEPS.add_columns(StepRow.merchant_id).where(StepRow.merchant_id.in_(ids))
        theirs = theirs.where(StepRow.category.in_([SAMPLE, slug]), published(session), among)
        for name, month, counted, cause, delta, id in session.connection().execute(theirs):
            merged[id].append((month, counted == SAMPLE, cause, delta))
            sector_of[id] = name
    for id, name in sector_of.items():
        found[name].subtract(merged[id])
    for business in businesses:
        for id, step in counted_once(business, merged):
            found[sector_of[id]][step] += 1
    return {name: +steps for name, steps in found.items()}


@total  # every trend has the same sample
def _step_totals(session: Session, category: str, among: ColumnElement[bool]) -> Sequence[AnyRow]:
    query = _STEPS.where(StepRow.category == category, published(session), among)
    return session.connection().execute(query.add_columns(func.count()).group_by(*_STEPS.selected_columns)).all()


def _names_nobody(series: Series, sector: Sector | None) -> bool:
    """Whether a sector's series can be published without revealing any merchant's unreviewed findings.

    Those can only belong to the merchants in review, so these must be many, and not all flagged.
    """
    if not (series.ranked and sector and sector.in_review):
        return series.ranked
    with_findings = sector.in_review + sector.graded - sector.grades["A"]
    return sector.in_review >= FEWEST_TO_RANK and series.points[-1].flagged < with_findings


def _unnamed(series: Series) -> Series:
    """Blank the months in which a figure would identify its merchants: they are few, or all are flagged."""
    points = (
        point
        if point.companies >= FEWEST_TO_RANK and point.flagged < point.companies
        else Point(point.month, 0, 0, None, 0, 0, 0, 0, 0)
        for point in series.points
    )
    return replace(series, points=tuple(points))


def _topic_steps(session: Session, topic: Topic) -> Iterator[tuple[int, str, Step]]:
    """Each step of a merchant into or out of the topic's count, with its id and sector."""
    spans = topic_spans(session, topic)
    query = select(StepRow.merchant_id, MerchantRow.sector, StepRow.month, StepRow.delta)
    query = query.join(MerchantRow, MerchantRow.id == StepRow.merchant_id).where(StepRow.category == SAMPLE)
    for ids in batches(spans):
        samples: dict[tuple[int, str], dict[str, int]] = defaultdict(dict)
        for id, sector, month, delta in session.connection().execute(query.where(StepRow.merchant_id.in_(ids))):
            samples[id, sector][month] = delta
        for (id, sector), sample in samples.items():
            yield from ((id, sector, step) for step in _steps_of(spans[id], sample))


def _steps_of(spans: Sequence[Span], sample: Mapping[str, int]) -> Iterator[Step]:
    ends = [(span.since, 1, span.added_in) for span in spans]
    ends += [(span.until, -1, span.removed_in) for span in spans if span.until]
    last_in_month = {month_of(at): (delta, edit) for at, delta, edit in sorted(ends, key=lambda end: end[0])}
    sampled, has, counted = 0, False, False
    for month in sorted({*sample, *last_in_month}):
        sampled += sample.get(month, 0)
        delta, edit = last_in_month.get(month, (0, None))
        has = delta > 0 if delta else has
        if counted != (has and sampled > 0):
            counted = not counted
            own = Cause.CHANGE if edit else Cause.TECHNICAL
            yield month, False, Cause.SAMPLE if month in sample else own, 1 if counted else -1


def _series(sector: str | None, steps: Steps, months: Sequence[str]) -> Series:
    points, companies, flagged, count = [], 0, 0, steps.get
    change, sample, technical = Cause.CHANGE.value, Cause.SAMPLE.value, Cause.TECHNICAL.value
    for month in months:
        added, dropped = count((month, False, change, 1), 0), count((month, False, change, -1), 0)
        entered, left = count((month, False, sample, 1), 0), count((month, False, sample, -1), 0)
        gained, lost = count((month, False, technical, 1), 0), count((month, False, technical, -1), 0)
        companies += count((month, True, sample, 1), 0) - count((month, True, sample, -1), 0)
        flagged += added - dropped + entered - left + gained - lost
        share = round(flagged / companies, 4) if companies else None
        points.append(Point(month, companies, flagged, share, added, dropped, entered, left, gained - lost))
    return Series(sector, companies >= FEWEST_TO_RANK, tuple(points))


@remembered
def _background(session: Session) -> tuple[str | None, Counter[date], date]:
    """Return what all trends share: the analyzer, the merchants read on each night, and the last day with a copy."""
    reads = Counter[date]()
    for night, outcomes in session.connection().execute(select(RunRow.night, RunRow.outcomes)).all():
        reads[night] += sum(outcomes.get(outcome, 0) for outcome in READ)
    latest = session.scalar(select(func.max(VersionRow.fetched_at)))
    sighted = session.scalar(select(func.max(SightingRow.seen_at)))
    horizon = max([*reads, local_date(latest), local_date(sighted or latest)]) if latest else date.min
    return session.scalar(select(AnalyzerRow.version).where(AnalyzerRow.id == active_analyzer())), reads, horizon


def _coverage(points: Sequence[Point], reads: Counter[date], horizon: date) -> tuple[Coverage, ...]:
    """Count each month's nights and how many were missed. Nights before our first crawl are not counted."""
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
