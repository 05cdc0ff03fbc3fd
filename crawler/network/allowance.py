"""The time that one visit may take. Queues and our own pauses are not the site's doing, and are not counted."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from crawler.failures import NotRead, OutOfTime
from domain.outcomes import Outcome


class Allowance:
    def __init__(self, seconds: float) -> None:
        self._seconds = self._left = seconds

    def charge(self, seconds: float, cause: str = "the site") -> None:
        if seconds >= self._left:
            raise self._spent(cause)
        self._left -= seconds

    @contextmanager
    def spending(self, at_most: float) -> Iterator[float]:
        """Yield the seconds that a step may take, and count those that it took."""
        self.charge(0)
        limit, start = min(at_most, self._left), time.monotonic()
        try:
            yield limit
        except NotRead as failure:
            if failure.outcome is Outcome.TIMEOUT and limit < at_most:
                raise self._spent("the site") from None
            raise
        finally:
            self._left -= time.monotonic() - start

    def _spent(self, cause: str) -> OutOfTime:
        return OutOfTime(Outcome.TIMEOUT, f"{cause} takes more than the {self._seconds:g} s allowed for a merchant")
