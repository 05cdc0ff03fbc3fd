"""Running a crawl in this process."""

import asyncio
import gc
import logging
import signal
import socket
import sys
import threading
from contextlib import suppress

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings

from crawler.network.claims import Claims
from crawler.network.resolver import Resolve
from crawler.options import CrawlOptions
from crawler.spiders.terms import TermsSpider
from crawler.store import CrawlStore

_OBJECTS_PER_COLLECTION = 20_000  # at Python's default, the collector keeps rescanning the visits in flight
_OPEN_FILES = 10_240  # a socket for each visit and the idle ones beside them; also the most that macOS grants


def crawl(
    store: CrawlStore, options: CrawlOptions, resolve: Resolve = socket.getaddrinfo, claims: Claims | None = None
) -> bool:
    """Visit each of the store's targets, and record each visit. False if SIGTERM or SIGINT ended it early.

    Raises NoNetwork if the network drops, and whatever the store or the claims raise.
    """
    _allow_more_files()
    for name in ("scrapy", "asyncio"):  # they warn of each faulty site, whose outcome already tells it
        if logging.getLogger(name).level == logging.NOTSET:
            logging.getLogger(name).setLevel(logging.ERROR)
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        return asyncio.run(_crawl(store, options, resolve, claims))
    finally:
        gc.set_threshold(*thresholds)


async def _crawl(store: CrawlStore, options: CrawlOptions, resolve: Resolve, claims: Claims | None) -> bool:
    stop = asyncio.Event()
    if threading.current_thread() is threading.main_thread() and sys.platform != "win32":
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    runner = AsyncCrawlerRunner(settings)
    crawler = runner.create_crawler(TermsSpider)
    await runner.crawl(crawler, store=store, options=options, resolve=resolve, claims=claims, stop=stop)
    spider = crawler.spider
    assert isinstance(spider, TermsSpider)
    if spider.error:
        raise spider.error
    return spider.finished


def _allow_more_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(hard, _OPEN_FILES), hard))
