"""A merchant's part in the trends: when it joined or left each count, and why."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from domain.clock import local_date
from domain.effects import Balance, Mark
from domain.grades import GRADABLE, merchant_standing
from storage.summaries.histories import LoadedVersion

SAMPLE = ""  # in place of a category: the denominator
ANY = "any"  # in place of a category: at least one


class Cause(StrEnum):
    CHANGE = "change"  # the merchant rewrote its terms
    SAMPLE = "sample"  # it entered or left the sample
    TECHNICAL = "technical"  # a re-extraction, a document first seen, a law that came into force


@dataclass(frozen=True, slots=True)
class Movement:
    version: LoadedVersion
    mark: Mark
    added: bool


@dataclass(frozen=True, slots=True)
class State:
    """The merchant's counted categories from this time on; None while its text is not analysed."""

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


def states(history: Sequence[LoadedVersion], balances: Mapping[int, Balance]) -> Iterator[State]:
    """Yield the merchant's state at each time when versions came or a document was withdrawn."""
    coming: dict[datetime, list[LoadedVersion]] = defaultdict(list)
    for version in history:
        coming[version.at].append(version)
    current: list[LoadedVersion] = []
    for at in sorted({*coming, *(version.until for version in history if version.until)}):
        had = _suspected(current)
        current = [version for version in current + coming[at] if version.until is None or version.until > at]
        has, moved = _suspected(current), {}
        # A category is added only if nothing like it was suspected before, and dropped only if nothing is left.
        for version in coming[at]:
            if balance := balances.get(version.id):
                for marks, absent_from, added in ((balance.gained, had, True), (balance.lost, has, False)):
                    for mark in sorted(marks, key=lambda mark: (mark.reviewed, -mark.position)):  # the last is kept
                        if mark.counted and mark.category not in absent_from:
                            moved[mark.category] = Movement(version, mark, added)
        analysed = merchant_standing((version.kind, version.status) for version in current) in GRADABLE
        counted = frozenset(mark.category for version in current for mark in version.marks if mark.counted)
        yield State(at, counted if analysed else None, tuple(moved.values()))


def steps(timeline: Sequence[State], covered: Collection[str]) -> Iterator[tuple[str, str, Cause, int]]:
    """Yield each change in the counts: category, month, cause and +1 or -1.

    A month counts the text that stood at its end, if we read it that month.
    """
    if not covered:
        return
    by_month: dict[str, list[State]] = {}
    for state in timeline:
        by_month.setdefault(month_of(state.at), []).append(state)
    at_its_end, before = None, set[str]()
    for month in months_between(min([*covered, *by_month]), next_month(max(covered))):
        moved = {(move.mark.category, move.added) for each in by_month.get(month, ()) for move in each.movements}
        moved |= {(ANY, added) for _, added in moved}
        at_its_end = by_month[month][-1].categories if month in by_month else at_its_end
        now = set[str]()
        if month in covered and at_its_end is not None:
            now = {SAMPLE, *at_its_end, *([ANY] if at_its_end else [])}
        for category in now ^ before:
            own = Cause.CHANGE if (category, category in now) in moved else Cause.TECHNICAL
            yield category, month, own if now and before else Cause.SAMPLE, 1 if category in now else -1
        before = now


def _suspected(current: Sequence[LoadedVersion]) -> set[str]:
    return {mark.category for version in current for mark in version.marks if mark.stands}
