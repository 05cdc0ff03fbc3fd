"""What our spiders share: each does its work through the guarded fetcher, and keeps the error that ended it."""

import asyncio
import json
import socket
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Spider

from crawler.network.claims import Claims
from crawler.network.resolver import Resolve, Resolver
from crawler.network.web import Web
from crawler.options import CrawlOptions
from domain.errors import BadInput, LetraChicaError


class GuardedSpider(Spider):
    """The base of our spiders.

    Keywords with text are the `-a` arguments of Scrapy's command. Any other keyword sets an attribute.
    """

    def __init__(
        self,
        options: CrawlOptions | None = None,
        resolve: Resolve = socket.getaddrinfo,
        claims: Claims | None = None,
        stop: asyncio.Event | None = None,
        **given: Any,
    ) -> None:
        super().__init__(**{name: value for name, value in given.items() if not isinstance(value, str)})
        self.arguments = {name: value for name, value in given.items() if isinstance(value, str)}
        self.options, self.stop = options or CrawlOptions(), stop or asyncio.Event()
        self.finished = False
        self.error: Exception | None = None
        self.items: list[dict[str, Any]] = []
        self._resolve, self._claims = resolve, claims

    async def work(self) -> bool:
        """Return whether it was all done, as against stopped."""
        raise NotImplementedError

    def open_web(self) -> Web:
        """Create the crawl's `Web`. Call it once, when the options are final."""
        assert self.crawler.engine
        self.resolver = Resolver(self.options.network, self._resolve)
        return Web(self.options, self.resolver, self.crawler.engine.download_async, self._claims)

    async def start(self) -> AsyncIterator[Any]:
        try:
            self.finished = await self.work()
        except Exception as error:
            self.error = error  # Scrapy would only log it
        for item in self.items:
            if not self.settings.getdict("FEEDS"):
                print(json.dumps(item, ensure_ascii=False))
            yield item

    @property
    def exit_status(self) -> int:
        """Return the exit status that the `letrachica` command would give."""
        if isinstance(self.error, LetraChicaError):
            return self.error.exit_status
        return 0 if self.finished and not self.error else 1


def checked_flags(flags: dict[str, str]) -> dict[str, Any]:
    choices = {"network": ("public", "loopback"), "browser": ("auto", "never")}
    given: dict[str, Any] = dict(flags)
    for name, value in flags.items():
        if name == "delay" and value.replace(".", "", 1).isdecimal():
            given[name] = float(value)
        elif name != "contact" and value not in choices.get(name, ()):
            raise BadInput(f"cannot use -a {name}={value}")
    return given
