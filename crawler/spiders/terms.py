"""The night's spider.

`scrapy crawl terms -a merchants=FILE` crawls a list into the archive, and yields an item for each check.
`scrapy crawl terms -a url=https://shop.example/` reads one merchant, prints it and stores nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from typing import Any

from scrapy.utils.misc import load_object

from crawler.network.fetcher import Fetcher
from crawler.night import Rounds
from crawler.options import CrawlOptions
from crawler.spiders.guarded import GuardedSpider, checked_flags
from crawler.store import CrawlStore, MemoryCrawlStore
from crawler.visiting.tools import Tools
from crawler.visiting.visit import Visitor
from domain.errors import BadInput
from domain.kinds import TERMS
from domain.merchants import web_address
from domain.outcomes import Outcome
from domain.visits import FoundBy, KnownDocument, Location, Reading, Target, Visit

# What the ARCHIVE_NIGHT setting names: from a list's path, the flags and the items to fill, to a night that is open.
OpenNight = Callable[
    [str, dict[str, Any], list[dict[str, Any]]], AbstractContextManager[tuple[CrawlStore, CrawlOptions]]
]
_USAGE = "give a list or one address: scrapy crawl terms -a merchants=FILE, or -a url=https://shop.example/"


class TermsSpider(GuardedSpider):
    """Checks merchants' documents. It takes a store and options, or the `-a` arguments of Scrapy's command."""

    name = "terms"
    store: CrawlStore | None = None

    async def work(self) -> bool:
        if self.store is not None:
            return await self._crawl(self.store)
        with self._open_night() as (store, self.options):
            return await self._crawl(store)

    async def _crawl(self, store: CrawlStore) -> bool:
        return await Rounds(store, Tools(self.open_web()), _visit).run(self.stop)

    def _open_night(self) -> AbstractContextManager[tuple[CrawlStore, CrawlOptions]]:
        flags = dict(self.arguments)
        merchants, url, terms_url = (flags.pop(name, None) for name in ("merchants", "url", "terms_url"))
        if url and not merchants:
            return self._one_merchant(url, terms_url, checked_flags(flags))
        if not merchants or url or terms_url:
            raise BadInput(_USAGE)
        open_night: OpenNight = load_object(self.settings["ARCHIVE_NIGHT"])
        return open_night(merchants, checked_flags(flags), self.items)

    @contextmanager
    def _one_merchant(
        self, url: str, terms_url: str | None, flags: dict[str, Any]
    ) -> Iterator[tuple[CrawlStore, CrawlOptions]]:
        pinned = (KnownDocument(TERMS, Location(terms_url, FoundBy.PINNED)),) if terms_url else ()
        store = MemoryCrawlStore([Target(0, url, web_address(url), pinned)])
        yield store, replace(CrawlOptions(), **flags)
        self.items = [_item(reading) for visit in store.visits for reading in visit.readings]


async def _visit(tools: Tools, fetcher: Fetcher, target: Target) -> tuple[Visit, bool]:
    visit = await Visitor(tools, fetcher, target).visit()
    return visit, visit.readings[0].was_read


def _item(reading: Reading) -> dict[str, Any]:
    clauses = reading.extraction.clauses if reading.extraction else ()
    return {
        "kind": reading.kind,
        "outcome": (reading.outcome or Outcome.NEW).value,
        "detail": reading.detail,
        **(asdict(reading.location) if reading.location else {"url": None}),
        "clauses": [{"heading": clause.heading_path, "text": clause.text} for clause in clauses],
    }
