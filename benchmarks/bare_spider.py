"""The peer of the night benchmark: Scrapy, downloading pages and discarding them.

python -m benchmarks.bare_spider ADDRESSES_FILE CONCURRENCY robots|no-robots
"""

import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import AsyncCrawlerProcess


class BareSpider(Spider):
    name = "bare"

    async def start(self) -> AsyncIterator[Request]:
        for url in self.start_urls:
            # Without this, Scrapy would queue the whole list at once.
            if self.crawler.engine and self.crawler.engine.needs_backout():
                await self.crawler.signals.wait_for(signals.scheduler_empty)
            yield Request(url, dont_filter=True)

    def parse(self, response: Any, **_: Any) -> None:
        pass


def main(addresses: str, concurrency: str, robots: str) -> None:
    process = AsyncCrawlerProcess(
        {
            "CONCURRENT_REQUESTS": int(concurrency),
            "ROBOTSTXT_OBEY": robots == "robots",
            # The quickest of Scrapy's set-ups on this web, and the HTTP library that our own crawl uses.
            "TWISTED_REACTOR_ENABLED": False,
            "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
            "LOG_LEVEL": "CRITICAL",
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
            "HTTPPROXY_ENABLED": False,
            "COOKIES_ENABLED": False,  # its middleware would download a suffix list
        }
    )
    crawler = process.create_crawler(BareSpider)
    process.crawl(crawler, start_urls=Path(addresses).read_text().split())
    process.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
