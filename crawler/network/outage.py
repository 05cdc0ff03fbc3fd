"""Telling a network that has dropped in mid-crawl from merchants that are down."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import Any

from crawler.connectivity import ensure_online
from crawler.failures import NotRead
from crawler.network.resolver import Resolver
from crawler.options import CrawlOptions
from domain.errors import NoNetwork

WITNESSES = 3  # hosts that answered lately; all three do not fail together by chance
TOO_MANY_SILENT = 20  # merchants in a row; a list with half its shops closed gives this once in a million
_PATIENCE = 1.0  # seconds to wait for another visit's answer before asking a witness
_PROBE_SECONDS = 5.0


class OutageWatch:
    """Holds back the visits that got no answer, until something shows that the network works."""

    def __init__(self, options: CrawlOptions, resolver: Resolver) -> None:
        self._options, self._resolver = options, resolver
        self._witnesses: deque[tuple[str, int]] = deque(maxlen=WITNESSES)
        self._last_answer = self._last_probe = float("-inf")
        self._probing = asyncio.Lock()
        self._held: list[tuple[str, Any]] = []

    def answered(self, host: str, port: int) -> None:
        self._last_answer = time.monotonic()
        if (host, port) not in self._witnesses:
            self._witnesses.append((host, port))

    async def clear(self, visit: Any, silent_host: str) -> list[Any]:
        """Add a visit, and return the held visits that may now be recorded: all of them, or none."""
        online = await self._is_online()
        self._held.append((silent_host, visit))
        if online:
            return self._release()
        # Names fail faster than sites answer, so at the start a whole wave must fail.
        if self._silent_hosts() >= TOO_MANY_SILENT + (0 if self._witnesses else self._options.concurrency):
            raise self._offline()
        return []

    async def finish(self) -> list[Any]:
        """Return the visits still held when the list ends, or raise NoNetwork."""
        if self._held and not await self._is_online(patience=0):
            if self._silent_hosts() >= TOO_MANY_SILENT or len(self._witnesses) == WITNESSES:
                raise self._offline()
            hosts = [host for host, _ in self._held]
            await asyncio.to_thread(ensure_online, hosts, self._options, self._resolver.resolve)
        return self._release()

    async def _is_online(self, patience: float = _PATIENCE) -> bool:
        asked = time.monotonic()
        await asyncio.sleep(patience)
        async with self._probing:
            if max(self._last_answer, self._last_probe) < asked:
                await asyncio.gather(*(self._probe(*witness) for witness in self._witnesses))
                self._last_probe = time.monotonic()
        return self._last_answer >= asked

    async def _probe(self, host: str, port: int) -> None:
        with suppress(NotRead, OSError):
            async with asyncio.timeout(_PROBE_SECONDS):
                await self._resolver.addresses(host, fresh=True)
                _, connection = await self._resolver.connect(host, port)
            connection.close()
            self._last_answer = time.monotonic()

    def _silent_hosts(self) -> int:
        return len({host for host, _ in self._held})

    def _release(self) -> list[Any]:
        held, self._held = self._held, []
        return [visit for _, visit in held]

    def _offline(self) -> NoNetwork:
        return NoNetwork("no network: sites stopped answering, so the remaining merchants were not checked")
