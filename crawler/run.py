"""Running a crawl in this process."""

import asyncio
import gc
import logging
import signal
import socket
import sys
import threading
from contextlib import suppress
from typing import Any, TypeVar

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings

from crawler.network.claims import Claims
from crawler.network.resolver import Resolve
from crawler.options import CrawlOptions
from crawler.spiders.guarded import GuardedSpider
from crawler.spiders.terms import TermsSpider
from crawler.store import CrawlStore

AnySpider = TypeVar("AnySpider", bound=GuardedSpider)

_OBJECTS_PER_COLLECTION = 20_000  # at Python's default, the collector keeps rescanning the visits in flight
_OPEN_FILES = 10_240  # a socket for each visit and the idle ones beside them; also the most that macOS grants


def crawl(
    store: CrawlStore, options: CrawlOptions, resolve: Resolve = socket.getaddrinfo, claims: Claims | None = None
) -> bool:
    """Visit each of the store's targets, and record each visit. False if SIGTERM or SIGINT ended it early.

    Raises NoNetwork if the network drops, and whatever the store or the claims raise.
    """
    return run_spider(TermsSpider, options, store=store, resolve=resolve, claims=claims).finished


def run_spider(kind: type[AnySpider], options: CrawlOptions, **given: Any) -> AnySpider:
    """Run a spider until it ends or a signal stops it, and return it. Raises whatever its work raised."""
    _allow_more_files()
    for name in ("scrapy", "asyncio"):  # they warn of each faulty site, whose outcome already tells it
        if logging.getLogger(name).level == logging.NOTSET:
            logging.getLogger(name).setLevel(logging.ERROR)
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        return asyncio.run(_run(kind, options, given))
    finally:
        gc.set_threshold(*thresholds)


async def _run(kind: type[AnySpider], options: CrawlOptions, given: dict[str, Any]) -> AnySpider:
    stop = asyncio.Event()
    if threading.current_thread() is threading.main_thread() and sys.platform != "win32":
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    runner = AsyncCrawlerRunner(settings)
    crawler = runner.create_crawler(kind)
    await runner.crawl(crawler, options=options, stop=stop, **given)
    spider = crawler.spider
    assert isinstance(spider, kind)
    if spider.error:
        raise spider.error
    return spider


def _allow_more_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(hard, _OPEN_FILES), hard))
