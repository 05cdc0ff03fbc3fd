"""Times are UTC in storage and Santiago's on screen."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

SANTIAGO = ZoneInfo("America/Santiago")


def now() -> datetime:
    return datetime.now(UTC)


def local_date(moment: datetime) -> date:
    return moment.astimezone(SANTIAGO).date()


def start_of_day(day: date) -> datetime:
    return datetime.combine(day, time.min, SANTIAGO).astimezone(UTC)


def end_of_day(day: date) -> datetime:
    """The first instant that no longer belongs to the day."""
    return start_of_day(day + timedelta(days=1))


def last_due(at: time, moment: datetime) -> datetime:
    """The last time, up to `moment`, that Santiago's clocks showed `at`."""
    today = datetime.combine(local_date(moment), at, SANTIAGO)
    return today if today <= moment else today - timedelta(days=1)
