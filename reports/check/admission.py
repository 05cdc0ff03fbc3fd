"""Who may start a check, and how much they may send. A request is judged by its headers, before its body is read."""

import asyncio
import ipaddress
import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from reports.check.notices import Refused
from reports.web.access import refuse_cross_site

# The browser derives it from the public key in the extension's manifest, and no web page can send it.
EXTENSION_ORIGIN = "chrome-extension://jghanddooehphmjhkegceckgbipnkfbe"
MINUTE = 60
AT_ONCE_EACH = 2  # for one visitor, who then cannot take every place
BUSY_SECONDS = 5  # about what a long document takes
ENVELOPE = 16_384  # bytes beside the file itself: the form's boundaries, the file's name and the page's address


@dataclass(frozen=True, slots=True)
class Limits:
    megabytes: int
    per_minute: int
    at_once: int
    clauses: int = 5000  # ten times the longest real terms
    upload_seconds: float = 120  # 10 MB on a slow phone; a stalled upload must give up its place

    @property
    def body_bytes(self) -> int:
        return self.megabytes * 1_000_000 + ENVELOPE


class Admission:
    """Limits how many checks may start.

    Used from the event loop alone, so it needs no lock. It remembers a visitor's address for a minute.
    """

    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self._limits, self._clock = limits, clock
        self._started: deque[tuple[float, str]] = deque()
        self._running: Counter[str] = Counter()

    @contextmanager
    def place(self, address: str) -> Iterator[None]:
        visitor, now = _visitor(address), self._clock()
        while self._started and self._started[0][0] <= now - MINUTE:
            self._started.popleft()
        own = [when for when, who in self._started if who == visitor]
        if len(own) >= self._limits.per_minute:
            wait = math.ceil(own[0] + MINUTE - now)
            raise Refused(429, "too-often", self._limits.per_minute, wait, retry_after=wait)
        if self._running[visitor] >= AT_ONCE_EACH:
            raise Refused(429, "too-many-at-once", AT_ONCE_EACH, retry_after=BUSY_SECONDS)
        if self._running.total() >= self._limits.at_once:
            raise Refused(503, "busy", retry_after=BUSY_SECONDS)
        self._started.append((now, visitor))
        self._running[visitor] += 1
        try:
            yield
        finally:
            self._running -= Counter([visitor])


def is_from_extension(request: Request) -> bool:
    return request.headers.get("origin") == EXTENSION_ORIGIN


def refuse_other_sites(request: Request) -> None:
    if not is_from_extension(request):
        try:
            refuse_cross_site(request)
        except HTTPException as error:
            raise Refused(error.status_code, "foreign") from None


async def limited_body(request: Request, limits: Limits) -> bytes:
    """Read the body into memory, within the size and time limits.

    The framework's own form reader would spool an upload to a temporary file.
    """
    too_big = Refused(413, "too-big", limits.megabytes)
    if int(request.headers.get("content-length", 0)) > limits.body_bytes:
        raise too_big
    body = bytearray()
    try:
        async with asyncio.timeout(limits.upload_seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.body_bytes:  # a chunked request declares no length
                    raise too_big
    except (TimeoutError, ClientDisconnect):
        raise Refused(408, "slow-upload", limits.upload_seconds) from None
    return bytes(body)


def _visitor(address: str) -> str:
    """Return the key that identifies a visitor: the address, or for IPv6 its /64, which is one subscriber's."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
