"""Discovery's spider. `scrapy crawl discover -a url=https://shop.example/` prints its decision and stores nothing."""

import asyncio
from dataclasses import asdict, replace

from crawler.discovery.downloading import download
from crawler.discovery.sources.source import Source
from crawler.discovery.visiting import visit_site
from crawler.network.fetcher import Fetcher
from crawler.night import Rounds
from crawler.spiders.guarded import GuardedSpider, checked_flags
from crawler.store import Store
from crawler.visiting.tools import Tools
from domain.discovery import Decision, Verdict
from domain.errors import BadInput
from domain.merchants import web_address

Due = tuple[int, str]  # a listed site's id and address
Decided = tuple[int, Decision]


class DiscoverSpider(GuardedSpider):
    """Takes a `store` of sites to decide, a `source` to download, or the `-a` arguments of Scrapy's command."""

    name = "discover"
    store: Store[Due, Decided] | None = None
    source: Source | None = None
    downloaded = b""

    async def work(self) -> bool:
        if self.source:
            fetching = asyncio.create_task(download(self.open_web(), self.source))
            stopping = asyncio.create_task(self.stop.wait())
            done, waiting = await asyncio.wait([fetching, stopping], return_when=asyncio.FIRST_COMPLETED)
            for task in waiting:
                task.cancel()
            self.downloaded = fetching.result() if fetching in done else b""
            return fetching in done
        if self.store:
            return await Rounds(self.store, Tools(self.open_web()), _visit).run(self.stop)
        return await self._print_one()

    async def _print_one(self) -> bool:
        flags = dict(self.arguments)
        if not (url := flags.pop("url", None)):
            raise BadInput("give one address: scrapy crawl discover -a url=https://shop.example/")
        self.options = replace(self.options, **checked_flags(flags))
        tools = Tools(self.open_web())
        try:
            with Fetcher(tools.web) as fetcher:
                decision = asdict(await visit_site(tools, fetcher, web_address(url)))
        finally:
            await tools.close()
        del decision["rest"]
        self.items.append(decision)
        return True


async def _visit(tools: Tools, fetcher: Fetcher, site: Due) -> tuple[Decided, bool]:
    decision = await visit_site(tools, fetcher, site[1])
    return (site[0], decision), decision.verdict is not Verdict.UNREAD
