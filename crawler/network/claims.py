"""Keeping two crawls, on any machines, from using one host at the same time."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Protocol


class Claims(Protocol):
    """Locks on hosts, shared between crawls.

    A host is a name with any unusual port, or an address. Calls for one never overlap; an error ends the crawl.
    """

    async def claim(self, host: str) -> None:
        """Wait until this process holds the host. It may be cancelled when the crawl stops."""

    async def release(self, host: str) -> None: ...


class HeldHosts:
    """Runs each host's claims and releases in order, so that the throttle need not wait for a release."""

    def __init__(self, claims: Claims) -> None:
        self._claims = claims
        self._last_steps: dict[str, asyncio.Task[None]] = {}
        self._claiming: set[asyncio.Task[None]] = set()
        self._held: set[str] = set()
        self._closed = False
        self.failure: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()

    def take(self, host: str) -> asyncio.Task[None]:
        self._claiming.add(step := self._queue(host, self._claim))
        step.add_done_callback(self._claiming.discard)
        return step

    def let_go(self, host: str) -> None:
        if not self._closed:
            self._queue(host, self._release)

    async def close(self) -> None:
        self._closed = True
        for step in self._claiming:
            step.cancel()
        await asyncio.gather(*self._last_steps.values(), return_exceptions=True)
        await asyncio.gather(*map(self._release, list(self._held)))

    def _queue(self, host: str, action: Callable[[str], Awaitable[None]]) -> asyncio.Task[None]:
        previous = self._last_steps.get(host)

        async def run() -> None:
            if previous:
                await asyncio.wait([previous])
            await action(host)
            if self._last_steps[host] is step:
                del self._last_steps[host]

        step = self._last_steps[host] = asyncio.create_task(run())
        return step

    async def _claim(self, host: str) -> None:
        try:
            await self._claims.claim(host)
        except Exception as error:
            self._fail(error)
            await asyncio.Future()  # until the crawl ends: raising would put our fault on the merchant's record
        self._held.add(host)

    async def _release(self, host: str) -> None:
        self._held.discard(host)
        try:
            await self._claims.release(host)
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        if not self.failure.done():
            self.failure.set_result(error)
