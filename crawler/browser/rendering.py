"""One page in Chromium, under the same rules as a plain fetch."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import Browser, BrowserContext, Error, Response, Route
from playwright.async_api import Page as Tab

from crawler.browser import scripts
from crawler.browser.pool import BrowserPool, first_line, quietly
from crawler.browser.proxy import FilteringProxy
from crawler.failures import NotRead
from crawler.network.answers import failure_for, parse_address, same_address
from crawler.network.fetcher import Fetcher
from crawler.network.web import Web
from domain.documents import Page
from domain.outcomes import Outcome

BODIES_PER_PAGE = 4  # with its scripts and styles, a page may load this many times the body limit
SHORTEST_PROSE = 80  # characters; shorter runs are captions and footnote marks
_NEVER_TEXT = {"image", "media", "font", "ping", "manifest"}
_STILL_SECONDS = 0.5  # with no request open and no new text for this long, the page has loaded
_RESTLESS_SECONDS = 10  # chats and trackers never fall quiet
_POLL_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Rendered:
    page: Page | None  # None when the click led to another address
    url: str
    font_sizes: list[tuple[str, float]]


class Renderer:
    def __init__(self, web: Web) -> None:
        self._web, self._options = web, web.options
        self._pool = BrowserPool(web.options)

    async def render(self, fetcher: Fetcher, address: str, click: str | None = None) -> Rendered:
        """The page once its scripts have run, or what a click on the given text reveals."""
        try:
            return await self._render(fetcher, address, click)
        except NotRead as failure:
            if failure.outcome is not Outcome.BROWSER_FAILED:
                raise
        return await self._render(fetcher, address, click)  # a crash may have been the previous page's doing

    async def close(self) -> None:
        await self._pool.close()

    async def _render(self, fetcher: Fetcher, address: str, click: str | None) -> Rendered:
        url = parse_address(address)
        async with fetcher.turn(url, await fetcher.permission(url)):
            pass  # not kept, since the page's own requests may need a robots.txt from this host
        proxy = FilteringProxy(self._web.resolver, BODIES_PER_PAGE * self._options.max_body_bytes)
        async with self._pool.browser() as browser, proxy:
            session = _Session(self._web)
            with fetcher.allowance.spending(self._options.render_timeout) as seconds:
                try:
                    async with asyncio.timeout(seconds):
                        rendered = await session.read(browser, proxy, str(url), click)
                except TimeoutError:
                    raise NotRead(Outcome.TIMEOUT, f"{url} took more than {seconds:.3g} s in the browser") from None
                except NotRead:
                    raise
                except Exception as error:
                    raise proxy.overflow or _failure(error, proxy) from None
                finally:
                    await session.close()
        if proxy.overflow:
            raise proxy.overflow
        if rendered.page and len(rendered.page.body) > self._options.max_body_bytes:
            raise NotRead(Outcome.TOO_LARGE, f"{url} grows past {self._options.max_body_bytes:,} bytes in the browser")
        await fetcher.permission(parse_address(rendered.url))
        return rendered


class _Session:
    """A fresh context: no cookie or cache passes from one page to the next."""

    def __init__(self, web: Web) -> None:
        self._web = web
        self._context: BrowserContext | None = None
        self._open_requests: set[object] = set()
        self._last_document: Response | None = None
        self._next_address: str | None = None
        self._stopped_by: NotRead | None = None
        self._clicked = False

    async def read(self, browser: Browser, proxy: FilteringProxy, url: str, click: str | None) -> Rendered:
        context = self._context = await browser.new_context(
            proxy={"server": proxy.url, "bypass": "<-loopback>"},
            user_agent=self._web.options.user_agent,
            locale="es-CL",
            service_workers="block",
            accept_downloads=False,
        )
        context.set_default_timeout(0)
        context.on("request", lambda request: self._open_requests.add(request))
        context.on("requestfinished", lambda request: self._open_requests.discard(request))
        context.on("requestfailed", lambda request: self._open_requests.discard(request))
        await context.route("**/*", self._filter)
        tab = self._tab = await context.new_page()
        tab.on("response", self._note_document)
        await tab.goto(url, wait_until="domcontentloaded")
        await self._settle(tab)
        if self._stopped_by:
            raise self._stopped_by
        if not tab.url.startswith("http"):
            raise proxy.refusal or NotRead(Outcome.UNREACHABLE, f"{url} leads to a page that does not load")
        if self._last_document and (failure := failure_for(self._last_document.status, tab.url)):
            raise failure
        return await (self._reveal(tab, click) if click else self._capture(tab, await tab.content()))

    async def close(self) -> None:
        if self._context:
            await quietly(self._context.close())

    async def _reveal(self, tab: Tab, label: str) -> Rendered:
        before, self._clicked = tab.url, True
        if not await tab.evaluate(scripts.CLICK_TRIGGER, label):
            raise NotRead(Outcome.NOT_FOUND, f"{before} no longer offers {label!r}")
        await self._settle(tab)
        if address := self._next_address or (None if same_address(tab.url, before) else tab.url):
            return Rendered(None, address, [])
        if markup := await tab.evaluate(scripts.REVEALED, label):
            return await self._capture(tab, markup)
        raise NotRead(Outcome.NOT_FOUND, f"{label!r} opens nothing on {before}")

    @staticmethod
    async def _capture(tab: Tab, markup: str) -> Rendered:
        page = Page(tab.url, markup.encode(errors="replace"), "text/html; charset=utf-8", rendered=True)
        return Rendered(page, tab.url, await tab.evaluate(scripts.FONT_SIZES, SHORTEST_PROSE))

    async def _settle(self, tab: Tab) -> None:
        clock = asyncio.get_running_loop().time
        start = still_since = clock()
        length = None
        while clock() - still_since < _STILL_SECONDS and clock() - start < _RESTLESS_SECONDS:
            await asyncio.sleep(_POLL_SECONDS)
            before, length = length, None
            try:
                await tab.evaluate(scripts.SCROLL_TO_FOOTER)
                length = await tab.evaluate(scripts.TEXT_LENGTH)
            except Error as error:
                if "navigat" not in error.message:
                    raise
            if length is None or length != before or self._open_requests:
                still_since = clock()

    async def _filter(self, route: Route) -> None:
        with suppress(Exception):  # the context may close while robots.txt is on its way
            await (route.continue_() if await self._admits(route) else route.abort("aborted"))

    async def _admits(self, route: Route) -> bool:
        request = route.request
        if request.resource_type in _NEVER_TEXT:
            return False
        leaves = False
        if request.is_navigation_request():
            try:
                leaves = request.frame.parent_frame is None
            except Error:  # a new window has no frame yet
                leaves = True
        if leaves and self._clicked:
            self._next_address = request.url  # to be fetched plainly: it may be a PDF
            return False
        try:
            await Fetcher(self._web).permission(parse_address(request.url))
        except NotRead as failure:
            self._stopped_by = failure if leaves else self._stopped_by
            return False
        return True

    def _note_document(self, response: Response) -> None:
        if response.request.is_navigation_request() and response.frame is self._tab.main_frame:
            self._last_document = response


def _failure(error: Exception, proxy: FilteringProxy) -> NotRead:
    message = first_line(error)
    if "ERR_SOCKS" in message and proxy.refusal:
        return proxy.refusal
    if "ERR_TOO_MANY_REDIRECTS" in message:
        return NotRead(Outcome.TOO_MANY_REDIRECTS, message)
    site_fault = "net::ERR_" in message and "ERR_ABORTED" not in message
    return NotRead(Outcome.UNREACHABLE if site_fault else Outcome.BROWSER_FAILED, message)
