"""One visit's requests. Every hop of every redirect passes the address rule, robots.txt and the throttle."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from scrapy import Request
from scrapy.http import Response
from yarl import URL

from crawler.failures import Interrupted, NoAnswer, NotRead
from crawler.network import rate_limits
from crawler.network.allowance import Allowance
from crawler.network.answers import (
    failure_for,
    header,
    is_a_small_page,
    is_marked_as_challenge,
    location,
    page_of,
    parse_address,
)
from crawler.network.budget import NoRoom, Share
from crawler.network.cookies import Cookies
from crawler.network.robots import PARSED_BYTES, Rules
from crawler.network.web import Web
from domain.clock import now
from domain.documents import Page
from domain.outcomes import Outcome

_PERMANENT, _TEMPORARY = {301, 308}, {302, 303, 307}
_MISSING = {404, 410}
_PASSING_FAULTS = {502, 503, 504}
_TOO_MANY_REQUESTS = {429, 430}  # the second is Shopify's
_ROBOTS_REDIRECTS = 5  # RFC 9309, 2.3.1.2
_UNCOMPRESSED = {"Accept-Encoding": "identity"}  # so that a giant robots.txt can be cut where its reading ends


@dataclass(frozen=True, slots=True)
class Fetched:
    page: Page
    address: str  # what to ask for next time: the one asked for, or where it has moved for good
    redirects: tuple[str, ...]  # the addresses that led to the page
    not_modified: bool


class Fetcher:
    """Fetches the pages of one visit. Use it in a `with` block, which frees its share of the download budget."""

    def __init__(self, web: Web) -> None:
        self._web, self._options = web, web.options
        self._share = Share(web.budget)
        self.cookies = Cookies()
        self.allowance = Allowance(web.options.site_timeout)
        self.retry_after: datetime | None = None
        self.silent_host: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._share.release()

    async def get(self, address: str, headers: Mapping[str, str] | None = None) -> Fetched:
        """Return the page, or raise NotRead. The headers go with the first hop only, as a validator must."""
        url, settled = parse_address(address), True
        redirects: list[str] = []
        while len(redirects) <= self._options.max_redirects:
            response = await self._send(url, None if redirects else headers, await self.permission(url))
            if (following := _redirect(url, response)) is None:
                page = page_of(url, response)
                not_modified = response.status == 304 and not redirects and bool(headers)
                if not not_modified and (failure := failure_for(response.status, str(url), page)):
                    # Suspended accounts and password pages come with any status.
                    may_say_why = is_a_small_page(page.body) and response.status not in _MISSING
                    if may_say_why and (closed := await self._web.closure(page)):
                        raise NotRead(closed[0], f"{failure}: {closed[1]}")
                    raise failure
                return Fetched(page, address, tuple(redirects), not_modified)
            redirects.append(str(url))
            url, settled = following, settled and response.status in _PERMANENT
            address = str(url) if settled else address
        raise NotRead(Outcome.TOO_MANY_REDIRECTS, f"{address} redirects more than {self._options.max_redirects} times")

    async def ask_once(self, url: URL) -> Response:
        """Send one request under the address rule and the size and time limits, for an API client that paces itself."""
        await self._web.resolver.addresses(url.raw_host or "")
        try:
            return await self._download(url, None, None)
        except NoRoom:
            await self._share.wait_for_lane()
            return await self._download(url, None, None)

    async def rules(self, url: URL) -> Rules:
        try:
            return await self._web.robots.rules(url, self._download_robots)
        except NotRead as failure:
            self._note(url, failure)
            raise

    async def permission(self, url: URL) -> Rules:
        rules = await self.rules(url)
        if not rules.allows(url):
            raise NotRead(Outcome.ROBOTS, f"robots.txt forbids {url}")
        return rules

    @asynccontextmanager
    async def _host_turn(self, url: URL, rules: Rules | None) -> AsyncIterator[str]:
        crawl_delay = rules.crawl_delay if rules else 0.0
        address = min(await self._web.resolver.addresses(url.raw_host or ""))
        self._stay_away(url, address)
        if crawl_delay > self._options.delay:
            self.allowance.charge(crawl_delay - self._options.delay, f"a Crawl-delay of {crawl_delay:g} s")
        async with self._web.throttle.host_turn(url.raw_authority, crawl_delay):
            yield address

    async def _download_robots(self, url: URL) -> tuple[int, bytes]:
        for _ in range(_ROBOTS_REDIRECTS + 1):
            response = await self._send(url, _UNCOMPRESSED, None)
            if (following := _redirect(url, response)) is None:
                if is_a_small_page(response.body) and response.status not in _MISSING:
                    closed = await self._web.closure(page_of(url, response))
                    # A parked domain shows its page at any address, and its home page will tell.
                    if closed and (closed[0] is Outcome.BLOCKED or response.status >= 400):
                        raise NotRead(closed[0], f"{url}: {closed[1]}")
                return response.status, response.body
            url = following
        raise NotRead(Outcome.TOO_MANY_REDIRECTS, "robots.txt redirects without end")

    async def _send(self, url: URL, headers: Mapping[str, str] | None, rules: Rules | None) -> Response:
        """Send one request and note any failure. `rules` is None only for the request for robots.txt itself."""
        try:
            try:
                return await self._ask_with_retries(url, headers, rules)
            except NoRoom:
                pass
            await self._share.wait_for_lane()
            return await self._ask_with_retries(url, headers, rules)
        except NotRead as failure:
            self._note(url, failure)
            raise

    async def _ask_with_retries(self, url: URL, headers: Mapping[str, str] | None, rules: Rules | None) -> Response:
        """Try again once after a passing fault, and several times after a rate limit. The host's turn is kept."""
        faults = refusals = 0
        async with self._host_turn(url, rules) as address:
            while True:
                async with self._web.throttle.address_turn(address):
                    self._stay_away(url, address)
                    asked_at, wait = time.monotonic(), 0.0
                    try:
                        response = await self._download(url, headers, None if rules else PARSED_BYTES)
                    except Interrupted:
                        if (faults := faults + 1) > 1:
                            raise
                    else:
                        if _asks_to_wait(response):
                            wait = self._slow_down(url, address, response, asked_at, refusals := refusals + 1)
                        elif response.status not in _PASSING_FAULTS or (faults := faults + 1) > 1:
                            self._web.throttle.limits.answered(address, asked_at)
                            return response
                await asyncio.sleep(max(wait, self._options.delay, rules.crawl_delay if rules else 0))

    def _slow_down(self, url: URL, address: str, response: Response, asked_at: float, refusals: int) -> float:
        """Return the seconds to wait before the next try, or raise NotRead if there is none tonight."""
        throttle, until = self._web.throttle, rate_limits.retry_after(header(response, "Retry-After"))
        named = max((until - now()).total_seconds(), 0) if until else None
        is_limit = response.status in _TOO_MANY_REQUESTS  # and not one site's maintenance
        if until and (until - now() > rate_limits.LONGEST_WAIT or (refusals > 1 and not is_limit)):
            throttle.close(url.raw_authority, until := max(until, now() + timedelta(seconds=1)))
        elif is_limit and not throttle.limits.refused(address, url.raw_authority, asked_at, named):
            throttle.close(address, until := now() + rate_limits.ABSENCE)
            throttle.close(url.raw_authority, until)
        elif refusals == rate_limits.TRIES:
            throttle.close(url.raw_authority, until := now() + rate_limits.ABSENCE)
        else:
            # A time that was named and proved too short is not believed again.
            return named if named is not None and refusals == 1 else max(named or 0, rate_limits.PAUSES[refusals - 1])
        raise _backed_off(url, until)

    async def _download(self, url: URL, headers: Mapping[str, str] | None, enough: int | None) -> Response:
        size = 0
        with self.allowance.spending(self._options.request_timeout) as seconds:
            meta = {
                "download_timeout": seconds,
                "download_maxsize": self._options.max_body_bytes,
                "download_slot": "",
                "verbatim_url": True,
                "enough": enough,
                "share": self._share,
            }
            request = Request(str(url.with_fragment(None)), headers=headers, meta=meta)
            self.cookies.add_to(request)
            try:
                response = await self._web.download(request)
                size = len(response.body)
            finally:
                self._share.settle(size)
        self._web.outage.answered(url.raw_host or "", url.port or 0)
        if is_marked_as_challenge(response):
            return response.replace(status=403)  # whatever its own status, it must not be retried
        self.cookies.keep(response, request)
        return response

    def _stay_away(self, url: URL, address: str) -> None:
        throttle = self._web.throttle
        if until := throttle.closed_until(url.raw_authority) or throttle.closed_until(address):
            throttle.close(url.raw_authority, until)
            raise _backed_off(url, until)

    def _note(self, url: URL, failure: NotRead) -> None:
        if isinstance(failure, NoAnswer):
            self.silent_host = url.raw_host
        elif until := self._web.throttle.closed_until(url.raw_authority):
            self.retry_after = max(until, self.retry_after or until)


def _redirect(url: URL, response: Response) -> URL | None:
    if response.status not in _PERMANENT | _TEMPORARY or not (address := location(response)):
        return None
    following = parse_address(address, base=url)
    return following if following.fragment else following.with_fragment(url.fragment or None)


def _asks_to_wait(response: Response) -> bool:
    if response.status == 503:
        return rate_limits.retry_after(header(response, "Retry-After")) is not None
    return response.status in _TOO_MANY_REQUESTS


def _backed_off(url: URL, until: datetime) -> NotRead:
    return NotRead(Outcome.BACKED_OFF, f"{url.host} asked us to stay away until {until:%Y-%m-%d %H:%M} UTC")
