"""Slowing down together when the shops at one address share a limit, as those of a platform do."""

import asyncio
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from domain.clock import now

PAUSES = (3.0, 10.0, 30.0, 60.0, 120.0, 240.0)  # seconds after each refusal in a row; then we give up for a while
TRIES = 5  # of one request; a limit counted by the minute has passed by the last
LONGEST_WAIT = timedelta(minutes=5)  # a Retry-After up to this is waited out during the visit
ABSENCE = timedelta(hours=1)  # after giving up: the rest of the night, and no more
LONGEST_ABSENCE = timedelta(days=30)  # a longer Retry-After is taken for a mistake
_LEAST_SPACING, _MOST_SPACING = 0.25, 10.0  # seconds between requests to an address that has refused one
_RECOVERY = 0.98  # of the spacing is left after each answer


@dataclass(slots=True)
class _Limit:
    refusals: int = 0  # in a row
    last_host: str = ""
    refused_at: float = float("-inf")
    next_request: float = 0.0
    spacing: float = 0.0


class RateLimits:
    """Pauses requests to the addresses that recently answered with a rate limit."""

    def __init__(self) -> None:
        self._limits: dict[str, _Limit] = {}

    async def wait(self, address: str) -> None:
        if limit := self._limits.get(address):
            while (seconds := limit.next_request - time.monotonic()) > 0:
                await asyncio.sleep(seconds)
            limit.next_request = time.monotonic() + limit.spacing

    def answered(self, address: str, asked_at: float) -> None:
        if (limit := self._limits.get(address)) and asked_at > limit.refused_at:
            limit.refusals, limit.spacing = 0, limit.spacing * _RECOVERY
            if limit.spacing < _LEAST_SPACING / 4:
                del self._limits[address]

    def refused(self, address: str, host: str, asked_at: float, seconds: float | None) -> bool:
        """Pause the address, for `seconds` if the site named them. Return False when it is time to give up on it."""
        limit = self._limits.setdefault(address, _Limit())
        # One host that refuses again says nothing of its neighbours; nor does a request made before the last refusal.
        if host != limit.last_host and asked_at > limit.refused_at:
            if limit.refusals == len(PAUSES):
                del self._limits[address]
                return False
            if not limit.refusals:
                limit.spacing = min(max(2 * limit.spacing, _LEAST_SPACING), _MOST_SPACING)
            limit.last_host, limit.refused_at = host, time.monotonic()
            limit.next_request = limit.refused_at + (PAUSES[limit.refusals] if seconds is None else seconds)
            limit.refusals += 1
        return True


def retry_after(header: str | None) -> datetime | None:
    """Return the moment that a Retry-After header names, in seconds or as a date."""
    text, start = (header or "").strip(), now()
    try:
        if text.replace(".", "", 1).isdecimal():
            return start + timedelta(seconds=min(float(text), LONGEST_ABSENCE.total_seconds()))
        moment = parsedate_to_datetime(text)
        return min(moment.replace(tzinfo=moment.tzinfo or start.tzinfo), start + LONGEST_ABSENCE)
    except (ValueError, OverflowError):
        return None
