"""The spider. `scrapy crawl terms -a url=https://shop.example/` reads one merchant and stores nothing."""

import asyncio
import json
import socket
from collections.abc import AsyncIterator
from dataclasses import asdict, replace
from typing import Any

from scrapy import Spider

from crawler.network.claims import Claims
from crawler.network.fetcher import Web
from crawler.network.resolver import Resolve, Resolver
from crawler.night import Night
from crawler.options import CrawlOptions
from crawler.store import CrawlStore, MemoryCrawlStore
from crawler.visiting.tools import Tools
from domain.errors import BadInput
from domain.kinds import TERMS
from domain.visits import FoundBy, KnownDocument, Location, Reading, Target


class TermsSpider(Spider):
    """Give it a store, or `url` and optionally `terms_url`, `network`, `browser`, `delay` and `contact`."""

    name = "terms"

    def __init__(
        self,
        store: CrawlStore | None = None,
        options: CrawlOptions | None = None,
        resolve: Resolve = socket.getaddrinfo,
        claims: Claims | None = None,
        stop: asyncio.Event | None = None,
        url: str | None = None,
        terms_url: str | None = None,
        **flags: str,
    ) -> None:
        super().__init__()
        self.finished = False
        self.error: Exception | None = None
        self.options, self._single = options or CrawlOptions(), MemoryCrawlStore([])
        if store is None:
            try:
                self.options, self._single = _options(flags), MemoryCrawlStore([_target(url, terms_url)])
            except BadInput as error:
                self.logger.error("%s", error)
        self.resolver = Resolver(self.options.network, resolve)
        self._store = self._single if store is None else store
        self._claims, self._stop = claims, stop or asyncio.Event()

    async def start(self) -> AsyncIterator[Any]:
        assert self.crawler.engine
        tools = Tools(Web(self.options, self.resolver, self.crawler.engine.download_async, self._claims))
        try:
            self.finished = await Night(self._store, tools).run(self._stop)
        except Exception as error:
            self.error = error  # Scrapy would only log it
            if self._store is self._single:
                self.logger.error("%s", error)
        for visit in self._single.visits:
            for item in map(_item, visit.readings):
                if not self.settings.getdict("FEEDS"):
                    print(json.dumps(item, ensure_ascii=False))
                yield item


def _options(flags: dict[str, str]) -> CrawlOptions:
    choices = {"network": ("public", "loopback"), "browser": ("auto", "never")}
    given: dict[str, Any] = dict(flags)
    for name, value in flags.items():
        if name == "delay" and value.replace(".", "", 1).isdecimal():
            given[name] = float(value)
        elif name != "contact" and value not in choices.get(name, ()):
            raise BadInput(f"cannot use -a {name}={value}")
    return replace(CrawlOptions(), **given)


def _target(url: str | None, terms_url: str | None) -> Target:
    if not url:
        raise BadInput("give the merchant's address: scrapy crawl terms -a url=https://shop.example/")
    pinned = [KnownDocument(TERMS, Location(terms_url, FoundBy.PINNED))] if terms_url else []
    return Target(0, url, url if "://" in url else f"https://{url}", tuple(pinned))


def _item(reading: Reading) -> dict[str, Any]:
    clauses = reading.extraction.clauses if reading.extraction else ()
    return {
        "kind": reading.kind,
        "outcome": reading.outcome.value,
        "detail": reading.detail,
        **(asdict(reading.location) if reading.location else {"url": None}),
        "clauses": [{"heading": clause.heading_path, "text": clause.text} for clause in clauses],
    }
