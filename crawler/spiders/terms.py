"""The night's spider.

`scrapy crawl terms -a merchants=FILE` crawls a list into the archive.
`scrapy crawl terms -a url=https://shop.example/` reads one merchant, prints it and stores nothing.
"""

import asyncio
import json
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from typing import Any

from scrapy import Spider
from scrapy.utils.misc import load_object

from crawler.network.claims import Claims
from crawler.network.resolver import Resolve, Resolver
from crawler.network.web import Web
from crawler.night import Night
from crawler.options import CrawlOptions
from crawler.store import CrawlStore, MemoryCrawlStore
from crawler.visiting.tools import Tools
from domain.errors import BadInput, LetraChicaError
from domain.kinds import TERMS
from domain.merchants import web_address
from domain.outcomes import Outcome
from domain.visits import FoundBy, KnownDocument, Location, Reading, Target

# What the ARCHIVE_NIGHT setting names: from a list's path and the flags, to a night that is open.
OpenNight = Callable[[str, dict[str, Any]], AbstractContextManager[tuple[CrawlStore, CrawlOptions]]]
_USAGE = "give a list or one address: scrapy crawl terms -a merchants=FILE, or -a url=https://shop.example/"


class TermsSpider(Spider):
    """Takes a store and options, or the `-a` arguments of Scrapy's command."""

    name = "terms"

    def __init__(
        self,
        store: CrawlStore | None = None,
        options: CrawlOptions | None = None,
        resolve: Resolve = socket.getaddrinfo,
        claims: Claims | None = None,
        stop: asyncio.Event | None = None,
        **arguments: str,
    ) -> None:
        super().__init__()
        self.finished = False
        self.error: Exception | None = None
        self.options = options or CrawlOptions()
        self._store, self._arguments = store, arguments
        self._resolve, self._claims, self._stop = resolve, claims, stop or asyncio.Event()
        self._items: list[dict[str, Any]] = []

    async def start(self) -> AsyncIterator[Any]:
        try:
            if self._store is None:
                with self._open_night() as (store, self.options):
                    await self._crawl(store)
            else:
                await self._crawl(self._store)
        except Exception as error:
            self.error = error  # Scrapy would only log it
        for item in self._items:
            if not self.settings.getdict("FEEDS"):
                print(json.dumps(item, ensure_ascii=False))
            yield item

    async def _crawl(self, store: CrawlStore) -> None:
        assert self.crawler.engine
        self.resolver = Resolver(self.options.network, self._resolve)
        tools = Tools(Web(self.options, self.resolver, self.crawler.engine.download_async, self._claims))
        self.finished = await Night(store, tools).run(self._stop)

    def _open_night(self) -> AbstractContextManager[tuple[CrawlStore, CrawlOptions]]:
        flags = dict(self._arguments)
        merchants, url, terms_url = (flags.pop(name, None) for name in ("merchants", "url", "terms_url"))
        if url and not merchants:
            return self._one_merchant(url, terms_url, _checked(flags))
        if not merchants or url or terms_url:
            raise BadInput(_USAGE)
        open_night: OpenNight = load_object(self.settings["ARCHIVE_NIGHT"])
        return open_night(merchants, _checked(flags))

    @contextmanager
    def _one_merchant(
        self, url: str, terms_url: str | None, flags: dict[str, Any]
    ) -> Iterator[tuple[CrawlStore, CrawlOptions]]:
        pinned = (KnownDocument(TERMS, Location(terms_url, FoundBy.PINNED)),) if terms_url else ()
        store = MemoryCrawlStore([Target(0, url, web_address(url), pinned)])
        yield store, replace(CrawlOptions(), **flags)
        self._items = [_item(reading) for visit in store.visits for reading in visit.readings]

    @property
    def exit_status(self) -> int:
        """As the `letrachica` command would have it."""
        if isinstance(self.error, LetraChicaError):
            return self.error.exit_status
        return 0 if self.finished and not self.error else 1


def _checked(flags: dict[str, str]) -> dict[str, Any]:
    choices = {"network": ("public", "loopback"), "browser": ("auto", "never")}
    given: dict[str, Any] = dict(flags)
    for name, value in flags.items():
        if name == "delay" and value.replace(".", "", 1).isdecimal():
            given[name] = float(value)
        elif name != "contact" and value not in choices.get(name, ()):
            raise BadInput(f"cannot use -a {name}={value}")
    return given


def _item(reading: Reading) -> dict[str, Any]:
    clauses = reading.extraction.clauses if reading.extraction else ()
    return {
        "kind": reading.kind,
        "outcome": (reading.outcome or Outcome.NEW).value,
        "detail": reading.detail,
        **(asdict(reading.location) if reading.location else {"url": None}),
        "clauses": [{"heading": clause.heading_path, "text": clause.text} for clause in clauses],
    }
