"""A spider's rounds: targets in from the store, so many visits at once, and visits out to the store."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, Generic, TypeVar

from crawler.network.fetcher import Fetcher
from crawler.store import Store
from crawler.visiting.tools import Tools

Result = TypeVar("Result")
Target = TypeVar("Target")
Visit = TypeVar("Visit")

TARGETS_PER_READ = 200
VISITS_PER_BATCH = 100  # one transaction; also the most that wait to be recorded, with their pages
_GATHER_SECONDS = 0.1  # long enough to fill a batch on a fast night, short enough for a progress bar


class Rounds(Generic[Target, Visit]):
    """Visits a store's targets concurrently and records the results.

    `visit` returns what to record, and whether the site was read.
    """

    def __init__(
        self,
        store: Store[Target, Visit],
        tools: Tools,
        visit: Callable[[Tools, Fetcher, Target], Awaitable[tuple[Visit, bool]]],
    ) -> None:
        self._store, self._tools, self._visit_one = store, tools, visit
        self._thread = ThreadPoolExecutor(1, "store")
        self._source: Iterator[Target] | None = None
        self._targets: deque[Target] = deque()
        self._reading = asyncio.Lock()
        self._exhausted = False
        self._done: asyncio.Queue[Visit | None] = asyncio.Queue(VISITS_PER_BATCH)

    async def run(self, stop: asyncio.Event) -> bool:
        """Visit every target, and return False if stopped first. Complete visits are recorded either way."""
        recording = asyncio.create_task(self._record_all())
        visiting = asyncio.create_task(self._visit_all())
        stopping = asyncio.create_task(stop.wait())
        ends: list[asyncio.Future[Any]] = [recording, visiting, stopping]
        if held := self._tools.web.held:
            ends.append(held.failure)
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            visiting.cancel()
            stopping.cancel()
            await asyncio.wait([visiting])
            await self._finish(recording)
        if held and held.failure.done():
            raise held.failure.result()
        if not visiting.cancelled():
            visiting.result()
        return not visiting.cancelled()

    async def _finish(self, recording: asyncio.Task[None]) -> None:
        ending = asyncio.create_task(self._done.put(None))
        try:
            await recording
        finally:
            ending.cancel()
            await self._tools.close()
            await self._on_store_thread(self._close_source)
            self._thread.shutdown()

    async def _visit_all(self) -> None:
        try:
            async with asyncio.TaskGroup() as visitors:
                for _ in range(self._tools.options.concurrency):
                    visitors.create_task(self._visit_in_turn())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from errors.exceptions[0].__cause__
        for visit in await self._tools.web.outage.finish():
            await self._done.put(visit)

    async def _visit_in_turn(self) -> None:
        while target := await self._next_target():
            for visit in await self._visit(target):
                await self._done.put(visit)

    async def _visit(self, target: Target) -> list[Visit]:
        with Fetcher(self._tools.web) as fetcher:
            (visit, was_read), silent_host = await self._visit_one(self._tools, fetcher, target), fetcher.silent_host
        if silent_host and self._tools.options.network == "public" and not was_read:
            return await self._tools.web.outage.clear(visit, silent_host)
        return [visit]

    async def _next_target(self) -> Target | None:
        async with self._reading:
            if not self._targets and not self._exhausted:
                self._exhausted = True  # and it stays so, if the store fails
                self._targets.extend(await self._on_store_thread(self._read_targets))
                self._exhausted = not self._targets
            return self._targets.popleft() if self._targets else None

    def _read_targets(self) -> list[Target]:
        if self._source is None:
            self._source = iter(self._store.targets())
        return list(islice(self._source, TARGETS_PER_READ))

    def _close_source(self) -> None:
        """Close the generator of targets, which must release its connection on the thread that opened it."""
        getattr(self._source, "close", lambda: None)()

    async def _record_all(self) -> None:
        while first := await self._done.get():
            if self._done.qsize() < VISITS_PER_BATCH // 2:
                await asyncio.sleep(_GATHER_SECONDS)
            waiting = [self._done.get_nowait() for _ in range(min(self._done.qsize(), VISITS_PER_BATCH - 1))]
            batch = [first, *filter(None, waiting)]
            await asyncio.get_running_loop().run_in_executor(self._thread, self._store.record, batch)
            if waiting and waiting[-1] is None:
                return

    async def _on_store_thread(self, call: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, call)
