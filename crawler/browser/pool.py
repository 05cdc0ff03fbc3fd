"""A few Chromium instances, each started on first use and replaced when it has grown, hung or died."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Browser, Playwright, async_playwright

from crawler.chromium import launch_failure, launch_options
from crawler.failures import NotRead
from crawler.options import CrawlOptions
from domain.outcomes import Outcome

PAGES_PER_BROWSER = 50  # it grows by some megabytes with each
_START_SECONDS = 60  # a cold start on a small, busy machine
_CLOSE_SECONDS = 3  # after this the driver is stopped, which kills its browser
# Nothing may bypass the proxy: no look-ups of Chromium's own, and no UDP.
_CONFINEMENT = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)


class BrowserPool:
    def __init__(self, options: CrawlOptions) -> None:
        self._instances = [_Instance(options) for _ in range(options.browsers)]
        self._idle: asyncio.LifoQueue[_Instance] = asyncio.LifoQueue()
        for instance in self._instances:
            self._idle.put_nowait(instance)

    @asynccontextmanager
    async def browser(self) -> AsyncIterator[Browser]:
        """Lend a browser to the caller alone. It is replaced unless the caller closes its context."""
        instance = await self._idle.get()
        try:
            yield await instance.ready()
        finally:
            self._idle.put_nowait(instance)

    async def close(self) -> None:
        await asyncio.gather(*(instance.close() for instance in self._instances))


class _Instance:
    def __init__(self, options: CrawlOptions) -> None:
        self._options, self._pages = options, 0
        self._driver: Playwright | None = None
        self._browser: Browser | None = None

    async def ready(self) -> Browser:
        browser = self._browser
        if not browser or not browser.is_connected() or browser.contexts or self._pages >= PAGES_PER_BROWSER:
            await self.close()
            browser = self._browser = await self._launch()
        self._pages += 1
        return browser

    async def close(self) -> None:
        browser, driver, self._browser, self._driver, self._pages = self._browser, self._driver, None, None, 0
        if browser:
            await quietly(browser.close())
        if driver:
            await quietly(driver.stop())

    async def _launch(self) -> Browser:
        launch = launch_options(self._options.chromium)
        launch["args"] += _CONFINEMENT
        try:
            async with asyncio.timeout(_START_SECONDS):
                self._driver = await async_playwright().start()
                return await self._driver.chromium.launch(**launch)
        except Exception as error:
            raise NotRead(Outcome.BROWSER_FAILED, launch_failure(error)) from None


async def quietly(closing: Awaitable[None]) -> None:
    """Await a closing call with a time limit, ignoring errors: the browser may be dead or hung already."""
    with suppress(Exception):
        await asyncio.wait_for(closing, _CLOSE_SECONDS)


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:200] or type(error).__name__
