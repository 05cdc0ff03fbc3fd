"""One page in Chromium, under the same rules as a plain fetch."""

import asyncio

from crawler.browser.pool import BrowserPool, first_line
from crawler.browser.proxy import FilteringProxy
from crawler.browser.session import Rendered, Session
from crawler.failures import NotRead
from crawler.network.answers import parse_address
from crawler.network.fetcher import Fetcher
from crawler.network.web import Web
from domain.documents import Page
from domain.outcomes import Outcome

BODIES_PER_PAGE = 4  # with its scripts and styles, a page may load this many times the body limit


class Renderer:
    def __init__(self, web: Web) -> None:
        self._web, self._options = web, web.options
        self._pool = BrowserPool(web.options)

    async def render(self, fetcher: Fetcher, page: Page, click: str | None = None, *, unfold: bool = False) -> Rendered:
        """Return a fetched page once its scripts have run, or what a click on the given text reveals.

        `unfold` also opens its panels and takes in its frames.
        """
        try:
            return await self._render(fetcher, page, click, unfold)
        except NotRead as failure:
            if failure.outcome is not Outcome.BROWSER_FAILED:
                raise
        return await self._render(fetcher, page, click, unfold)  # a crash may have been the previous page's doing

    async def close(self) -> None:
        await self._pool.close()

    async def _render(self, fetcher: Fetcher, page: Page, click: str | None, unfold: bool) -> Rendered:
        url = page.url
        proxy = FilteringProxy(self._web.resolver, BODIES_PER_PAGE * self._options.max_body_bytes)
        async with self._pool.browser() as browser, proxy:
            session = Session(self._web, fetcher, page)
            with fetcher.allowance.spending(self._options.render_timeout) as seconds:
                try:
                    async with asyncio.timeout(seconds):
                        rendered = await session.read(browser, proxy, click, unfold)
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


def _failure(error: Exception, proxy: FilteringProxy) -> NotRead:
    message = first_line(error)
    if "ERR_SOCKS" in message and proxy.refusal:
        return proxy.refusal
    if "ERR_TOO_MANY_REDIRECTS" in message:
        return NotRead(Outcome.TOO_MANY_REDIRECTS, message)
    site_fault = "net::ERR_" in message and "ERR_ABORTED" not in message
    return NotRead(Outcome.UNREACHABLE if site_fault else Outcome.BROWSER_FAILED, message)
