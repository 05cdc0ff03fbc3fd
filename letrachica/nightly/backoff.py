"""When a site is left alone, and when its home page is read again."""

from datetime import datetime, timedelta

from domain.clock import local_date
from domain.kinds import TERMS
from domain.outcomes import Outcome
from storage.checks import Watched

FAILURES = frozenset({Outcome.UNREACHABLE, Outcome.TIMEOUT, Outcome.BLOCKED, Outcome.NOT_FOUND, Outcome.PARKED})
NIGHTS_BEFORE_BACKING_OFF = 3  # an outage of a weekend costs no night of coverage afterwards
LONGEST_PAUSE_DAYS = 7
HOME_EVERY_DAYS = 7
EARLY = timedelta(hours=4)  # a site's turn does not come at the same hour each night


def reason_to_wait(site: Watched, when: datetime, *, asked_for: bool) -> str | None:
    """Return why the site is not tried tonight. Asking for it by name overrides our pause, never the site's."""
    merchant, terms = site.merchant, site.documents[TERMS]
    if merchant.retry_after and merchant.retry_after > when:
        return f"the site asked us to wait until {merchant.retry_after:%Y-%m-%d %H:%M} UTC"
    if asked_for or terms.last_outcome not in FAILURES or not terms.last_checked_at:
        return None
    days_failing = (terms.last_checked_at - (terms.last_read_at or merchant.added_at) + EARLY).days
    if min(terms.streak, days_failing) < NIGHTS_BEFORE_BACKING_OFF:
        return None
    pause = timedelta(days=min(terms.streak - 1, LONGEST_PAUSE_DAYS))
    if when + EARLY >= terms.last_checked_at + pause:
        return None
    return (
        f"{terms.last_outcome} {terms.streak} times in a row; next try on {local_date(terms.last_checked_at + pause)}"
    )


def home_is_due(site: Watched, when: datetime) -> bool:
    read_at = site.merchant.home_read_at
    return read_at is None or when + EARLY >= read_at + timedelta(days=HOME_EVERY_DAYS)
