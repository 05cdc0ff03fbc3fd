"""Limit requests: one at a time to a host, and a few to an address that many shops share."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

from crawler.network.claims import HeldHosts
from crawler.network.rate_limits import RateLimits
from domain.clock import now

# A platform's address serves thousands of shops: it gets the load of this many hosts, however many it has.
HOSTS_PER_ADDRESS = 8


@dataclass(slots=True)
class _Gate:
    places: asyncio.Semaphore
    users: int = 0
    last_use: float = float("-inf")
    claimed: asyncio.Task[None] | None = None


class _Gates:
    """A concurrency limit for each key in use. Idle ones are dropped, so memory does not grow during a night."""

    def __init__(self, places: int, memory: float, held: HeldHosts | None = None) -> None:
        self._places, self._memory, self._held = places, memory, held
        self._gates: dict[str, _Gate] = {}

    def __len__(self) -> int:
        return len(self._gates)

    @asynccontextmanager
    async def enter(self, key: str, pause: float) -> AsyncIterator[_Gate]:
        gate = self._gates.get(key) or self._gates.setdefault(key, _Gate(asyncio.Semaphore(self._places)))
        gate.users += 1
        try:
            if self._held:
                gate.claimed = gate.claimed or self._held.take(key)
                await asyncio.shield(gate.claimed)
            async with gate.places:
                while (wait := gate.last_use + pause - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                gate.last_use = time.monotonic()
                yield gate
        finally:
            gate.users -= 1
            if not gate.users:
                asyncio.get_running_loop().call_later(pause + self._memory, self._forget, key, gate, gate.last_use)

    def _forget(self, key: str, gate: _Gate, last_use: float) -> None:
        if not gate.users and gate.last_use == last_use and self._gates.get(key) is gate:
            del self._gates[key]
            if self._held:
                self._held.let_go(key)


class Throttle:
    """Limits requests for each host, and then for each IP address. With claims, the limits hold across processes."""

    def __init__(self, delay: float, held: HeldHosts | None = None) -> None:
        self._delay = delay
        # A gate is remembered a moment longer, for the visit's next request and a Crawl-delay about to be read.
        self._hosts = _Gates(places=1, memory=1.0, held=held)
        self._addresses = _Gates(places=HOSTS_PER_ADDRESS, memory=1.0 if held else 0.0, held=held)
        self._closed_until: dict[str, datetime] = {}
        self.limits = RateLimits()

    def __len__(self) -> int:
        return len(self._hosts) + len(self._addresses)

    @asynccontextmanager
    async def host_turn(self, host: str, crawl_delay: float = 0.0) -> AsyncIterator[None]:
        """Wait for the host's turn and hold it. The delay counts from the end of its last request."""
        async with self._hosts.enter(host, max(self._delay, crawl_delay)) as gate:
            try:
                yield
            finally:
                gate.last_use = time.monotonic()

    @asynccontextmanager
    async def address_turn(self, address: str) -> AsyncIterator[None]:
        # A numeric host has a claim of its own under the bare address.
        async with self._addresses.enter(f"address {address}", self._delay / HOSTS_PER_ADDRESS):
            await self.limits.wait(address)
            yield

    def close(self, host_or_address: str, until: datetime) -> None:
        self._closed_until[host_or_address] = until

    def closed_until(self, host_or_address: str) -> datetime | None:
        until = self._closed_until.get(host_or_address)
        return until if until and until > now() else None
