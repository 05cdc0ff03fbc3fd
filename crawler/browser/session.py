"""One page in a fresh browser context: no cookie or cache passes from one page to the next."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import Browser, BrowserContext, Error
from playwright.async_api import Page as Tab

from crawler.browser import scripts
from crawler.browser.pool import quietly
from crawler.browser.proxy import FilteringProxy
from crawler.browser.requests import RequestFilter
from crawler.failures import NotRead
from crawler.locating.addresses import site
from crawler.network.answers import same_address
from crawler.network.fetcher import Fetcher
from crawler.network.web import Web
from domain.documents import Gap, Page
from domain.outcomes import Outcome

SHORTEST_PROSE = 80  # characters; shorter runs are captions and footnote marks
MOST_CLICKS = 80  # on one page's panels
_STILL_SECONDS = 0.5  # with no request open and no new text for this long, the page has loaded
_RESTLESS_SECONDS = 10  # chats and trackers never fall quiet
_LOADING_SECONDS = 5  # for a quiet page that is empty, or says that it is loading
_PANEL_SECONDS = 3  # for a panel's own request
_POLL_SECONDS = 0.1
_WIDTH, _HEIGHT = 1280, 2400  # pixels; tall, so that what loads on sight is soon seen


@dataclass(frozen=True, slots=True)
class Rendered:
    page: Page | None  # None when the click led to another address
    url: str
    font_sizes: list[tuple[str, float]]
    unfinished: Gap | None = None
    obstacle: NotRead | None = None  # what kept the page from loading something, which may be why it has no text


class Session:
    def __init__(self, web: Web, fetcher: Fetcher, page: Page) -> None:
        self._web, self._page = web, page
        self._context: BrowserContext | None = None
        self._requests = RequestFilter(web, fetcher, page)

    async def read(self, browser: Browser, proxy: FilteringProxy, click: str | None, unfold: bool) -> Rendered:
        context = self._context = await browser.new_context(
            proxy={"server": proxy.url, "bypass": "<-loopback>"},
            user_agent=self._web.options.user_agent,
            locale="es-CL",
            viewport={"width": _WIDTH, "height": _HEIGHT},
            service_workers="block",
            accept_downloads=False,
        )
        context.set_default_timeout(0)
        await context.add_init_script(scripts.UNFOLDING)
        await self._requests.watch(context)
        tab = await context.new_page()
        await tab.goto(self._page.url, wait_until="commit")
        await self._settle(tab)
        if self._requests.stopped_by:
            raise self._requests.stopped_by
        if self._requests.next_address:
            return Rendered(None, self._requests.next_address, [])
        if not tab.url.startswith("http"):
            raise proxy.refusal or NotRead(Outcome.UNREACHABLE, f"{self._page.url} leads to a page that does not load")
        self._requests.stay()
        if click:
            return await self._reveal(tab, click)
        unfinished = await self._unfold(tab) if unfold else None
        return await self._capture(tab, await tab.evaluate("letraChica.markup()"), unfinished)

    async def close(self) -> None:
        if self._context:
            await quietly(self._context.close())

    async def _reveal(self, tab: Tab, label: str) -> Rendered:
        before = tab.url
        if not await tab.evaluate(scripts.CLICK_TRIGGER, label):
            raise NotRead(Outcome.NOT_FOUND, f"{before} no longer offers {label!r}")
        await self._settle(tab)
        if address := self._requests.next_address or (None if same_address(tab.url, before) else tab.url):
            return Rendered(None, address, [])
        if markup := await tab.evaluate(scripts.REVEALED, label):
            return await self._capture(tab, markup, None)
        raise NotRead(Outcome.NOT_FOUND, f"{label!r} opens nothing on {before}")

    async def _unfold(self, tab: Tab) -> Gap | None:
        """Open the panels and take in the site's own frames. Return what could not be brought out."""
        clicks, failures = 0, self._requests.failed_data
        while clicks < MOST_CLICKS and await tab.evaluate("letraChica.openNext()"):
            clicks += 1
            await self._settle(tab, _POLL_SECONDS, _PANEL_SECONDS)
        if clicks:
            await self._settle(tab)
        for frame in tab.main_frame.child_frames:
            if frame.url == "about:srcdoc" or site(frame.url) == site(tab.url):
                with suppress(Error):  # it may be gone already
                    if markup := await frame.evaluate(scripts.FRAMED_PROSE, SHORTEST_PROSE):
                        await (await frame.frame_element()).evaluate("(e, html) => { e.framedMarkup = html }", markup)
        if clicks == MOST_CLICKS or self._requests.failed_data > failures:
            return Gap.CLOSED_PANELS
        return Gap.SCRIPT_CONTENT if await tab.evaluate("letraChica.isLoading()") else None

    async def _capture(self, tab: Tab, markup: str, unfinished: Gap | None) -> Rendered:
        page = Page(tab.url, markup.encode(errors="replace"), "text/html; charset=utf-8", rendered=True)
        sizes = await tab.evaluate(scripts.FONT_SIZES, SHORTEST_PROSE)
        return Rendered(page, tab.url, sizes, unfinished, self._requests.obstacle)

    async def _settle(self, tab: Tab, still: float = _STILL_SECONDS, most: float = _RESTLESS_SECONDS) -> None:
        clock = asyncio.get_running_loop().time
        start = still_since = clock()
        progress = None
        while clock() - start < most and not self._requests.stopped_by:
            await asyncio.sleep(_POLL_SECONDS / 2 if still < _STILL_SECONDS else _POLL_SECONDS)
            before, progress = progress, None
            try:
                progress = await tab.evaluate("document.readyState === 'loading' ? null : letraChica.progress()")
                if progress is None or progress != before or self._requests.open:
                    still_since = clock()
                elif clock() - still_since >= still:
                    may_wait = still == _STILL_SECONDS and clock() - start < _LOADING_SECONDS
                    if not may_wait or self._requests.has_ended or not await tab.evaluate("letraChica.isLoading()"):
                        return
            except Error as error:
                if "navigat" not in error.message:
                    raise
