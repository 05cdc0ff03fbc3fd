"""What a page may ask for in the browser.

The browser loads no page by itself. Each comes from the plain fetcher, once, and only if it is no challenge: so a
challenge's script never runs, and a page that sets a cookie and reloads gains nothing.
"""

from contextlib import suppress
from html import escape

from playwright.async_api import BrowserContext, Error, Request, Response, Route

from crawler.extraction.formats import Format, sniff
from crawler.failures import NotRead
from crawler.locating.addresses import site
from crawler.network.answers import parse_address
from crawler.network.fetcher import Fetcher
from crawler.network.web import Web
from domain.documents import Page
from domain.outcomes import Outcome

MOST_PAGES = 5  # that scripts may lead through
_NEVER_TEXT = {"image", "media", "font", "ping", "manifest"}
_DATA = {"xhr", "fetch"}
_ASSETS = {"script", "stylesheet"}


class RequestFilter:
    def __init__(self, web: Web, fetcher: Fetcher, first: Page) -> None:
        self._web, self._fetcher, self._site = web, fetcher, site(first.url)
        self._waiting: Page | None = first
        self._shown: list[str] = []
        self._may_leave = True
        self.open: set[Request] = set()
        self.next_address: str | None = None  # to be fetched plainly: it may be a PDF
        self.stopped_by: NotRead | None = None
        self.obstacle: NotRead | None = None
        self.failed_data = 0  # requests to the site itself that were forbidden or failed

    @property
    def has_ended(self) -> bool:
        """Whether there is reason to think that what the page waits for will not come."""
        return bool(self.next_address or self.obstacle or self.failed_data)

    async def watch(self, context: BrowserContext) -> None:
        self._context = context
        context.on("request", lambda request: self.open.add(request))
        context.on("requestfinished", lambda request: self.open.discard(request))
        context.on("requestfailed", lambda request: self.open.discard(request))
        context.on("response", self._note_response)
        await context.route("**/*", self._route)

    def stay(self) -> None:
        """Block further navigation, and only record where a click would lead."""
        self._may_leave = False

    async def _route(self, route: Route) -> None:
        with suppress(Exception):  # the context may close while an answer is on its way
            if _leaves_the_page(route.request):
                await self._show_page(route)
            elif await self._admits(route.request):
                await route.continue_()
            else:
                await route.abort("aborted")

    async def _show_page(self, route: Route) -> None:
        url = route.request.url
        try:
            page = await self._page_at(url)
        except NotRead as failure:
            page, self.stopped_by = None, failure
        if page is None:
            return await route.abort("aborted")
        await self._pass_cookies()
        if self._shown and page.url.partition("#")[0] != url:
            self._waiting = page  # a redirect, which the browser would follow unseen
            refresh = f'<meta http-equiv="refresh" content="0;url={escape(page.url)}">'
            return await route.fulfill(body=refresh, content_type="text/html")
        self._shown.append(url)
        return await route.fulfill(body=page.body, content_type=page.content_type or "text/html")

    async def _page_at(self, url: str) -> Page | None:
        page, self._waiting = self._waiting, None
        if page:
            return page
        if not self._may_leave:
            self.next_address = url
        elif url in self._shown:
            self.obstacle = NotRead(Outcome.BLOCKED, f"{url} reloads itself, as a check for robots does")
        elif len(self._shown) >= MOST_PAGES:
            raise NotRead(Outcome.TOO_MANY_REDIRECTS, f"scripts lead on and on, through {url}")
        else:
            page = (await self._fetcher.get(url)).page
            if closed := await self._web.closure(page):
                raise NotRead(closed[0], f"{page.url}: {closed[1]}")
            if sniff(page) is Format.HTML:
                return page
            self.next_address = url
        return None

    async def _pass_cookies(self) -> None:
        for one in self._fetcher.cookies.all():
            domain = one.domain.removesuffix(".local") if one.domain == "localhost.local" else one.domain
            with suppress(Error):  # Chromium is stricter than our jar
                await self._context.add_cookies(
                    [
                        {
                            "name": one.name,
                            "value": one.value or "",
                            "domain": domain,
                            "path": one.path,
                            "secure": one.secure,
                        }
                    ]
                )

    async def _admits(self, request: Request) -> bool:
        if request.resource_type in _NEVER_TEXT:
            return False
        try:
            with Fetcher(self._web) as fetcher:
                await fetcher.permission(parse_address(request.url))
        except NotRead as failure:
            if failure.outcome is Outcome.BLOCKED and request.resource_type in _ASSETS:
                return True  # hosts of libraries refuse every address that is not one of their files
            is_own = site(request.url) == self._site
            if failure.outcome in (Outcome.ROBOTS, Outcome.BLOCKED) and (is_own or request.resource_type in _DATA):
                self.obstacle = self.obstacle or failure
            self.failed_data += is_own and request.resource_type in _DATA
            return False
        return True

    def _note_response(self, response: Response) -> None:
        is_own_data = response.request.resource_type in _DATA and site(response.url) == self._site
        self.failed_data += is_own_data and response.status >= 400


def _leaves_the_page(request: Request) -> bool:
    if not request.is_navigation_request():
        return False
    try:
        return request.frame.parent_frame is None
    except Error:  # a new window has no frame yet
        return True
