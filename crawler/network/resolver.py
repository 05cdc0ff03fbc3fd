"""Names to allowed addresses. Every connection, the browser's too, goes to an address that came from here."""

import asyncio
import socket
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from crawler.failures import NoAnswer, NotRead
from crawler.network.addresses import is_allowed, is_localhost, literal
from crawler.options import Network
from domain.outcomes import Outcome

Resolve = Callable[..., Sequence[Any]]  # shaped like socket.getaddrinfo

_LOOKUP_SECONDS = 15  # the system's resolver gives up on two servers before this
_CACHE_SECONDS = 120  # about one visit
_CACHE_SIZE = 4096  # above the hosts in use at once


def look_up(host: str, resolve: Resolve) -> Future[list[str]]:
    """Resolve a host on a daemon thread, since a look-up cannot be cancelled and must not block the process's exit."""
    answer: Future[list[str]] = Future()
    answer.set_running_or_notify_cancel()

    def ask() -> None:
        try:
            answer.set_result(list(dict.fromkeys(row[4][0] for row in resolve(host, None, 0, socket.SOCK_STREAM))))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, name="look-up", daemon=True).start()
    return answer


class Resolver:
    def __init__(self, network: Network, resolve: Resolve = socket.getaddrinfo) -> None:
        self.network = network
        self.resolve = resolve
        self._cache: dict[str, tuple[float, list[str]]] = {}

    async def addresses(self, host: str, *, fresh: bool = False) -> list[str]:
        """Return the host's allowed addresses, or raise NotRead if there is none."""
        expires, allowed = self._cache.get(host, (0.0, []))
        if fresh or expires < time.monotonic():
            allowed = [address for address in await self._all_addresses(host) if is_allowed(address, self.network)]
            self._cache.pop(host, None)
            self._cache[host] = (time.monotonic() + _CACHE_SECONDS, allowed)
            if len(self._cache) > _CACHE_SIZE:
                del self._cache[next(iter(self._cache))]
        if not allowed:
            raise NotRead(Outcome.REFUSED_ADDRESS, f"{host} is outside the {self.network} network")
        return allowed

    async def connect(self, host: str, port: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        *others, last = await self.addresses(host)
        for address in others:
            try:
                return await asyncio.open_connection(address, port)
            except OSError:
                continue
        return await asyncio.open_connection(last, port)

    async def _all_addresses(self, host: str) -> list[str]:
        if literal(host):
            return [host]
        if is_localhost(host):
            return ["127.0.0.1", "::1"]
        if self.network == "loopback":
            return []
        try:
            return await asyncio.wait_for(asyncio.wrap_future(look_up(host, self.resolve)), _LOOKUP_SECONDS)
        except OSError:
            raise NoAnswer(Outcome.UNREACHABLE, f"the name {host} does not resolve") from None
        except ValueError:
            raise NotRead(Outcome.UNREACHABLE, f"{host} is not a valid host name") from None
