"""Is the archive being kept up?"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy.orm import Session

from domain.clock import SANTIAGO, now
from letrachica.nightly.run_warnings import merchants_read, run_warnings
from reports.alerts.destinations import Destination
from storage import deliveries, health
from storage.archive import Archive
from storage.failures import failures
from storage.models import RunRow
from storage.queries.scope import include_withheld
from storage.runs import outcome_counts

NIGHTS_SHOWN = 7
FAILING_SHOWN = 20
OVERDUE_AFTER = timedelta(hours=30)  # a day, and room for one night to take longer than the one before
CLOCKS_DIFFER = timedelta(hours=1)  # far more than two sound machines do


@dataclass(frozen=True, slots=True)
class Night:
    night: date
    started_at: datetime
    finished_at: datetime | None
    partial: bool
    merchants: int
    read: int
    outcomes: dict[str, int]


@dataclass(frozen=True, slots=True)
class Status:
    problems: list[str]  # empty when all is well
    totals: dict[str, int]
    last_whole_night: Night | None
    nights: list[Night]
    failing: list[dict[str, Any]]  # the longest failing
    newly_failing: list[health.DocumentState]  # since the whole night before the last
    recovered: list[health.DocumentState]
    still_failing: int


def status_of(archive: Archive, destinations: Sequence[Destination] = (), *, causes: bool = True) -> Status:
    """Return the archive's health. Without `causes` it quotes no error message, which may name local paths."""
    with archive.read() as session:
        include_withheld(session)
        runs = health.last_runs(session, 2, whole_nights=True)
        whole = [_night(session, run) for run in runs]
        problems = [
            f"the step `{each.step}` failed at {each.failed_at.astimezone(SANTIAGO):%Y-%m-%d %H:%M}"
            + f": {each.cause}" * causes
            for each in failures(session)
        ]
        problems += _problems(whole)
        for destination in destinations:
            if error := deliveries.last_attempt(session, destination.key)["error"]:
                problems.append(f"the digest did not reach {destination.label}" + f": {error}" * causes)
        news = health.failures_since(session, runs[1].id if len(runs) > 1 else 0)
        return Status(
            problems=problems,
            totals=health.totals(session),
            last_whole_night=whole[0] if whole else None,
            nights=[_night(session, run) for run in health.last_runs(session, NIGHTS_SHOWN)],
            failing=health.failing_merchants(session, FAILING_SHOWN),
            newly_failing=news.new,
            recovered=news.recovered,
            still_failing=news.old,
        )


def _night(session: Session, run: RunRow) -> Night:
    # A run gets its totals only when its crawl ends.
    outcomes = run.outcomes or {outcome.value: count for outcome, count in outcome_counts(session, run.id).items()}
    read = merchants_read(outcomes)
    return Night(run.night, run.started_at, run.finished_at, run.partial, run.merchants, read, outcomes)


def _problems(whole: list[Night]) -> list[str]:
    if not whole:
        return ["no whole night has finished yet"]
    last, *earlier = whole
    problems = run_warnings(last.outcomes, earlier[0].outcomes if earlier else None)
    finished = (last.finished_at or last.started_at).astimezone(SANTIAGO)
    if now() - finished > OVERDUE_AFTER:
        problems.insert(0, f"the last night is missing: none since {finished:%Y-%m-%d %H:%M}")
    elif finished - now() > CLOCKS_DIFFER:
        problems.insert(0, f"the last night is dated {finished:%Y-%m-%d %H:%M}, in the future; check the clock")
    return problems
