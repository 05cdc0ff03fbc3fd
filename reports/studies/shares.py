"""A study's figures, worked out from what it froze."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from domain.sectors import NO_SECTOR, sector_key
from domain.text import fold
from reports.studies.intervals import wilson
from storage.studies.records import Member, Study

ANY = "any"  # in place of a category: at least one
DECIMALS = 6


@dataclass(frozen=True, slots=True)
class Share:
    """How many merchants have a category or fail a check, in the whole sample or in one sector or group."""

    category: str | None  # a category, a topic or `any`; None for a formal check
    sector: str | None
    merchants: int
    sample: int
    share: float | None
    low: float
    high: float
    confirmed: int | None = None  # of `merchants`, those where a person confirmed a finding; only for categories
    check: str | None = None
    by: str | None = None  # a column of the user's list
    group: str | None = None  # its value


def shares(study: Study) -> list[Share]:
    """Return the shares for the whole sample, each sector, and each value of each column that the study groups by."""
    sample = study.sample
    rows = list(_shares(study, sample))
    if any(member.sector for member in sample):
        for sector, members in _grouped(sample, lambda member: member.sector or NO_SECTOR, sector_key):
            rows += (replace(row, sector=sector) for row in _shares(study, members))
    for heading in study.groups:
        for value, members in _grouped(sample, partial(cell, heading=heading), fold):
            rows += (replace(row, by=heading, group=value) for row in _shares(study, members))
    return rows


def cell(member: Member, heading: str) -> str:
    """The merchant's value in a column of the list, which two lists may have spelt differently."""
    if heading in member.extra:
        return member.extra[heading]
    return next((value for name, value in member.extra.items() if fold(name) == fold(heading)), "")


def _grouped(
    members: Sequence[Member], value: Callable[[Member], str], key: Callable[[str], str]
) -> Iterator[tuple[str, list[Member]]]:
    """Group the members by the key of their value, and name each group by its commonest spelling."""
    groups = defaultdict(list)
    for member in members:
        groups[key(value(member))].append(member)
    for _, group in sorted(groups.items()):
        yield Counter(sorted(map(value, group))).most_common(1)[0][0], group


def _shares(study: Study, members: Sequence[Member]) -> Iterator[Share]:
    found, confirmed = Counter[str](), Counter[str]()
    categories = {category.slug for category in study.categories}
    for member in members:
        for counts, quotations in (
            (found, member.quotations),
            (confirmed, [q for q in member.quotations if q.confirmed]),
        ):
            subjects = {quotation.subject for quotation in quotations}
            counts.update(subjects | {ANY} if subjects & categories else subjects)
    for slug in (ANY, *(category.slug for category in study.categories)):
        yield replace(_share(slug, found[slug], len(members)), confirmed=confirmed[slug])
    for topic in study.topics:
        yield _share(topic.slug, found[topic.slug], len(members))
    for check in study.checks:
        made = [member.checks[check] for member in members if check in member.checks]
        yield replace(_share(None, made.count(False), len(made)), check=check)


def _share(category: str | None, merchants: int, sample: int) -> Share:
    low, high = (round(bound, DECIMALS) for bound in wilson(merchants, sample))
    return Share(category, None, merchants, sample, round(merchants / sample, DECIMALS) if sample else None, low, high)
