"""A merchant's part in the trends: when it joined or left each count, and why."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from itertools import pairwise

from domain.clock import local_date
from domain.effects import Balance, Mark
from domain.kinds import TERMS
from domain.versions import Source
from storage.summaries.histories import LoadedVersion, Status, merchant_status

SAMPLE = ""  # in place of a category: the denominator
ANY = "any"  # in place of a category: at least one


class Cause(StrEnum):
    CHANGE = "change"  # the merchant rewrote its terms
    SAMPLE = "sample"  # it entered or left the sample
    TECHNICAL = "technical"  # a re-extraction, a document first seen, a law that came into force


@dataclass(frozen=True, slots=True)
class Movement:
    edition: LoadedVersion
    mark: Mark
    added: bool


@dataclass(frozen=True, slots=True)
class Standing:
    """The merchant's counted categories from this version on; None while its text is not analysed."""

    at: datetime
    categories: frozenset[str] | None
    movements: tuple[Movement, ...]


def month_of(moment: datetime) -> str:
    return f"{local_date(moment):%Y-%m}"


def next_month(month: str) -> str:
    year, number = map(int, month.split("-"))
    return f"{year + number // 12:04}-{number % 12 + 1:02}"


def first_day(month: str) -> date:
    return date.fromisoformat(f"{month}-01")


def months_between(first: str, last: str) -> Iterator[str]:
    while first <= last:
        yield first
        first = next_month(first)


def standings(history: Sequence[LoadedVersion], balances: Mapping[int, Balance]) -> Iterator[Standing]:
    current: dict[str, LoadedVersion] = {}
    for edition in history:
        had = _suspected(current)
        current[edition.kind] = edition
        has, moved = _suspected(current), {}
        # A category is added only if nothing like it was suspected before, and dropped only if nothing is left.
        if balance := balances.get(edition.id):
            for marks, absent_from, added in ((balance.gained, had, True), (balance.lost, has, False)):
                for mark in reversed(marks):
                    if mark.counted and mark.category not in absent_from:
                        moved[mark.category] = Movement(edition, mark, added)
        analysed = merchant_status((kind, held.status) for kind, held in current.items()) is Status.ANALYSED
        counted = frozenset(mark.category for held in current.values() for mark in held.marks if mark.counted)
        yield Standing(edition.at, counted if analysed else None, tuple(moved.values()))


def covered_months(history: Sequence[LoadedVersion], read: Collection[str]) -> set[str]:
    """Open Terms Archive looks every day and keeps only changes, so the months between its versions count too."""
    terms = [edition for edition in history if edition.kind == TERMS]
    months = {*read, *(month_of(edition.at) for edition in terms)}
    for earlier, later in pairwise(edition for edition in terms if edition.source == Source.OPEN_TERMS_ARCHIVE):
        months.update(months_between(month_of(earlier.at), month_of(later.at)))
    return months


def steps(timeline: Sequence[Standing], covered: Collection[str]) -> Iterator[tuple[str, str, Cause, int]]:
    """Category, month, cause and +1 or -1. A month counts the text that stood at its end, if we read it that month."""
    if not covered:
        return
    by_month: dict[str, list[Standing]] = {}
    for standing in timeline:
        by_month.setdefault(month_of(standing.at), []).append(standing)
    standing_now, before = None, set[str]()
    for month in months_between(min([*covered, *by_month]), next_month(max(covered))):
        moved = {(move.mark.category, move.added) for each in by_month.get(month, ()) for move in each.movements}
        moved |= {(ANY, added) for _, added in moved}
        standing_now = by_month[month][-1].categories if month in by_month else standing_now
        now = set[str]()
        if month in covered and standing_now is not None:
            now = {SAMPLE, *standing_now, *([ANY] if standing_now else [])}
        for category in now ^ before:
            own = Cause.CHANGE if (category, category in now) in moved else Cause.TECHNICAL
            yield category, month, own if now and before else Cause.SAMPLE, 1 if category in now else -1
        before = now


def _suspected(current: Mapping[str, LoadedVersion]) -> set[str]:
    return {mark.category for edition in current.values() for mark in edition.marks if mark.stands}
