"""The memory that all of a crawl's downloads may take together.

A visit is charged for its largest body, since it holds about one at a time. When the budget is spent, a download is
dropped and made again in one of a few lanes that are not charged. It never waits halfway, holding its host's turn.
"""

import asyncio
import gc

FREE_BYTES = 1_000_000  # for each visit; most pages are smaller
SHARED_BYTES = 100_000_000
LANES = 4
_WORTH_COLLECTING = 3_000_000  # bytes


class NoRoom(Exception):
    """The body does not fit in the budget now."""


class DownloadBudget:
    def __init__(self) -> None:
        self.left = SHARED_BYTES
        self.lanes = asyncio.Semaphore(LANES)


class Share:
    """One visit's part of the budget."""

    def __init__(self, budget: DownloadBudget) -> None:
        self._budget = budget
        self._charged = self._kept = 0
        self._has_lane = False

    def make_room(self, size: int) -> None:
        """Make room for a body of this many bytes, or raise NoRoom."""
        more = size - FREE_BYTES - self._charged
        if more > 0 and not self._has_lane:
            if more > self._budget.left:
                raise NoRoom
            self._budget.left -= more
            self._charged += more

    def settle(self, size: int) -> None:
        """End a download that left a body of this size, giving back what a dropped one took."""
        self._kept = max(self._kept, min(self._charged, size - FREE_BYTES))
        self._budget.left += self._charged - self._kept
        self._charged = self._kept

    async def wait_for_lane(self) -> None:
        await self._budget.lanes.acquire()
        self._has_lane = True

    def release(self) -> None:
        if self._has_lane or self._kept > _WORTH_COLLECTING:
            gc.collect()  # a failure's traceback holds its page in a cycle, and a crawl seldom collects
        self._kept = 0
        self.settle(0)
        if self._has_lane:
            self._has_lane = False
            self._budget.lanes.release()
