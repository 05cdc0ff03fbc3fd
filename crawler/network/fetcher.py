"""One visit's requests. Every hop of every redirect passes the address rule, robots.txt and the throttle."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from yarl import URL

from crawler.failures import Interrupted, NoAnswer, NotRead
from crawler.network.allowance import Allowance
from crawler.network.answers import failure_for, header, location, page_of, parse_address
from crawler.network.claims import Claims, HeldHosts
from crawler.network.outage import OutageWatch
from crawler.network.resolver import Resolver
from crawler.network.robots import PARSED_BYTES, Robots, Rules
from crawler.network.throttle import Throttle, retry_after
from crawler.options import CrawlOptions
from domain.clock import now
from domain.documents import Page
from domain.outcomes import Outcome

SHORT_WAIT = timedelta(seconds=15)  # a Retry-After up to this is waited out, once
UNSPECIFIED_WAIT = timedelta(hours=1)  # after a 429 that names no time: the rest of the night, and no more
_PERMANENT, _TEMPORARY = {301, 308}, {302, 303, 307}
_PASSING_FAULTS = {502, 503, 504}
_ROBOTS_REDIRECTS = 5  # RFC 9309, 2.3.1.2
_UNCOMPRESSED = {"Accept-Encoding": "identity"}  # so that a giant robots.txt can be cut where its reading ends
_ROBOTS_PER_VISIT = 4  # origins that a visit may have in use: with and without www, a file host, a help centre


class Web:
    """What all the visits of a crawl share."""

    def __init__(
        self,
        options: CrawlOptions,
        resolver: Resolver,
        download: Callable[[Request], Awaitable[Response]],
        claims: Claims | None,
    ) -> None:
        self.options, self.resolver, self.download = options, resolver, download
        self.held = None if claims is None else HeldHosts(claims)
        self.throttle = Throttle(options.delay, self.held)
        self.robots = Robots(size=_ROBOTS_PER_VISIT * max(options.concurrency, 32))
        self.outage = OutageWatch(options, resolver)


@dataclass(frozen=True, slots=True)
class Fetched:
    page: Page
    address: str  # what to ask for next time: the one asked for, or where it has moved for good
    redirected: bool
    not_modified: bool


class Fetcher:
    def __init__(self, web: Web) -> None:
        self._web, self._options = web, web.options
        self._cookies: CookieJar | None = None
        self.allowance = Allowance(web.options.site_timeout)
        self.retry_after: datetime | None = None
        self.silent_host: str | None = None

    async def get(self, address: str, headers: Mapping[str, str] | None = None) -> Fetched:
        """The page, or NotRead. The headers go with the first hop only: a validator belongs to one address."""
        url, settled = parse_address(address), True
        for hop in range(self._options.max_redirects + 1):
            response = await self._send(url, headers if hop == 0 else None, await self.permission(url))
            if (following := _redirect(url, response)) is None:
                not_modified = response.status == 304 and hop == 0 and bool(headers)
                if not not_modified and (failure := failure_for(response.status, str(url))):
                    raise failure
                return Fetched(page_of(url, response), address, hop > 0, not_modified)
            url, settled = following, settled and response.status in _PERMANENT
            address = str(url) if settled else address
        raise NotRead(Outcome.TOO_MANY_REDIRECTS, f"{address} redirects more than {self._options.max_redirects} times")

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
    async def turn(self, url: URL, rules: Rules | None) -> AsyncIterator[None]:
        crawl_delay = rules.crawl_delay if rules else 0.0
        self._stay_away(url)
        if crawl_delay > self._options.delay:
            self.allowance.charge(crawl_delay - self._options.delay, f"a Crawl-delay of {crawl_delay:g} s")
        addresses = await self._web.resolver.addresses(url.raw_host or "")
        async with self._web.throttle.turn(url.raw_authority, min(addresses), crawl_delay):
            self._stay_away(url)
            yield

    def forget_cookies(self) -> None:
        self._cookies = None

    async def _download_robots(self, url: URL) -> tuple[int, bytes]:
        for _ in range(_ROBOTS_REDIRECTS + 1):
            response = await self._send(url, _UNCOMPRESSED, None)
            if (following := _redirect(url, response)) is None:
                return response.status, response.body
            url = following
        raise NotRead(Outcome.TOO_MANY_REDIRECTS, "robots.txt redirects without end")

    async def _send(self, url: URL, headers: Mapping[str, str] | None, rules: Rules | None) -> Response:
        """Only robots.txt itself is asked for without rules."""
        try:
            async with self.turn(url, rules):
                response = await self._try_twice(url, headers, rules)
                if until := _asked_to_wait(response):
                    self._web.throttle.close(url.raw_authority, until)
                    raise _backed_off(url, until)
                return response
        except NotRead as failure:
            self._note(url, failure)
            raise

    async def _try_twice(self, url: URL, headers: Mapping[str, str] | None, rules: Rules | None) -> Response:
        """A passing fault earns one more try. The turn is kept meanwhile, so that no other visit gets in."""
        wait, enough = timedelta(), None if rules else PARSED_BYTES
        try:
            response = await self._download(url, headers, enough)
        except Interrupted:
            pass
        else:
            if until := _asked_to_wait(response):
                wait = until - now()
            if wait > SHORT_WAIT or not (until or response.status in _PASSING_FAULTS):
                return response
        self.allowance.charge(max(wait.total_seconds(), 0), "the site's Retry-After")
        await asyncio.sleep(max(wait.total_seconds(), self._options.delay, rules.crawl_delay if rules else 0))
        return await self._download(url, headers, enough)

    async def _download(self, url: URL, headers: Mapping[str, str] | None, enough: int | None) -> Response:
        with self.allowance.spending(self._options.request_timeout) as seconds:
            limit = self._options.max_body_bytes
            meta = {"download_timeout": seconds, "download_maxsize": limit, "download_slot": "", "verbatim_url": True}
            request = Request(str(url.with_fragment(None)), headers=headers, meta={**meta, "enough": enough})
            if self._cookies:
                self._cookies.add_cookie_header(request)
            try:
                response = await self._web.download(request)
            except NotRead:
                raise
            except IgnoreRequest:
                raise NotRead(Outcome.TOO_LARGE, f"{url} unpacks to more than {limit:,} bytes") from None
            except Exception as error:  # each decompressor has errors of its own
                raise NotRead(Outcome.UNREADABLE, f"{url} cannot be decoded ({type(error).__name__})") from None
        self._web.outage.answered(url.raw_host or "", url.port or 0)
        if header(response, "cf-mitigated") == "challenge":
            return response.replace(status=403)  # whatever its own status, it must not be retried
        # Some sites redirect until their cookie comes back. Any other cookie could only vary the page.
        if b"Set-Cookie" in response.headers and response.status in _PERMANENT | _TEMPORARY:
            self._cookies = self._cookies or CookieJar()
            self._cookies.extract_cookies(response, request)
        return response

    def _stay_away(self, url: URL) -> None:
        if until := self._web.throttle.closed_until(url.raw_authority):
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


def _asked_to_wait(response: Response) -> datetime | None:
    if response.status not in (429, 503):
        return None
    return retry_after(header(response, "Retry-After")) or (
        now() + UNSPECIFIED_WAIT if response.status == 429 else None
    )


def _backed_off(url: URL, until: datetime) -> NotRead:
    return NotRead(Outcome.BACKED_OFF, f"{url.host} asked us to stay away until {until:%Y-%m-%d %H:%M} UTC")
